"""`plainsay train bizzoni-lappin` and `plainsay evaluate bizzoni-lappin`."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from plainsay.cli.options import FOLDER
from plainsay.datasets.ratings import RatedSet, read_paper_corpus, read_paper_split, read_ratings
from plainsay.datasets.store import DataStore
from plainsay.evaluation.folds import FOLDS, split_folds
from plainsay.evaluation.paper import format_tables, list_systems, score_split, score_system
from plainsay.evaluation.report import code_version, data_hash
from plainsay.grade.paper.loading import check_output, save_grader
from plainsay.grade.paper.variants import COSINE, PAPER_EPOCHS, PUBLISHED, VARIANTS
from plainsay.grade.paper.vectors import COMMON_WORDS, WordVectors, read_word2vec
from plainsay.training.grader.paper import train_grader

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_VARIANT = click.Choice(VARIANTS, case_sensitive=False)
_note = partial(click.echo, err=True)

_ratings = click.argument("ratings", type=_FILE, required=False)
_vectors = click.option(
    "--vectors",
    "vectors_file",
    type=_FILE,
    required=True,
    help="A word2vec file: text or .bin, either perhaps gzipped.",
)
_data = click.option(
    "--data",
    type=FOLDER,
    help="Read the paper's corpus from this folder of data sets, instead of downloading it.",
)
_seed = click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)


@click.command("bizzoni-lappin")
@_ratings
@_vectors
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to write, for `plainsay grade --model`.",
)
@_data
@click.option("--variant", type=_VARIANT, default=PUBLISHED, show_default=True)
@click.option("--epochs", type=click.IntRange(1), default=PAPER_EPOCHS, show_default=True)
@_seed
def train(
    ratings: Path | None,
    vectors_file: Path,
    output: Path,
    data: Path | None,
    variant: str,
    epochs: int,
    seed: int,
) -> None:
    """Train Bizzoni and Lappin's network on RATINGS, or else on the paper's corpus.

    RATINGS is a text file in the paper's format, or a table (CSV, TSV, Excel, JSON, JSONL) with
    the columns text, candidate and rating, and rater if several people rated each pair.
    """
    check_output(output)
    sets = _read_sets(ratings, data)
    vectors = _read_vectors(vectors_file, sets, COMMON_WORDS)
    with tqdm(desc="Training", total=epochs, unit="epoch", disable=None, leave=False) as progress:
        grader = train_grader(
            sets, vectors, variant, epochs=epochs, seed=seed, after_epoch=progress.update
        )
    training = {"data": _describe(ratings, sets), "vectors": vectors_file.name}
    schedule = {} if variant == COSINE else {"epochs": epochs, "seed": seed}
    save_grader(grader, output, training | schedule)
    _note(f"Wrote {grader.version} to {output}. Use it with `plainsay grade --model`.")


@click.command("bizzoni-lappin")
@_ratings
@_vectors
@_data
@click.option(
    "--variant", "variants", type=_VARIANT, multiple=True, help="Score only this. Can be repeated."
)
@click.option(
    "--epochs", type=click.IntRange(1), help="By default 15, and also 130 for the main model."
)
@click.option("--folds", type=click.IntRange(2), help=f"[default: {FOLDS}]")
@click.option(
    "--authors-split", is_flag=True, help="Use the authors' training and test sets, not folds."
)
@click.option(
    "--seeds",
    "runs",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Average over this many seeds, counting up from --seed.",
)
@_seed
@click.option("-f", "--format", "form", type=click.Choice(["text", "json"]), default="text")
def evaluate(
    ratings: Path | None,
    vectors_file: Path,
    data: Path | None,
    variants: tuple[str, ...],
    epochs: int | None,
    folds: int | None,
    authors_split: bool,
    runs: int,
    seed: int,
    form: str,
) -> None:
    """Cross-validate Bizzoni and Lappin's systems on RATINGS, or else on the paper's corpus.

    Prints their Tables 1 and 2. "Swapped" is the same score with each metaphor replaced by
    another: a system that reads the metaphor should lose by it.
    """
    if authors_split:
        if ratings or folds:
            raise click.UsageError("--authors-split takes neither RATINGS nor --folds.")
        training, test = read_paper_split(DataStore(data))
        sets = training + test
        split = f"the authors' {len(training)} training and {len(test)} test sets"
    else:
        sets, folds = _read_sets(ratings, data), folds or FOLDS
        split_folds(sets, seed, folds)  # Too few metaphors should fail before the slow steps.
        split = f"{folds} folds by metaphor"
    vectors = _read_vectors(vectors_file, sets, common=0)
    systems = list_systems(variants or VARIANTS, epochs)
    seeds = range(seed, seed + runs)
    total = sum(system.rounds(runs, folds) for system in systems)
    with tqdm(desc="Training", total=total, unit="epoch", disable=None, leave=False) as progress:
        results = [
            score_system(system, sets, vectors, seeds, folds, progress.update)
            if folds
            else score_split(system, training, test, vectors, seeds, progress.update)
            for system in systems
        ]
    header = {
        "data": _describe(ratings, sets),
        "split": split,
        "vectors": vectors_file.name,
        "seeds": list(seeds),
        "data hash": data_hash(sets),
        "code": code_version(),
    }
    if form == "json":
        # JSON has no NaN, which stands for a correlation that no set could give.
        rows = json.loads(json.dumps(list(map(asdict, results))), parse_constant=lambda _: None)
        click.echo(json.dumps(header | {"results": rows}, indent=1))
    else:
        click.echo(" | ".join(f"{name}: {value}" for name, value in header.items()) + "\n")
        click.echo(format_tables(results, beside_paper=ratings is None, fixed=authors_split))


def _read_sets(ratings: Path | None, data: Path | None) -> list[RatedSet]:
    if ratings and data:
        raise click.UsageError("Give RATINGS or --data, not both.")
    sets = read_ratings(ratings, _note) if ratings else read_paper_corpus(DataStore(data))
    _note(f"Read {_describe(ratings, sets)}.")
    return sets


def _read_vectors(path: Path, sets: list[RatedSet], common: int) -> WordVectors:
    texts = [text for rated in sets for text in (rated.metaphor, *rated.candidates)]
    vectors = read_word2vec(path, texts, common)
    _note(f"{path.name} has vectors for {vectors.coverage(texts):.0%} of the distinct words.")
    return vectors


def _describe(ratings: Path | None, sets: list[RatedSet]) -> str:
    name = ratings.name if ratings else "the paper's corpus"
    return f"{name} ({len(sets)} sets, {sum(len(rated.candidates) for rated in sets)} pairs)"
