"""Telling a table's header from the titles above it and the data below it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from plainsay.formats.tables.columns import (
    TEXT_NAMES,
    Cells,
    count_filled,
    has_columns,
    is_prose,
    mean_words,
    name_columns,
    shape,
)
from plainsay.text.names import Wanted, column_key, find_column, is_blank

_MOST_JUDGED_COLUMNS = 200
_SENTENCE_END = re.compile(r"[.!][\"'”’)]*\s*\Z")
_FORM_FIELDS = ("responseid", "startdate", "recordeddate")


@dataclass(frozen=True)
class Layout:
    """Indexes into a table's first filled rows. With no `header`, its columns are numbered."""

    header: int | None
    data: int
    names: Cells
    is_doubtful: bool = False

    @property
    def columns(self) -> list[str]:
        return list(name_columns(self.names))

    def notes(self, source: str, numbers: Sequence[int], unit: str) -> Iterator[str]:
        """What is not read as data. `numbers` are the rows' own, as lines or rows of the file."""

        def named(start: int, stop: int) -> str:
            first, last = numbers[start], numbers[stop - 1]
            return f"{unit} {first}" if first == last else f"{unit}s {first} to {last}"

        if top := self.data if self.header is None else self.header:
            yield f"{source}: passed over {named(0, top)}, as a title above the table."
        if self.header is None:
            yield f"{source} has no header, so its columns are 'column 1' and so on."
        elif self.data > self.header + 1:
            yield f"{source}: passed over {named(self.header + 1, self.data)}, as survey headers."
        elif self.is_doubtful:
            yield f"{source}: took {named(top, top + 1)} for the header. If it is data, add one."


def find_layout(rows: Sequence[Cells], numbers: Sequence[int], likely: Sequence[Wanted]) -> Layout:
    """`rows` are the first that are not empty. The `likely` names help, if they are there."""
    if not rows:
        return Layout(0, 0, ())
    if survey := _survey(rows):
        return survey
    counts = [count_filled(row) for row in rows]
    width = max(Counter(counts).most_common(1)[0][0], min(2, max(counts)))
    # A blank first name is how pandas and R head their row numbers.
    wide = (i for i, row in enumerate(rows) if counts[i] + is_blank(row[0]) >= width)
    first = next(i for i in wide if counts[i] > 1 or i == 0 or width <= 2)
    for i, row in enumerate(rows if likely else ()):
        if has_columns(row, likely) and _heads(rows, numbers, first, i, likely):
            return Layout(i, i + 1, row)
    if (verdict := _header_votes(rows[first], rows[first + 1 :])) >= 0:
        # Beside other names, a question is one too.
        wordy = (cell for cell in rows[first] if counts[first] == 1 or not _is_name(cell))
        is_doubtful = not verdict and any(is_prose([cell]) for cell in wordy)
        return Layout(first, first + 1, rows[first], is_doubtful)
    # That row is data. So are any above it that lack a few cells, up to a header that does.
    while first and counts[first - 1] > 1:
        first -= 1
        if all(map(_is_name, rows[first])) and _header_votes(rows[first], rows[first + 1 :]) >= 0:
            return Layout(first, first + 1, rows[first])
    return Layout(None, first, [None] * max(map(len, rows)))


def _heads(
    rows: Sequence[Cells], numbers: Sequence[int], first: int, at: int, likely: Sequence[Wanted]
) -> bool:
    """Whether a row with the likely names is the header. `first` is the first wide row.

    "text" may just as well be a value, as in a column that says how people got in touch.
    """
    row, top, below = rows[at], rows[first], rows[at + 1 :]
    if len(likely) > 1:
        return True
    names = [cell if isinstance(cell, str) else "" for cell in row]
    column = names.index(find_column(names, likely[0]) or "")
    texts, earlier = _column(below, column), _column(rows[first + 1 : at], column)
    others = (mean_words(_column(below, i)) for i in range(min(len(row), _MOST_JUDGED_COLUMNS)))
    heads_text = bool(texts) and (is_prose(texts) or mean_words(texts) >= max(others))
    is_data = _code_votes(row, below) < 0 or any(map(_is_sentence, row))
    if at <= first:
        return heads_text or not is_data or not below
    if not heads_text:
        return False
    if count_filled(row) > max(map(count_filled, rows[:at])):
        return not is_data
    if not all(map(_is_name, row)) or is_prose(earlier) or _has_text_name(top):
        return False
    is_set_apart = numbers[at] - numbers[first] > at - first or count_filled(row) == 1
    return is_set_apart or _code_votes(row, below) > 0 or not all(map(_is_name, top))


def _header_votes(row: Cells, below: Sequence[Cells]) -> int:
    """Above zero if the row differs from the data below as a header does, and below if not."""
    if _has_text_name(row) and not any(map(_is_sentence, row)):
        return 1
    if votes := _code_votes(row, below):
        return votes
    for i, cell in enumerate(row[:_MOST_JUDGED_COLUMNS]):
        values = _column(below, i)
        asks = [str(value).rstrip().endswith("?") for value in (cell, *values)]
        if _is_sentence(cell) or (values and all(asks)) or cell in values:
            return -1
        # Answers that end with no full stop, under one that does not ask or label anything.
        if count_filled(row) == 1 and is_prose([cell]) and not asks[0]:
            return -1
    return 0


def _code_votes(row: Cells, below: Sequence[Cells]) -> int:
    """Over a column of numbers, dates or codes, a name counts one and another such minus one."""
    votes = 0
    for i, cell in enumerate(row[:_MOST_JUDGED_COLUMNS]):
        shapes = [shape(value) for value in _column(below, i)]
        if is_blank(cell) or 2 * sum(map(bool, shapes)) <= len(shapes):
            continue
        votes += -(shape(cell) in shapes) if shape(cell) else 1
    return votes


def _survey(rows: Sequence[Cells]) -> Layout | None:
    """Qualtrics and SurveyMonkey put questions and other labels in rows under the header."""
    header = None
    for i in range(1, min(len(rows), 10)):
        if _is_label_row(rows[i], rows[i - 1]):
            header = i - 1 if header is None else header
        elif all(str(cell).startswith('{"ImportId"') for cell in rows[i] if not is_blank(cell)):
            has_labels = i > 1 and count_filled(rows[i - 2]) >= count_filled(rows[i])
            header = i - 1 - has_labels if header is None else header
            return Layout(header, i + 1, rows[header])
        elif header is not None:
            return Layout(header, i, rows[header])
    return None if header is None else Layout(header, header + 2, rows[header])


def _is_label_row(row: Cells, above: Cells) -> bool:
    keys = zip_longest(map(_key, row), map(_key, above), fillvalue="")
    return any(
        key == "openendedresponse" or (key in _FORM_FIELDS and name in (key, "v1"))
        for key, name in keys
    )


def _column(rows: Sequence[Cells], index: int) -> list[Any]:
    return [row[index] for row in rows if index < len(row) and not is_blank(row[index])]


def _key(cell: Any) -> str:
    return column_key(cell) if isinstance(cell, str) and len(cell) < 40 else ""


def _has_text_name(row: Cells) -> bool:
    return any(_key(cell) in TEXT_NAMES for cell in row)


def _is_name(cell: Any) -> bool:
    text = str(cell).strip()
    return is_blank(cell) or (text[0].isalpha() and (text[-1] == "?" or not is_prose([text])))


def _is_sentence(cell: Any) -> bool:
    """A name may end in a full stop too, as "Case no." does."""
    words = cell.rsplit(None, 2) if isinstance(cell, str) else []
    is_long = len(words) > 2 or (len(words) == 2 and len(words[1]) > 4)
    return is_long and bool(_SENTENCE_END.search(words[-1][-9:]))
