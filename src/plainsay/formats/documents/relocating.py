"""Carrying edits from one reading of a file to another, as from a review by an earlier release."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from plainsay.results import Edit

# How many letters before and after an edit must agree. One side is enough at a page's edge.
_REACHES = ((80, 80), (20, 20), (20, 0), (0, 20))


def relocate(edits: Iterable[Edit], old: str, new: str) -> Iterator[Edit | None]:
    """Each edit of `old`, at its place in `new`, or None if that is in any doubt.

    Only letters are compared, since readings differ in spaces, hyphens and page numbers.
    """
    (old_letters, old_places), (new_letters, new_places) = _letters(old), _letters(new)
    for edit in edits:
        first, stop = bisect_left(old_places, edit.start), bisect_left(old_places, edit.end)
        at = _find(old_letters, first, stop, new_letters) if first < stop else None
        if at is None:
            yield None
            continue
        start = new_places[at] - (old_places[first] - edit.start)
        end = new_places[at + stop - first - 1] + edit.end - old_places[stop - 1]
        yield Edit(start, end, edit.replacement)


def _letters(text: str) -> tuple[str, "array[int]"]:
    places = array("l", (found.start() for found in re.finditer(r"[^\W\d_]", text)))
    return "".join(text[at] for at in places), places


def _find(old: str, first: int, stop: int, new: str) -> int | None:
    """Where the same words recur, the nth in one reading is the nth in the other."""
    for before, after in _REACHES:
        start = max(0, first - before)
        wanted = old[start : stop + after]
        if len(wanted) < min(20, len(old)):
            continue
        olds, news = list(_occurrences(wanted, old)), list(_occurrences(wanted, new))
        if len(olds) == len(news):
            return news[olds.index(start)] + first - start
    return None


def _occurrences(wanted: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(wanted, at + 1)) >= 0:
        yield at
