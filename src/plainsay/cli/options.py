"""The options that the five text commands share."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plainsay.formats.sources import DOCUMENT_KINDS, TABLE_KINDS

if TYPE_CHECKING:
    from plainsay.pipeline.interpreter import Interpreter

Decorator = Callable[[Any], Any]

ROW_FORMATS = ("text", "json", "jsonl", "csv", "tsv", "xlsx")
MARK_FORMATS = (*ROW_FORMATS, "html", "conll")

EXPLAIN_SETTINGS = (
    *("glossary", "caution", "corpus", "endpoint", "endpoint_model"),
    *("finder", "proposer", "grader"),
)

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SETTINGS: dict[str, dict[str, Any]] = {
    "finder": {"type": FOLDER, "help": "Use a finder made by `plainsay train finder`."},
    "proposer": {"type": FOLDER, "help": "Use a proposer made by `plainsay train proposer`."},
    "grader": {"type": FOLDER, "help": "Use a grader made by `plainsay train`."},
    "glossary": {
        "type": click.Path(exists=True, dir_okay=False, path_type=Path),
        "help": "One entry a line: `term` to keep it, or `term = replacement` to prefer that.",
    },
    "caution": {
        "type": click.FloatRange(0, 1),
        "metavar": "0..1",
        "help": "Higher rewrites fewer metaphors, with fewer mistakes.",
    },
    "corpus": {
        "metavar": "INDEX",
        "help": "Also draw on a corpus made by `plainsay corpus index`.",
    },
    "endpoint": {
        "metavar": "URL",
        "help": "Also ask this OpenAI-compatible chat endpoint. Sentences are sent to it.",
    },
    "endpoint_model": {"metavar": "NAME", "help": "The model to ask for at --endpoint."},
    "threads": {"type": click.IntRange(1), "metavar": "N", "help": "Processor threads to use."},
    "device": {"type": click.Choice(["cpu", "cuda"]), "help": "Where the models run."},
}


@dataclass(frozen=True)
class Files:
    """Where a command reads and writes."""

    inputs: tuple[str, ...] = ()
    input_format: str | None = None
    column: str | None = None
    output: Path | None = None
    format: str | None = None
    by: str | None = None
    overwrite: bool = False
    restart: bool = False
    quiet: bool = False
    formats: tuple[str, ...] = ROW_FORMATS


def file_options(formats: tuple[str, ...] = ROW_FORMATS) -> Decorator:
    """Add --input, --output and the rest. The command gets them as one argument, `files`."""
    options = [
        click.option(
            "-i",
            "--input",
            "inputs",
            multiple=True,
            metavar="PATH",
            help="A file or folder to read, or - for standard input. Can be repeated.",
        ),
        click.option(
            "--input-format",
            type=click.Choice([*DOCUMENT_KINDS, *TABLE_KINDS], case_sensitive=False),
            help="For a pipe, or a file with another extension.",
        ),
        click.option("--column", metavar="NAME", help="The column or field that holds the text."),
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
    return _gather(options, names, "files", lambda given: Files(**given, formats=formats))


def interpreter_options(*names: str) -> Decorator:
    """Add the named `Interpreter` settings, --threads and --device.

    The command gets the ones that the user gave as one dictionary, `settings`.
    """
    names = (*names, "threads", "device")
    options = [click.option(f"--{name.replace('_', '-')}", **_SETTINGS[name]) for name in names]
    return _gather(options, list(names), "settings", dict)


def build_interpreter(settings: dict[str, Any]) -> "Interpreter":
    from plainsay.pipeline.glossary import Glossary
    from plainsay.pipeline.interpreter import Interpreter

    if "endpoint_model" in settings and "endpoint" not in settings:
        raise click.UsageError("--endpoint-model needs --endpoint.")
    if "glossary" in settings:
        settings = {**settings, "glossary": Glossary.read(settings["glossary"])}
    return Interpreter(**settings)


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
