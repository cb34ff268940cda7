"""The model-written thesaurus of figurative senses."""

from functools import cache
from typing import NamedTuple

from plainsay.lexicon.files import UPOS, read_rows

# Stands for a part of speech in entries that give the property meant by "X is a <noun>".
PREDICATE = UPOS["x"]


class Entry(NamedTuple):
    """`vividness` is 0 for a dead metaphor, 1 for a conventional one and 2 for a vivid one."""

    vividness: int
    paraphrases: tuple[str, ...]


@cache
def thesaurus() -> dict[tuple[str, str], Entry]:
    """Entries by lemma and part of speech."""
    return {
        (lemma, UPOS[code]): Entry(int(vividness), tuple(paraphrases.split(";")))
        for lemma, code, vividness, paraphrases in read_rows("verbs.txt") + read_rows("nouns.txt")
    }


def vividness(lemma: str, upos: str) -> int:
    entry = thesaurus().get((lemma, upos))
    return entry.vividness if entry else 0
