"""The spoken text of SRT and WebVTT subtitles. Sentences run on from one cue to the next."""

import html
import re
from dataclasses import dataclass, field
from itertools import pairwise

from plainsay.errors import InputError
from plainsay.formats.documents.document import Document, text_document
from plainsay.formats.documents.prose import Prose, Use, one_line
from plainsay.text.decoding import Encoding

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_TIME = r"\d+(?:[:.,]\d+){1,3}"
_TIMING = re.compile(rf"\s*({_TIME})\s*-[ -]{{0,2}}>\s*({_TIME})")
# Only the tags that players know, as in "a<b and c>d" there is none. Then times within a cue,
# SubStation overrides such as {\an8}, and entities.
_MARKUP = re.compile(
    r"(</?(?:[bcisu]|em|strong|ruby|rt)(?:\.[\w.-]+)?>|</?(?:v|lang|font|span)(?:[ .][^<>]*)?>"
    r"|<\d[\d:.,]+>|\{\\[^{}]*\}|\{/?[biu]\}|&#?\w+;|<br ?/?>|\\N)",
    re.IGNORECASE,
)
_NOT_SPOKEN = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_TOUCHING_SECONDS = 0.1


@dataclass
class _Line:
    written: str
    origin: int
    repeated: int = 0  # How many of its first characters, without markup, the last cue showed.
    use: Use = Use.EDIT

    @property
    def words(self) -> str:
        return _MARKUP.sub("", self.written)


@dataclass
class _Cue:
    start: float
    end: float
    lines: list[_Line] = field(default_factory=list)


def read_subtitles(name: str, source: str, encoding: Encoding, kind: str) -> Document:
    prose = Prose(name)
    cues = _read_cues(prose, source, kind)
    _mark_repeats(cues)
    for cue in cues:
        prose.separate("\n")
        end = None
        for line in cue.lines:
            if line.repeated >= len(line.words):
                continue
            if end is not None and source[end : line.origin] in ("\n", "\r\n", "\r"):
                prose.add(source[end : line.origin], end, line.use)
            else:
                prose.separate("\n")
            _add_line(prose, line)
            end = line.origin + len(line.written)

    def escape(text: str, _at: int) -> str | None:
        if kind == "vtt":
            return html.escape(one_line(text), quote=False)
        return None if _MARKUP.search(text) or "-->" in text else one_line(text)

    return text_document(prose, kind, source, escape, encoding)


def _read_cues(prose: Prose, source: str, kind: str) -> list[_Cue]:
    """As lenient as players are: either format's timings, and blank lines missing or extra."""
    cues: list[_Cue] = []
    lines = list(_LINE.finditer(source))
    is_spoken, after_blank = False, True
    for number, (line, following) in enumerate(pairwise(lines), 1):
        words = line[1].strip()
        is_label = _TIMING.match(following[1]) or "-->" in following[1]
        if timing := _TIMING.match(words):
            cues.append(_Cue(_seconds(timing[1]), _seconds(timing[2])))
            is_spoken = True
        elif "-->" in words and re.match(_TIME, words):
            raise InputError(
                f"{prose.name}, line {number}: the timing {words[:60]!r} is not valid."
            )
        elif kind == "vtt" and after_blank and _NOT_SPOKEN.match(words):
            is_spoken = False
        elif is_label and (words.isdecimal() or (kind == "vtt" and after_blank)):
            pass
        elif words and is_spoken:
            cues[-1].lines.append(_Line(words, line.start() + line[1].index(words)))
        elif words and not cues and not source.startswith("WEBVTT"):
            prose.leave_out("lines before the first cue", number)
        after_blank = not words
    if prose.left_out and not cues:
        raise InputError(f"{prose.name} has no timings, so it is not a .{kind} file.")
    return [cue for cue in cues if cue.lines]


def _seconds(time: str) -> float:
    whole, fraction = re.split(r"[.,](?=\d+$)|$", time, maxsplit=1)
    parts = reversed(re.split("[:.,]", whole))
    return sum(float(part) * 60**at for at, part in enumerate(parts)) + float(f"0.{fraction}")


def _mark_repeats(cues: list[_Cue]) -> None:
    """Rolling captions show a line again as it moves up or grows. It is read once.

    It is not edited, since its copies would then disagree.
    """
    pairs = [(a, b) for a, b in pairwise(cues) if b.start - a.end < _TOUCHING_SECONDS]
    overlaps = [(a, b, _overlap(a, b)) for a, b in pairs]
    # Where no cue ever adds to what it repeats, a speaker has said the same thing twice.
    if not any(shared and _shown(b) != shared for _, b, shared in overlaps):
        return
    for before, after, shared in overlaps:
        for old, new, words in zip(before.lines[-len(shared) :], after.lines, shared, strict=False):
            old.use = new.use = Use.READ
            new.repeated = len(words)


def _shown(cue: _Cue) -> list[str]:
    return [line.words for line in cue.lines]


def _overlap(before: _Cue, after: _Cue) -> list[str]:
    """The last lines of one cue that open the next. A screen holds at most four."""
    old, new = _shown(before), _shown(after)
    for count in range(min(len(old), len(new), 4), 0, -1):
        *whole, last = old[-count:]
        grows = last[-1:].isalnum() and new[count - 1].startswith(last + " ")
        if whole == new[: count - 1] and (last == new[count - 1] or grows):
            return old[-count:]
    return []


def _add_line(prose: Prose, line: _Line) -> None:
    origin, skip = line.origin, line.repeated and line.repeated + 1
    for number, part in enumerate(_MARKUP.split(line.written)):
        if number % 2 == 0:
            prose.add(part[skip:], origin + skip, line.use)
            skip = max(0, skip - len(part))
        elif part.startswith("&") and not skip:
            prose.add(html.unescape(part), origin, line.use, origin + len(part))
        elif part.lower().startswith(("<br", "\\n")):
            prose.separate("\n")
        origin += len(part)
