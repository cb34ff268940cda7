"""The cluster command."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from plainsay.cli.options import EXPLAIN_SETTINGS, build_interpreter, interpreter_options
from plainsay.cli.progress import Progress
from plainsay.errors import InputError, needs_extra
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.output.writing import write_jsonl
from plainsay.formats.reading import Record
from plainsay.formats.sources import kind_of
from plainsay.jobs.journal import Journal, open_journal
from plainsay.jobs.outputs import check_output, open_output
from plainsay.rows import STAGES, Command, Task

if TYPE_CHECKING:
    from plainsay.integrations.cluster.inputs import Inputs

_INTERRUPTED = 130


@click.command()
@click.argument("command", type=click.Choice(list(STAGES)), metavar="COMMAND")
@click.option(
    "-i",
    "--input",
    "paths",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    required=True,
    help="A .jsonl or .parquet file, or a folder of them. Can be repeated.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    help="A .jsonl or .parquet file. An interrupted job resumes when you run it again.",
)
@click.option("--column", metavar="NAME", help="The column or field that holds the text.")
@click.option("--address", help="The cluster to join, such as auto. By default, a private one.")
@click.option("--workers", type=click.IntRange(1), metavar="N", help="By default, all that fit.")
@click.option("--all", "all_words", is_flag=True, help="find: mark every metaphor-related word.")
@click.option("--top", type=click.IntRange(1), default=10, help="paraphrase: how many to give.")
@click.option("--restart", is_flag=True, help="Discard an interrupted job's progress.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
@interpreter_options(*EXPLAIN_SETTINGS)
def cluster(
    command: Command,
    paths: tuple[Path, ...],
    output: Path,
    column: str | None,
    address: str | None,
    workers: int | None,
    all_words: bool,
    top: int,
    restart: bool,
    quiet: bool,
    settings: dict[str, Any],
) -> None:
    """Run COMMAND (explain, find, paraphrase, grade or rewrite) over a Ray cluster.

    Rows come out in order, as on one machine. Each worker has --threads cores (by default 1).

    \b
    plainsay cluster find --input speeches/ --output found.parquet
    plainsay cluster explain --input rows.jsonl --output out.jsonl --address auto
    """
    with needs_extra("ray"):
        from plainsay.integrations.cluster.connection import connect
        from plainsay.integrations.cluster.inputs import Inputs
        from plainsay.integrations.cluster.parquet import write_parquet
        from plainsay.integrations.cluster.pipeline import Pool, answer_lines

    if all_words and command != "find":
        raise click.UsageError("--all is for find.")
    task = Task(command, all_words=all_words, top=top)
    inputs = Inputs.at(paths, task, column)
    _check(inputs, paths, output)
    schema = inputs.schema() if kind_of(output) == "parquet" else None
    threads = settings.pop("threads", 1)
    settings = {name: _absolute(name, value) for name, value in sorted(settings.items())}
    make_interpreter = partial(build_interpreter, {**settings, "threads": threads})
    pool = Pool(make_interpreter, workers, threads, int(settings.get("device") == "cuda"))
    versions = make_interpreter().versions(*STAGES[command])
    job = {"cluster": asdict(task), "column": column, "options": settings, "models": versions}
    if "glossary" in settings:
        job["glossary"] = settings["glossary"].read_bytes()

    with Progress(quiet=quiet) as progress:
        try:
            with open_journal(output, job, restart) as journal:
                records = _skip_done(inputs, journal, progress)
                questions = partial(inputs.questions, skip=journal.count)
                with connect(address, workers and workers * threads):
                    lines = answer_lines(questions, task, pool, versions)
                    for line, record in zip(lines, records, strict=True):
                        journal.add(record.fields, line)
                        progress.count(_result(record, line))
                results = map(_result, inputs.records(), journal.outcomes())
                with open_output(output) as file:
                    if schema is None:
                        write_jsonl(file, results)
                    else:
                        write_parquet(file, results, schema, command)
        except KeyboardInterrupt:
            progress.say("Stopped. Run the same command again to resume.")
            sys.exit(_INTERRUPTED)
        if progress.failed:
            progress.say(f"{progress.failed:,} of {progress.done:,} failed. The rest were done.")
            sys.exit(1)
        if not quiet:
            progress.say(f"Wrote {output}.")


def _check(inputs: "Inputs", paths: tuple[Path, ...], output: Path) -> None:
    """Refuse what can be refused before a cluster starts."""
    if kind_of(output) != "jsonl" and output.suffix.lower() != ".parquet":
        raise InputError(f"{output}: the output must be a .jsonl or .parquet file.")
    if any(output.resolve().is_relative_to(path.resolve()) for path in paths):
        raise InputError(f"{output} would be read as input. Choose another --output.")
    check_output(output, inputs.sources, overwrite=False)
    first = next(inputs.records(), None)
    if first and first.error and first.place == inputs.sources[0].name:
        raise InputError(first.error)


def _absolute(name: str, value: Any) -> Any:
    """Workers have their own working folder."""
    if name == "corpus" and Path(value).exists():
        return str(Path(value).resolve())
    return value.resolve() if isinstance(value, Path) else value


def _skip_done(inputs: "Inputs", journal: Journal, progress: Progress) -> Iterator[Record]:
    """The records that an interrupted run left undone."""
    records = inputs.records()
    outcomes = journal.skip_done(record.fields for record in records)
    for line, record in zip(outcomes, inputs.records(), strict=False):
        progress.count(_result(record, line), resumed=True)
    if journal.count:
        progress.say(f"Resuming after {journal.count:,} texts.")
    return records


def _result(record: Record, line: str) -> RowResult:
    return RowResult(record.place, record.place, record.fields, record.column, json.loads(line))
