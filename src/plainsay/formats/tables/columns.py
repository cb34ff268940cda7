"""Finding a table's header, and its columns by name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from plainsay.errors import InputError
from plainsay.text.names import Wanted, alternatives, column_key, find_column, is_blank

SAMPLE_ROWS = 50
Cells = Sequence[Any]

_TEXT_NAMES = ("sentence", "content", "body", "paragraph", "message", "comment", "review")


@dataclass(frozen=True, slots=True)
class TableRow:
    """`fields` has the user's own column names. Lookups ignore letter case and spacing."""

    source: str
    line: int
    fields: dict[str, Any]
    error: str | None = None
    unit: str = "line"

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
    names = [cell for cell in cells if isinstance(cell, str)]
    return all(find_column(names, each) is not None for each in wanted)


def missing_columns(place: str, names: Iterable[str], wanted: Sequence[Wanted]) -> InputError:
    names = list(dict.fromkeys(names))
    missing = [alternatives(each)[0] for each in wanted if find_column(names, each) is None]
    return InputError(f"{place} has no column {_listed(missing)}. It has: {_listed(names)}.")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names)


def count_filled(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)


def find_header(rows: Sequence[Cells], likely: Sequence[Wanted]) -> int:
    """The first row with the likely names, or else the first that is as wide as the table."""
    counts = [count_filled(row) for row in rows]
    width = max(Counter(counts).most_common(1)[0][0], min(2, max(counts)))
    # A blank first name is how pandas and R head their row numbers.
    wide = (i for i, row in enumerate(rows) if counts[i] + is_blank(row[0]) >= width)
    first_wide = next(i for i in wide if counts[i] > 1 or i == 0 or width <= 2)
    for i, row in enumerate(rows):
        # Further down, and beside numbers or prose, "text" is a value and not a name.
        could_head = i <= first_wide or counts[i] > counts[first_wide] or all(map(_is_name, row))
        if likely and could_head and has_columns(row, likely):
            return i
    return first_wide


def _is_name(cell: Any) -> bool:
    return is_blank(cell) or (str(cell).strip()[0].isalpha() and not _is_prose([cell]))


def name_cells(
    source: str, header: Cells, rows: Iterable[tuple[int, Cells]], unit: str
) -> Iterator[TableRow]:
    """Pair each row's cells with the header's names. No cell that holds a value is dropped."""
    names: dict[str, bool] = {}
    for number, cell in enumerate(header, 1):
        name = f"column {number}" if is_blank(cell) else str(cell).strip()
        names[f"{name} ({number})" if name in names else name] = not is_blank(cell)
    for line, cells in rows:
        spare = cells[len(names) :]
        padded = [*cells, *[None] * (len(names) - len(cells))]
        fields = {
            name: cell
            for (name, named), cell in zip(names.items(), padded, strict=False)
            if named or not is_blank(cell)
        }
        for number, cell in enumerate(spare, len(names) + 1):
            if not is_blank(cell):
                fields[f"column {number}"] = cell
        error = None
        if unit == "line" and count_filled(spare):
            error = (
                f"The row has {len(cells)} cells and the header has {len(names)}. "
                "Put quotes around any cell that holds the separator."
            )
        yield TableRow(source, line, fields, error, unit)


def choose_text_column(source: str, sample: Sequence[TableRow], besides: Sequence[str]) -> str:
    """The column called text, or else the only one that holds prose."""
    names = list(dict.fromkeys(name for row in sample if not row.error for name in row.fields))
    if found := find_column(names, "text"):
        return found
    free = [name for name in names if find_column(besides, name) is None]
    prose = [name for name in free if _is_prose([row.fields.get(name) for row in sample])]
    choices = prose or [name for name in names if column_key(name) in _TEXT_NAMES]
    # A name that reads as a sentence may be the first row of a table with no header.
    if len(choices) == 1 and not _is_prose(choices):
        return choices[0]
    raise InputError(
        f"{source}: it is unclear which column holds the text. Name it with --column, or add a "
        f"header row if there is none. The columns are: {_listed(names)}."
    )


def _is_prose(cells: Cells) -> bool:
    lengths = [len(str(cell).split(None, 9)) for cell in cells if isinstance(cell, str) and cell]
    return bool(lengths) and sum(lengths) >= 3 * len(lengths)
