"""Step 2: how well a pattern stands for the relation of verb and noun (equations 1 to 5)."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import chain

from plainsay.patterns.extraction import NOUN, VERB, Pattern
from plainsay.search.queries import Contexts, Terms
from plainsay.search.searcher import Search


@dataclass(frozen=True)
class ContextCounts:
    """The lemmas of the contexts that one query retrieved."""

    lemmas: Counter[str]
    contexts: int

    @classmethod
    def retrieve(cls, search: Search, query: Contexts, limit: int) -> "ContextCounts":
        hits = search(query, limit)
        stems = (hit.sentence.stems[hit.start : hit.stop] for hit in hits)
        return cls(Counter(chain.from_iterable(stems)), len({hit.sentence.text for hit in hits}))

    def probability(self, lemma: str) -> float:
        """Equation 4, with one added above and below, as the logarithm of 0 has no value."""
        return (self.lemmas[lemma] + 1) / (self.contexts + 1)


@dataclass(frozen=True)
class PatternScorer:
    both: ContextCounts
    verb: ContextCounts
    noun: ContextCounts

    @classmethod
    def retrieve(
        cls, search: Search, verb: Terms, noun: Terms, limit: int, snippets: bool = False
    ) -> "PatternScorer":
        """Three queries score every pattern of a pair."""
        queries = (Contexts(parts, snippets) for parts in ((verb, noun), (verb,), (noun,)))
        return cls(*(ContextCounts.retrieve(search, query, limit) for query in queries))

    def relatedness(self, lemma: str) -> float:
        """Equation 3, which is equation 1 with equation 2 put in."""
        alone = max(self.verb.probability(lemma), self.noun.probability(lemma))
        return math.log(self.both.probability(lemma)) - math.log(alone)

    def score(self, pattern: Pattern) -> float:
        """Equation 5."""
        return sum(self.relatedness(each) for each in pattern.lemmas if each not in (VERB, NOUN))


def best_patterns(
    patterns: Counter[Pattern], scorer: PatternScorer, count: int, by_score: bool = False
) -> dict[Pattern, float]:
    """The `count` commonest patterns that score above 0, with their scores, best first.

    A negative score would punish a candidate for being frequent. The paper chooses `by_score`,
    but the very highest scores go to patterns so rare that, short of the web, no other verb is
    ever seen in them.
    """
    scores = {pattern: scorer.score(pattern) for pattern in patterns}
    usable = [pattern for pattern, score in scores.items() if score > 0]
    usable.sort(key=lambda each: (-patterns[each], len(each.lemmas), -scores[each], each.lemmas))
    if by_score:
        usable.sort(key=lambda each: -scores[each])
    return {each: scores[each] for each in sorted(usable[:count], key=lambda each: -scores[each])}
