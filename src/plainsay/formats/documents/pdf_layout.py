"""What the places of a PDF's lines say: which are page furniture, and the order of the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from plainsay.formats.documents.prose import Prose

_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:page |p\. ?)?(\d{1,4})(?: ?(?:of|/) ?\d+)?[-–—\]) ]*", re.I
)
_SENTENCE_END = re.compile(r"[.!?:][”’\"')\]]*\Z")
_EDGE_ROWS = 3
_MOST_LINES_ARRANGED = 400  # Finding gutters takes quadratic time.


@dataclass(eq=False)
class Line:
    """Words on one baseline. Each of `runs` is some text, and whether it is a superscript."""

    runs: list[tuple[str, bool]]
    left: float
    right: float
    base: float
    size: float
    is_bold: bool

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs).strip()

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search("".join(t for t, up in self.runs if not up).strip()[-9:]))

    def shares_row(self, other: "Line") -> bool:
        return abs(self.base - other.base) < 0.6 * max(self.size, other.size)


def rows_of(lines: list[Line]) -> list[list[Line]]:
    """From the top down, and each from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.base):
        if not rows or not rows[-1][0].shares_row(line):
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]


def body_size(pages: list[list[Line]]) -> float:
    sizes = Counter[float]()
    for line in (line for lines in pages for line in lines):
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__)


def drop_furniture(prose: Prose, pages: list[list[Line]]) -> None:
    """Remove running headers, footers and page numbers.

    These stand apart at a page's edge, and recur at the same height with no change but the page's
    number. A year or a total at the edge does not.
    """
    body = body_size(pages)
    edges = [
        (number, rows)
        for number, lines in enumerate(pages, 1)
        for rows in (rows_of(lines), rows_of(lines)[::-1])
    ]
    seen: dict[Hashable, set[int]] = defaultdict(set)
    for number, rows in edges:
        for key in (key for row in rows[:_EDGE_ROWS] for key in _keys(row, number)):
            seen[key].add(number)
    fewest = 2 if len(pages) < 8 else 3
    dropped: set[Line] = set()
    for number, rows in edges:
        waiting: list[list[Line]] = []
        for row, inner in pairwise([*rows[: _EDGE_ROWS + 1], None][: _EDGE_ROWS + 1]):
            if not row or row[0].size > 1.25 * body:
                break
            text = " ".join(line.text for line in row)
            own = (found := _PAGE_NUMBER.fullmatch(text)) and int(found[1]) == number
            if not own and all(len(seen[key]) < fewest for key in _keys(row, number)):
                break
            waiting.append(row)
            if own or inner is None or abs(row[0].base - inner[0].base) > 1.7 * row[0].size:
                dropped.update(line for each in waiting for line in each)
    for lines in pages:
        for line in lines:
            if line in dropped and not _PAGE_NUMBER.fullmatch(line.text):
                prose.leave_out("running headers and footers", repr(re.sub(r"\d+", "#", line.text)))
        lines[:] = [line for line in lines if line not in dropped]


def _keys(row: list[Line], page: int) -> Iterator[Hashable]:
    """What this row would share with its like on another page."""
    height, text = round(row[0].base / 3), " ".join(line.text for line in row)
    if not text.isdecimal():
        yield height, text
    for number in list(re.finditer(r"\d+", text))[:6]:
        if len(number[0]) < 5 and not 1900 <= int(number[0]) <= 2100:
            yield height, text[: number.start()], int(number[0]) - page, text[number.end() :]
    for line in (row[0], row[-1]):  # Beside the page's number, the words may change.
        if (found := _PAGE_NUMBER.fullmatch(line.text)) and int(found[1]) < 1900:
            is_apart = (
                len(row) == 1 or min(b.left - a.right for a, b in pairwise(row)) > 4 * line.size
            )
            if is_apart:
                yield height, int(found[1]) - page
    if re.fullmatch("[ivx]{1,5}", text):
        yield height, "roman"


def in_reading_order(lines: list[Line]) -> list[Line]:
    """Word processors, browsers and TeX draw text as it is read. Other pages are rearranged."""
    worded = [line for line in lines if line.text.count(" ") > 2]
    if len(lines) > _MOST_LINES_ARRANGED or not any(
        map(_is_out_of_order, pairwise(pairwise(worded)))
    ):
        return lines
    return _cut_at_gutters(lines)


def _is_out_of_order(steps: tuple[tuple[Line, Line], tuple[Line, Line]]) -> bool:
    (a, b), (_, c) = steps
    goes_back = any(
        after.base > before.base + before.size and after.left < before.right - before.size
        for before, after in steps
    )
    # From a row's last column to the middle of a sentence in the next row's first.
    returns = c.base < b.base and c.right < b.left and c.text[0].islower()
    return goes_back or (a.shares_row(b) and returns)


def _cut_at_gutters(lines: list[Line]) -> list[Line]:
    """Rows from the top down, except that rows which share a gutter are read column by column."""
    ordered, band = list[Line](), list[Line]()
    for row in rows_of(lines):
        if band and len(_columns(band + row)) < max(2, len(_columns(band))):
            ordered += [line for column in _columns(band) for line in column]
            band = []
        band += row
    return ordered + [line for column in _columns(band) for line in column]


def _columns(lines: list[Line]) -> list[list[Line]]:
    """A bullet or a number before a line is too narrow to be a column."""
    columns: list[list[Line]] = []
    left = right = float("-inf")
    for line in sorted(lines, key=lambda line: line.left):
        if line.left > right and (not columns or right - left > 5 * line.size):
            columns.append([])
            left = line.left
        columns[-1].append(line)
        right = max(right, line.right)
    return [[line for row in rows_of(column) for line in row] for column in columns]
