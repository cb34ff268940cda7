"""Rows from CSV, TSV, Excel, JSON and JSONL files."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import SAMPLE_ROWS, TableRow, has_columns, missing_columns
from plainsay.text.names import Wanted


def read_table(path: str | Path | Source, columns: Sequence[Wanted] = ()) -> Iterator[TableRow]:
    """Stream the rows that are not empty. Look values up with `row["name"]` or `row.get("name")`.

    `columns` must all be there, in any letter case. Each is a name or a tuple of alternatives.
    A malformed row raises an `InputError`.
    """
    source = Source.of(path)
    rows = scan_table(source, columns)
    sample = list(islice(rows, SAMPLE_ROWS))
    names = [name for row in sample if not row.error for name in row.fields]
    if names and not has_columns(names, columns):
        raise missing_columns(source.name, names, columns)
    for row in chain(sample, rows):
        if row.error:
            raise InputError(f"{row.place}: {row.error}")
        yield row


def scan_table(source: Source, likely: Sequence[Wanted]) -> Iterator[TableRow]:
    """Every row, good or bad. The `likely` columns help to find the header, if they are there."""
    if source.kind == "xlsx":
        from plainsay.formats.tables.excel import read_workbook

        return read_workbook(source, likely)
    if source.kind in ("json", "jsonl"):
        from plainsay.formats.tables.json_rows import read_json

        return read_json(source)
    from plainsay.formats.tables.delimited import read_delimited

    return read_delimited(source, likely)
