"""`plainsay train` for the default stages."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from plainsay.cli.commands.model_options import (
    annotations_option,
    data_option,
    read_sentences,
    seed_option,
)
from plainsay.cli.options import FOLDER
from plainsay.datasets.store import DataStore
from plainsay.errors import InputError, needs_extra
from plainsay.formats.reading import read_texts
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import BASES, CARD, ENCODERS, ROBERTA, shipped_folder

with needs_extra("train"):
    from plainsay.datasets.leakage import HeldOut
    from plainsay.training.deep import sources as deep_data
    from plainsay.training.deep import task as deep_training
    from plainsay.training.finder import distillation
    from plainsay.training.finder import sources as finder_data
    from plainsay.training.finder import task as finder_training
    from plainsay.training.grader import calibration
    from plainsay.training.grader import sources as grader_data
    from plainsay.training.grader import task as grader_training
    from plainsay.training.judge import sources as judge_data
    from plainsay.training.judge import task as judge_training
    from plainsay.training.judge.calibration import calibrate
    from plainsay.training.proposer import ranker
    from plainsay.training.proposer import sources as proposer_data
    from plainsay.training.proposer import task as proposer_training
    from plainsay.training.tagger import head as tagger_head
    from plainsay.training.tagger import sources as tagger_data
    from plainsay.training.tagger import task as tagger_training

# After the training imports, so that a missing package is blamed on the larger extra.
from plainsay.cli.commands import evaluate, evaluate_real_text


def _unused(_context: click.Context, _option: click.Parameter, folder: Path) -> Path:
    if (folder / CARD).exists():
        raise InputError(f"{folder} already holds a model. Choose another folder, or delete it.")
    return folder


def _training_options(epochs: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    output = click.option(
        "-o",
        "--output",
        required=True,
        type=click.Path(file_okay=False, path_type=Path),
        callback=_unused,
        help="The folder to write. An interrupted run resumes from its checkpoint there.",
    )
    count = click.option("--epochs", type=click.IntRange(1), default=epochs, show_default=True)
    return lambda command: output(data_option(count(seed_option(click.pass_context(command)))))


real_text_option = click.option(
    "--real-text",
    is_flag=True,
    help="Learn from the project's labels on real documents, which --data must hold.",
)


@click.command()
@_training_options(finder_training.EPOCHS)
@annotations_option
@real_text_option
@click.option("--start", type=FOLDER, help="Carry on from this finder.")
@click.option(
    "--base", type=click.Choice(list(ENCODERS)), default=ROBERTA.repository, show_default=True
)
def finder(
    context: click.Context,
    output: Path,
    data: Path | None,
    epochs: int,
    seed: int,
    annotations: Path | None,
    real_text: bool,
    start: Path | None,
    base: str,
) -> None:
    """Train a finder on VUA, on real documents, or on your own annotations."""
    store = DataStore(data)
    if annotations and real_text:
        raise InputError("Give --annotations or --real-text, not both.")
    if annotations:
        examples = finder_data.own_epochs(read_sentences(annotations), epochs)
    else:
        sources = (finder_data.real_text_sources if real_text else finder_data.vua_sources)(store)
        examples = finder_data.draw_epochs(sources, HeldOut.from_store(store), epochs, seed)
    first = Adapter.open(start, "finder") if start else None
    adapter = finder_training.train_finder(
        examples, output, seed=seed, base=first.base if first else BASES[base], start=first
    )
    click.echo(
        f"Wrote {adapter.version} to {output} | data: {annotations or 'public'} | seed: {seed}"
    )
    if real_text:
        context.invoke(evaluate_real_text.figures, data=data, model=output, split="dev", seed=seed)
    elif not annotations:
        context.invoke(evaluate.finder, data=data, model=output, seed=seed)


@click.command("small-finder")
@click.argument("files", nargs=-1, type=click.Path(exists=True))
@click.option(
    "--teacher",
    "teachers",
    required=True,
    multiple=True,
    type=FOLDER,
    help="A folder from `train finder`. With several, the first is pruned and all are imitated.",
)
@click.option(
    "--share",
    type=click.FloatRange(0.1, 1),
    default=distillation.SHARE,
    show_default=True,
    help="The share of the layers' weights to keep.",
)
@real_text_option
@_training_options(distillation.EPOCHS)
def small_finder(
    _context: click.Context,
    files: tuple[str, ...],
    teachers: tuple[Path, ...],
    share: float,
    real_text: bool,
    output: Path,
    data: Path | None,
    epochs: int,
    seed: int,
) -> None:
    """Prune a trained finder, and teach it to answer as before on FILES, which need no labels."""
    adapters = [Adapter.open(folder, "finder") for folder in teachers]
    store = DataStore(data)
    held_out = HeldOut.from_store(store)
    examples = distillation.gather(read_texts(files), held_out) if files or not real_text else []
    if real_text:
        examples += finder_data.draw_epochs(
            finder_data.real_text_sources(store), held_out, 1, seed
        )[0]
    adapter = distillation.distil(adapters, examples, output, share=share, epochs=epochs, seed=seed)
    click.echo(f"Wrote {adapter.version} to {output} | passages: {len(examples):,} | seed: {seed}")


@click.command()
@_training_options(proposer_training.EPOCHS)
def proposer(
    context: click.Context, output: Path, data: Path | None, epochs: int, seed: int
) -> None:
    """Train the default proposer on the public data, and score it on MUNCH's dev documents."""
    store = DataStore(data)
    examples = proposer_data.public_epochs(store, epochs, seed)
    ranker.add_ranker(proposer_training.train_language_model(examples, output, seed=seed), store)
    context.invoke(evaluate.proposer, data=data, model=output, split="dev", seed=seed)


@click.command()
@_training_options(grader_training.EPOCHS)
def grader(context: click.Context, output: Path, data: Path | None, epochs: int, seed: int) -> None:
    """Train the default grader on the public data, and score it on the dev parts."""
    store = DataStore(data)
    train = grader_training.train_cross_encoder
    # The first round is kept until the second has finished, so that either can resume.
    first_round = output / "first-round"
    if not (first_round / CARD).exists():
        train(grader_data.public_epochs(store, epochs, seed), first_round, seed=seed)
    start = Adapter.open(first_round, "grader")
    adapter = train(grader_data.second_round(store, seed), output, seed=seed, start=start)
    calibration.add_head(adapter, store)
    shutil.rmtree(first_round)
    context.invoke(evaluate.grader, data=data, model=output, split="dev", seed=seed)


@click.command()
@_training_options(judge_training.EPOCHS)
def judge(_context: click.Context, output: Path, data: Path | None, epochs: int, seed: int) -> None:
    """Train the judge on the project's labels of meanings and edits. --data must hold genres/."""
    learnt, unseen = judge_data.read_labelled(DataStore(data))
    work = output / "judge.partial"
    if not (work / CARD).exists():
        start = Adapter.open(shipped_folder("grader"), "grader")
        examples = judge_data.draw_epochs(learnt, epochs, seed)
        judge_training.train_network(examples, start, work, seed=seed)
    adapter = calibrate(Adapter.open(work, "judge"), learnt, unseen, output)
    shutil.rmtree(work)
    click.echo(f"Wrote {adapter.version} to {output} | seed: {seed}")


@click.command()
@_training_options(deep_training.EPOCHS)
@click.option("--start", type=FOLDER, help="Carry on from this deep model.")
def deep(
    _context: click.Context,
    output: Path,
    data: Path | None,
    epochs: int,
    seed: int,
    start: Path | None,
) -> None:
    """Tune the model behind --deep. --data must hold genres/ and narratives/."""
    first = Adapter.open(start, "deep") if start else None
    examples = deep_data.labelled_epochs(DataStore(data), epochs, seed)
    adapter = deep_training.train_deep(examples, output, seed=seed, start=first)
    click.echo(f"Wrote {adapter.version} to {output} | examples: {len(examples[0])} | seed: {seed}")


@click.command()
@_training_options(tagger_head.EPOCHS)
@click.option("--without-lcc", is_flag=True, help="Leave out the non-commercial LCC corpus.")
def tagger(
    _context: click.Context,
    output: Path,
    data: Path | None,
    epochs: int,
    seed: int,
    without_lcc: bool,
) -> None:
    """Train the tagger of domains. --data must hold genres/ and, if it is used, lcc/."""
    marks = tagger_data.labelled_marks(DataStore(data), with_lcc=not without_lcc)
    adapter = tagger_training.train_tagger(marks, output, epochs=epochs, seed=seed)
    click.echo(f"Wrote {adapter.version} to {output} | marks: {len(marks):,} | seed: {seed}")
