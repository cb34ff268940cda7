"""Working out a word's part of speech and form from what could stand in its place."""

from functools import lru_cache
from typing import NamedTuple

from plainsay.propose.masked import Guesses
from plainsay.protocols import Slot
from plainsay.text.function_words import BE, HAVE
from plainsay.text.inflection import TAGS, UPOS, lemma, lemmas, possible_tags
from plainsay.text.words import last_words, split_words

_AUXILIARIES = BE | HAVE | {"get", "gets", "got"}
_BEFORE_INFINITIVE = frozenset(["to", "will", "would", "must", "should", "can", "could", "may"])


class WordForm(NamedTuple):
    lemma: str
    upos: str
    tag: str


@lru_cache(maxsize=100_000)
def known_tags(word: str) -> frozenset[str]:
    return frozenset(
        tag for upos in lemmas(word) if upos in TAGS for tag in possible_tags(word, upos)
    )


def read_word(word: str, slot: Slot, guesses: Guesses, upos: str | None = None) -> WordForm:
    """Guesses vote for the forms that they share with the word: "took" or "taken" for "put"."""
    expected = UPOS.get(slot.kind)
    classes = [upos] if upos else [each for each in TAGS if each in (*lemmas(word), expected)]
    options = {tag: each for each in classes or TAGS for tag in possible_tags(word, each)}
    votes = dict.fromkeys(options, 0.0)
    for guess, probability in guesses.likeliest.items():
        shared = known_tags(guess) & options.keys()
        for tag in shared:
            votes[tag] += probability / len(shared)
    if "VBN" in votes:
        before = {each.text.lower() for each in split_words(last_words(slot.before, 3))}
        votes["VBN"] += 0.02 if before & _AUXILIARIES else -0.001
    tag = max(votes, key=lambda tag: votes[tag] * (3 if options[tag] == expected else 1))
    return WordForm(lemma(word, options[tag]), options[tag], tag)


def previous_word(slot: Slot) -> str:
    return "".join(word.text.lower() for word in split_words(last_words(slot.before, 1))[-1:])


def can_inflect(phrase: str, tag: str, slot: Slot) -> bool:
    """A phrase that starts with "be" would have to agree with a subject that is not known."""
    if not phrase.startswith("be ") or tag == "VBZ":
        return True
    return previous_word(slot) in (HAVE if tag == "VBN" else _BEFORE_INFINITIVE)
