"""What each reader builds: the text that a person sees, and where each piece of it came from."""

import re
from enum import IntEnum

from plainsay.errors import InputError
from plainsay.formats.documents.source_map import Piece
from plainsay.text.checks import MOST_CHARACTERS

_CITATION = re.compile(r"[\d*∗†‡§][\d\s,;–*∗†‡§-]*|[a-z](?:,[a-z])*")
_NUMBER_OR_UNIT = re.compile(r"(?:\d|(?<![^\W\d])(?:[b-z]|[ckmn]m|ft))\Z")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_MOST_NAMED = 8


class Use(IntEnum):
    """What may be done with text. Within nested markup, the highest applies."""

    EDIT = 0
    READ = 1  # Marked but never changed, as a block quotation.
    CONTEXT = 2  # There only to complete its sentence, as inline code.
    SKIP = 3


class Prose:
    """Collects the text of the file called `name`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pieces: list[Piece] = []
        self.context: list[tuple[int, int]] = []
        self.length = 0
        self._parts: list[str] = []
        self._tail = ""
        self._gap = ""
        self._space: tuple[int, int, Use] | None = None
        self._left_out: dict[str, dict[str, None]] = {}

    def add(
        self, text: str, origin: int | None = None, use: Use = Use.EDIT, end: int | None = None
    ) -> None:
        """Add `text`, which is written in the file from `origin` to `end`.

        `end` is needed only if it is written differently there. With no `origin`, as in Word and
        PDF, the text is its own source.
        """
        if not text or use == Use.SKIP:
            return
        if space := self._space:
            self._space = None
            self.add(" ", space[0], space[2], space[1])
        start = self.position
        self._parts += [self._gap, text]
        self._tail = (self._tail + self._gap + text[-3:])[-3:]
        self.length, self._gap = start + len(text), ""
        if self.length > MOST_CHARACTERS:
            raise InputError(f"{self.name} holds over {MOST_CHARACTERS:,} characters. Split it.")
        if use == Use.CONTEXT:
            self.context.append((start, self.length))
        origin = start if origin is None else origin
        end = origin + len(text) if end is None else end
        piece = Piece(start, self.length, origin, end, use == Use.EDIT)
        last = self.pieces[-1] if self.pieces else None
        if (
            last
            and (last.end, last.origin_end, last.editable) == (start, origin, piece.editable)
            and last.is_literal
            and piece.is_literal
        ):
            last.end, last.origin_end = piece.end, piece.origin_end
        else:
            self.pieces.append(piece)

    def add_space(self, origin: int, end: int, use: Use = Use.EDIT) -> None:
        """White space that shows as one space between words, and not at a line's ends."""
        if self.length and not (self._gap or self._space or self._tail[-1] == " "):
            self._space = None if use == Use.SKIP else (origin, end, use)

    def add_raised(self, text: str, origin: int | None = None, use: Use = Use.EDIT) -> None:
        """A superscript. A citation gets brackets, or it would be read as part of its word."""
        end = None if origin is None else origin + len(text)
        is_attached = not (self._gap or self._space)
        if is_attached and _NUMBER_OR_UNIT.search(self._tail) and text.strip("-−").isdecimal():
            self.add(text.translate(_RAISED), origin, max(use, Use.READ))
        elif _CITATION.fullmatch(mark := text.rstrip()):
            self.add(f"[{mark}]{text[len(mark) :]}", origin, max(use, Use.CONTEXT), end)
        else:
            self.add(text, origin, max(use, Use.READ))

    def separate(self, gap: str = "\n\n") -> None:
        """Put `gap` before whatever comes next. A longer gap replaces a shorter one."""
        self._space = None
        if self.length:
            self._gap = max(self._gap, gap, key=len)

    def break_line(self) -> None:
        """Two line breaks together end a paragraph."""
        self.separate("\n\n" if self._gap else "\n")

    def leave_out(self, what: str, which: object = "") -> None:
        """Note something unread that may be prose: `what` kind of thing, and `which` one."""
        self._left_out.setdefault(what, {})[str(which)] = None

    @property
    def left_out(self) -> tuple[str, ...]:
        notes = []
        for what, each in self._left_out.items():
            named = [which for which in each if which]
            more = f" and {len(named) - _MOST_NAMED:,} more" if named[_MOST_NAMED:] else ""
            notes.append(f"{what} ({', '.join(named[:_MOST_NAMED])}{more})" if named else what)
        return tuple(notes)

    @property
    def position(self) -> int:
        """The offset at which the next text will start."""
        return self.length + len(self._gap)

    @property
    def text(self) -> str:
        return "".join(self._parts)


def blank(text: str) -> str:
    """Spaces in place of markup that a parser must not see, so that every offset holds."""
    return re.sub(r"[^\r\n]", " ", text)


def one_line(text: str) -> str:
    """A line break in a replacement could end a block, a cell or a cue."""
    return re.sub(r"[\s\x00-\x1f]+", " ", text)
