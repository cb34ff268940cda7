"""From a PDF's lines to running text: whole words, sentences and paragraphs."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from plainsay.formats.documents.pdf_layout import Line, body_size
from plainsay.formats.documents.prose import Prose
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import lemmas

_LIST_ITEM = re.compile(r"[•◦▪‣\uf0b7\uf0a7]|(?:[-–*]|\d{1,3}[.)]|\(\w{1,3}\)) [A-Z]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PREFIXES = ("anti", "co", "e", "ex", "mid", "multi", "non", "post", "pre", "quasi", "semi")


def add_pages(prose: Prose, pages: list[list[Line]]) -> list[int]:
    """Add the text, and give the offset at which each page starts."""
    if not any(pages):
        return [0]
    placed = _notes_after_sentences(
        [(number, line) for number, lines in enumerate(pages) for line in _join_rows(lines)],
        body_size(pages),
    )
    lines = [line for _, line in placed]
    words = {word.lower() for line in lines for word in _WORD.findall(line.text)}
    steps: dict[int, Counter[float]] = defaultdict(Counter)
    for a, b in pairwise(lines):
        if round(a.size) == round(b.size) and 0.8 < (step := (a.base - b.base) / a.size) < 2.6:
            steps[round(a.size)][round(step, 1)] += b.text[0].islower()
    starts: list[int] = []
    for at, (page, line) in enumerate(placed):
        starts += [prose.position] * (page + 1 - len(starts))
        runs, gap = _trimmed(line.runs), "\n\n"
        if at + 1 < len(lines):
            step = max(usual := +steps[round(line.size)], key=usual.__getitem__, default=1.3)
            gap = _gap(lines[max(0, at - 4) : at + 6], line, lines[at + 1], step)
            if gap != "\n\n" or lines[at + 1].text[0].islower():
                runs, gap = _rejoin(runs, lines[at + 1].text, gap, words)
        for text, is_raised in runs:
            (prose.add_raised if is_raised else prose.add)(text)
        if gap == " ":
            prose.add(gap)
        else:
            prose.separate(gap)
    return starts


def _join_rows(lines: list[Line]) -> list[Line]:
    """Put together what a wide space has parted, as in justified type or after a bullet."""
    rows: list[list[Line]] = []
    for line in lines:
        last = rows[-1][-1] if rows else None
        if not (last and last.shares_row(line) and line.left > last.right - line.size):
            rows.append([])
        rows[-1].append(line)
    joined: list[Line] = []
    for at, row in enumerate(rows):
        whole = (near[0] for near in rows[max(0, at - 4) : at + 5] if len(near) == 1)
        is_justified = any(
            max(abs(each.left - row[0].left), abs(each.right - row[-1].right)) < each.size / 4
            for each in whole
        )
        joined.append(row[0])
        for line in row[1:]:
            last = joined[-1]
            if is_justified or line.left - last.right < 2.5 * line.size:
                last.runs = [*_trimmed(last.runs), (" ", False), *_trimmed(line.runs)]
                last.right, last.size, last.is_bold = line.right, line.size, line.is_bold
            else:
                joined.append(line)
    return joined


def _notes_after_sentences(lines: list[tuple[int, Line]], body: float) -> list[tuple[int, Line]]:
    """Small type at the foot of a page waits until the sentence above it has ended."""
    ordered, waiting = list[tuple[int, Line]](), list[tuple[int, Line]]()
    is_open = False
    for page, line in lines:
        if is_open and line.size < 0.93 * body:
            waiting.append((page, line))
            continue
        if line.size > 1.07 * body or line.is_bold:
            ordered += waiting
            waiting = []
        ordered.append((page, line))
        is_open = abs(line.size - body) < 0.07 * body and not line.ends_sentence
        if not is_open:
            ordered += waiting
            waiting = []
    return ordered + waiting


def _trimmed(runs: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    runs = list(runs)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while not runs[end][0].strip():
            del runs[end]
        runs[end] = (strip(runs[end][0]), runs[end][1])
    return runs


def _gap(around: list[Line], line: Line, following: Line, step: float) -> str:
    """A space where the line merely wrapped, and otherwise a line break or a paragraph's end."""
    size, drop = line.size, (line.base - following.base) / line.size
    continues = following.text[0].islower() and not line.ends_sentence
    if abs(following.size - size) > 0.07 * size:
        return "\n\n"
    if line.shares_row(following):  # A table's next cell, unless the sentence goes on.
        return " " if continues else "\n\n"
    if _LIST_ITEM.match(following.text) or (line.is_bold != following.is_bold and not continues):
        return "\n\n"
    column = [each for each in around if each.left < line.right and line.left < each.right]
    word = len(following.text.partition(" ")[0]) + 2
    room = max(each.right for each in [line, *column]) - line.right
    is_short = room > word * (following.right - following.left) / len(following.text) * 1.3
    if drop < 0:  # The next column or page.
        return " " if continues or not (line.ends_sentence or is_short) else "\n\n"
    if drop > step * 1.2 and not (continues and drop < 2.6):
        return "\n\n"
    if line.ends_sentence and following.left > line.left + 0.8 * size and is_short:
        return "\n\n"
    is_verse = len(column) > 2 and all(each.text[0].isupper() for each in column)
    if line.ends_sentence and following.text.isdecimal():
        return "\n\n"
    # A short line above a full one is a heading, or the end of a paragraph.
    is_above_full = following.right > max(each.right for each in [line, *column]) - 2 * size
    if is_short and is_above_full and following.text[0].isupper() and not is_verse:
        return "\n\n"
    return "\n" if is_short or is_verse else " "


def _rejoin(
    runs: list[tuple[str, bool]], following: str, gap: str, words: set[str]
) -> tuple[list[tuple[str, bool]], str]:
    """Close up after a hyphen or a dash, and drop a hyphen that only the line's end put there."""
    text, is_raised = runs[-1]
    if len(text) < 2 or text[-1] not in "-‐\u00ad–—" or text[-2] == " ":
        return runs, gap
    head, tail = _WORD.findall(text[-60:-1])[-1:], _WORD.match(following)
    is_suspended = tail and tail[0] in ("and", "or") and text[-1] == "-"  # "pre- and post-war"
    if is_suspended and head and tail and not _is_word(head[0].lower() + tail[0], words):
        return runs, " "
    if text[-1] == "\u00ad" or (
        text[-1] in "-‐" and text[-2].isalpha() and tail and _was_split(head[0], tail[0], words)
    ):
        return [*runs[:-1], (text[:-1], is_raised)], ""
    return runs, ""


def _was_split(head: str, tail: str, words: set[str]) -> bool:
    """The document's own spelling decides, and then the dictionary."""
    first, second = head.rpartition("-")[2], tail.partition("-")[0]
    if second[0].isupper() and not first.isupper():
        return False
    first, second = first.lower(), second.lower()
    if f"{first}-{second}" in words or f"{head}-{tail}".lower() in words:
        return False
    if _is_word(first + second, words):
        return True
    are_words = _is_word(first, set()) and _is_word(second, set()) and len(second) > 2
    return not (are_words or "-" in head + tail or (first in _PREFIXES and _is_word(second, set())))


def _is_word(word: str, words: set[str]) -> bool:
    return word in words or word in FUNCTION_WORDS or bool(lemmas(word))
