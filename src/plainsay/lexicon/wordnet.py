"""WordNet's phrases, and a word's neighbours over all its senses, commonest first."""

from functools import cache
from typing import NamedTuple

from plainsay.lexicon.dictionary import Headword
from plainsay.lexicon.files import UPOS, read_rows
from plainsay.text.phrases import PhraseTable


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


@cache
def wordnet_phrases() -> PhraseTable[Headword]:
    """Many phrases, figurative or not, with no glosses. Only for spans known to be figures."""
    rows = read_rows("wordnet-phrases.txt.gz")
    return PhraseTable((lemma, Headword(lemma, code, f"={rest}")) for lemma, code, rest in rows)
