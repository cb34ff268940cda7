"""Sentence boundaries that do not depend on line wrapping."""

import re

import sentencex

# A blank line, or a line that opens a list item, always starts a new sentence.
_BLOCK_BREAK = re.compile(
    r"(?:\r\n|\r(?!\n)|\n)[ \t]*(?:[\r\n]\s*|(?=[-*•] \s*[A-Z]|\d{1,3}[.)] \s*[A-Z]))|\u2029"
)
# The splitter keeps a quotation or a bracket whole, however many sentences it holds.
_HIDDEN = re.compile(r"[\s\"“”‘()\[\]«»]|(?<!\w)['’]|['’](?!\w)")
_OPENING = "\"“‘'([«"


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The (start, end) of each sentence, without surrounding space."""
    spans, start = [], 0
    for gap in [*_BLOCK_BREAK.finditer(text), None]:
        block = text[start : gap.start() if gap else None]
        spans += [(start + first, start + last) for first, last in _split_block(block)]
        start = gap.end() if gap else start
    return spans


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
        if position and not _continues(masked[cuts[-1] : start], words):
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
