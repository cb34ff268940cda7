"""`plainsay evaluate` on real documents in nine genres."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from plainsay.cli.commands.evaluate import Reporter, model_option, split_option
from plainsay.cli.commands.model_options import data_option, seed_option
from plainsay.datasets import genres, magpie
from plainsay.datasets.domains import read_lcc, read_real_text
from plainsay.datasets.store import DataStore, Split
from plainsay.errors import InputError
from plainsay.evaluation import samples
from plainsay.evaluation.figures import score_coverage, score_figures, score_idioms
from plainsay.evaluation.report import bootstrap
from plainsay.pipeline.interpreter import Interpreter
from plainsay.pipeline.stages import Stages
from plainsay.rows import STAGES

T = TypeVar("T")
_STORIES = ("idiom", "simile")
_FRACTION = click.FloatRange(0, 1)


def _sample_options(command: Callable[..., Any]) -> Callable[..., Any]:
    labels = click.option(
        "--labels",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="More labels: a file from --unlabelled, with each `label` filled in.",
    )
    unlabelled = click.option(
        "--unlabelled",
        type=click.File("x", "utf-8"),
        help="Write the items that lack a label here.",
    )
    deep = click.option("--deep", is_flag=True, help="Score with the deep model.")
    size = click.option(
        "--size",
        type=click.IntRange(1),
        help=f"The most to take of each genre. By default {samples.FROM_A_GENRE} items from "
        "documents, and all labelled passages and stories.",
    )
    genre = click.option(
        "--genre",
        "chosen",
        multiple=True,
        type=click.Choice([*genres.GENRES, *_STORIES]),
        default=[*genres.GENRES, *_STORIES],
        help="Score only this genre. May be repeated. The stories' are idiom and simile.",
    )
    return data_option(split_option(seed_option(labels(unlabelled(deep(size(genre(command))))))))


def _some(
    things: Iterable[T], genre: Callable[[T], str], chosen: Sequence[str], size: int | None
) -> list[T]:
    """The first `size` things of each chosen genre, in their order."""
    seen = Counter[str]()
    kept = []
    for thing in things:
        seen[genre(thing)] += 1
        if genre(thing) in chosen and (size is None or seen[genre(thing)] <= size):
            kept.append(thing)
    return kept


def _documents(store: DataStore, split: Split, chosen: Sequence[str]) -> dict[str, genres.Document]:
    documents = genres.read_scored_documents(store, split)
    return {name: each for name, each in documents.items() if each.genre in chosen}


@click.command()
@data_option
@model_option
@split_option
@seed_option
@click.option("--sensitivity", type=_FRACTION, default=0.5, show_default=True)
def figures(
    data: Path | None, model: Path | None, split: Split, seed: int, sensitivity: float
) -> None:
    """Score `find` on passages in which every figure is labelled, and on MAGPIE's idioms."""
    store, interpreter = DataStore(data), Interpreter(finder=model, sensitivity=sensitivity)
    reporter = Reporter(interpreter, ["finder"], seed)
    passages, uses = genres.read_scored_figures(store, split), magpie.read(store, "dev")
    reporter.show("genres", split, passages, score_figures(interpreter, passages, seed))
    reporter.show("MAGPIE", "dev", uses, score_idioms(interpreter, uses, seed))


@click.command()
@_sample_options
@click.option("--caution", type=_FRACTION, default=0.5, show_default=True)
def edits(
    data: Path | None,
    split: Split,
    seed: int,
    labels: Path | None,
    unlabelled: Any,
    deep: bool,
    size: int | None,
    chosen: tuple[str, ...],
    caution: float,
) -> None:
    """Score a sample of the edits of `rewrite`, and how many needed figures it rewrites."""
    store, interpreter = DataStore(data), Interpreter(caution=caution, deep=deep)
    documents = _documents(store, split, chosen)
    items = samples.draw(
        interpreter, documents, samples.edits_of, seed, size or samples.FROM_A_GENRE
    )
    known = _labels("edits-scored", labels, items, documents, unlabelled)
    scores = samples.score_edits(items, known, documents, seed)
    passages = _some(genres.read_scored_figures(store, split), lambda p: p.genre, chosen, size)
    scores.append(score_coverage(interpreter, passages, seed))
    Reporter(interpreter, STAGES["rewrite"], seed).show("genres", split, items, scores)


@click.command()
@_sample_options
def meanings(
    data: Path | None,
    split: Split,
    seed: int,
    labels: Path | None,
    unlabelled: Any,
    deep: bool,
    size: int | None,
    chosen: tuple[str, ...],
) -> None:
    """Score a sample of the meanings of `explain`, and those of idioms and similes in fiction."""
    store, interpreter = DataStore(data), Interpreter()
    documents = _documents(store, split, chosen)
    items = samples.draw(
        interpreter, documents, samples.meanings_of, seed, size or samples.FROM_A_GENRE
    )
    if deep:  # It changes no mark, so only the sample need be read again.
        interpreter = interpreter.with_options(deep=True)
        items = samples.explain_again(interpreter, items, documents)
    stories, spans = genres.read_narratives(store)
    spans = {name: spans[name] for name in _some(spans, lambda n: stories[n].genre, chosen, size)}
    told = samples.explain_spans(interpreter, stories, spans)
    known = _labels("meanings-scored", labels, items + told, documents | stories, unlabelled)
    reporter = Reporter(interpreter, STAGES["explain"], seed)
    if items:
        reporter.show("genres", split, items, samples.score_meanings(items, known, documents, seed))
    scores = [
        bootstrap(
            f"{kind}s marked and rightly explained",
            [known.get(item) == "right" for item in told if stories[item.doc].genre == kind],
            seed,
        )
        for kind in _STORIES
        if kind in chosen
    ]
    if told:
        reporter.show("narratives", "dev", told, scores)


def _labels(
    name: str,
    more: Path | None,
    items: Sequence[samples.Item],
    documents: Mapping[str, genres.Document],
    unlabelled: Any,
) -> samples.Labels:
    try:
        own = (
            [json.loads(line) for line in more.read_bytes().splitlines() if line.strip()]
            if more
            else []
        )
        known = samples.as_labels(genres.read_labels(name) + own)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{more} is not in the form that --unlabelled writes ({error})."
        ) from error
    if missing := [item for item in items if item.answer is not None and item not in known]:
        click.echo(f"{len(missing)} items have no label, and count as wrong.", err=True)
    if unlabelled:
        unlabelled.writelines(
            json.dumps(samples.to_label(each, documents)) + "\n" for each in missing
        )
    return known


@click.command()
@data_option
@model_option
@split_option
@seed_option
def domains(data: Path | None, model: Path | None, split: Split, seed: int) -> None:
    """Score `--domains` on one part of LCC and, for "test", on marks in nine genres."""
    from plainsay.evaluation.domains import score_by_genre, score_sources
    from plainsay.training.tagger.sources import labelled_marks

    store, interpreter = DataStore(data), Interpreter(tagger=model)
    reporter, tagger = Reporter(interpreter, ["tagger"], seed), Stages(interpreter).tagger()
    if marks := read_lcc(store, split):
        trained = labelled_marks(store)
        reporter.show("LCC", split, marks, score_sources(tagger, marks, trained, seed))
    if split == "test":
        marks = read_real_text(store, split)
        reporter.show("genres", split, marks, score_by_genre(tagger, marks, seed))
