"""The model-written dictionary of figures: each sense's gloss, and its safe replacements."""

import threading
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from plainsay.lexicon.files import read_lines
from plainsay.text.function_words import ARTICLES, FUNCTION_WORDS, PARTICLES, PREPOSITIONS
from plainsay.text.inflection import lemmas, possible_lemmas
from plainsay.text.phrases import (
    OBJECT,
    OWNER,
    PASSIVE,
    PhraseMatch,
    PhraseTable,
    phrase_parts,
    readings,
)
from plainsay.text.words import Word

FILES = ("phrases.txt", "words.txt")
# A headword that starts with one of these can match without that very word.
_OPENINGS = frozenset(["a", "an", "one", "someone"])
_PRESENT_AUXILIARIES = frozenset(["is", "are", "has"])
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
def _lines() -> list[str]:
    return sorted(line for name in FILES for line in read_lines(name))


def headwords(prefix: str = "") -> list[Headword]:
    """The headwords that start so, in alphabetical order. By default, all."""
    lines = _lines()
    first, stop = bisect_left(lines, prefix), bisect_left(lines, prefix + "\uffff")
    return [Headword(*line.split("|", 2)) for line in lines[first:stop]]


class _Table:
    """Takes in a word's headwords when it first meets the word, so that plainsay starts quickly."""

    def __init__(self) -> None:
        self._phrases: PhraseTable[Headword] = PhraseTable(loose=True)
        self._taken: set[str] = set()
        self._lock = threading.Lock()
        self._meet = lru_cache(maxsize=100_000)(self._take_all)

    def matches(self, words: Sequence[Word]) -> list[Listed]:
        for word in words:
            self._meet(word.text.lower())
        return self._phrases.matches(words)

    def _take_all(self, text: str) -> None:
        with self._lock:
            parts = {each for part in text.split("-") for each in readings(part)}
            for part in (parts | _OPENINGS) - self._taken:
                for end in (" ", "-", "|", ",", "'", "n't"):
                    for headword in headwords(part + end):
                        self._taken.add(part)
                        for order in _orders(headword):
                            self._phrases.add(order, headword)


_TABLE = _Table()


def look_up(words: Sequence[Word]) -> list[Listed]:
    """Every headword in a sentence, figurative there or not, longest first."""
    return [match for match in _TABLE.matches(words) if _is_a_form(match, words)]


def _orders(headword: Headword) -> Iterator[tuple[str, ...]]:
    """Its own, and those of "iron it out", "the beans were spilled" and "thrown to the wolves"."""
    yield (parts := phrase_parts(headword.lemma))
    if headword.code == "s" and (tenseless := _in_any_tense(parts)) != parts:
        yield tenseless
    if headword.code not in "vp" or len(parts) == 1:
        return
    verb, second, *rest = parts
    if headword.code == "p" and (rest or second not in PREPOSITIONS - PARTICLES):
        if OBJECT not in parts:
            yield verb, OBJECT, second, *rest
    elif (second in ARTICLES or second == OWNER) and rest and rest[0] not in FUNCTION_WORDS:
        yield rest[0], PASSIVE, verb, *rest[1:]
    elif second == OBJECT:
        if len(rest) > 2 or not FUNCTION_WORDS.issuperset(rest):
            yield verb, *rest
    elif second not in FUNCTION_WORDS:
        yield second, PASSIVE, verb, *rest


def _in_any_tense(parts: tuple[str, ...]) -> tuple[str, ...]:
    """A clause is listed as "one's jaw drops", but a story has "her jaw dropped"."""
    if FUNCTION_WORDS.issuperset(parts):
        return parts
    verbs = _PRESENT_AUXILIARIES.intersection(parts) or {p for p in parts[1:] if p.endswith("s")}
    return tuple(lemmas(part).get("VERB", (part,))[0] if part in verbs else part for part in parts)


def _is_a_form(match: Listed, words: Sequence[Word]) -> bool:
    """Words must inflect as their headword does: "boxed" is no form of the noun "box"."""
    lemma, code, _ = match.value
    text, base = words[match.first].text.lower(), match.phrase[0]
    if len(match.phrase) == 2 and "-" in lemma and match.phrase[1] in FUNCTION_WORDS:
        return "-" in text  # "Go to" is not "go-to".
    if text == base or "-" in text or base in ("a", OWNER) or PASSIVE in match.fillers:
        return True
    return base in possible_lemmas(text).get(UPOS_OF_CODE.get(code, "VERB"), ())
