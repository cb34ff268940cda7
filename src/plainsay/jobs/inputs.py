"""What a job reads: a pipe, files or folders."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from plainsay.errors import InputError
from plainsay.formats.reading import Record, read_records
from plainsay.formats.sources import TABLE_KINDS, Source, list_sources
from plainsay.rows import Task, read_question

PIPE = "standard input"
_SNIFFED_BYTES = 65_536

Named = tuple[str, Record]  # A record, after the name of its file.
Reader = Callable[[Source, str | None, Sequence[str]], Iterator[Record]]


def open_sources(
    inputs: Sequence[str | Path], kind: str | None, say: Callable[[str], object]
) -> list[Source]:
    """The files that `inputs` name. `say` is told of those in a folder that are left out."""
    sources, skipped = [], list[Path]()
    for name in dict.fromkeys(inputs):
        sources += [_pipe(kind)] if name == "-" else list_sources([name], kind, skipped.append)
    if skipped:
        named = ", ".join(path.name for path in skipped[:3]) + (", …" if skipped[3:] else "")
        say(f"Left out {len(skipped)} of another format: {named}")
    return sources


def _pipe(kind: str | None) -> Source:
    """A pipe has no extension. It holds JSON rows if it opens like them, and otherwise text."""
    stream = io.BufferedReader(cast(Any, sys.stdin.buffer), _SNIFFED_BYTES)
    if kind is None:
        # Dropping NULs and the byte-order mark lets this see through UTF-16.
        head = stream.peek(_SNIFFED_BYTES).translate(None, b"\0 \t\r\xef\xbb\xbf\xff\xfe").strip()
        opens_json = any(line.startswith((b'{"', b"[{")) for line in head.split(b"\n", 3)[:3])
        kind = (
            "jsonl" if opens_json or head.replace(b"\n", b"").startswith((b'{"', b'[{"')) else "txt"
        )
    return Source(PIPE, kind, stream)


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
