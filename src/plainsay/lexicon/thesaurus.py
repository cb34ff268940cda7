"""The model-written thesaurus of figurative senses."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

PREDICATE = "PREDICATE"
_UPOS = {"v": "VERB", "n": "NOUN", "a": "ADJ", "r": "ADV", "x": PREDICATE}


class Entry(NamedTuple):
    """`vividness` is 0 for a dead metaphor, 1 for a conventional one and 2 for a vivid one."""

    vividness: int
    paraphrases: tuple[str, ...]


def read_rows(name: str) -> list[list[str]]:
    text = files(__package__).joinpath("data", name).read_text("utf-8")
    return [line.split("|") for line in text.splitlines() if line]


@cache
def thesaurus() -> dict[tuple[str, str], Entry]:
    """Entries by lemma and part of speech."""
    return {
        (lemma, _UPOS[code]): Entry(int(vividness), tuple(paraphrases.split(";")))
        for lemma, code, vividness, paraphrases in read_rows("verbs.txt") + read_rows("nouns.txt")
    }
