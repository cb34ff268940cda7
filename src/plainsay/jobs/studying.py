"""A study's files: saving a corpus's marks as a resumable job, and writing its tables."""

import pickle
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO

from plainsay.errors import InputError, OptionError, needs_extra
from plainsay.formats.output import writing
from plainsay.formats.output.row_result import RowResult
from plainsay.formats.output.table_writer import write_rows
from plainsay.formats.sources import Say, Source, kind_of
from plainsay.formats.tables.columns import has_columns, missing_columns
from plainsay.jobs.inputs import read_all
from plainsay.jobs.job import Files, Job, Progress
from plainsay.jobs.outputs import check_output, is_stream, open_output
from plainsay.pipeline.interpreter import Interpreter
from plainsay.rows import Task
from plainsay.schema import Row
from plainsay.study.corpus import MADE_WITH, MADE_WITH_VERSION, has_marks, settings_of
from plainsay.study.marked import BUILT_IN_COLUMNS

TABLE_FORMATS = ("text", "csv", "tsv", "xlsx", "json", "jsonl")
_EXTENSIONS = {"": "text", "txt": "text", "zip": "inception"}


def save_marks(
    interpreter: Interpreter, sources: Sequence[Source], files: Files, progress: Progress
) -> None:
    """Write what `find` would, with each row also saying which models and settings made it.

    Args:
        interpreter: What marks the texts.
        sources: The texts.
        files: Its `output` is the JSONL file, and the texts must have its `by`. It resumes.
        progress: What is told of each text and each failure.
    """
    if files.path is None or is_stream(files.path) or kind_of(files.path) != "jsonl":
        raise OptionError("Give --save a file name that ends in .jsonl.")
    if any(_is_input(files.path, source) for source in sources):
        raise InputError(
            f"{files.path} is also an input. Leave out --save, or choose another name."
        )
    job = Job(Task("find"), interpreter, files, progress)
    records = read_all(job.task, sources, files.column)
    first = next(records, None)
    if first is None or has_marks((record := first[1]).fields):
        raise OptionError("--save is for texts that are not yet marked. Leave it out.")
    if len(sources) == 1 and record.error and record.place == first[0]:
        raise InputError(record.error)
    is_fixed = sources[0].kind not in ("json", "jsonl")  # There, one row may lack a field.
    names = [*record.fields, *BUILT_IN_COLUMNS]
    if files.by and is_fixed and not record.error and not has_columns(names, [files.by]):
        raise missing_columns(first[0], names, [files.by])
    made = {"version": MADE_WITH_VERSION, **settings_of(interpreter)}

    def stamped(result: RowResult) -> RowResult:
        return replace(result, added=result.added | {MADE_WITH: made})

    with job.resumable(files.path, chain([first], records)) as results:  # noqa: SIM117
        with open_output(files.path) as file:
            writing.write_jsonl(file, map(stamped, results))


def _is_input(path: Path, source: Source) -> bool:
    return check_output(path, [source], overwrite=True)


def choose_study_format(
    path: Path | None, asked: str | None, formats: Sequence[str], sources: Sequence[Source]
) -> str:
    """The output's format, with the place checked before any work is done."""
    extension = kind_of(path) if path else ""
    chosen = asked or _EXTENSIONS.get(extension, extension)
    if chosen not in formats:
        names = ", .".join({"text": "txt", "inception": "zip"}.get(each, each) for each in formats)
        raise OptionError(f"This cannot be written as .{extension}. Use .{names}.")
    if path and any(_is_input(path, source) for source in sources):
        raise InputError(f"{path} is also an input. Choose another --output.")
    if chosen in ("xlsx", "inception") and path is None and sys.stdout.isatty():
        raise OptionError(f"The {chosen} format needs --output.")
    if chosen == "xlsx":
        with needs_extra("files"):
            import_module("xlsxwriter")
    return chosen


def write_table(
    path: Path | None, chosen: str, columns: Sequence[str], rows: Iterable[Row], say: Say
) -> None:
    """Write rows as JSON, JSONL, CSV, TSV or Excel. They may have more than the `columns`."""
    with open_output(path) as file:
        results = (RowResult("", "", {}, "", row) for row in rows)
        if chosen == "jsonl":
            writing.write_jsonl(file, results)
        elif chosen == "json":
            writing.write_json(file, results, single=False)
        elif guarded := _write_spreadsheet(file, chosen, columns, rows, mark=path is not None):
            say(
                f"Put an apostrophe before {guarded:,} cell{'s' * (guarded > 1)} that a "
                "spreadsheet would run as a formula. To avoid that, write .xlsx or .jsonl."
            )


def _write_spreadsheet(
    file: IO[bytes], kind: str, columns: Sequence[str], rows: Iterable[Row], mark: bool
) -> int:
    # Any row may bring a new column, so the header is known only at the end.
    header, count = dict.fromkeys(columns), 0
    with tempfile.TemporaryFile() as spool:
        for row in rows:
            header |= dict.fromkeys(row)
            pickle.dump(row, spool)
            count += 1
        spool.seek(0)
        again: Iterator[Row] = (pickle.load(spool) for _ in range(count))
        return write_rows(file, kind, list(header), again, mark=mark)
