"""Reading Excel workbooks."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Any

from plainsay.errors import InputError, needs_extra
from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import (
    SAMPLE_ROWS,
    Cells,
    TableRow,
    count_filled,
    find_header,
    has_columns,
    name_cells,
)
from plainsay.text.names import Wanted


def read_workbook(source: Source, likely: Sequence[Wanted]) -> Iterator[TableRow]:
    """Every visible sheet with the likely columns, or else with the fullest sheet's header.

    When several sheets are read, each row gains a `sheet` column.
    """
    with needs_extra("files"):
        import openpyxl

    with source.parsing():
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not used.
            book = openpyxl.load_workbook(source.read_archive(), read_only=True, data_only=True)
        with closing(book):
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = [each for sheet in visible if (each := _Sheet(sheet, likely)).header]
            chosen = _choose(source, sheets, likely)
            for sheet in chosen:
                name = f"{source.name}, sheet {sheet.title}" if len(chosen) > 1 else source.name
                for row in name_cells(name, sheet.header, sheet.rows, "row"):
                    if len(chosen) > 1:
                        row.fields.setdefault("sheet", sheet.title)
                    yield row


class _Sheet:
    def __init__(self, sheet: Any, likely: Sequence[Wanted]) -> None:
        sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
        numbered = enumerate(sheet.iter_rows(values_only=True), 1)
        filled = ((number, cells) for number, cells in numbered if count_filled(cells))
        sample = list(islice(filled, SAMPLE_ROWS))
        at = find_header([cells for _, cells in sample], likely) if sample else 0
        self.title: str = sheet.title
        self.header: Cells = sample[at][1] if sample else ()
        self.size = sum(count_filled(cells) for _, cells in sample[at:])
        self.rows = chain(sample[at + 1 :], filled)


def _choose(source: Source, sheets: list[_Sheet], likely: Sequence[Wanted]) -> list[_Sheet]:
    named = [sheet for sheet in sheets if likely and has_columns(sheet.header, likely)]
    if named or not sheets:
        return named
    fullest = max(sheets, key=lambda sheet: sheet.size)
    others = [s for s in sheets if s.header != fullest.header and count_filled(s.header) > 1]
    if others:
        headers = "; ".join(
            f"{sheet.title}: {', '.join(str(cell) for cell in sheet.header if cell)}"
            for sheet in (fullest, *others)
        )
        raise InputError(
            f"{source.name} has several tables, and it is unclear which to read. "
            f"Name the text's column with --column. The sheets are {headers}."
        )
    return [sheet for sheet in sheets if sheet.header == fullest.header]
