"""The options that the five text commands share."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

import click

from plainsay.formats.sources import DOCUMENT_KINDS, TABLE_KINDS
from plainsay.jobs import Files
from plainsay.jobs.outputs import formats_of
from plainsay.pipeline import interpreter
from plainsay.pipeline.options import DeclaredOption, declared_options
from plainsay.results import Command

Decorator = Callable[[Any], Any]

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_PATHS = {"folder": FOLDER, "file": click.Path(exists=True, dir_okay=False, path_type=Path)}


def input_options(what: str = "A file or folder to read") -> list[Decorator]:
    """--input, which is `what`, with --input-format and --column."""
    return [
        click.option(
            "-i",
            "--input",
            "inputs",
            multiple=True,
            metavar="PATH",
            help=f"{what}, or - for standard input. Can be repeated.",
        ),
        click.option(
            "--input-format",
            type=click.Choice([*DOCUMENT_KINDS, *TABLE_KINDS], case_sensitive=False),
            help="For a pipe, or a file with another extension.",
        ),
        click.option("--column", metavar="NAME", help="The column or field that holds the text."),
    ]


def file_options(command: Command) -> Decorator:
    """Add --input, --output and the rest. The command gets them as `files` and `quiet`."""
    formats = formats_of(command)
    options = [
        *input_options(),
        click.option(
            "-o",
            "--output",
            type=click.Path(path_type=Path, allow_dash=True, readable=False),
            help="Write here. An interrupted job resumes when you run it again.",
        ),
        click.option(
            "-f",
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            help="By default the extension of --output, or else text.",
        ),
        click.option(
            "--by",
            metavar="COLUMN",
            hidden="html" not in formats,
            help="Chart the HTML report by this column.",
        ),
        click.option("--overwrite", is_flag=True, help="Allow --output to replace an input."),
        click.option("--restart", is_flag=True, help="Discard an interrupted job's progress."),
        click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
    ]
    names = [field.name for field in fields(Files)]
    return _gather(options, names, "files", lambda given: Files(**given))


def interpreter_options(command: Command | None = None) -> Decorator:
    """Add the `Interpreter`'s options for a command, or by default all of them.

    The command gets the ones that the user gave as one dictionary, `settings`.
    """
    declared = declared_options(command)
    return _gather([*map(_flag, declared)], [each.name for each in declared], "settings", dict)


def _flag(option: DeclaredOption) -> Decorator:
    offer, types = option.offer, (option.annotation, *get_args(option.annotation))
    details: dict[str, Any] = {}
    if offer.path:
        details["type"] = _PATHS[offer.path]
    elif option.choices:
        details["type"] = click.Choice(option.choices)
    elif bool in types:
        details["is_flag"] = True
    elif float in types or int in types:
        numbers: Any = click.FloatRange if float in types else click.IntRange
        details["type"] = numbers(offer.least, offer.most)
    name = f"--{option.name.replace('_', '-')}"
    return click.option(name, default=None, metavar=offer.metavar, help=offer.help, **details)


def build_interpreter(settings: dict[str, Any]) -> interpreter.Interpreter:
    return interpreter.Interpreter(**settings)


def _gather(
    options: Sequence[Decorator],
    names: list[str],
    into: str,
    build: Callable[[dict[str, Any]], Any],
) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gathered(**given: Any) -> Any:
            taken = {name: value for name in names if (value := given.pop(name, None)) is not None}
            return command(**given, **{into: build(taken)})

        for option in reversed(options):
            option(gathered)
        return gathered

    return decorate
