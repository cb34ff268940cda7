"""A table's rows, and its columns by name."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any, NamedTuple

from plainsay.errors import InputError
from plainsay.formats.tables.cells import Cell
from plainsay.text.names import Wanted, alternatives, column_key, find_column, is_blank

SAMPLE_ROWS = 50
TEXT_NAMES = ("sentence", "content", "body", "paragraph", "message", "comment", "review")
Cells = Sequence[Any]

_LONGEST_NAME = 2000
# Filling out every short row under a header of any width would take quadratic time.
_MOST_PADDING = 500


class SheetCell(NamedTuple):
    """A cell of a workbook. Rows and columns count from 1."""

    sheet: str
    row: int
    column: int


@dataclass(frozen=True, slots=True)
class TableRow:
    """`fields` has the user's own column names. Lookups ignore letter case and spacing.

    `locate` says where the file holds the text of the field with that very name.
    """

    source: str
    line: int
    fields: dict[str, Any]
    error: str | None = None
    unit: str = "line"
    locate: Callable[[str], Cell | SheetCell | None] = field(
        default=lambda name: None, compare=False, repr=False
    )

    @property
    def place(self) -> str:
        return f"{self.source}, {self.unit} {self.line}"

    def get(self, wanted: Wanted, default: Any = None) -> Any:
        name = find_column(self.fields, wanted)
        return default if name is None else self.fields[name]

    def __getitem__(self, wanted: Wanted) -> Any:
        name = find_column(self.fields, wanted)
        if name is None:
            raise missing_columns(self.place, self.fields, [wanted])
        return self.fields[name]


def has_columns(cells: Cells, wanted: Sequence[Wanted]) -> bool:
    names = [cell for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST_NAME]
    return all(find_column(names, each) is not None for each in wanted)


def missing_columns(place: str, names: Iterable[str], wanted: Sequence[Wanted]) -> InputError:
    names = list(dict.fromkeys(names))
    missing = [alternatives(each)[0] for each in wanted if find_column(names, each) is None]
    return InputError(f"{place} has no column {list_names(missing)}. It has: {list_names(names)}.")


def list_names(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:_LONGEST_NAME]) for name in names)


def count_filled(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)


def name_columns(header: Cells) -> dict[str, bool]:
    """A different name for each column, and whether the header gave it one."""
    names: dict[str, bool] = {}
    for number, cell in enumerate(header, 1):
        name = f"column {number}" if is_blank(cell) else str(cell).strip()
        while name in names:
            name = f"{name} ({number})"
        names[name] = not is_blank(cell)
    return names


def name_cells(names: dict[str, bool], cells: Cells) -> dict[str, Any]:
    """Pair a row's cells with the `name_columns`. No cell that holds a value is dropped."""
    padded = chain(cells, repeat(None, _MOST_PADDING))
    pairs = zip(names.items(), padded, strict=False)
    fields = {name: cell for (name, named), cell in pairs if named or not is_blank(cell)}
    for number, cell in enumerate(cells[len(names) :], len(names) + 1):
        if not is_blank(cell):
            fields[f"column {number}"] = cell
    return fields


def choose_text_column(source: str, sample: Sequence[TableRow], besides: Sequence[str]) -> str:
    """The column called text, or else the only one that holds prose."""
    names = list(dict.fromkeys(name for row in sample if not row.error for name in row.fields))
    if found := find_column(names, "text"):
        return found
    free = [name for name in names if find_column(besides, name) is None]
    prose = [name for name in free if is_prose([row.fields.get(name) for row in sample])]
    # "2 May 2024" has three words too.
    prose = [name for name in prose if not _are_codes(sample, name)] or prose
    choices = prose or [name for name in names if column_key(name) in TEXT_NAMES]
    if not choices and len(names) == 1 and mean_words([row.fields.get(names[0]) for row in sample]):
        choices = names
    if len(choices) == 1:
        return choices[0]
    raise InputError(
        f"{source}: it is unclear which column holds the text. Name it with --column. "
        f"The columns are: {list_names(names)}."
    )


def _are_codes(sample: Sequence[TableRow], name: str) -> bool:
    return all(shape(cell) for row in sample if not is_blank(cell := row.fields.get(name)))


def shape(cell: Any) -> str:
    """The form of a number, date or code: "R_0" for R_17. Empty for any other cell."""
    text = str(cell).strip()
    if len(text) > 40 or not re.search(r"\d", text) or len(re.findall(r"[^\W\d]+", text)) > 2:
        return ""
    return re.sub(r"[-+]?\d[-\d.,:/ ]*", "0", text)


def mean_words(cells: Cells) -> float:
    lengths = [len(cell.split(None, 9)) for cell in cells if isinstance(cell, str) and cell]
    return sum(lengths) / len(lengths) if lengths else 0


def is_prose(cells: Cells) -> bool:
    return mean_words(cells) >= 3
