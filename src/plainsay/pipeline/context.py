"""Cropping a text to what a stage sees of it: the sentence around a span."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter

from plainsay.protocols import Figure, Slot
from plainsay.results import Kind, Metaphor
from plainsay.text.sentences import split_sentences
from plainsay.text.words import first_words, last_words, split_words

# However long a sentence is, a stage sees this much of it on each side of the span.
CONTEXT_CHARACTERS = 300
_PASSAGE_BEFORE, _PASSAGE_AFTER = 500, 250


def slot_in(
    text: str, sentences: Sequence[tuple[int, int]], start: int, end: int, kind: Kind
) -> Slot:
    """`text[start:end]` within those of the text's `sentences` that it touches."""
    touched = sentences[
        bisect_right(sentences, start, key=itemgetter(1)) : bisect_left(
            sentences, end, key=itemgetter(0)
        )
    ]
    first, last = (touched[0][0], touched[-1][1]) if touched else (start, end)
    first = max(min(first, start), start - CONTEXT_CHARACTERS)
    last = min(max(last, end), end + CONTEXT_CHARACTERS)
    return Slot(text[first:last], start - first, end - first, kind)


def slot_at(text: str, start: int, end: int) -> Slot:
    """The slot for a span that the user chose, without any space at its edges."""
    target = text[start:end]
    start, end = end - len(target.lstrip()), start + len(target.rstrip())
    # Only the text near the span is split into sentences, as the whole may be a book.
    near = slot_in(text, [(0, len(text))], start, end, "word")
    words = [word.text.lower() for word in split_words(near.target)]
    kind: Kind = "word" if len(words) == 1 else "multi-word"
    if len(words) > 1 and ("like" in words[:2] or "as" in words[:-1]):
        kind = "simile"
    return slot_in(near.text, split_sentences(near.text), near.start, near.end, kind)


def passage_at(text: str, start: int, end: int, kind: Kind) -> Slot:
    """`text[start:end]` among its neighbouring sentences or lines, in whole words."""
    before = text[max(start - _PASSAGE_BEFORE, 0) : start]
    after = text[end : end + _PASSAGE_AFTER]
    if start > _PASSAGE_BEFORE:
        before = last_words(before, max(len(before.split()) - 1, 0))
    if end + _PASSAGE_AFTER < len(text):
        after = first_words(after, max(len(after.split()) - 1, 0))
    return Slot(before + text[start:end] + after, len(before), len(before) + end - start, kind)


def figures_in(text: str, metaphors: Sequence[Metaphor]) -> list[Figure]:
    """Each of a text's metaphors with its slot."""
    sentences = split_sentences(text) if metaphors else []
    return [Figure(m, slot_in(text, sentences, m.start, m.end, m.kind)) for m in metaphors]
