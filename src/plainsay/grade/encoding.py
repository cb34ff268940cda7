"""What the cross-encoder reads, in training and in use alike."""

from tokenizers import Tokenizer

from plainsay.text.difference import differing_spans
from plainsay.text.words import first_words, last_words, plain

_SHARED_WORDS = 9


def encode_pair(tokenizer: Tokenizer, metaphor: str, candidate: str) -> list[int]:
    """Words that both texts share, far from any difference, cost time and say nothing."""
    texts = _tidy(metaphor), _tidy(candidate)
    first, second = (
        last_words(text[:start], _SHARED_WORDS)
        + text[start:end]
        + first_words(text[end:], _SHARED_WORDS)
        for text, (start, end) in zip(texts, differing_spans(*texts), strict=True)
    )
    ids: list[int] = tokenizer.encode(first, second).ids
    return ids


def _tidy(text: str) -> str:
    """A first capital and a last full stop must not sway a grade."""
    text = plain(text.lower() if text.isupper() else text).rstrip(" .")
    return text[:1].upper() + text[1:]
