"""`plainsay evaluate patterns`: the three evaluations of Bollegala and Shutova."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import click
from tqdm import tqdm

from plainsay.cli.commands.model_options import seed_option
from plainsay.cli.commands.paraphrase import as_published_option
from plainsay.cli.options import FOLDER
from plainsay.datasets.store import DataStore, Split
from plainsay.errors import InputError
from plainsay.evaluation import judging
from plainsay.evaluation.patterns import (
    DEPTH,
    PUBLISHED,
    Outcome,
    compare_systems,
    run_systems,
    score_outcomes,
)
from plainsay.evaluation.patterns_gold import GoldItem, munch_items, read_gold
from plainsay.evaluation.report import Report
from plainsay.jobs.outputs import check_output
from plainsay.patterns.mining import Settings
from plainsay.patterns.systems import Miner
from plainsay.pipeline.interpreter import Interpreter
from plainsay.search.engine import open_index

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_combined_option = click.option(
    "--combined",
    is_flag=True,
    help="Also run the default proposer, alone and combined with the corpus.",
)


@click.group(invoke_without_command=True)
@click.option("--corpus", metavar="INDEX", help="An index folder or a server's address.")
@click.option(
    "--data",
    type=FOLDER,
    help="A folder that holds MUNCH. By default it is downloaded.",
)
@click.option(
    "--split", type=click.Choice(["train", "dev", "test"]), default="test", show_default=True
)
@click.option("--gold", type=_FILE, help="Your own table: verb, noun, relation and answers.")
@as_published_option
@_combined_option
@seed_option
@click.pass_context
def patterns(
    context: click.Context,
    corpus: str | None,
    data: Path | None,
    split: Split,
    gold: Path | None,
    as_published: bool,
    combined: bool,
    seed: int,
) -> None:
    """Score the paper's three systems and Neighbours on MUNCH's verbs, or on your gold lists."""
    if context.invoked_subcommand:
        return
    if corpus is None:
        raise click.UsageError("Name the corpus to search with --corpus.")
    miner = Miner(corpus, settings=Settings(as_published=as_published))
    items = read_gold(gold) if gold else munch_items(DataStore(data), split)
    if not items:
        raise InputError(f"MUNCH's {split} part has no verb with a subject or object here.")
    if combined and not all(item.expression for item in items):
        raise InputError("--combined needs sentences: give each row a `text` and no `verb`.")
    outcomes = _run(miner, items, Interpreter() if combined else None)
    name, part = (gold.name, "all") if gold else ("MUNCH", split)
    searched = miner.engine.name + ", as published" * as_published
    _report(name, part, items, searched, outcomes, seed, DEPTH)
    click.echo(PUBLISHED)


@patterns.command()
@click.option("--corpus", required=True, metavar="INDEX", help="The index to draw from and search.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The sheet: .csv, .tsv or .xlsx. Its key is written beside it.",
)
@click.option("--count", type=click.IntRange(1), default=100, show_default=True, help="Metaphors.")
@click.option("--skip", type=click.IntRange(0), default=0, help="Pass over this many first.")
@click.option(
    "--top",
    type=click.IntRange(1, DEPTH),
    default=1,
    show_default=True,
    help="Answers from each system: 1 for P@1, 5 for MRR too.",
)
@_combined_option
@seed_option
def sheet(
    corpus: str, output: Path, count: int, skip: int, top: int, combined: bool, seed: int
) -> None:
    """Run on metaphors that the finder marks in the corpus, and write a blind sheet for judges."""
    key_path = output.with_suffix(".key.json")
    if output.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise click.UsageError("The sheet must be a .csv, .tsv or .xlsx file.")
    check_output(output, [], overwrite=False)
    for path in output, key_path:
        if path.exists():
            raise InputError(f"{path} exists, and judging may depend on it. Choose another name.")
    index, interpreter = open_index(corpus), Interpreter()
    items = list(islice(judging.marked_verbs(interpreter, index.sample()), skip, skip + count))
    if not items:
        raise InputError(f"The finder marks no verb with a subject or object in {index.name}.")
    outcomes = _run(Miner(index), items, interpreter if combined else None)
    slots = [item.expression.slot for item in items if item.expression]
    key = judging.Key(index.name, top, judging.write_sheet(output, slots, outcomes, top, seed))
    key.write(key_path)
    click.echo(
        f"Wrote {len(key.rows()):,} answers for {len(items):,} metaphors to {output}. Keep "
        f"{key_path} from the judges.\nUnder 'correct', each judge writes yes if the paraphrase "
        "means the same as the bracketed words and is literal there, and otherwise no."
    )


@patterns.command()
@click.argument("sheets", nargs=-1, required=True, type=_FILE)
@click.option("--key", "key_path", required=True, type=_FILE, help="The sheet's .key.json file.")
@seed_option
def judged(sheets: tuple[Path, ...], key_path: Path, seed: int) -> None:
    """Score the filled-in SHEETS, one from each judge."""
    key = judging.Key.read(key_path)
    judges = [judging.read_marks(path, key) for path in sheets]
    outcomes = judging.judged_outcomes(key, judges)
    _report(
        key_path.name, f"{len(judges)} judge(s)", outcomes, key.corpus, outcomes, seed, key.depth
    )
    agreement = f"{judging.kappa(judges):.3f}" if len(judges) > 1 else "needs a second judge"
    click.echo(f"Cohen's kappa: {agreement}")


def _run(miner: Miner, items: list[GoldItem], interpreter: Interpreter | None) -> list[Outcome]:
    return list(run_systems(miner, tqdm(items, unit=" pairs", disable=None), interpreter))


def _report(
    data: str,
    split: str,
    items: object,
    corpus: str,
    outcomes: Sequence[Outcome],
    seed: int,
    depth: int,
) -> None:
    scores = score_outcomes(outcomes, seed, depth)
    click.echo(Report(data, split, f"patterns over {corpus}", seed, scores, items))
    click.echo("Paired t-tests on reciprocal ranks")
    for line in compare_systems(outcomes, depth):
        click.echo(f"  {line}")
