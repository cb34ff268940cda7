"""A word's neighbours in WordNet, over all its senses, commonest first."""

from functools import cache
from typing import NamedTuple

from plainsay.lexicon.files import UPOS, read_rows


class Neighbours(NamedTuple):
    synonyms: list[str]
    related: list[str]
    antonyms: list[str]


@cache
def _table() -> dict[tuple[str, str], str]:
    return {(word, UPOS[code]): rest for word, code, rest in read_rows("wordnet-words.txt.gz", 2)}


def neighbours(lemma: str, upos: str) -> Neighbours:
    fields = _table().get((lemma, upos), "||").split("|")
    return Neighbours(*(field.split(";") if field else [] for field in fields))
