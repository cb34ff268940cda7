"""What the masked language model reads and may answer, in training and in use alike."""

import re
from typing import cast

from tokenizers import Tokenizer

from plainsay.text.words import first_words, last_words, plain

_CONTEXT_WORDS = 12
_REPEATED_WORDS = 7
_MOST_TOKENS = 100
_ARTICLE_AT_END = re.compile(r"\b([Aa])n$")


class SlotEncoder:
    """The words around a figure, then the same words with the figure masked."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._open, self._close = tokenizer.encode("").ids
        self._mask = cast(int, tokenizer.token_to_id("<mask>"))

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def encode(self, before: str, target: str, after: str) -> tuple[list[int], int]:
        """The token ids and the mask's position."""
        if (before + target + after).isupper():
            before, target, after = before.lower(), target.lower(), after.lower()
        shown = last_words(before, _CONTEXT_WORDS) + target + first_words(after, _CONTEXT_WORDS)
        # "an" would rule out every answer that starts with a consonant.
        left = _ARTICLE_AT_END.sub(r"\1", plain(last_words(before, _REPEATED_WORDS)))
        right = " " * after[:1].isspace() + plain(first_words(after, _REPEATED_WORDS))
        ids = [self._open, *self._ids(plain(shown))[: 2 * _MOST_TOKENS], self._close, self._close]
        ids += self._ids(left)[-_MOST_TOKENS:]
        return [*ids, self._mask, *self._ids(right)[:_MOST_TOKENS], self._close], len(ids)

    def tokens(self, answer: str) -> list[int]:
        return self._ids(f" {answer}")


def answer_tokens(tokenizer: Tokenizer) -> list[int]:
    """The tokens that can begin a lower-case word: two fifths of the vocabulary."""
    vocabulary = tokenizer.get_vocab()
    return sorted(number for token, number in vocabulary.items() if re.fullmatch("Ġ[a-z]+", token))
