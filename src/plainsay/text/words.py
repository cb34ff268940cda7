"""Words and punctuation marks, with their offsets."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plainsay.text.morphology import listed_lemmas

_LETTER = r"[\w\u0300-\u036f\u00ad]"
_CLITIC = rf"(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_STEM = rf"(?:(?!{_CLITIC}){_LETTER})+"
_BROKEN = r"(?-i:(?<=[a-z])[-‐\u00ad][ \t]?\r?\n[ \t]*(?=[a-z]))"
_TOKEN = re.compile(
    rf"{_CLITIC}|{_STEM}(?:(?:{_BROKEN}|[-‐‑]|(?!{_CLITIC})['’]|(?<=\d)[.,](?=\d)){_STEM})*|\S",
    re.IGNORECASE,
)
_PLAIN = str.maketrans("‘’“”‐‑", "''\"\"--", "\u00ad") | str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
)
_ENDING = re.compile(rf"{_CLITIC}|(?<=s)['’](?!{_LETTER})", re.IGNORECASE)
_BROKEN_WORD = re.compile(rf"\b(\w+){_BROKEN}(\w+)")


class Word(NamedTuple):
    """`text` is in its `plain` form, whatever stands at `start:end`."""

    text: str
    start: int
    end: int


def plain(text: str) -> str:
    """The text on one line, with straight quotes and hyphens, no ligatures and no broken words."""
    return " ".join(_mended(text).split())


def _mended(text: str) -> str:
    return (_BROKEN_WORD.sub(_rejoin, text) if "\n" in text else text).translate(_PLAIN)


def _rejoin(broken: re.Match[str]) -> str:
    """A hyphen at the end of a line is the printer's, unless the word has one anyway."""
    whole = (broken[1] + broken[2]).translate(_PLAIN)
    return (
        whole
        if listed_lemmas(whole.lower()) or "\u00ad" in broken[0]
        else f"{broken[1]}-{broken[2]}"
    )


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """Split as the VU Amsterdam corpus does: clitics apart, hyphenated words whole."""
    matches = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Word(_plain_word(match[0]), *match.span()) for match in matches]


def _plain_word(text: str) -> str:
    return text if text.isascii() and "\n" not in text else _mended(text) or "-"


def end_of_word(text: str, end: int) -> int:
    """`end`, moved past a possessive or a contraction that is joined to the word before it."""
    ending = _ENDING.match(text, end)
    return ending.end() if ending else end


def words_within(words: Sequence[Word], start: int, end: int) -> list[int]:
    """The places of the words that overlap the span."""
    return [at for at, word in enumerate(words) if word.start < end and word.end > start]


def fingerprint(text: str) -> str:
    """The text without case, spacing or punctuation, for telling whether two are the same."""
    return re.sub(r"[\W_]+", "", text.casefold())


def last_words(text: str, count: int) -> str:
    """The end of `text` that holds `count` words, with its spacing kept."""
    parts = text.rsplit(None, count)
    return text if len(parts) <= count else text[len(parts[0]) :].lstrip()


def first_words(text: str, count: int) -> str:
    """The start of `text` that holds `count` words, with its spacing kept."""
    return last_words(text[::-1], count)[::-1]
