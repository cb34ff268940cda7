"""A row for each metaphor, in its context."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from plainsay.errors import InputError
from plainsay.formats.output.row_result import context
from plainsay.rows import merge
from plainsay.schema import Row
from plainsay.study.corpus import Corpus
from plainsay.study.marked import Marked, label_of
from plainsay.study.scales import positions_of
from plainsay.study.selection import MARK_COLUMNS, Selection, listed, mark_value
from plainsay.text.names import find_column

COLUMNS = ("document", "left", "metaphor", "right", *MARK_COLUMNS[1:], "start", "end")
_WORD = re.compile(r"\w+")


def concordance(
    corpus: Corpus,
    *,
    topic: str | Iterable[str] = (),
    where: str | Iterable[str] = (),
    sort: str | Iterable[str] = (),
    width: int = 70,
) -> Iterator[Row]:
    """A row for each metaphor, with its context, its lemma and domains, and the user's columns.

    Args:
        corpus: The texts.
        topic: A target domain, or words with commas between them.
        where: Conditions such as "source_domain=war" or "year>=1990".
        sort: Columns to sort by. A minus before one reverses it. "left" sorts by the nearest
            word first. With none, rows come lazily, in the order of the texts.
        width: The most characters of context on each side.
    """
    if width < 1:
        raise InputError(f"width must be at least 1, not {width}.")
    keys = [key.strip() for each in listed(sort) for key in each.split(",") if key.strip()]
    own = [key.lstrip("-") for key in keys if not find_column(COLUMNS, key.lstrip("-"))]
    texts = Selection(topic, where).read(corpus, own)
    rows = (_row(marked, mark, width, own) for marked in texts for mark in marked.marks)
    if not keys:
        return rows
    ordered = list(rows)
    for key in reversed(keys):
        _sort(ordered, key.lstrip("-"), descending=key.startswith("-"))
    return iter(ordered)


def _row(marked: Marked, mark: Row, width: int, sorted_by: list[str]) -> Row:
    left, right = context(marked.text, mark["start"], mark["end"], width)
    row = {"document": marked.name, "left": left, "metaphor": "", "right": right}
    row |= {column: mark_value(mark, column) for column in MARK_COLUMNS}
    row |= {"start": mark["start"] + marked.offset, "end": mark["end"] + marked.offset}
    extra = {name: marked.value(name) for name in sorted_by if not find_column(marked.fields, name)}
    return row | merge(marked.fields | extra, row)


def _sort(rows: list[Row], column: str, descending: bool) -> None:
    """Blank cells go last, either way."""

    def label(row: Row) -> str:
        return label_of(row.get(find_column(row, column) or column))

    key: Callable[[str], Any] = str.casefold
    if side := find_column(("left", "right"), column):
        step = -1 if side == "left" else 1
        key = lambda text: _WORD.findall(text.casefold())[::step]  # noqa: E731
    elif positions := positions_of(set(map(label, rows))):
        key = lambda text: positions.get(text, 0)  # noqa: E731
    rows.sort(key=lambda row: key(label(row)), reverse=descending)
    rows.sort(key=lambda row: not label(row))
