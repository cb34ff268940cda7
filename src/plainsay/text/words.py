"""Words and punctuation marks, with their offsets."""

import re
from typing import NamedTuple

_LETTER = r"[\w\u0300-\u036f\u00ad]"
_CLITIC = rf"(?:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
_STEM = rf"(?:(?!{_CLITIC}){_LETTER})+"
_TOKEN = re.compile(
    rf"{_CLITIC}|{_STEM}(?:(?:[-‐‑]|(?!{_CLITIC})['’]|(?<=\d)[.,](?=\d)){_STEM})*|\S", re.IGNORECASE
)
_PLAIN = str.maketrans("‘’“”‐‑", "''\"\"--", "\u00ad")


class Word(NamedTuple):
    """`text` has straight quotes and hyphens, whatever stands at `start:end`."""

    text: str
    start: int
    end: int


def plain(text: str) -> str:
    """The text on one line, with straight quotes and hyphens."""
    return " ".join(text.translate(_PLAIN).split())


def split_words(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    """Split as the VU Amsterdam corpus does: clitics apart, hyphenated words whole."""
    matches = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Word(match[0].translate(_PLAIN) or "-", *match.span()) for match in matches]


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
