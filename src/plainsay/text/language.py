"""Telling English from text that is plainly something else."""

import re

from plainsay.errors import NotEnglishError
from plainsay.text.function_words import FUNCTION_WORDS
from plainsay.text.inflection import lemmas

_WORD = re.compile(r"(?<!\w)[^\W\d_]+")
# Function words that other languages written in Latin letters rarely share.
_TELLING = frozenset({"the", "and", "that", "with", "this", "from", "have", "which", "they", "you"})
_SAMPLE = 20_000
_FEWEST_UNKNOWN = 3


def _english_share(text: str) -> tuple[float, int]:
    """The share of words in the dictionary, and how many are not. Names do not count."""
    words = _WORD.findall(text)
    if sum(word.lower() in _TELLING for word in words) > len(words) / 20:
        return 1.0, 0
    common = [word.lower() for word in words if not word.istitle() or not word.isascii()]
    known = sum(word in FUNCTION_WORDS or bool(lemmas(word)) for word in common)
    return (known / len(common) if common else 1.0), len(common) - known


def is_foreign_sentence(sentence: str) -> bool:
    share, unknown = _english_share(sentence)
    return unknown >= _FEWEST_UNKNOWN and share < 0.35


def require_english(text: str) -> None:
    # Spread over the text, so that a foreign greeting at the start does not decide.
    step = max(len(text) // 20, _SAMPLE // 20)
    sample = " ".join(text[at : at + _SAMPLE // 20] for at in range(0, len(text), step))
    share, unknown = _english_share(sample)
    if share > 0.67 or (unknown < _FEWEST_UNKNOWN and re.search("[a-zA-Z]", sample)):
        return
    import py3langid  # Takes most of a second to load, so it only confirms a suspicion.

    if py3langid.classify(sample.lower())[0] != "en":
        raise NotEnglishError("This text does not look like English. plainsay reads only English.")
