"""Steps 1 to 3 together, which the substitutability test repeats for each candidate."""

from dataclasses import dataclass

from plainsay.patterns.candidates import Candidate, extract_candidates
from plainsay.patterns.extraction import Pattern, extract_patterns, find_occurrences
from plainsay.patterns.pairs import Pair, noun_terms, verb_terms
from plainsay.patterns.scoring import PatternScorer, best_patterns
from plainsay.search.searcher import Search


@dataclass(frozen=True)
class Settings:
    """The method's thresholds and limits.

    Args:
        candidates: The paper's T_c: how many candidates are kept, in each direction.
        preferred: T_s: how many of those are kept for their selectional association.
        tested: T_l: how many of those take the substitutability test.
        patterns: How many patterns are kept.
        snippets: How many sentences are read for a proximity or context query.
        slot_snippets: How many are read for each pattern.
        as_published: Keep the patterns with the highest scores in place of the commonest, and
            take equation 4's contexts to be search snippets in place of sentences.
    """

    candidates: int = 20
    preferred: int = 10
    tested: int = 10
    patterns: int = 20
    snippets: int = 200
    slot_snippets: int = 500
    as_published: bool = False


@dataclass(frozen=True)
class Mined:
    """`attestations` counts the sentences that hold the pair, up to the limit on snippets."""

    attestations: int
    patterns: dict[Pattern, float]
    candidates: dict[str, Candidate]

    def best(self, count: int, besides: str) -> dict[str, float]:
        """The highest-scoring candidates, less the verb whose patterns found them."""
        # "Brush the accusation aside" also puts "brush" in the slot of "M the A".
        own = besides, besides.split()[0]
        scores = [(verb, each.score) for verb, each in self.candidates.items() if verb not in own]
        return dict(scores[:count])


def mine(search: Search, pair: Pair, settings: Settings, particles: tuple[str, ...] = ()) -> Mined:
    noun = noun_terms(pair.noun)
    occurrences = find_occurrences(search, pair.verb, noun, settings.snippets)
    attestations = len({each.sentence.text for each in occurrences})
    if not (found := extract_patterns(occurrences)):
        return Mined(attestations, {}, {})
    published = settings.as_published
    verb = verb_terms(pair.verb)
    scorer = PatternScorer.retrieve(search, verb, noun, settings.snippets, snippets=published)
    patterns = best_patterns(found, scorer, settings.patterns, by_score=published)
    candidates = extract_candidates(search, patterns, noun, settings.slot_snippets, particles)
    return Mined(attestations, patterns, candidates)
