"""The model-written dictionary of figures: each sense's gloss, and its safe replacements."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from plainsay.lexicon.files import read_rows
from plainsay.text.function_words import ARTICLES, FUNCTION_WORDS, PARTICLES
from plainsay.text.inflection import lemmas
from plainsay.text.phrases import OBJECT, OWNER, PASSIVE, PhraseMatch, PhraseTable, phrase_parts
from plainsay.text.words import Word

FILES = ("phrases.txt", "words.txt")
UPOS_OF_CODE = {"v": "VERB", "p": "VERB", "n": "NOUN", "a": "ADJ", "r": "ADV"}


class Sense(NamedTuple):
    """`replacements` are in base form, with the same slots as their headword."""

    gloss: str
    replacements: tuple[str, ...] = ()


class Headword(NamedTuple):
    """One line of the dictionary.

    `code` is v (verb), p (phrasal verb that can split), n (noun), a (adjective), r (adverb),
    s (sentence) or c (comparison).
    """

    lemma: str
    code: str
    written: str

    @property
    def senses(self) -> list[Sense]:
        """Commonest first."""
        halves = (sense.partition("=") for sense in self.written.split("|"))
        return [Sense(gloss, tuple(filter(None, rest.split(";")))) for gloss, _, rest in halves]


Listed = PhraseMatch[Headword]


@cache
def headwords() -> list[Headword]:
    return [Headword(*row) for name in FILES for row in read_rows(name, 2)]


def look_up(words: Sequence[Word]) -> list[Listed]:
    """Every headword in a sentence, figurative there or not, longest first."""
    return [match for match in _table().matches(words) if _is_a_form(match, words)]


@cache
def _table() -> PhraseTable[Headword]:
    table: PhraseTable[Headword] = PhraseTable(loose=True)
    for headword in headwords():
        parts = phrase_parts(headword.lemma)
        table.add(parts, headword)
        if headword.code in "vp" and len(parts) > 1:
            for order in _other_orders(parts, headword.code):
                table.add(order, headword)
    return table


def _other_orders(parts: tuple[str, ...], code: str) -> Iterator[tuple[str, ...]]:
    """Such as "iron it out", "the beans were spilled" and "thrown to the wolves"."""
    verb, second, *rest = parts
    if code == "p" and second in PARTICLES and not rest:
        yield verb, OBJECT, second
    elif (second in ARTICLES or second == OWNER) and rest and rest[0] not in FUNCTION_WORDS:
        yield rest[0], PASSIVE, verb, *rest[1:]
    elif second == OBJECT:
        if len(rest) > 2:
            yield verb, *rest
    elif second not in FUNCTION_WORDS:
        yield second, PASSIVE, verb, *rest


def _is_a_form(match: Listed, words: Sequence[Word]) -> bool:
    """Words must inflect as their headword does: "boxed" is no form of the noun "box"."""
    lemma, code, _ = match.value
    text, base = words[match.first].text.lower(), match.phrase[0]
    if len(match.phrase) == 2 and "-" in lemma and match.phrase[1] in FUNCTION_WORDS:
        return "-" in text  # "Go to" is not "go-to".
    known = lemmas(text)
    if text == base or not known or base in ("a", OWNER) or PASSIVE in match.fillers:
        return True
    return base in known.get(UPOS_OF_CODE.get(code, "VERB"), ())
