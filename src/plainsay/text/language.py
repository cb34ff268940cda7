"""Telling English from text that is plainly something else."""

import re

from plainsay.errors import NotEnglishError
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import lemmas

_WORD = re.compile(r"[^\W\d_]+")
# Function words that other languages written in Latin letters rarely share.
_TELLING = frozenset({"the", "and", "that", "with", "this", "from", "have", "which", "they", "you"})
_SAMPLE = 20_000


def _english_share(text: str) -> tuple[float, int]:
    """The share of words in the dictionary, and how many were counted. Names are not."""
    words = _WORD.findall(text)
    if sum(word.lower() in _TELLING for word in words) > len(words) / 20:
        return 1.0, len(words)
    common = [word.lower() for word in words if not word.istitle() or not word.isascii()]
    known = sum(word in FUNCTION_WORDS or bool(lemmas(word)) for word in common)
    return (known / len(common) if common else 1.0), len(common)


def is_foreign_sentence(sentence: str) -> bool:
    share, count = _english_share(sentence)
    return count >= 3 and share < 0.35


def require_english(text: str) -> None:
    # Spread over the text, so that a foreign greeting at the start does not decide.
    step = max(len(text) // 20, _SAMPLE // 20)
    sample = " ".join(text[at : at + _SAMPLE // 20] for at in range(0, len(text), step))
    share, count = _english_share(sample)
    if share > 0.67 or (count < 3 and sample.isascii()):
        return
    import py3langid  # Takes most of a second to load, so it only confirms a suspicion.

    if py3langid.classify(sample.lower())[0] != "en":
        raise NotEnglishError("This text does not look like English. plainsay reads only English.")
