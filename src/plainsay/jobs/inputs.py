"""What a command was given to read: arguments, a pipe, files or folders."""

import io
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import click

from plainsay.cli.options import Files
from plainsay.errors import InputError
from plainsay.formats.reading import Record, read_records
from plainsay.formats.sources import TABLE_KINDS, Source, list_sources
from plainsay.rows import Task

PIPE = "standard input"
_SNIFFED_BYTES = 65_536


def open_sources(files: Files) -> list[Source]:
    if not files.inputs and sys.stdin.isatty():
        raise click.UsageError("Give a text in quotes, or a file with --input, or pipe text in.")
    sources, skipped = [], list[Path]()
    for name in dict.fromkeys(files.inputs or ["-"]):
        if name == "-":
            sources.append(_pipe(files.input_format))
        else:
            sources += list_sources([name], files.input_format, skipped.append)
    if skipped:
        named = ", ".join(path.name for path in skipped[:3]) + (", …" if skipped[3:] else "")
        click.echo(f"Left out {len(skipped)} of another format: {named}", err=True)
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


def read_all(task: Task, sources: Sequence[Source], files: Files) -> Iterator[tuple[str, Record]]:
    """Each record, after its source's name."""
    required = ["candidate"] if task.command == "grade" else []
    for source in sources:
        is_table = source.kind in TABLE_KINDS
        if len(sources) == 1 and not is_table and (required or files.column):
            raise InputError(
                f"{source.name} is not a table, so it has no column "
                f"{files.column or required[0]!r}. If it is one, give its --input-format."
            )
        for record in read_records(source, files.column, required):
            if is_table and len(sources) > 1 and "source" not in record.fields:
                record = replace(record, fields={"source": source.name, **record.fields})
            yield source.name, record
