"""Another proposer's answers, weighed against a corpus and backed with its sentences."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from plainsay.errors import InputError
from plainsay.patterns.arguments import Expression, expressions
from plainsay.patterns.evidence import SHOWN, attest, attest_at_any_distance, clearest
from plainsay.patterns.pairs import Pair, any_noun, noun_terms, verb_lemma
from plainsay.patterns.proposer import paraphrases
from plainsay.patterns.systems import Miner
from plainsay.protocols import Proposer, Slot
from plainsay.results import Paraphrase
from plainsay.search.engine import Index
from plainsay.search.searcher import Search, searcher

_POOL = 10
# A span that the user marked is a "word" or "multi-word" until it is parsed.
_MAY_BE_VERBS = frozenset(["verb", "phrasal verb", "word", "multi-word"])
_SIMILAR_NOUNS = 3
# Chosen on development data: see docs/patterns.md.
_ATTESTED_POWER, _SIMILAR_WEIGHT, _MINED_WEIGHT = 0.2, 0.3, 0.1


class CombinedProposer:
    """Slots that are not a whole verb with a noun get `base`'s answers as they are."""

    def __init__(self, base: Proposer, corpus: str | Path | Miner) -> None:
        self._base = base
        self._miner = corpus if isinstance(corpus, Miner) else Miner(corpus)

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        verbs = [slot for slot in slots if slot.kind in _MAY_BE_VERBS]
        parsed = dict(zip(verbs, expressions(verbs), strict=True))
        answers = []
        for slot, offered in zip(slots, self._base.propose(slots, max(top, _POOL)), strict=True):
            expression = parsed.get(slot)
            if expression and expression.whole:
                offered = self._combine(expression, offered)
            answers.append(offered[:top])
        return answers

    def _combine(self, expression: Expression, offered: list[Paraphrase]) -> list[Paraphrase]:
        search = searcher(self._miner.engine)
        candidates = {each.text: each for each in offered}
        for mined in self._mine(search, expression):
            known = candidates.get(mined.text, Paraphrase(mined.text, 0.0))
            candidates[mined.text] = replace(known, score=known.score + _MINED_WEIGHT * mined.score)
        weighed = [self._weigh(search, expression, each) for each in candidates.values()]
        total = sum(each.score for each in weighed) or 1.0
        ranked = [replace(each, score=each.score / total) for each in weighed]
        ranked.sort(key=lambda each: -each.score)
        if ranked and not ranked[0].evidence and (pair := _pair_with(expression, ranked[0])):
            ranked[0] = replace(ranked[0], evidence=clearest(attest_at_any_distance(search, pair)))
        return ranked

    def _weigh(self, search: Search, expression: Expression, candidate: Paraphrase) -> Paraphrase:
        """Raise the score by how often the verb is used with the noun, or else with its like."""
        pair = _pair_with(expression, candidate)
        if pair is None:
            return candidate
        sentences = attest(search, pair.verb, noun_terms(pair.noun), pair.relation)
        uses = len(sentences) or _SIMILAR_WEIGHT * self._count_with_similar(search, pair)
        score = candidate.score * (1 + uses) ** _ATTESTED_POWER
        return replace(candidate, score=score, evidence=tuple(sentences[:SHOWN]))

    def _mine(self, search: Search, expression: Expression) -> list[Paraphrase]:
        """The Baseline system's answers for the pair, or else for the verb with a similar noun."""
        pair = expression.pair
        for noun in [pair.noun, *self._similar(pair.noun)]:
            trace = self._miner.trace(replace(pair, noun=noun), "baseline", search)
            if trace.ranking:
                return paraphrases(trace, expression.inflect)
        return []

    def _count_with_similar(self, search: Search, pair: Pair) -> int:
        nouns = self._similar(pair.noun)
        return len(attest(search, pair.verb, (any_noun(nouns),), pair.relation)) if nouns else 0

    def _similar(self, noun: str) -> list[str]:
        if not isinstance(self._miner.engine, Index):
            return []  # On the web, each spelling of each noun would cost its own requests.
        return self._miner.preferences.similar.get(noun, [])[:_SIMILAR_NOUNS]


def _pair_with(expression: Expression, candidate: Paraphrase) -> Pair | None:
    """None for a candidate that is too long, or has punctuation, to be looked up."""
    try:
        return replace(expression.pair, verb=verb_lemma(candidate.text, expression.tag))
    except InputError:
        return None
