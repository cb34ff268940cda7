"""Sentence boundaries that do not depend on line wrapping."""

import re
from collections.abc import Iterable

import sentencex

from plainsay.text.function_words import ARTICLES

_PARAGRAPH_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]\s*|\u2029")
_LINE_BREAK = re.compile(r"[\r\n]\s*")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d{1,3}[.)]) \s*[A-Z]")
_LINE_OPENING = re.compile(r"[-*•#]|[\"“‘'(]?[A-Z]|\d{1,3}[.)] ")
# Wrapped prose seldom starts this share of its lines with a capital, or ends a line so.
_CAPITAL_LINES = 0.7
_UNFINISHED = ARTICLES | {"and", "or", "of", "mr", "mrs", "dr"}
# The splitter keeps a quotation or a bracket whole, however many sentences it holds.
_HIDDEN = re.compile(r"[\s\"“”‘()\[\]«»]|(?<!\w)['’]|['’](?!\w)")
_OPENING = "\"“‘'([«"
_LOOK_BACK = 200


def split_paragraphs(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each stretch between blank lines."""
    return _between(_PARAGRAPH_BREAK.finditer(text), 0, len(text))


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each sentence, without surrounding space."""
    return [
        (start + first, start + last)
        for paragraph in split_paragraphs(text)
        for start, end in _between(_meant_breaks(text, *paragraph), *paragraph)
        for first, last in _split_block(text[start:end])
    ]


def _between(gaps: Iterable[re.Match[str]], start: int, end: int) -> list[tuple[int, int]]:
    edges = [start, *(edge for gap in gaps for edge in gap.span()), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _meant_breaks(text: str, start: int, end: int) -> list[re.Match[str]]:
    """The line breaks of a list or of verse, as against those that only wrap a paragraph."""
    gaps = [gap for gap in _LINE_BREAK.finditer(text, start, end) if gap.end() < end]
    opening = [gap for gap in gaps if _LINE_OPENING.match(text, gap.end())]
    lined = len(opening) > _CAPITAL_LINES * len(gaps)

    def is_meant(gap: re.Match[str]) -> bool:
        last = "".join(text[max(start, gap.start() - 8) : gap.start()].split()[-1:])
        # One name at the start of a second line is too little to go by.
        is_name = len(gaps) == 1 and gap.start() - start > 60
        finished = not last.endswith((",", ";")) and last.lower().rstrip(".") not in _UNFINISHED
        return bool(_LIST_ITEM.match(text, gap.end())) or (lined and finished and not is_name)

    return list(filter(is_meant, opening))


def _continues(previous: str, following: str) -> bool:
    """A list number belongs to its item, and `"Run!" he said` is one sentence."""
    ending = previous.rstrip()
    return ending.rstrip(". ").strip().isdigit() or (
        following[0].islower() and ending.endswith(("!", "?")) and previous.endswith("  ")
    )


def _split_block(block: str) -> list[tuple[int, int]]:
    masked = _HIDDEN.sub(" ", block)
    cuts, position = [0], 0
    for sentence in sentencex.segment("en", masked):
        words = sentence.strip()
        start = masked.find(words, position)
        if not words or start < 0:
            continue
        previous = masked[max(cuts[-1], start - _LOOK_BACK) : start]
        if position and not _continues(previous, words):
            while start > position and block[start - 1] in _OPENING:
                start -= 1
            cuts.append(start)
        position = masked.index(words, start) + len(words)
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(block)], strict=True):
        piece = block[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans
