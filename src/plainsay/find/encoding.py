"""What the finder's network reads and what it writes, in training and in use alike."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tokenizers import Tokenizer

from plainsay.text.words import Word

TAGS = ("VERB", "NOUN", "ADJ", "ADV", "PROPN", "OTHER")
# One word, phrasal verb, idiom, simile, multi-word metaphor, and the Y of "X is a Y".
SHAPES = ("w", "p", "i", "s", "m", "x")
# The columns of the network's output for a word.
METAPHOR, FIGURE, BEGINS, NOVELTY = range(4)
TAG = slice(4, 4 + len(TAGS))
SHAPE = slice(TAG.stop, TAG.stop + len(SHAPES))
OUTPUTS = SHAPE.stop

_UNSPACED = frozenset([*".,;:!?)]%", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])
_MOST_PIECES = 8


class Encoded(NamedTuple):
    """Token ids, and the position of each word's first and last token."""

    ids: list[int]
    firsts: list[int]
    lasts: list[int]


class WordEncoder:
    """Spacing is set by the kind of word, so "said , no" and "said, no" read the same."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._open, self._close = tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=200_000)(self._split)

    def _split(self, word: str) -> list[int]:
        spaced = word if word in _UNSPACED else f" {word[:64]}"
        return self._tokenizer.encode(spaced, add_special_tokens=False).ids[:_MOST_PIECES] or [3]

    def encode(self, words: Sequence[Word]) -> Encoded:
        texts = [word.text for word in words]
        if "".join(texts).isupper():
            texts = [texts[0].capitalize(), *(text.lower() for text in texts[1:])]
        ids, firsts, lasts = [self._open], [], []
        for text in texts:
            firsts.append(len(ids))
            ids += self._pieces(text)
            lasts.append(len(ids) - 1)
        return Encoded([*ids, self._close], firsts, lasts)
