"""What the tagger sees of a mark, in training and in use alike."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from plainsay.domains.word_lists import base_form, source_words, target_words
from plainsay.models.adapter import Floats
from plainsay.models.network import Network
from plainsay.text.function_words import ARTICLES, FUNCTION_WORDS, POSSESSIVES
from plainsay.text.words import split_words

# The network reads this many tokens on each side. Words further off count only by their vectors.
_WINDOW = 6
_CONTEXT_CHARACTERS = 300
_MOST_WORDS, _MOST_PIECES, _LONGEST_WORD = 12, 4, 40
# The context is summed three times. In each, a word's weight falls by 1/e over this many words.
_REACHES = np.array([[2.5], [8.0], [30.0]], np.float32)
_OPEN, _CLOSE, _UNKNOWN = 0, 2, 3


class Window(NamedTuple):
    """Token ids, where each marked word's first and last token stand, and the words in order."""

    ids: list[int]
    picks: list[int]
    before: list[str]
    marked: list[str]
    after: list[str]


class Reading(NamedTuple):
    """The evidence for a mark's domains.

    Args:
        words: For each marked word, its state in context and then its own vector.
        listed: For each marked word, its votes for source domains.
        scene: The mean of `words`, then the vectors of the near and the wider context.
        cues: Votes for target domains, by the marked words and by the context at each reach.
        word_keys: What each marked word is remembered by.
        key: What the whole mark is remembered by.
    """

    words: Floats
    listed: Floats
    scene: Floats
    cues: Floats
    word_keys: list[int]
    key: int


class WindowEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.pieces = lru_cache(maxsize=50_000)(self._split)

    def encode(self, text: str, start: int, end: int) -> Window:
        before = _words(text[max(start - _CONTEXT_CHARACTERS, 0) : start])
        after = _words(text[end : end + _CONTEXT_CHARACTERS])
        inside = _words(text[start:end].replace("-", " ")) or ["-"]
        marked = ([word for word in inside if word[0].isalnum()] or inside)[:_MOST_WORDS]
        ids = [_OPEN, *self._ids(before[-_WINDOW:])[-_WINDOW:]]
        picks: list[int] = []
        for pieces in map(self.pieces, marked):
            picks += len(ids), len(ids) + len(pieces) - 1
            ids += pieces
        ids += [*self._ids(after[:_WINDOW])[:_WINDOW], _CLOSE]
        return Window(ids, picks, before, marked, after)

    def _ids(self, words: list[str]) -> list[int]:
        return [each for word in words for each in self.pieces(word)]

    def _split(self, word: str) -> list[int]:
        is_shouted = word.isupper() and len(word) > 3
        space = " " if word[0].isalnum() and word != "n't" else ""
        spelt = space + (word.lower() if is_shouted else word)[:_LONGEST_WORD]
        pieces = self._tokenizer.encode(spelt, add_special_tokens=False).ids
        return pieces[:_MOST_PIECES] or [_UNKNOWN]


class Reader:
    """Reads each mark alone, so that its domains do not depend on what else is marked."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.encoder = WindowEncoder(network.tokenizer)
        self._as_context = lru_cache(maxsize=8192)(self._vector_and_cues)

    def read(self, windows: Sequence[Window]) -> list[Reading]:
        states = self._network.run([each.ids for each in windows], [each.picks for each in windows])
        return [
            self.join(window, (rows[::2] + rows[1::2]) / 2)
            for window, rows in zip(windows, states, strict=True)
        ]

    def join(self, window: Window, states: Floats) -> Reading:
        """`states` has a row for each marked word."""
        marked, width = [word.lower() for word in window.marked], states.shape[1]
        own = np.array(list(map(self._as_context, marked)))
        words = np.hstack([states, own[:, :width]])
        around = [
            (distance, self._as_context(word))
            for side in (window.before[::-1], window.after)
            for distance, word in enumerate(map(str.lower, side))
            if word[0].isalpha() and word not in FUNCTION_WORDS
        ]
        weights = np.exp(-np.array([distance for distance, _ in around], np.float32) / _REACHES)
        rows = np.array([row for _, row in around], np.float32).reshape(-1, own.shape[1])
        sums = np.einsum("rn,nw->rw", weights, rows)
        means = sums[:, :width] / (weights.sum(axis=1, keepdims=True) + 0.5)
        return Reading(
            words,
            np.array(list(map(source_words().votes, marked))),
            np.concatenate([words.mean(axis=0), means[0], means[-1]]),
            np.sqrt(np.vstack([own[:, width:].sum(axis=0), sums[:, width:]])),
            [_key(base_form(word)) for word in marked],
            _key(f"[{dictionary_form(marked)}]"),
        )

    def vector(self, word: str) -> Floats:
        """Of length 1, and the same for every form of a lower-case word."""
        summed = self._network.embed(self.encoder.pieces(base_form(word))).sum(axis=0)
        unit: Floats = summed / np.sqrt(np.square(summed).sum())
        return unit

    def _vector_and_cues(self, word: str) -> Floats:
        return np.concatenate([self.vector(word), target_words().votes(word)])


def dictionary_form(words: Sequence[str]) -> str:
    """The same for "lost her head" and "lose your head"."""
    kept = (word for word in map(str.lower, words) if word not in ARTICLES | POSSESSIVES)
    return " ".join(map(base_form, kept))


def _key(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _words(text: str) -> list[str]:
    return [word.text for word in split_words(text)]
