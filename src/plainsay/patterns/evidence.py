"""Sentences that attest a verb with its noun."""

from collections.abc import Iterable

from plainsay.patterns.arguments import holding
from plainsay.patterns.extraction import Occurrence, find_occurrences
from plainsay.patterns.pairs import Pair, Relation, noun_terms, verb_terms
from plainsay.search.queries import Contexts, Terms
from plainsay.search.searcher import Search
from plainsay.text.inflection import forms

SHOWN = 3
_SNIPPETS, _PARSED = 100, 50
_SHORTEST_HELPFUL = 60
_BE = frozenset(["am", "are", "be", "been", "being", "is", "was", "were"])
# One of these between the two words puts the noun in another phrase than the verb's.
_LINKS = frozenset(
    [
        "about",
        "after",
        "against",
        "among",
        "as",
        "at",
        "before",
        "between",
        "by",
        "during",
        "for",
        "from",
        "if",
        "in",
        "into",
        "of",
        "on",
        "over",
        "than",
        "through",
        "to",
        "towards",
        "under",
        "upon",
        "when",
        "where",
        "with",
        "within",
        "without",
    ]
)
# After one of these, a word that could be a verb is a noun: "the support the plan needs".
_DETERMINERS = frozenset(["a", "an", "her", "his", "its", "my", "our", "the", "their", "your"])


def attest(
    search: Search, verb: str, noun: Terms, relation: Relation, limit: int = _SNIPPETS
) -> list[str]:
    """Sentences whose word order shows the noun in that relation to the verb, clearest first."""
    found = find_occurrences(search, verb, noun, limit)
    fitting = [each for each in found if _shows(each, verb.split()[0], relation)]
    fitting.sort(key=lambda each: (len(each.between) > 1, _unhelpfulness(each.sentence.text)))
    return list(dict.fromkeys(each.sentence.text for each in fitting))


def attest_at_any_distance(search: Search, pair: Pair) -> list[str]:
    """Slower than `attest`, as it parses sentences that merely hold both words."""
    hits = search(Contexts((verb_terms(pair.verb), noun_terms(pair.noun))), _PARSED)
    return holding(pair, [hit.sentence.text for hit in hits])


def clearest(sentences: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(sentences, key=_unhelpfulness)[:SHOWN])


def _unhelpfulness(sentence: str) -> int:
    """A short sentence is quick to read, but a very short one is often a scrap."""
    return abs(len(sentence) - _SHORTEST_HELPFUL)


def _shows(occurrence: Occurrence, head: str, relation: Relation) -> bool:
    words, start, between = occurrence.sentence.words, occurrence.verb.start, occurrence.between
    participle = words[start] in forms(head, "VBN")
    if occurrence.verb_first:
        if between[:1] == ("by",):
            return participle and relation == "subject"
        if start and words[start - 1] in _DETERMINERS:
            # "The mounting tension" and "the imposed decision".
            described = "subject" if words[start].endswith("ing") else "object"
            return not between and words[start] != head and relation == described
        return relation == "object" and _LINKS.isdisjoint(between) and "and" not in between[:1]
    if participle and not _BE.isdisjoint(between):
        return relation == "object" and _LINKS.isdisjoint(set(between) - {"to"})
    if not _LINKS.isdisjoint(between) or not _DETERMINERS.isdisjoint(between) or "and" in between:
        return False
    # "The decision imposed" can be either.
    return relation == "subject" or (participle and not between)
