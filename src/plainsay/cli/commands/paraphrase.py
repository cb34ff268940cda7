"""The paraphrase command. The corpus code is imported only if a corpus is named."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from plainsay.cli.options import build_interpreter, file_options, interpreter_options
from plainsay.cli.running import run_on_text
from plainsay.cli.view import printable
from plainsay.jobs import Files
from plainsay.pipeline.interpreter import UngradedInterpreter
from plainsay.rows import Task

if TYPE_CHECKING:
    from plainsay.patterns.systems import System

_PATTERN_OPTIONS = ("system", "trace", "verb", "noun", "relation", "thresholds", "as_published")
_MODEL_OPTIONS = ("proposer", "grader", "endpoint", "endpoint_model")

as_published_option = click.option(
    "--as-published",
    is_flag=True,
    help="Choose patterns by score and read contexts as snippets, as the paper does.",
)


@click.command()
@click.argument("text", nargs=-1, metavar="[TEXT]")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many.")
@click.option(
    "--method",
    type=click.Choice(["default", "patterns"], case_sensitive=False),
    help="patterns is Bollegala and Shutova's method, which uses --corpus alone.",
)
@click.option(
    "--system",
    type=click.Choice(["baseline", "sp", "sp-lexsub", "neighbours"], case_sensitive=False),
    default="sp-lexsub",
    show_default=True,
    help="One of the paper's three systems, or neighbours, which adds WordNet and is better.",
)
@click.option("--trace", is_flag=True, help="Show the patterns and each stage's ranking.")
@click.option("--verb", help="A bare verb, in place of TEXT.")
@click.option("--noun", help="That verb's noun.")
@click.option(
    "--relation",
    type=click.Choice(["object", "subject"], case_sensitive=False),
    default="object",
    show_default=True,
    help="What the noun is to the verb.",
)
@click.option(
    "--thresholds",
    type=click.IntRange(1),
    nargs=3,
    metavar="TC TS TL",
    help="Candidates kept, preferred and tested.  [default: 20 10 10]",
)
@as_published_option
@file_options("paraphrase")
@interpreter_options("paraphrase")
def paraphrase(
    text: tuple[str, ...],
    top: int,
    method: str | None,
    system: "System",
    trace: bool,
    verb: str | None,
    noun: str | None,
    relation: str,
    thresholds: tuple[int, int, int] | None,
    as_published: bool,
    files: Files,
    quiet: bool,
    settings: dict[str, Any],
) -> None:
    """Rank literal paraphrases of the span in [brackets].

    An input file needs the column `text`, with brackets or with `start` and `end` beside it.

    \b
    plainsay paraphrase "The news [stirred] excitement."
    plainsay paraphrase "They [imposed] the decision." --corpus DIR
    plainsay paraphrase "They [imposed] the decision." --corpus DIR --method patterns --trace
    plainsay paraphrase --verb cast --noun doubt --corpus DIR --method patterns
    """
    task = Task("paraphrase", top=top)
    if method != "patterns":
        _refuse(_PATTERN_OPTIONS, "needs --method patterns")
        run_on_text(task, build_interpreter(settings), files, text, quiet)
        return
    _refuse(_MODEL_OPTIONS, "has no part in --method patterns")
    if "corpus" not in settings:
        raise click.UsageError("--method patterns needs --corpus: an index or a server's address.")

    from plainsay.cli.commands.pattern_view import show_pair, show_sentence
    from plainsay.patterns.mining import Settings
    from plainsay.patterns.pairs import Pair
    from plainsay.patterns.proposer import PatternProposer
    from plainsay.patterns.systems import Miner

    limits = replace(Settings(*thresholds or ()), as_published=as_published)
    miner = Miner(settings.pop("corpus"), settings=limits)
    if verb is not None or noun is not None:
        if verb is None or noun is None or text or files.inputs:
            raise click.UsageError("Give --verb and --noun together, with no TEXT or --input.")
        show_pair(miner.trace(Pair.of(verb, noun, relation), system), files, top, trace)
        return
    _refuse(("relation",), "goes with --verb and --noun")
    if len(text) == 1 and "[" in text[0] and not files.inputs:
        show_sentence(text[0], partial(miner.trace, system=system), files, top, trace)
        return
    _refuse(("trace",), 'takes one text with its verb marked, as in "Tensions [mounted]."')
    proposer = PatternProposer(miner, system, lambda why: click.echo(printable(why), err=True))
    run_on_text(task, UngradedInterpreter(**settings, proposer=proposer), files, text, quiet)


def _refuse(options: tuple[str, ...], reason: str) -> None:
    context = click.get_current_context()
    for name in options:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name.replace('_', '-')} {reason}.")
