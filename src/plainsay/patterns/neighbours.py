"""Neighbours: plainsay's own system, which weighs WordNet's verbs and the patterns' by a corpus."""

import math
from collections.abc import Collection
from typing import NamedTuple

from plainsay.lexicon.wordnet import neighbours
from plainsay.patterns.evidence import attest
from plainsay.patterns.pairs import Pair, noun_terms
from plainsay.patterns.preferences import Preferences, ready_made
from plainsay.search.searcher import Search

_SENTENCES = 30


class Signs(NamedTuple):
    """What speaks for a candidate. The first five signs are WordNet's, and the rest are counted.

    Args:
        synonym: Whether the metaphorical verb is one of its synonyms.
        broader: Whether it is a more general verb than the metaphorical one, or in its group.
        narrower: Whether it is a more particular one, or in its group.
        shared: The logarithm of how many neighbours the two verbs share.
        breadth: The logarithm of how many it has in all, which is high for a vague verb.
        likeness: How alike the nouns are that the two verbs take.
        general_likeness: The same in the ready-made table, which knows more verbs than most.
        association: Its selectional association with the noun (equation 8).
        uses: The logarithm of how many sentences have it with the noun.
    """

    synonym: float
    broader: float
    narrower: float
    shared: float
    breadth: float
    likeness: float
    general_likeness: float
    association: float
    uses: float


# Fitted on MUNCH's train and dev verbs by benchmarks/patterns_weights.py.
WEIGHTS = Signs(
    synonym=1.84,
    broader=0.96,
    narrower=1.15,
    shared=0.45,
    breadth=-0.48,
    likeness=1.39,
    general_likeness=3.39,
    association=1.32,
    uses=0.29,
)


def rank_neighbours(
    search: Search, pair: Pair, mined: Collection[str], preferences: Preferences
) -> tuple[dict[str, float], dict[str, list[str]]]:
    """Each candidate's share of the belief, and the sentences that have it with the noun."""
    signs, attested = gather_signs(search, pair, mined, preferences)
    odds = {
        verb: math.exp(sum(weight * sign for weight, sign in zip(WEIGHTS, each, strict=True)))
        for verb, each in signs.items()
    }
    total = sum(odds.values())
    return {verb: each / total for verb, each in odds.items()}, attested


def gather_signs(
    search: Search, pair: Pair, mined: Collection[str], preferences: Preferences
) -> tuple[dict[str, Signs], dict[str, list[str]]]:
    """For the verb's WordNet neighbours and the `mined` verbs: their signs, and their sentences."""
    own, noun = neighbours(pair.verb, "VERB"), noun_terms(pair.noun)
    listed = dict.fromkeys([*own.synonyms, *own.related, *mined])
    verbs = [verb for verb in listed if verb.isalpha() and verb not in own.antonyms]
    noun_class = preferences.class_of(pair.noun, pair.relation, mined)
    attested = {verb: attest(search, verb, noun, pair.relation, _SENTENCES) for verb in verbs}
    signs = {}
    for verb in verbs:
        other = neighbours(verb, "VERB")
        signs[verb] = Signs(
            synonym=pair.verb in other.synonyms,
            broader=verb in own.related,
            narrower=pair.verb in other.related,
            shared=math.log1p(len(_around(verb) & _around(pair.verb))),
            breadth=math.log(len(_around(verb))),
            likeness=preferences.likeness(verb, pair.verb),
            general_likeness=ready_made().likeness(verb, pair.verb),
            association=preferences.association(verb, pair.relation, noun_class),
            uses=math.log1p(len(attested[verb])),
        )
    return signs, attested


def _around(verb: str) -> set[str]:
    found = neighbours(verb, "VERB")
    return {verb, *found.synonyms, *found.related}
