"""How often each substitute was given for a lemma in training, kept in the adapter."""

import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

# Substitutes for metaphors (MUNCH and our examples), and for words in general (CoInCo).
SOURCES = ("munch", "written", "coinco")


class Memory:
    def __init__(self, packed: NDArray[np.uint8]) -> None:
        lines = zlib.decompress(packed.tobytes()).decode().splitlines()
        self._entries = dict(line.split("\t") for line in lines)

    def shares(self, source: str, lemma: str) -> dict[str, float]:
        entry = self._entries.get(f"{source} {lemma}")
        pairs = (pair.rsplit("=", 1) for pair in entry.split(";")) if entry else ()
        return {substitute: int(share) / 100 for substitute, share in pairs}

    @staticmethod
    def pack(shares: Mapping[tuple[str, str], Mapping[str, float]]) -> NDArray[np.uint8]:
        """`shares` is keyed by source and lemma."""
        lines = (
            f"{source} {lemma}\t"
            + ";".join(f"{word}={100 * share:.0f}" for word, share in each.items())
            for (source, lemma), each in sorted(shares.items())
            if each
        )
        return np.frombuffer(zlib.compress("\n".join(lines).encode(), 9), np.uint8)
