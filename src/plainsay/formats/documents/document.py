"""A document's prose, and the way back from edits of that prose to the document's own format."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from plainsay.errors import InputError
from plainsay.formats.documents.prose import Prose
from plainsay.formats.documents.source_map import Piece, SourceMap
from plainsay.results import Edit, Explanation, Metaphor
from plainsay.text.decoding import UTF8, Encoding
from plainsay.text.edits import apply_edits

# Takes a replacement and the offset in the file where it will go. Gives it as the format writes
# it, or None if it cannot be written there.
Escape = Callable[[str, int], str | None]

_ARTICLE = re.compile(r"(an?)\s+(?=\S)", re.IGNORECASE)
_URL = re.compile(r"(?:https?://|www\.)\S+")


class Comment(NamedTuple):
    """A note in the margin, beside `text[start:end]`."""

    start: int
    end: int
    note: str


class Document:
    """A file's prose, with the means to put edits back into the file.

    Attributes:
        name: What messages call the file.
        text: The prose, which all offsets refer to.
        source_map: Gives the line and column in the file of any offset.
        left_out: What was not read though it may be prose, such as scanned pages.
        rewritten_kind: The format that `rewrite` gives, as a file extension.
        encoding: How the file is saved.
        takes_comments: Whether `rewrite` can attach comments, as it can in Word.
    """

    takes_comments = False

    def __init__(
        self,
        prose: Prose,
        rewritten_kind: str,
        source_map: SourceMap,
        escape: Escape | None = None,
        encoding: Encoding = UTF8,
    ) -> None:
        self.name = prose.name
        self.text = prose.text
        self.source_map = source_map
        self.left_out = prose.left_out
        self.rewritten_kind = rewritten_kind
        self.encoding = encoding
        self._context = (prose.context, [url.span() for url in _URL.finditer(self.text)])
        self._escape = escape

    @property
    def notice(self) -> str | None:
        """A message that names what was left out, if anything was."""
        return f"{self.name}: left out {'; '.join(self.left_out)}." if self.left_out else None

    def is_prose(self, span: Metaphor | Edit) -> bool:
        """False for a span that touches code or a link."""
        for spans in self._context:
            after = bisect_left(spans, (span.end, 0))
            if after and spans[after - 1][1] > span.start:
                return False
        return True

    def can_apply(self, edit: Edit) -> bool:
        """False for an edit that would break markup, such as one across two subtitles."""
        return self._locate(edit) is not None

    def source_edits(self, edits: Iterable[Edit]) -> list[Edit]:
        """The edits in order, escaped, at their offsets in `source_map.source`.

        An edit whose start is its end is an insertion. Those that fail `can_apply` are left out.
        """
        located, position = list[Edit](), 0
        for edit in sorted(edits, key=attrgetter("start", "end")):
            if not position <= edit.start <= edit.end <= len(self.text):
                raise InputError(f"The edit at {edit.start} overlaps another or leaves the text.")
            located += self._locate(edit) or []
            position = edit.end
        return located

    def rewrite(
        self,
        edits: Iterable[Edit],
        *,
        encoding: str | None = None,
        comments: Sequence[Comment] = (),
    ) -> bytes:
        """The file with nothing changed but the edits.

        Args:
            edits: At offsets in `text`. Those that fail `can_apply` are left out.
            encoding: For a text format, an encoding to use in place of the file's own.
            comments: Notes to attach, if the document `takes_comments`. A note that its words
                already have is not repeated.
        """
        if comments:
            raise InputError(f"{self.name} cannot take comments. Only a Word file can.")
        content = apply_edits(self.source_map.source, self.source_edits(edits))
        return content.encode(encoding) if encoding else self.encoding.encode(content)

    def narrow(self, explanation: Explanation) -> Explanation:
        """The explanation without marks on code and links, or edits that cannot be made."""
        # A metaphor may take two edits, as a verb and its particle do. Both go, or neither.
        dropped = {edit for edit in explanation.edits if not self.can_apply(edit)}
        for metaphor in explanation.metaphors if dropped else ():
            first = bisect_right(explanation.edits, metaphor.start, key=attrgetter("end"))
            stop = bisect_left(explanation.edits, metaphor.end, key=attrgetter("start"))
            if dropped.intersection(explanation.edits[first:stop]):
                dropped.update(explanation.edits[first:stop])
        edits = tuple(edit for edit in explanation.edits if edit not in dropped)
        metaphors = tuple(filter(self.is_prose, explanation.metaphors))
        rewritten = apply_edits(self.text, edits)
        return replace(explanation, metaphors=metaphors, rewritten=rewritten, edits=edits)

    def _locate(self, edit: Edit) -> list[Edit] | None:
        located = []
        for part in self._split_off_article(edit):
            place = self._range(part) if part.start < part.end else self._point(part.start)
            if place is None or not self.is_prose(part):
                return None
            new = self._escape(part.replacement, place[0]) if self._escape else part.replacement
            if new is None or not self.encoding.can_hold(new):
                return None
            located.append(Edit(*place, new))
        return located

    def _point(self, offset: int) -> tuple[int, int] | None:
        """An insertion joins the words before it, or else those after it."""
        pieces = self.source_map.pieces
        after = bisect_left(pieces, offset, key=attrgetter("start"))
        for piece in pieces[max(0, after - 1) : after + 1]:
            if piece.editable and (at := _origin(piece, offset)) is not None:
                return at, at
        return None

    def _range(self, edit: Edit) -> tuple[int, int] | None:
        """Where the edited words are written, if no markup stands among them."""
        pieces = self.source_map.pieces
        first = bisect_right(pieces, edit.start, key=attrgetter("end"))
        stop = bisect_left(pieces, edit.end, key=attrgetter("start"))
        covered = pieces[first:stop]
        if not covered or not all(piece.editable for piece in covered) or not _joined(covered):
            return None
        start, end = _origin(covered[0], edit.start), _origin(covered[-1], edit.end)
        if start is None or end is None:
            return None
        if self._escape and not edit.replacement.strip():
            # Deleting up to markup could leave `****`, `* word*` or an empty cue.
            opens = edit.start == covered[0].start and not self.text[edit.start].isspace()
            closes = edit.end == covered[-1].end and not self.text[edit.end - 1].isspace()
            if opens and not (first and _joined(pieces[first - 1 : first + 1])):
                return None
            if closes and self.text[edit.start - 1 : edit.start].isspace():
                return None
        return start, end

    def _split_off_article(self, edit: Edit) -> list[Edit]:
        """Markup often stands between "a" and its word: a **sharp** mind."""
        old = _ARTICLE.match(self.text, edit.start, edit.end)
        new = _ARTICLE.match(edit.replacement)
        if not old or not new:
            return [edit]
        rest = Edit(old.end(), edit.end, edit.replacement[new.end() :])
        return [rest] if old[1] == new[1] else [Edit(edit.start, old.end(1), new[1]), rest]


def _origin(piece: Piece, offset: int) -> int | None:
    if offset == piece.end:
        return piece.origin_end
    if offset == piece.start or (piece.is_literal and piece.start < offset < piece.end):
        return piece.origin + offset - piece.start
    return None


def _joined(pieces: Sequence[Piece]) -> bool:
    return all((a.end, a.origin_end) == (b.start, b.origin) for a, b in pairwise(pieces))


def text_document(
    prose: Prose, kind: str, source: str, escape: Escape | None, encoding: Encoding
) -> Document:
    """A document whose file is the string `source`."""
    return Document(prose, kind, SourceMap(source, prose.pieces), escape, encoding)


def plain_document(name: str, text: str, encoding: Encoding = UTF8) -> Document:
    prose = Prose(name)
    prose.add(text)
    return text_document(prose, "txt", text, None, encoding)
