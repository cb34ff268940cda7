"""Telling capitals that mark a name from those that are only a style."""

from collections.abc import Sequence

from plainsay.text.function_words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS
from plainsay.text.inflection import lemmas
from plainsay.text.words import Word

_TITLE_SHARE = 0.8
_LONGEST_ACRONYM = 4
_SMALL = ARTICLES | PREPOSITIONS | {"and", "or"}


def is_title_case(words: Sequence[Word]) -> bool:
    """Whether nearly every main word has a capital, as in a headline. All capitals count."""
    main = [w.text for w in words if w.text[0].isalpha() and w.text.lower() not in FUNCTION_WORDS]
    return len(main) > 1 and sum(text[0].isupper() for text in main) > _TITLE_SHARE * len(main)


def in_sentence_case(words: Sequence[Word]) -> list[str]:
    """A sentence's words as tidy prose would have them, so that a model reads both alike."""
    texts = [word.text for word in words]
    if "".join(texts).isupper():
        lowered = [text if text == "I" else text.lower() for text in texts]
    elif is_title_case(words):
        lowered = [text.lower() if _is_common(text) else text for text in texts]
    else:
        shouted = (len(text) > _LONGEST_ACRONYM and text.isupper() for text in texts)
        lowered = [
            t.lower() if s and _is_common(t) else t for t, s in zip(texts, shouted, strict=True)
        ]
    if lowered[0] != texts[0]:
        lowered[0] = lowered[0].capitalize()
    return lowered


def _is_common(text: str) -> bool:
    parts = text.lower().split("-")
    return text != "I" and all(part in FUNCTION_WORDS or lemmas(part) for part in parts)


def to_title_case(text: str) -> str:
    words = text.split(" ")
    return " ".join(w if w in _SMALL else w[:1].upper() + w[1:] for w in words)
