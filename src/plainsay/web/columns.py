"""The columns of a table that the page offers as its text."""

from collections import defaultdict
from itertools import islice
from typing import TypedDict

from plainsay.errors import InputError
from plainsay.formats.sources import Source
from plainsay.formats.tables.columns import SAMPLE_ROWS, mean_words
from plainsay.formats.tables.scanning import column_choices, text_rows
from plainsay.text.names import column_key

_SAMPLE_CHARACTERS = 60


class Column(TypedDict):
    name: str
    sample: str


class ColumnNeededError(InputError):
    """The page offers the `columns` to choose from."""

    def __init__(self, message: str, columns: list[Column]) -> None:
        super().__init__(message)
        self.columns = columns


def text_columns(source: Source) -> list[Column]:
    """Those that may hold words, the likeliest first: any called text, then the wordiest."""
    cells = _first_cells(source, column_choices(source))
    wordy = [name for name, found in cells.items() if not found or any(map(_has_words, found))]
    wordy.sort(key=lambda name: (column_key(name) != "text", -mean_words(cells[name])))
    samples = (next(filter(_has_words, cells[name]), "") for name in wordy)
    return [
        Column(name=name, sample=sample[:_SAMPLE_CHARACTERS])
        for name, sample in zip(wordy, samples, strict=True)
    ]


def _has_words(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _first_cells(source: Source, choices: list[str]) -> dict[str, list[str]]:
    """Each sheet is read once, for all of its "sheet!column" choices."""
    cells: dict[str, list[str]] = defaultdict(list)
    for choice in choices:
        if choice in cells:
            continue
        for row, name in islice(text_rows(source, choice), SAMPLE_ROWS):
            sheet = choice.removesuffix(name)
            for field, cell in row.fields.items():
                cells[sheet + field] += [str(cell)] if cell not in (None, "") else []
    return {choice: cells[choice] for choice in choices}
