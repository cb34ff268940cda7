"""Writing CSV, TSV and Excel files in which no cell is a formula."""

import codecs
import csv
import datetime
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from plainsay.errors import InputError, needs_extra
from plainsay.formats.sources import kind_of
from plainsay.formats.tables.formulas import is_formula
from plainsay.formats.tables.json_values import WrittenNumber, dump_json

_MOST_ROWS, _MOST_COLUMNS, _MOST_CELL_CHARACTERS = 1_048_576, 16_384, 32_767

Rows = Iterable[Mapping[str, Any]]


def write_table(path: str | Path, columns: Sequence[str], rows: Rows) -> None:
    """Write .csv, .tsv or .xlsx, by the extension."""
    with Path(path).open("wb") as file:
        write_rows(file, kind_of(path), columns, rows)


def write_rows(
    file: IO[bytes], kind: str, columns: Sequence[str], rows: Rows, *, mark: bool = True
) -> int:
    """Returns how many cells got an apostrophe in front, as a spreadsheet would have run them.

    `mark` starts CSV with the byte-order mark that Excel needs to see that it is UTF-8.
    """
    grid = chain([columns], ([_flat(row.get(name)) for name in columns] for row in rows))
    if kind == "xlsx":
        file.write(_workbook(grid))
        return 0
    text = codecs.getwriter("utf-8-sig" if mark else "utf-8")(file, "replace")
    writer, guarded = csv.writer(text, delimiter="\t" if kind == "tsv" else ","), 0
    for cells in grid:
        runs = [isinstance(cell, str) and is_formula(cell) for cell in cells]
        writer.writerow(f"'{cell}" if run else cell for cell, run in zip(cells, runs, strict=True))
        guarded += sum(runs)
    return guarded


def _flat(value: Any) -> Any:
    if isinstance(value, dict | list | tuple):
        return dump_json(value, ensure_ascii=False)
    return value


def _workbook(grid: Iterable[Sequence[Any]]) -> bytes:
    with needs_extra("files"):
        from xlsxwriter.exceptions import FileCreateError

    try:
        _write_workbook(packed := io.BytesIO(), grid)
    except FileCreateError as error:  # It wraps the error of a full disk.
        # Its traceback holds an unclosed archive, which would complain as Python exits.
        cause = error.args[0].args
    else:
        return packed.getvalue()
    raise OSError(*cause)


def _write_workbook(file: IO[bytes], grid: Iterable[Sequence[Any]]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet("plainsay")
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        day, moment, clock, length = (
            book.add_format({"num_format": form})
            for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss")
        )
        for row, cells in enumerate(grid):
            if row >= _MOST_ROWS or len(cells) > _MOST_COLUMNS:
                raise InputError("The table is too large for Excel. Write .csv or .jsonl.")
            for column, cell in enumerate(cells):
                if row == 1:
                    sheet.set_column(column, column, min(max(len(str(cell)) + 2, 16), 60))
                if isinstance(cell, datetime.date) and cell.year < 1900:  # Excel has no such dates.
                    _write_text(sheet, row, column, cell.isoformat(), None)
                elif isinstance(cell, datetime.timedelta):
                    sheet.write_number(row, column, cell / datetime.timedelta(days=1), length)
                elif isinstance(cell, datetime.datetime) and cell.time() != datetime.time():
                    sheet.write_datetime(row, column, cell, moment)
                elif isinstance(cell, datetime.date):
                    sheet.write_datetime(row, column, cell, day)
                elif isinstance(cell, datetime.time):
                    sheet.write_datetime(row, column, cell, clock)
                elif isinstance(cell, bool):
                    sheet.write_boolean(row, column, cell)
                elif _fits_number(cell):
                    sheet.write_number(row, column, cell)
                elif cell is not None and cell != "":
                    _write_text(sheet, row, column, str(cell), None if row else bold)


def _fits_number(cell: Any) -> bool:
    """Excel keeps 15 digits, so it would round a long identifier."""
    if isinstance(cell, int):
        return abs(cell) < 10**15
    if isinstance(cell, WrittenNumber) and sum(map(str.isdigit, cell.written)) > 15:
        return False
    return isinstance(cell, float) and math.isfinite(cell)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > _MOST_CELL_CHARACTERS:
        raise InputError(
            f"Row {row + 1} has a cell of {len(text):,} characters, and Excel holds "
            f"{_MOST_CELL_CHARACTERS:,}. Write .csv or .jsonl."
        )
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would not escape it.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text, style)
