"""Steps 1 to 3 together, which the substitutability test repeats for each candidate."""

from dataclasses import dataclass

from plainsay.patterns.candidates import Candidate, extract_candidates
from plainsay.patterns.extraction import Pattern, extract_patterns, find_occurrences
from plainsay.patterns.pairs import Pair, noun_terms, verb_terms
from plainsay.patterns.scoring import PatternScorer, best_patterns
from plainsay.search.searcher import Search


@dataclass(frozen=True)
class Settings:
    """The first three are the paper's T_c, T_s and T_l. It leaves the others open."""

    candidates: int = 20
    preferred: int = 10
    tested: int = 10
    patterns: int = 20
    snippets: int = 200
    slot_snippets: int = 500


@dataclass(frozen=True)
class Mined:
    """`attestations` counts the sentences that hold the pair, up to the limit on snippets."""

    attestations: int
    patterns: dict[Pattern, float]
    candidates: dict[str, Candidate]


def mine(search: Search, pair: Pair, settings: Settings, particles: tuple[str, ...] = ()) -> Mined:
    noun = noun_terms(pair.noun)
    occurrences = find_occurrences(search, pair.verb, noun, settings.snippets)
    attestations = len({each.sentence.text for each in occurrences})
    if not (found := extract_patterns(occurrences)):
        return Mined(attestations, {}, {})
    scorer = PatternScorer.retrieve(search, verb_terms(pair.verb), noun, settings.snippets)
    patterns = best_patterns(found, scorer, settings.patterns)
    candidates = extract_candidates(search, patterns, noun, settings.slot_snippets, particles)
    return Mined(attestations, patterns, candidates)
