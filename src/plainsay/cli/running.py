"""Running a text command as a job, with its progress on the terminal."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace

import click

from plainsay.cli.progress import StatusLine
from plainsay.cli.view import write_view
from plainsay.formats.sources import DOCUMENT_KINDS, TABLE_KINDS, kind_of
from plainsay.jobs import Files, run_job
from plainsay.pipeline.interpreter import Interpreter
from plainsay.rows import Task
from plainsay.schema import Row


def run_on_text(
    task: Task, interpreter: Interpreter, files: Files, words: Sequence[str], quiet: bool
) -> None:
    """Run a command whose arguments are one optional TEXT."""
    # os.path takes any text at all, where pathlib raises on one too long for a file name.
    are_files = bool(words) and all(map(os.path.exists, words))
    if files.inputs and are_files:  # The shell expanded --input *.txt.
        files, words = replace(files, inputs=(*files.inputs, *words)), ()
    elif list(words) == ["-"]:
        files, words = replace(files, inputs=(*files.inputs, "-")), ()
    elif are_files and (kind_of(words[0]) in (*DOCUMENT_KINDS, *TABLE_KINDS) or "/" in words[0]):
        raise click.UsageError(f"To read {words[0]}, put --input before it.")
    elif len(words) > 1:
        raise click.UsageError(
            f"Expected one text, in quotes, but got {len(words)} arguments, from {words[0][:30]!r}."
        )
    run(task, interpreter, files, [{"text": text} for text in words], quiet)


def run(
    task: Task, interpreter: Interpreter, files: Files, rows: Sequence[Row], quiet: bool
) -> None:
    """Run on the `rows` made from the command's arguments or, with none, on its input."""
    if not rows and not files.inputs:
        if sys.stdin.isatty():
            raise click.UsageError(
                "Give a text in quotes, or a file with --input, or pipe text in."
            )
        files = replace(files, inputs=("-",))
    status = StatusLine(quiet=quiet or bool(rows))
    with status.reporting(files.path):
        run_job(interpreter, task, files, rows=rows, progress=status, view=write_view)
        if status.found_no_text and not quiet:
            status.say("There was no text to read.")
