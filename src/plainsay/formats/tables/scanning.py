"""Rows from CSV, TSV, Excel, JSON and JSONL files."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from plainsay.errors import InputError
from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import (
    SAMPLE_ROWS,
    TableRow,
    choose_text_column,
    has_columns,
    missing_columns,
)
from plainsay.text.names import Wanted, find_column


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


def text_rows(
    source: Source, column: str | None, required: Sequence[str] = ()
) -> Iterator[tuple[TableRow, str]]:
    """Every row, good or bad, with the name of its field that holds the text."""
    asked: Wanted | None = column
    if column and source.kind == "xlsx":  # It may start with a sheet's name and a "!".
        asked = (column, *(column[i + 1 :] for i, mark in enumerate(column) if mark == "!"))
    rows = scan_table(source, [asked or ("text", "sentence"), *required])
    sample = list(islice(rows, SAMPLE_ROWS))
    names = list(dict.fromkeys(name for row in sample if not row.error for name in row.fields))
    wanted = [*([asked] if asked else []), *required]
    if names and not has_columns(names, wanted):
        raise missing_columns(source.name, names, wanted)
    if names:
        column = (
            find_column(names, asked)
            if asked
            else choose_text_column(source.name, sample, required)
        )
    # In JSON, where each row names its own fields, a field may be missing from just some rows.
    is_json = source.kind in ("json", "jsonl")
    for row in chain(sample, rows):
        name = find_column(row.fields, column or "text") or column or "text"
        if not is_json and not isinstance(cell := row.fields.get(name), str):
            row.fields[name] = "" if cell is None else str(cell)
        yield row, name


def column_choices(source: Source) -> list[str]:
    """What may be given as the text's column. For several sheets, each is "sheet!column"."""
    if source.kind == "xlsx":
        from plainsay.formats.tables.excel import sheet_columns

        if len(sheets := sheet_columns(source)) > 1:
            return [f"{sheet}!{name}" for sheet, names in sheets.items() for name in names]
    rows = islice(scan_table(source, ()), SAMPLE_ROWS)
    return list(dict.fromkeys(name for row in rows for name in row.fields))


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
