"""Idioms and phrasal verbs with their plain senses."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from plainsay.lexicon.files import read_rows
from plainsay.text.phrases import OBJECT, PhraseTable

_PARTICLES = frozenset(
    ["up", "down", "out", "off", "away", "aside", "back", "apart", "over", "together", "in", "on"]
)


class Idiom(NamedTuple):
    """`code` is v (verb phrase), p (phrasal verb), n (noun phrase) or o (other)."""

    code: str
    senses: list[str]


def _entries(name: str) -> Iterator[tuple[str, Idiom]]:
    for phrase, code, listed in read_rows(name):
        senses, words = listed.split(";"), phrase.split()
        if code in "vp" and len(words) == 2 and words[1] in _PARTICLES:
            code = "p"
            split = [f"{sense} {OBJECT}" for sense in senses]
            yield f"{words[0]} {OBJECT} {words[1]}", Idiom(code, split)
        yield phrase, Idiom(code, senses)


@cache
def idioms() -> PhraseTable[Idiom]:
    """The model-written list of phrases that are usually figurative."""
    return PhraseTable(_entries("idioms.txt"))


@cache
def wordnet_phrases() -> PhraseTable[Idiom]:
    """Many more phrases, figurative or not. Only for spans already known to be figures."""
    return PhraseTable(_entries("wordnet-phrases.txt.gz"))
