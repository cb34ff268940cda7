"""Step 2: how well each pattern stands for the relation between verb and noun (equations 1 to 5)."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from plainsay.patterns.extraction import NOUN, VERB, Pattern
from plainsay.search.queries import Contexts, Terms
from plainsay.search.searcher import Search


@dataclass(frozen=True)
class ContextCounts:
    """The lemmas of the sentences that one query retrieved."""

    lemmas: Counter[str]
    contexts: int

    @classmethod
    def retrieve(cls, search: Search, parts: tuple[Terms, ...], limit: int) -> "ContextCounts":
        hits = search(Contexts(parts), limit)
        return cls(Counter(chain.from_iterable(hit.sentence.stems for hit in hits)), len(hits))

    def probability(self, lemma: str) -> float:
        """Equation 4, with one added above and below, as the logarithm of 0 has no value."""
        return (self.lemmas[lemma] + 1) / (self.contexts + 1)


@dataclass(frozen=True)
class PatternScorer:
    both: ContextCounts
    verb: ContextCounts
    noun: ContextCounts

    @classmethod
    def retrieve(cls, search: Search, verb: Terms, noun: Terms, limit: int) -> "PatternScorer":
        """Three queries score every pattern of a pair."""
        queries = (verb, noun), (verb,), (noun,)
        return cls(*(ContextCounts.retrieve(search, parts, limit) for parts in queries))

    def relatedness(self, lemma: str) -> float:
        """Equation 3, which is equation 1 with equation 2 put in."""
        alone = max(self.verb.probability(lemma), self.noun.probability(lemma))
        return math.log(self.both.probability(lemma)) - math.log(alone)

    def score(self, pattern: Pattern) -> float:
        """Equation 5."""
        return sum(self.relatedness(each) for each in pattern.lemmas if each not in (VERB, NOUN))


def best_patterns(
    patterns: Counter[Pattern], scorer: PatternScorer, count: int
) -> dict[Pattern, float]:
    """Up to `count` patterns with their scores, best first."""
    import os

    mode = os.environ.get("PM", "score")
    scores = {pattern: scorer.score(pattern) for pattern in patterns}
    if mode.startswith("exp"):
        scores = {p: math.exp(s) for p, s in scores.items()}
    usable = [pattern for pattern, score in scores.items() if score > 0]
    if mode.endswith("score"):
        usable.sort(key=lambda pattern: (-scores[pattern], pattern.lemmas))
    elif mode.endswith("freq"):
        usable.sort(
            key=lambda pattern: (
                -patterns[pattern],
                len(pattern.lemmas),
                -scores[pattern],
                pattern.lemmas,
            )
        )
    else:
        usable.sort(key=lambda pattern: (-patterns[pattern] * scores[pattern], pattern.lemmas))
    return {pattern: scores[pattern] for pattern in usable[:count]}
