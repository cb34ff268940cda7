"""The dictionary of lemmas and forms, and guesses for the words that it lacks.

`plainsay.training.morphology_table` writes the tables. A line holds a key, a tab and its value.
"""

import gzip
import re
from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
LONGEST_ENDING = 5
# "Drip-feed" and "reskin" change as "feed" and "skin" do.
_COMPOUND = re.compile(r"(.+-|re|un|mis|pre|out|over|under)(.{3,})")
# The ending alone cannot tell "glom", which doubles its last letter, from "bloom".
_SHORT_SYLLABLE = re.compile(r"[^aeiouy]+[aeiou][bdgklmnprtv]")
_AFTER_DOUBLING = {"VBD": "ed", "VBN": "ed", "VBG": "ing"}


@cache
def _table(name: str) -> dict[str, str]:
    """Values are parsed only when asked for, so that loading is quick."""
    cells = gzip.decompress((DATA / f"{name}.txt.gz").read_bytes()).decode().replace("\n", "\t")
    parts = iter(cells.split("\t"))
    return dict(zip(parts, parts, strict=True))


def _entry(table: str, word: str) -> dict[str, tuple[str, ...]]:
    """An entry reads `NOUN=leaf,leave;VERB=leave`."""
    groups = (group.split("=") for group in _table(table).get(word, "").split(";") if group)
    return {label: tuple(spellings.split(",")) for label, spellings in groups}


def listed_lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """A lower-case word's lemmas by part of speech, likeliest first."""
    return _entry("lemmas", word)


def listed_forms(base: str) -> dict[str, tuple[str, ...]]:
    """A lower-case lemma's inflected forms by Penn tag, likeliest first."""
    return _entry("forms", base)


def guess(word: str, wanted: str) -> str:
    """Change the word as the dictionary most often changes words with the same ending.

    Args:
        word: A lower-case word.
        wanted: The Penn tag of the form to make, or "VERB" or "NOUN" for the word's lemma.
    """
    parts = _COMPOUND.fullmatch(word)
    if parts and (listed := (listed_lemmas(parts[2]) | listed_forms(parts[2])).get(wanted)):
        return parts[1] + listed[0]
    if wanted in _AFTER_DOUBLING and _SHORT_SYLLABLE.fullmatch(word):
        return word + word[-1] + _AFTER_DOUBLING[wanted]
    rules = _table("endings")
    for length in range(min(len(word) - 1, LONGEST_ENDING), -1, -1):
        if rule := rules.get(f"{wanted} {word[len(word) - length :]}"):
            cut, added = rule.split(",")
            return word[: len(word) - int(cut)] + added
    return word
