"""Reading Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from plainsay.errors import InputError, needs_extra
from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import (
    SAMPLE_ROWS,
    Cells,
    SheetCell,
    TableRow,
    count_filled,
    has_columns,
    list_names,
    name_cells,
    name_columns,
)
from plainsay.formats.tables.headers import find_layout
from plainsay.text.names import Wanted, alternatives

with needs_extra("files"):
    from lxml import etree
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS

MOST_ROWS = 1_048_576
# How a workbook holds a character that XML cannot, such as _x000D_ for a carriage return.
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_STRICT_NAMES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": (
        b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    ),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}


class Workbook(ExcelReader):  # type: ignore[misc]
    """openpyxl's reader, which also keeps the XML of the strings that cells share."""

    def __init__(self, source: Source) -> None:
        # They are about styles and extensions, which are neither used nor lost.
        warnings.filterwarnings("ignore", module="openpyxl")
        self.string_nodes: list[Any] = []
        super().__init__(_transitional(source.read_archive()), read_only=True, data_only=True)
        self.read()

    def read_strings(self) -> None:
        """openpyxl's own drops the mark that tells a typed "_x000D_" from an escape."""
        if part := self.package.find(SHARED_STRINGS):
            self.string_nodes = parse_xml(self.archive.read(part.PartName[1:])).findall("{*}si")
        self.shared_strings = [
            "".join(run.text or "" for run in text_runs(node)) for node in self.string_nodes
        ]


def parse_xml(content: bytes) -> Any:
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def text_runs(string: Any) -> list[Any]:
    """The elements that hold a string's text, without those that say how to pronounce it."""
    return [*string.findall("{*}t"), *string.findall("{*}r/{*}t")]


def unescape(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _transitional(file: IO[bytes]) -> IO[bytes]:
    """Strict Open XML has the same cells under other namespaces, which openpyxl does not know."""
    with zipfile.ZipFile(file) as archive:
        if b"purl.oclc.org/ooxml" not in archive.read("_rels/.rels"):
            return file
        with zipfile.ZipFile(renamed := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                content = archive.read(name)
                for strict, usual in _STRICT_NAMES.items():
                    content = content.replace(strict, usual)
                copy.writestr(name, content)
    return renamed


def read_workbook(source: Source, likely: Sequence[Wanted]) -> Iterator[TableRow]:
    """Every visible sheet with the likely columns, or else with the fullest sheet's header.

    A first likely name such as "Answers!comment" chooses one sheet. When several sheets are read,
    each row gains a `sheet` column.
    """
    with source.parsing(), closing((book := Workbook(source)).wb):
        prefixes = [(f"{sheet.title}!", sheet) for sheet in book.wb.worksheets]
        wanted = alternatives(likely[0])[0] if likely else ""
        named = [sheet for prefix, sheet in prefixes if wanted.startswith(prefix)]
        sheets = [_Sheet(sheet, likely) for sheet in book.wb.worksheets]
        offered = [s for s in sheets if (s.sheet in named if named else s.is_visible) and s.size]
        chosen = _choose(source, offered, likely)
        read = {sheet.title for sheet in sheets if sheet in chosen or not sheet.size}
        read |= {chart.title for chart in book.wb.chartsheets}
        if unread := [sheet.name for sheet in book.parser.sheets if sheet.name not in read]:
            source.say(f"{source.name}: sheets not read: {list_names(unread)}.")
        for sheet in chosen:
            name = f"{source.name}, sheet {sheet.title}" if len(chosen) > 1 else source.name
            for note in sheet.layout.notes(name, sheet.numbers, "row"):
                source.say(note)
            names = name_columns(sheet.layout.names)
            columns = {each: number for number, each in enumerate(names, 1)}
            for number, cells in sheet.rows:
                fields = name_cells(names, cells)
                if len(chosen) > 1:
                    fields.setdefault("sheet", sheet.title)
                locate = partial(_locate, sheet.title, number, columns)
                yield TableRow(name, number, fields, unit="row", locate=locate)


def sheet_columns(source: Source) -> dict[str, list[str]]:
    """The columns of each visible sheet that has any."""
    with source.parsing(), closing(Workbook(source).wb) as book:
        sheets = [_Sheet(sheet, ()) for sheet in book.worksheets]
        return {s.title: s.layout.columns for s in sheets if s.is_visible and s.size}


def _locate(sheet: str, row: int, columns: dict[str, int], name: str) -> SheetCell | None:
    return SheetCell(sheet, row, columns[name]) if name in columns else None


class _Sheet:
    def __init__(self, sheet: Any, likely: Sequence[Wanted]) -> None:
        filled = _filled_rows(sheet)
        sample = list(islice(filled, SAMPLE_ROWS))
        self.sheet = sheet
        self.title: str = sheet.title
        self.is_visible = sheet.sheet_state == "visible"
        self.numbers = [number for number, _ in sample]
        self.layout = find_layout([cells for _, cells in sample], self.numbers, likely)
        self.size = sum(count_filled(cells) for _, cells in sample[self.layout.header :])
        self.rows = chain(sample[self.layout.data :], filled)


def _filled_rows(sheet: Any) -> Iterator[tuple[int, Cells]]:
    sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MOST_ROWS:
            raise ValueError(f"it has a row after row {MOST_ROWS:,}")
        if cells.count(None) < len(cells):
            cells = [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
            if count_filled(cells):
                yield number, cells


def _choose(source: Source, sheets: list[_Sheet], likely: Sequence[Wanted]) -> list[_Sheet]:
    named = [sheet for sheet in sheets if likely and has_columns(sheet.layout.columns, likely)]
    if named or not sheets:
        return named
    fullest = max(sheets, key=lambda sheet: sheet.size)
    same = [sheet for sheet in sheets if sheet.layout.columns == fullest.layout.columns]
    if others := [s for s in sheets if s not in same and count_filled(s.layout.names) > 1]:
        headers = "; ".join(f"{s.title}: {', '.join(s.layout.columns)}" for s in (fullest, *others))
        raise InputError(
            f"{source.name} has several tables, and it is unclear which to read. "
            f"Name the text's column with --column. The sheets are {headers}."
        )
    return same
