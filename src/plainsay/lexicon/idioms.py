"""Idioms and phrasal verbs with their plain senses."""

from functools import cache
from typing import NamedTuple

from plainsay.lexicon.files import read_rows
from plainsay.text.phrases import PhraseTable


class Idiom(NamedTuple):
    """`code` is v (verb phrase), p (phrasal verb), n (noun phrase) or o (other)."""

    code: str
    senses: list[str]


def _read(name: str) -> PhraseTable[Idiom]:
    rows = read_rows(name)
    return PhraseTable((phrase, Idiom(code, senses.split(";"))) for phrase, code, senses in rows)


@cache
def idioms() -> PhraseTable[Idiom]:
    """The model-written list of phrases that are usually figurative."""
    return _read("idioms.txt")


@cache
def wordnet_phrases() -> PhraseTable[Idiom]:
    """Many more phrases, figurative or not. Only for spans already known to be figures."""
    return _read("wordnet-phrases.txt.gz")
