"""The model-written lists of words that belong to each domain."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from plainsay.domains import SOURCE_DOMAINS, TARGET_DOMAINS
from plainsay.models.adapter import Floats
from plainsay.text.inflection import lemmas

_SUFFIXES = ("ly", "ness", "like", "less", "ful", "ish", "ment", "ers", "er", "ing", "ed", "s", "y")
_SHORTEST_ROOT = 4


class WordList:
    """Each line of the file has a domain, a colon, and some of its words in base form."""

    def __init__(self, name: str, domains: list[str]) -> None:
        self.places: dict[str, list[int]] = {}
        for line in Path(__file__).with_name(name).read_text("utf-8").splitlines():
            domain, _, words = line.partition(":")
            for word in words.split():
                self.places.setdefault(word, []).append(domains.index(domain))
        self._size = len(domains)

    def votes(self, word: str) -> Floats:
        """A lower-case word's one vote, shared among its domains. All 0 if it is not listed."""
        votes = np.zeros(self._size, np.float32)
        roots = (word.removesuffix(suffix) for suffix in _SUFFIXES)
        forms = [word, base_form(word), *(root for root in roots if len(root) >= _SHORTEST_ROOT)]
        if places := next(filter(None, map(self.places.get, forms)), None):
            votes[places] = 1 / len(places)
        return votes


@cache
def source_words() -> WordList:
    """Words by their literal sense."""
    return WordList("source_words.txt", list(SOURCE_DOMAINS))


@cache
def target_words() -> WordList:
    """Words that show what a passage is about."""
    return WordList("target_words.txt", list(TARGET_DOMAINS))


@lru_cache(maxsize=50_000)
def base_form(word: str) -> str:
    known = lemmas(word)
    return next((known[upos][0] for upos in ("VERB", "NOUN", "ADJ") if upos in known), word.lower())
