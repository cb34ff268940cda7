"""Running any of the five text commands from its input to its output."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from plainsay.errors import InputError, OptionError
from plainsay.formats.reading import Record
from plainsay.formats.sources import TABLE_KINDS, Source
from plainsay.formats.tables.columns import has_columns, missing_columns
from plainsay.jobs.inputs import Named, open_sources, read_all
from plainsay.jobs.job import Files, Job, Progress
from plainsay.jobs.outputs import (
    Output,
    View,
    check_not_an_option,
    check_output,
    choose_format,
    is_stream,
)
from plainsay.jobs.rewriting import rewrite_files
from plainsay.pipeline.interpreter import Interpreter
from plainsay.rows import Task
from plainsay.schema import Row

_MOST_BYTES_COUNTED = 20_000_000


def run_job(
    interpreter: Interpreter,
    task: Task,
    files: Files,
    *,
    rows: Sequence[Row] = (),
    progress: Progress | None = None,
    view: View | None = None,
) -> Progress:
    """Take a command from its input to its output. Called again after a stop, it resumes.

    Args:
        interpreter: What answers.
        task: What it is asked.
        files: Where to read and write.
        rows: A few rows to answer in place of input files. A bad one raises its `InputError`.
        progress: What is told of each text and each failure.
        view: Writes the "text" format of any command but `rewrite`.

    Returns:
        `progress`, with its counts of the texts `done` and `failed`.
    """
    if bool(rows) == bool(files.inputs):
        raise OptionError("Give either a text or --input, not both." if rows else "Give an input.")
    if files.column is None and task.column != Task.column:
        files = replace(files, column=task.column)
    job = Job(task, interpreter, files, progress or Progress(), view)
    sources = open_sources(files.inputs, files.input_format, job.progress.say)
    chosen = choose_format(task.command, sources, files.path, files.format, files.by)
    if chosen == "text" and task.command != "rewrite" and view is None:
        raise OptionError("Name the output's format, or give it an extension such as .jsonl.")
    if files.path:
        check_not_an_option(files.path, interpreter)
    if job.progress.wants_total:
        job.progress.total = _count(task, sources, files)
    if rows:
        _run_arguments(job, chosen, rows)
    elif task.command == "rewrite" and chosen == "text":
        rewrite_files(job, sources, _run_files)
    else:
        _run_files(job, sources, chosen)
    return job.progress


def _run_arguments(job: Job, chosen: str, rows: Sequence[Row]) -> None:
    if job.files.path:
        check_output(job.files.path, [], overwrite=False)
    results = list(job.answer(("text", Record("text", row, job.task.column)) for row in rows))
    for result in results:
        if result.error:
            raise InputError(result.error)
    is_ranking = job.task.command == "grade"
    if is_ranking:
        results.sort(key=lambda result: -result.added["grade"])
    _output(job, chosen, single=not is_ranking).write(results)


def _run_files(job: Job, sources: Sequence[Source], chosen: str) -> None:
    files = job.files
    replaces_input = files.path and check_output(files.path, sources, files.overwrite)
    left_out: list[str] = []
    if replaces_input:
        sources = [_watched(source, files, left_out) for source in sources]
    records: Iterator[Named] = read_all(job.task, sources, files.column)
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
    if left_out:
        raise InputError(f"{files.path} would not come back whole. Choose another --output.")
    output = _output(job, chosen, single)
    if single:
        [only] = records  # Reading to the end closes the file, which Windows needs to replace it.
        output.write([job.answer_one(only)])
    elif files.path is None or is_stream(files.path):
        output.write(job.stream(records))
    else:
        with job.resumable(files.path, records) as results:
            if replaces_input and job.progress.failed:
                raise InputError(f"{files.path} was not replaced, as some of its rows failed.")
            try:
                output.write(results)
            except InputError as error:
                raise InputError(
                    f"{error} To keep the work done, first rename {files.path}.partial to the "
                    "new output's name plus .partial."
                ) from error


def _watched(source: Source, files: Files, left_out: list[str]) -> Source:
    """Results may replace the table that they came from only if they hold all of it."""
    if source.kind not in TABLE_KINDS or not check_output(Path(files.output or ""), [source], True):
        return source
    if source.kind == "xlsx":
        raise InputError(
            f"{source.name} would lose its styles, formulas and other sheets. Choose another "
            "--output."
        )

    def say(note: str) -> None:
        left_out.append(note)
        source.say(note)

    return replace(source, say=say)


def _output(job: Job, chosen: str, single: bool) -> Output:
    settings: Row = {}
    if chosen == "html":
        settings = {"models": job.versions(), "all_words": job.task.all_words}
        settings |= {name: getattr(job.interpreter, name) for name in ("sensitivity", "domains")}
    return Output(
        job.schema,
        chosen,
        job.files.path,
        single,
        job.files.by,
        settings,
        job.view,
        job.progress.say,
    )


def _count(task: Task, sources: Sequence[Source], files: Files) -> int | None:
    """How many texts there are, if it is quick to tell."""
    paths = [source.content for source in sources if isinstance(source.content, Path)]
    if len(paths) < len(sources) or not all(map(Path.is_file, paths)):
        return None
    split = [source for source in sources if source.kind in (*TABLE_KINDS, "txt")]
    names = [Path(source.name) for source in split]
    is_packed = any(name.suffix.lower() in (".gz", ".xz", ".bz2") for name in names)
    if is_packed or sum(name.stat().st_size for name in names) > _MOST_BYTES_COUNTED:
        return None
    total = len(sources) - len(split) + sum(1 for _ in read_all(task, split, files.column))
    return total if total > 1 else None
