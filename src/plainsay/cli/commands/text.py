"""The explain, find, grade and rewrite commands."""

from pathlib import Path
from typing import Any

import click

from plainsay.cli.options import (
    FOLDER,
    build_interpreter,
    file_options,
    interpreter_options,
)
from plainsay.cli.running import run, run_on_text
from plainsay.jobs import Files
from plainsay.lint.settings import absolute, find_settings
from plainsay.pipeline.interpreter import Interpreter
from plainsay.pipeline.options import declared_options
from plainsay.results import Command
from plainsay.rows import Task


@click.command()
@click.argument("text", nargs=-1, metavar="[TEXT]")
@file_options("explain")
@interpreter_options("explain")
def explain(text: tuple[str, ...], files: Files, quiet: bool, settings: dict[str, Any]) -> None:
    """Show the metaphors, their meanings and the text made plain.

    \b
    plainsay explain "The scandal torpedoed her campaign."
    plainsay explain --input speeches.csv --by year --output report.html
    """
    run_on_text(Task("explain"), _in_project("explain", settings, files), files, text, quiet)


@click.command()
@click.argument("text", nargs=-1, metavar="[TEXT]")
@click.option(
    "--all",
    "all_words",
    is_flag=True,
    help='Mark every metaphor-related word (MIPVU), even "in" and "have".',
)
@file_options("find")
@interpreter_options("find")
def find(
    text: tuple[str, ...], all_words: bool, files: Files, quiet: bool, settings: dict[str, Any]
) -> None:
    """Mark the metaphors that a reader would want explained.

    \b
    plainsay find "The scandal torpedoed her campaign."
    plainsay find --all --input reviews.xlsx --column comment --output marked.xlsx
    """
    run_on_text(
        Task("find", all_words=all_words), _in_project("find", settings, files), files, text, quiet
    )


@click.command()
@click.argument("metaphor", required=False)
@click.argument("candidates", nargs=-1, metavar="[CANDIDATE]...")
@click.option(
    "--model",
    type=FOLDER,
    help="Use a grader made by `plainsay train`.",
)
@file_options("grade")
@interpreter_options("grade")
def grade(
    metaphor: str | None,
    candidates: tuple[str, ...],
    model: Path | None,
    files: Files,
    quiet: bool,
    settings: dict[str, Any],
) -> None:
    """Grade each CANDIDATE as a paraphrase of METAPHOR, from 1 (not one) to 4 (a strong one).

    An input file needs the columns `text` and `candidate`.

    \b
    plainsay grade "He is a fox" "He is cunning" "He owns a fox"
    """
    if metaphor is not None and not candidates:
        raise click.UsageError("Give at least one candidate after the metaphor.")
    rows = [{"text": metaphor, "candidate": candidate} for candidate in candidates]
    interpreter = build_interpreter({**settings, "grader": model} if model else settings)
    run(Task("grade"), interpreter, files, rows, quiet)


@click.command()
@click.argument("text", nargs=-1, metavar="[TEXT]")
@click.option(
    "--diff", is_flag=True, help="Print a patch for `git apply`. The arguments are files."
)
@file_options("rewrite")
@interpreter_options("rewrite")
def rewrite(
    text: tuple[str, ...], diff: bool, files: Files, quiet: bool, settings: dict[str, Any]
) -> None:
    """Print the text with its metaphors made plain, and every other character as it was.

    Text, Markdown and subtitles keep their format. A Word file gets tracked changes.

    \b
    plainsay rewrite "The scandal torpedoed her campaign."
    plainsay rewrite --input draft.docx --output plain.docx
    plainsay rewrite --input manual/ --output plain-manual/
    plainsay rewrite --diff manual/ | git apply
    """
    if diff:
        from plainsay.cli.commands.check import write_diff

        write_diff(text, files, settings)
    else:
        run_on_text(Task("rewrite"), _in_project("rewrite", settings, files), files, text, quiet)


def _in_project(command: Command, settings: dict[str, Any], files: Files) -> Interpreter:
    """With the settings file nearest to the first input, whose values the flags override."""
    first = absolute(files.inputs[0] if files.inputs else ".")
    found = find_settings(first if first.is_dir() else first.parent).options
    taken = {o.name: found[o.name] for o in declared_options(command) if o.name in found}
    return build_interpreter(taken | settings)
