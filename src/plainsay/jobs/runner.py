"""Running any of the five text commands from its input to its output."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plainsay.cli.options import Files
from plainsay.cli.progress import Progress
from plainsay.errors import InputError
from plainsay.formats.reading import Record
from plainsay.formats.sources import DOCUMENT_KINDS, TABLE_KINDS, Source, kind_of
from plainsay.formats.tables.columns import has_columns, missing_columns
from plainsay.jobs.inputs import open_sources, read_all
from plainsay.jobs.job import Job, Named
from plainsay.jobs.outputs import Output, check_output, choose_format, is_stream
from plainsay.rows import Row, Task

if TYPE_CHECKING:
    from plainsay.pipeline.interpreter import Interpreter

_MOST_BYTES_COUNTED = 20_000_000
_INTERRUPTED = 130


def run_on_text(task: Task, interpreter: "Interpreter", files: Files, words: Sequence[str]) -> None:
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
    run(task, interpreter, files, [{"text": text} for text in words])


def run(task: Task, interpreter: "Interpreter", files: Files, rows: Sequence[Row] = ()) -> None:
    """Run on the `rows` made from the command's arguments or, with none, on its input files."""
    if rows and files.inputs:
        raise click.UsageError("Give either a text or --input, not both.")
    if files.output == Path("-"):
        files = replace(files, output=None)
    sources = [] if rows else open_sources(files)
    chosen = choose_format(files, sources, task.command)
    quiet = files.quiet or bool(rows)
    with Progress(quiet=quiet, total=None if quiet else _count(task, sources, files)) as progress:
        job = Job(task, interpreter, files, progress)
        try:
            if rows:
                _run_arguments(job, chosen, rows)
            elif task.command == "rewrite" and chosen == "text":
                from plainsay.jobs.rewriting import rewrite_files

                rewrite_files(job, sources, _run_files)
            else:
                _run_files(job, sources, chosen)
        except KeyboardInterrupt:
            resumes = progress.done and not rows and not is_stream(files.output)
            progress.say("Stopped." + " Run the same command again to resume." * bool(resumes))
            sys.exit(_INTERRUPTED)
        if progress.failed:
            progress.say(f"{progress.failed:,} of {progress.done:,} failed. The rest were done.")
            sys.exit(1)
        if not quiet and not is_stream(files.output):
            progress.say(f"Wrote {files.output}.")


def _run_arguments(job: Job, chosen: str, rows: Sequence[Row]) -> None:
    if job.files.output:
        check_output(job.files.output, [], overwrite=False)
    results = list(job.answer(("text", Record("text", row)) for row in rows))
    for result in results:
        if result.error:
            raise InputError(result.error)
    is_ranking = job.task.command == "grade"
    if is_ranking:
        results.sort(key=lambda result: -result.added["grade"])
    _output(job, chosen, single=not is_ranking).write(results)


def _run_files(job: Job, sources: Sequence[Source], chosen: str) -> None:
    files = job.files
    replaces_input = files.output and check_output(files.output, sources, files.overwrite)
    records: Iterator[Named] = read_all(job.task, sources, files)
    single = False
    if first := next(records, None):
        name, record = first
        if len(sources) == 1 and record.error and record.place == name:
            raise InputError(record.error)
        if (
            files.by
            and not record.error
            and not has_columns([*record.fields, "source"], [files.by])
        ):
            raise missing_columns(record.place, record.fields, [files.by])
        is_whole = record.document is not None and "offset" not in record.fields
        single = is_whole and len(sources) == 1 and not any(map(os.path.isdir, files.inputs))
        records = chain([first], records)
    else:
        job.progress.say(f"{sources[0].name} has no rows.")
    output = _output(job, chosen, single)
    if single:
        output.write([job.answer_one(next(records))])
    elif files.output is None or is_stream(files.output):
        output.write(job.stream(records))
    else:
        with job.resumable(files.output, records) as results:
            if replaces_input and job.progress.failed:
                raise InputError(f"{files.output} was not replaced, as some of its rows failed.")
            try:
                output.write(results)
            except InputError as error:
                raise InputError(
                    f"{error} To keep the work done, first rename {files.output}.partial to the "
                    "new output's name plus .partial."
                ) from error


def _output(job: Job, chosen: str, single: bool) -> Output:
    versions = job.versions() if chosen == "html" else {}
    return Output(job.task.command, chosen, job.files.output, single, job.files.by, versions)


def _count(task: Task, sources: Sequence[Source], files: Files) -> int | None:
    """How many texts there are, if a person is watching and it is quick to tell."""
    paths = [source.content for source in sources if isinstance(source.content, Path)]
    if not sys.stderr.isatty() or len(paths) < len(sources) or not all(map(Path.is_file, paths)):
        return None
    split = [source for source in sources if source.kind in (*TABLE_KINDS, "txt")]
    names = [Path(source.name) for source in split]
    is_packed = any(name.suffix.lower() in (".gz", ".xz", ".bz2") for name in names)
    if is_packed or sum(name.stat().st_size for name in names) > _MOST_BYTES_COUNTED:
        return None
    total = len(sources) - len(split) + sum(1 for _ in read_all(task, split, files))
    return total if total > 1 else None
