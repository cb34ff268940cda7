"""Where two versions of a sentence differ."""

from collections.abc import Sequence

from plainsay.text.words import split_words


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def differing_spans(first: str, second: str) -> tuple[tuple[int, int], tuple[int, int]]:
    """Each text's span between the words that both start with and those that both end with."""
    words = split_words(first), split_words(second)
    keys = [[word.text.lower() for word in each] for each in words]
    head = _shared(*keys)
    tail = _shared(*(key[head:][::-1] for key in keys))
    spans = []
    for each in words:
        middle = each[head : len(each) - tail]
        gap = each[head - 1].end if head else 0
        spans.append((middle[0].start, middle[-1].end) if middle else (gap, gap))
    return spans[0], spans[1]
