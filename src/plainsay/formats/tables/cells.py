"""Where the lines and cells of a CSV or JSON file stand, and how a cell's text is written there."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import IO, Literal, NamedTuple

from plainsay.formats.documents.source_map import Piece, SourceMap
from plainsay.results import Edit
from plainsay.text.checks import MOST_CHARACTERS
from plainsay.text.edits import apply_edits

TOO_LONG = f"The row is over {MOST_CHARACTERS:,} characters. Split it."
_KEPT_OF_A_LONG_LINE = 200
# Each match stands for one character of the text.
_ESCAPES = {
    "quoted": re.compile('""'),
    "json": re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\."),
}


class Line(NamedTuple):
    """`offset` counts the characters before it. Of a line that `is_cut`, `text` is the start."""

    number: int
    offset: int
    text: str
    is_cut: bool = False


def number_lines(file: IO[str]) -> Iterator[Line]:
    """In bounded memory. A line that is too long spoils no other."""
    offset = 0
    for number in count(1):
        if not (text := file.readline(MOST_CHARACTERS + 1)):
            return
        length, rest = len(text), text
        if length <= MOST_CHARACTERS:
            yield Line(number, offset, text)
        else:
            while rest and rest[-1] not in "\r\n":
                length += len(rest := file.readline(MOST_CHARACTERS))
            yield Line(number, offset, text[:_KEPT_OF_A_LONG_LINE], is_cut=True)
        offset += length


@dataclass(frozen=True)
class Cell:
    """A text as the file has it: `context.text[start:end]`, inside any quotes.

    A "bare" cell needs quotes to hold the `separator`.
    """

    context: Line
    start: int
    end: int
    style: Literal["bare", "quoted", "json"]
    separator: str = ""

    def pieces(self) -> Iterator[tuple[int, int, int, int]]:
        """Each escape and each stretch between two: its span in the text, then in the file."""
        shift, offset, index = self.context.offset, 0, self.start
        escape = _ESCAPES.get(self.style)
        for match in escape.finditer(self.context.text, self.start, self.end) if escape else ():
            end = offset + match.start() - index
            yield offset, end, shift + index, shift + match.start()
            yield end, end + 1, shift + match.start(), shift + match.end()
            offset, index = end + 1, match.end()
        yield offset, offset + self.end - index, shift + index, shift + self.end

    def file_edits(self, edits: Sequence[Edit]) -> list[Edit]:
        """Edits of the text, in order, as edits of the file."""
        shift = self.context.offset
        places = SourceMap("", [Piece(*each, editable=True) for each in self.pieces()])
        spans = [places.source_span(edit.start, edit.end) for edit in edits]
        words = [edit.replacement for edit in edits]
        if self.style == "json":
            is_ascii = self.context.text.isascii()
            words = [json.dumps(each, ensure_ascii=is_ascii)[1:-1] for each in words]
        elif self.style == "quoted":
            words = [each.replace('"', '""') for each in words]
        made = [Edit(*span, each) for span, each in zip(spans, words, strict=True)]
        if self.style != "bare":
            return made
        text = apply_edits(self.context.text[self.start : self.end], edits)
        opens = text.lstrip(" ").startswith('"') and self.context.text[self.start] != '"'
        if opens or any(mark in each for each in words for mark in f"{self.separator}\r\n"):
            return [Edit(shift + self.start, shift + self.end, '"' + text.replace('"', '""') + '"')]
        return made
