"""A document's prose, and the way back from edits of that prose to the document's own format."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from plainsay.errors import InputError
from plainsay.results import Edit, Explanation, Metaphor
from plainsay.text.checks import MOST_CHARACTERS
from plainsay.text.edits import apply_edits

# Takes edits in order, at their offsets in the file, and gives the new file.
Writer = Callable[[Sequence[Edit]], str | bytes]

_ARTICLE = re.compile(r"(an?)\s+(?=\S)", re.IGNORECASE)
_URL = re.compile(r"(?:https?://|www\.)\S+")


@dataclass(slots=True)
class Piece:
    """`text[start:end]` is editable, and stands unbroken at `origin` in the file."""

    start: int
    end: int
    origin: int


class Prose:
    """Collects the text that a reader sees, and notes where each piece came from."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pieces: list[Piece] = []
        self.locked: list[tuple[int, int]] = []
        self.length = 0
        self._parts: list[str] = []
        self._gap = ""

    def add(self, text: str, origin: int | None = None, *, locked: bool = False) -> None:
        """Text with no `origin` cannot be edited. `locked` text is only context, such as code."""
        if not text:
            return
        start = self.position
        self._parts += [self._gap, text]
        self.length, self._gap = start + len(text), ""
        if self.length > MOST_CHARACTERS:
            raise InputError(f"{self.name} holds over {MOST_CHARACTERS:,} characters. Split it.")
        last = self.pieces[-1] if self.pieces else None
        if locked:
            self.locked.append((start, self.length))
        elif last and last.end == start and origin == last.origin + last.end - last.start:
            last.end = self.length
        elif origin is not None:
            self.pieces.append(Piece(start, self.length, origin))

    def add_around_urls(self, text: str, origin: int | None = None) -> None:
        position = 0
        for url in [*_URL.finditer(text), None]:
            at = None if origin is None else origin + position
            self.add(text[position : url.start() if url else None], at)
            if url:
                self.add(url[0], locked=True)
                position = url.end()

    def separate(self, gap: str = "\n\n") -> None:
        """Put `gap` before whatever comes next. A longer gap replaces a shorter one."""
        if self.length:
            self._gap = max(self._gap, gap, key=len)

    @property
    def position(self) -> int:
        """The offset at which the next text will start."""
        return self.length + len(self._gap)

    @property
    def text(self) -> str:
        return "".join(self._parts)


class Document:
    """`text` is the prose, which all offsets refer to. `rewrite` gives a `rewritten_kind` file."""

    def __init__(
        self, prose: Prose, rewritten_kind: str, write: Writer, encoding: str = "utf-8"
    ) -> None:
        self.name = prose.name
        self.text = prose.text
        self.rewritten_kind = rewritten_kind
        self._pieces = prose.pieces
        self._locked = prose.locked
        self._write = write
        self._encoding = encoding

    def is_prose(self, span: Metaphor) -> bool:
        """False for a span that touches code or a link."""
        after = bisect_left(self._locked, (span.end, 0))
        return not after or self._locked[after - 1][1] <= span.start

    def can_apply(self, edit: Edit) -> bool:
        """False for an edit that would break markup, such as one across two subtitles."""
        return self._locate(edit) is not None

    def rewrite(self, edits: Iterable[Edit], *, encoding: str | None = None) -> bytes:
        """The file's bytes with the edits made. Those that fail `can_apply` are left out.

        Args:
            edits: Edits of `text`, with no overlaps.
            encoding: For a text-based file, an encoding to use in place of its own.
        """
        located, position = list[Edit](), 0
        for edit in sorted(edits, key=attrgetter("start", "end")):
            if not position <= edit.start <= edit.end <= len(self.text):
                raise InputError(f"The edit at {edit.start} overlaps another or leaves the text.")
            located += self._locate(edit) or []
            position = edit.end
        content = self._write(located)
        if isinstance(content, bytes):
            return content
        try:
            return content.encode(encoding or self._encoding)
        except UnicodeEncodeError:  # A replacement has a letter that the old code page lacks.
            return content.encode()

    def narrow(self, explanation: Explanation) -> Explanation:
        """The explanation without marks on code and links, or edits that cannot be made.

        Args:
            explanation: What `Interpreter.explain` gave for this document's `text`.
        """
        # A metaphor may take two edits, as a verb and its particle do. Both go, or neither.
        dropped = {edit for edit in explanation.edits if not self.can_apply(edit)}
        for metaphor in explanation.metaphors if dropped else ():
            first = bisect_right(explanation.edits, metaphor.start, key=attrgetter("end"))
            stop = bisect_left(explanation.edits, metaphor.end, key=attrgetter("start"))
            if dropped.intersection(explanation.edits[first:stop]):
                dropped.update(explanation.edits[first:stop])
        edits = tuple(edit for edit in explanation.edits if edit not in dropped)
        metaphors = tuple(filter(self.is_prose, explanation.metaphors))
        return Explanation(self.text, metaphors, apply_edits(self.text, edits), edits)

    def _locate(self, edit: Edit) -> list[Edit] | None:
        located = []
        for part in self._split_off_article(edit):
            at = bisect_right(self._pieces, part.start, key=attrgetter("start")) - 1
            if at < 0 or part.end > self._pieces[at].end:
                return None
            shift = self._pieces[at].origin - self._pieces[at].start
            located.append(replace(part, start=part.start + shift, end=part.end + shift))
        return located

    def _split_off_article(self, edit: Edit) -> list[Edit]:
        """Markup often stands between "a" and its word: a **sharp** mind."""
        old = _ARTICLE.match(self.text, edit.start, edit.end)
        new = _ARTICLE.match(edit.replacement)
        if not old or not new:
            return [edit]
        rest = Edit(old.end(), edit.end, edit.replacement[new.end() :])
        return [rest] if old[1] == new[1] else [Edit(edit.start, old.end(1), new[1]), rest]


def splice(source: str, escape: Callable[[str], str] = str) -> Writer:
    """Write back to a text-based file, changing nothing but the edited characters."""
    return lambda edits: apply_edits(
        source, [replace(edit, replacement=escape(edit.replacement)) for edit in edits]
    )


def plain_document(name: str, text: str, encoding: str = "utf-8") -> Document:
    prose = Prose(name)
    prose.add_around_urls(text, 0)
    return Document(prose, "txt", splice(text), encoding)
