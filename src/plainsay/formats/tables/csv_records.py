"""Splitting lines into records, so that a stray quote or a huge row spoils no other."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from plainsay.formats.tables.cells import Cell, Line
from plainsay.formats.tables.columns import shape
from plainsay.text.checks import MOST_CHARACTERS

_STRAY = "has a quote that is not closed, which was read as part of the text."
_MERGED = "has a quoted cell whose lines look like rows. If they are, remove the stray quote."
_THOUSANDS = re.compile(r"\d{1,3},\d{3}\b(?!,)")


@dataclass(frozen=True, slots=True)
class Dialect:
    """If it is `padded`, the spaces after a separator belong to no cell."""

    separator: str
    padded: bool = False

    def parse(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )


@dataclass(frozen=True, slots=True)
class CsvRecord:
    """`written` has all of its lines. In a record that `is_raw`, quotes are part of the text."""

    written: Line
    cells: list[str]
    dialect: Dialect
    is_raw: bool = False
    doubt: str = ""

    def locate(self, index: int) -> Cell:
        text, start = self.written.text, 0
        for cell in self.cells[: index + 1]:
            while self.dialect.padded and not self.is_raw and text.startswith(" ", start):
                start += 1
            quoted = not self.is_raw and text.startswith('"', start)
            first = start + quoted
            last = first + len(cell) + quoted * cell.count('"')
            start = last + quoted + 1
        return Cell(
            self.written, first, last, "quoted" if quoted else "bare", self.dialect.separator
        )

    def as_one_cell(self) -> "CsvRecord":
        """Nobody quotes the commas in a list of sentences."""
        if len(self.cells) < 2:
            return self
        return CsvRecord(self.written, [self.written.text.rstrip("\r\n")], self.dialect, True)


def read_csv_records(lines: Iterable[Line], dialect: Dialect) -> Iterator[CsvRecord]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    taken: list[Line] = []
    remaining = iter(lines)

    def noting(first: list[Line]) -> Iterator[str]:
        for line in chain(first, remaining):
            taken.append(line)
            if line.is_cut or line.offset - taken[0].offset > MOST_CHARACTERS:
                raise csv.Error
            yield line.text

    again: list[Line] = []
    while True:
        try:
            for cells in dialect.parse(noting(again)):
                if len(taken) == 1:
                    yield CsvRecord(taken[0], cells, dialect)
                else:
                    yield from _several_lines(taken, cells, dialect)
                taken.clear()
            return
        except csv.Error:
            # The line where parsing failed may open a sound record of its own.
            again = [taken.pop()] if len(taken) > 1 else []
            yield _alone(taken[0], dialect, _STRAY if again else "")
            yield from (_alone(line, dialect) for line in taken[1:])
            taken.clear()


def _several_lines(lines: list[Line], cells: list[str], dialect: Dialect) -> Iterator[CsvRecord]:
    """A stray quote that another happens to close, as in 27", makes valid CSV of several rows."""
    filled = [line.text.strip("\r\n") for line in lines if line.text.strip()]
    rows = [text.split(dialect.separator) for text in filled]
    look_whole = 1 < len(cells) <= min(map(len, rows))
    if look_whole and not any(map(_THOUSANDS.match, filled[1:])):
        for end in (0, -1):  # Each line has its own number or date, at the same end.
            shapes = {shape(row[end]) for row in rows}
            if len(shapes) == 1 and "" not in shapes and shape(cells[end]):
                yield _alone(lines[0], dialect, _STRAY)
                yield from (_alone(line, dialect) for line in lines[1:])
                return
    # In prose, a space follows a comma.
    is_doubtful = look_whole and all(row[1][:1] != " " or dialect.padded for row in rows[1:])
    written = lines[0]._replace(text="".join(line.text for line in lines))
    yield CsvRecord(written, cells, dialect, doubt=_MERGED if is_doubtful else "")


def _alone(line: Line, dialect: Dialect, doubt: str = "") -> CsvRecord:
    try:
        return CsvRecord(line, next(dialect.parse([line.text])), dialect)
    except csv.Error:
        cells = line.text.rstrip("\r\n").split(dialect.separator)
        return CsvRecord(line, cells, dialect, is_raw=True, doubt=doubt)
