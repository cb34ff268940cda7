"""Candidates for a single word, with the features that rank them.

The language model knows the context but only single tokens. The word lists add longer words
and phrases, and know which candidates are opposites or metaphors themselves.
"""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np

from plainsay.lexicon.thesaurus import thesaurus, vividness
from plainsay.lexicon.wordnet import neighbours
from plainsay.models.adapter import Floats
from plainsay.propose.masked import Guesses
from plainsay.propose.memory import SOURCES, Memory
from plainsay.propose.word_form import WordForm, can_inflect, known_tags, read_word
from plainsay.protocols import Slot
from plainsay.text.function_words import ARTICLES, BE, NEGATIONS, PREPOSITIONS
from plainsay.text.inflection import inflect, lemma, lemmas
from plainsay.text.words import fingerprint, first_words, last_words, plain

_NEGATIVE_PREFIXES = ("un", "dis")
_SYNONYMS_OFFERED = 10
# The column of the features that says whether a candidate is itself a live metaphor.
VIVIDNESS = 0


def word_candidates(slot: Slot, guesses: Guesses, memory: Memory) -> tuple[list[str], Floats]:
    """Each candidate in the form that fits the slot, and its row of features."""
    target = plain(slot.target).lower()
    reading = read_word(target, slot, guesses)
    base, upos, tag = reading
    entry = thesaurus().get((base, upos))
    listed = {word: 1 / rank for rank, word in enumerate(entry.paraphrases if entry else (), 1)}
    remembered = [memory.shares(source, base) for source in SOURCES]
    synonyms, related, _ = neighbours(base, upos)

    bases: dict[str, str] = {}
    mass: dict[str, float] = defaultdict(float)
    for word, probability in guesses.likeliest.items():
        if upos in lemmas(word):
            word_base = lemma(word, upos)
            bases.setdefault(
                word if tag in known_tags(word) else inflect(word_base, tag), word_base
            )
            mass[word_base] += probability
        elif word in PREPOSITIONS and upos in ("ADV", "ADJ"):
            bases[word] = word
        elif _may_modify(word, tag):
            bases.setdefault(word, word)
    offered = [word for each in remembered for word in each if upos in lemmas(word.split()[0])]
    for word in (*listed, *offered, *synonyms[:_SYNONYMS_OFFERED]):
        if word not in mass and can_inflect(word, tag, slot):
            bases.setdefault(inflect(word, tag), word)

    barred = opposites(base, upos) - listed.keys()
    beside = {fingerprint(last_words(slot.before, 1)), fingerprint(first_words(slot.after, 1))}
    nearby = plain(last_words(slot.before, 2) + " " + first_words(slot.after, 2)).lower().split()
    kept = [
        word
        for word, word_base in bases.items()
        if word_base not in barred
        and word not in nearby
        and _is_new(word, reading, target)
        and _fits(word, beside)
    ]

    def features(word: str) -> list[float]:
        word_base = bases[word]
        likelihood = guesses.of_first_token(word) / 4
        single, phrase = guesses.token_count(word) == 1, " " in word
        own = thesaurus().get((word_base, upos))
        shares = [each.get(word_base, 0.0) for each in remembered]
        return [
            own.vividness if own else 0,
            likelihood * single,
            likelihood * (not single),
            not single and not phrase,
            phrase,
            math.log(mass.get(word_base, 0.0) + 1e-3) / 4,
            upos not in lemmas(word.split()[0]),
            word_base in listed,
            listed.get(word_base, 0.0),
            bool(own and base in own.paraphrases),
            word_base in synonyms,
            word_base in related,
            word_base[:5] == base[:5],
            *map(math.sqrt, shares),
            *(bool(each) and not share for each, share in zip(remembered, shares, strict=True)),
        ]

    literal = [word for word in kept if vividness(bases[word], upos) < 2] or kept
    return literal, np.array([features(word) for word in literal], np.float32)


@lru_cache(maxsize=20_000)
def opposites(base: str, upos: str) -> frozenset[str]:
    """Antonyms of the word, and of the words that say its figurative senses plainly."""
    entry = thesaurus().get((base, upos))
    senses = (base, *(entry.paraphrases[:3] if entry else ()))
    found = {word for sense in senses for word in neighbours(sense, upos).antonyms}
    found |= {prefix + base for prefix in _NEGATIVE_PREFIXES}
    found |= {base.removeprefix(prefix) for prefix in _NEGATIVE_PREFIXES}
    return frozenset(found - set(neighbours(base, upos).synonyms))


def _may_modify(word: str, tag: str) -> bool:
    """Participles and adjectives stand in for one another."""
    tags = known_tags(word)
    return bool(tags & {"VBN", "VBG"}) if tag == "JJ" else tag in ("VBN", "VBG") and "JJ" in tags


def _is_new(word: str, reading: WordForm, target: str) -> bool:
    own = {reading.lemma, target}
    return fingerprint(word) != fingerprint(target) and not any(
        part in own or any(own.intersection(bases) for bases in lemmas(part).values())
        for part in word.split()
    )


def _fits(word: str, beside: set[str]) -> bool:
    parts = word.split()
    return not ({parts[0], parts[-1]} & beside or word in ARTICLES | NEGATIONS | BE)
