"""`plainsay evaluate` for the default stages."""

from collections.abc import Sequence
from pathlib import Path

import click

from plainsay.cli.commands.model_options import (
    annotations_option,
    data_option,
    read_sentences,
    seed_option,
)
from plainsay.cli.options import FOLDER
from plainsay.datasets.ratings import read_paper_corpus
from plainsay.datasets.store import DataStore, Split
from plainsay.errors import needs_extra
from plainsay.evaluation.report import Report, Score
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import Stage, shipped_folder
from plainsay.pipeline.interpreter import Interpreter
from plainsay.rows import STAGES

with needs_extra("evaluate"):
    from plainsay.datasets import figqa, mohx, munch, vua

_FIGQA_PARTS = {"dev": "held out of train", "test": "published dev"}

model_option = click.option("--model", type=FOLDER, help="A folder written by `plainsay train`.")
split_option = click.option(
    "--split", type=click.Choice(["dev", "test"]), default="test", show_default=True
)


class Reporter:
    def __init__(self, interpreter: Interpreter, stages: Sequence[Stage], seed: int) -> None:
        self._model, self._seed = ", ".join(interpreter.versions(*stages).values()), seed

    def show(self, data: str, split: str, items: object, scores: Sequence[Score]) -> None:
        click.echo(Report(data, split, self._model, self._seed, scores, items))


@click.command()
@data_option
@model_option
@annotations_option
@seed_option
def finder(data: Path | None, model: Path | None, annotations: Path | None, seed: int) -> None:
    """Score the finder on the VUA test set and MOH-X, or on your own annotations."""
    from plainsay.evaluation.finder import score_verbs, score_words

    store, interpreter = DataStore(data), Interpreter(finder=model)
    reporter = Reporter(interpreter, ["finder"], seed)
    if annotations:
        own = read_sentences(annotations)
        reporter.show(str(annotations), "all", own, score_words(interpreter, own, seed))
        return
    sentences, verbs = vua.read(store, "test"), mohx.read(store)
    reporter.show("VUA", "test", sentences, score_words(interpreter, sentences, seed))
    reporter.show("MOH-X", "all", verbs, score_verbs(interpreter, verbs, seed))


@click.command()
@data_option
@model_option
@split_option
@seed_option
def proposer(data: Path | None, model: Path | None, split: Split, seed: int) -> None:
    """Score `paraphrase` on MUNCH, by exact match."""
    from plainsay.evaluation.proposer import score_paraphrases

    interpreter = Interpreter(proposer=model)
    items = munch.read(DataStore(data), split)
    scores = score_paraphrases(interpreter, items, seed)
    Reporter(interpreter, ["proposer", "grader"], seed).show("MUNCH", split, items, scores)


@click.command()
@data_option
@model_option
@split_option
@seed_option
def grader(data: Path | None, model: Path | None, split: Split, seed: int) -> None:
    """Score the cross-encoder on Bizzoni and Lappin's corpus, Fig-QA and MUNCH's judgements."""
    from plainsay.evaluation.grader import score_judgements, score_paper_corpus, score_questions

    store, interpreter = DataStore(data), Interpreter(grader=model)
    reporter = Reporter(interpreter, ["grader"], seed)
    if split == "test":
        adapter = Adapter.open(model or shipped_folder("grader"), "grader")
        scores = score_paper_corpus(adapter, store, seed)
        reporter.show("Bizzoni and Lappin", "12 folds", read_paper_corpus(store), scores)
    questions, rows = figqa.read(store, split), munch.read_judgements(store, split)
    reporter.show(
        "Fig-QA", _FIGQA_PARTS[split], questions, [score_questions(interpreter, questions, seed)]
    )
    reporter.show("MUNCH judgements", split, rows, [score_judgements(interpreter, rows, seed)])


@click.command()
@data_option
@split_option
@seed_option
def rewrite(data: Path | None, split: Split, seed: int) -> None:
    """Score `rewrite` on MOH-X, and its meanings on Fig-QA. The judge is a 1.6 GB download."""
    from plainsay.evaluation.rewrite import JUDGE, score_meanings, score_rewritten_verbs

    store, interpreter = DataStore(data), Interpreter()
    reporter = Reporter(interpreter, STAGES["rewrite"], seed)
    if split == "test":
        verbs = mohx.read(store)
        reporter.show("MOH-X", "all", verbs, score_rewritten_verbs(interpreter, verbs, seed))
    questions = figqa.read(store, split)
    scores = score_meanings(interpreter, questions, seed)
    reporter.show(f"Fig-QA, judged by {JUDGE}", _FIGQA_PARTS[split], questions, scores)
