"""How each gloss and each replacement fared in the labels, which the network half forgets."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainsay.models.adapter import Floats
from plainsay.protocols import Slot
from plainsay.text.inflection import lemma
from plainsay.text.words import first_words, last_words, plain, split_words

OUTCOMES = WRONG, RIGHT, IDLE = range(3)
# A case is counted under several keys, from the general to the particular.
KEYS = 3
Keys = tuple[int, int, int]


def meaning_keys(slot: Slot, gloss: str) -> Keys:
    figure = _lemmas(slot.target)
    return _key(gloss), _key(gloss, figure), _key(gloss, figure, _neighbours(slot)[1])


def edit_keys(slot: Slot, replacement: str) -> Keys:
    pair = ">", _lemmas(slot.target), _lemmas(replacement)
    before, after = _neighbours(slot)
    return _key(*pair), _key(before, *pair), _key(*pair, after)


class Precedents:
    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        self._keys, self._counts = tensors["precedents.keys"], tensors["precedents.counts"]

    @staticmethod
    def tabulate(cases: Iterable[tuple[Keys, int]]) -> dict[str, NDArray[Any]]:
        """The tensors, from each labelled case's keys and its outcome."""
        counts: dict[int, list[int]] = defaultdict(lambda: [0] * len(OUTCOMES))
        for keys, outcome in cases:
            for key in keys:
                counts[key][outcome] += 1
        order = sorted(counts)
        return {
            "precedents.keys": np.array(order, np.uint32),
            "precedents.counts": np.minimum([counts[key] for key in order], 255).astype(np.uint8),
        }

    def evidence(self, cases: Sequence[Keys]) -> Floats:
        """For each case, the log of one more than each outcome's count under each key."""
        keys = np.array(cases, np.uint32).ravel()
        places = np.searchsorted(self._keys, keys) % len(self._keys)
        counts = self._counts[places] * (self._keys[places] == keys)[:, None]
        logs: Floats = np.log1p(counts, dtype=np.float32)
        return logs.reshape(-1, KEYS * len(OUTCOMES))


def _key(*parts: str) -> int:
    return zlib.crc32("|".join(parts).encode(errors="replace"))


@lru_cache(maxsize=10_000)
def _lemmas(text: str) -> str:
    """The same in any tense, number or letter case."""
    return " ".join(lemma(lemma(word, "VERB"), "NOUN") for word in plain(text).lower().split())


def _neighbours(slot: Slot) -> tuple[str, str]:
    before = split_words(last_words(slot.before, 1))[-1:]
    after = split_words(first_words(slot.after, 1))[:1]
    return "".join(w.text.lower() for w in before), "".join(w.text.lower() for w in after)
