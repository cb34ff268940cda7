"""What a job reads: a pipe, files or folders."""

import io
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, cast

from plainsay.errors import InputError
from plainsay.formats.reading import Record, read_records
from plainsay.formats.sources import TABLE_KINDS, Say, Source, list_sources
from plainsay.rows import Task, read_question

PIPE = "standard input"
_SNIFFED_BYTES = 65_536
_PROSE_AFTER = re.compile(rb'\}[^{}"\]]+[.!?:]\Z')

Named = tuple[str, Record]  # A record, after the name of its file.
Reader = Callable[[Source, str | None, Sequence[str]], Iterator[Record]]


def open_sources(inputs: Sequence[str | Path], kind: str | None, say: Say) -> list[Source]:
    """The files that `inputs` name. `say` is told once of each thing that is left out."""
    say = cache(say)  # A file may be read again, to count its rows or to write it back.
    sources = list_sources([name for name in inputs if name != "-"], kind, say)
    if "-" in inputs:
        sources.insert(0 if inputs[0] == "-" else len(sources), _pipe(kind, say))
    return sources


def _pipe(kind: str | None, say: Say) -> Source:
    stream = io.BufferedReader(cast(Any, sys.stdin.buffer), _SNIFFED_BYTES)
    if kind is None:
        # Dropping NULs and the byte-order mark lets this see through UTF-16.
        head = stream.peek(_SNIFFED_BYTES).translate(None, b"\0 \t\xef\xbb\xbf\xff\xfe")
        kind = "jsonl" if _is_json(head.split()) else "txt"
    return Source(PIPE, kind, stream, say)


def _is_json(lines: list[bytes]) -> bool:
    """A pipe has no extension. Prose may quote JSON, and JSON rows may have a bad line."""
    if not lines:
        return False
    is_unclosed = lines[0].endswith((b"{", b"[", b",", b":"))
    if b"".join(lines).startswith((b'[{"', b'{"') if is_unclosed else b'[{"'):
        return True
    # An object that a sentence follows is not a row.
    rows = [line.startswith(b'{"') and not _PROSE_AFTER.search(line[-200:]) for line in lines]
    return 2 * sum(rows) + rows[0] > len(rows)


def read_all(
    task: Task, sources: Sequence[Source], column: str | None, read: Reader = read_records
) -> Iterator[Named]:
    """Each record, after its source's name. Rows from several files gain a `source` field."""
    required = ["candidate"] if task.command == "grade" else []
    for source in sources:
        is_table = source.kind in (*TABLE_KINDS, "parquet")
        if len(sources) == 1 and not is_table and (required or column):
            raise InputError(
                f"{source.name} is not a table, so it has no column "
                f"{column or required[0]!r}. If it is one, give its --input-format."
            )
        for record in read(source, column, required):
            if is_table and len(sources) > 1 and "source" not in record.fields:
                record = replace(record, fields={"source": source.name, **record.fields})
            yield source.name, record


def question_in(task: Task, record: Record) -> Any:
    """What the interpreter is to be asked about a record, or else its `InputError`."""
    if record.error:
        return InputError(record.error)
    return read_question(replace(task, column=record.column), record.fields)
