"""Step 5: the lexical substitutability test, which is meant to remove antonyms and noise."""

from collections.abc import Iterable
from dataclasses import replace

from plainsay.patterns.mining import Settings, mine
from plainsay.patterns.pairs import Pair
from plainsay.search.searcher import Search


def substitutable(
    search: Search, pair: Pair, verbs: Iterable[str], settings: Settings
) -> dict[str, float]:
    """The verbs whose own top T_c candidates hold the metaphorical verb, with its score there."""
    # A slot holds one word, so a phrasal verb is found only if its particles follow the slot.
    particles = tuple(pair.verb.split()[1:])
    passed = {}
    for verb in verbs:
        found = mine(search, replace(pair, verb=verb), settings, particles)
        kept = found.best(settings.candidates, besides=verb)
        if pair.verb in kept:
            passed[verb] = kept[pair.verb]
    return passed
