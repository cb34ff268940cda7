"""From offsets in a document's text to places in its file, and back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

_LINE_END = re.compile(r"\r\n?|\n")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Position(NamedTuple):
    """A place in a file. Both count from 1."""

    line: int
    column: int


@dataclass(slots=True)
class Piece:
    """`text[start:end]` is written at `source[origin:origin_end]`.

    Where the lengths differ, as for `&amp;`, the piece has no places inside it.
    """

    start: int
    end: int
    origin: int
    origin_end: int
    editable: bool

    @property
    def is_literal(self) -> bool:
        return self.end - self.start == self.origin_end - self.origin


class SourceMap:
    """Where each character of a document's text stands in its file.

    Args:
        source: The file as a string, without a byte-order mark. For Word and PDF, the text.
        pieces: In the order of the text.
        unit: What `Position.line` counts: "line", or "paragraph" in Word, or "page" in a PDF.
        starts: The offset in `source` of each unit, if those are not lines.
    """

    def __init__(
        self,
        source: str,
        pieces: Sequence[Piece],
        unit: str = "line",
        starts: Sequence[int] | None = None,
    ) -> None:
        self.source = source
        self.pieces = pieces
        self.unit = unit
        self._given_starts = starts

    def position(self, offset: int, *, utf16: bool = False) -> Position:
        """The place of the text's character at `offset`.

        A column counts characters, or with `utf16` the code units that editors count.
        """
        return self.source_position(self.source_span(offset, offset + 1)[0], utf16=utf16)

    def span(self, start: int, end: int, *, utf16: bool = False) -> tuple[Position, Position]:
        """The place of the first character of `text[start:end]`, and that just past its last."""
        first, last = self.source_span(start, end)
        return self.source_position(first, utf16=utf16), self.source_position(last, utf16=utf16)

    def offset(self, position: tuple[int, int], *, utf16: bool = False) -> int | None:
        """The offset in the text of the character at `position`. None if that is markup."""
        line, column = position
        if not 1 <= line <= len(self._starts) or column < 1:
            return None
        stop = self._starts[line] if line < len(self._starts) else len(self.source)
        after = bisect_right(
            range(self._starts[line - 1], stop + 1),
            (line, column),
            key=lambda at: self.source_position(at, utf16=utf16),
        )
        at = self._starts[line - 1] + after - 1
        index = bisect_right(self._by_origin, at, key=attrgetter("origin")) - 1
        if index < 0 or at >= (piece := self._by_origin[index]).origin_end:
            return None
        return piece.start + (at - piece.origin if piece.is_literal else 0)

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in `source` between which `text[start:end]` is written."""
        first = self._before(start)
        return first, max(first, self._after(end)) if end > start else first

    def source_position(self, at: int, *, utf16: bool = False) -> Position:
        """The place of `source[at]`."""
        line = max(1, bisect_right(self._starts, at))
        start = self._starts[line - 1]
        wide = bisect_left(self._astral, at) - bisect_left(self._astral, start) if utf16 else 0
        return Position(line, at - start + wide + 1)

    def _before(self, offset: int) -> int:
        index = bisect_right(self.pieces, offset, key=attrgetter("start")) - 1
        if index < 0:
            return 0
        piece = self.pieces[index]
        if offset >= piece.end:  # A break between blocks, which is not written anywhere.
            return piece.origin_end
        return piece.origin + (offset - piece.start if piece.is_literal else 0)

    def _after(self, offset: int) -> int:
        index = bisect_left(self.pieces, offset, key=attrgetter("start")) - 1
        if index < 0:
            return 0
        piece = self.pieces[index]
        return piece.origin_end - (max(0, piece.end - offset) if piece.is_literal else 0)

    @cached_property
    def _starts(self) -> Sequence[int]:
        return self._given_starts or line_starts(self.source)

    @cached_property
    def _astral(self) -> list[int]:
        return [found.start() for found in _ASTRAL.finditer(self.source)]

    @cached_property
    def _by_origin(self) -> list[Piece]:
        """A table's cells may be read in another order than they are written."""
        return sorted(self.pieces, key=attrgetter("origin", "origin_end"))


def line_starts(source: str) -> list[int]:
    return [0, *(found.end() for found in _LINE_END.finditer(source))]
