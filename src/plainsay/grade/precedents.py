"""How each pair of figure and replacement fared in the labels, which the network half forgets."""

import zlib
from collections import Counter
from collections.abc import Iterable
from math import log1p

import numpy as np
from numpy.typing import NDArray

from plainsay.text.inflection import lemma
from plainsay.text.words import plain

# What the harmless and the harmful uses add to an edit's log odds, as fitted on held-out labels.
_HARMLESS, _HARMFUL = 0.45, -0.9


class Precedents:
    """`table` has a row for each pair: its key, and its counts of harmless and harmful uses."""

    def __init__(self, table: NDArray[np.uint32]) -> None:
        self._counts = {key: counts for key, *counts in table.tolist()}

    @staticmethod
    def tabulate(edits: Iterable[tuple[str, str, bool]]) -> NDArray[np.uint32]:
        """From each labelled edit's old words, its new words, and whether it did harm."""
        counts = Counter((_key(old, new), harmful) for old, new, harmful in edits)
        keys = sorted({key for key, _ in counts})
        rows = [(key, counts[key, False], counts[key, True]) for key in keys]
        return np.array(rows, np.uint32).reshape(-1, 3)

    def log_odds(self, old: str, new: str) -> float:
        harmless, harmful = self._counts.get(_key(old, new), (0, 0))
        return _HARMLESS * log1p(harmless) + _HARMFUL * log1p(harmful)


def _key(old: str, new: str) -> int:
    """The same in any tense, number or letter case."""
    words = plain(f"{old} > {new}").lower().split()
    return zlib.crc32(" ".join(lemma(lemma(word, "VERB"), "NOUN") for word in words).encode())
