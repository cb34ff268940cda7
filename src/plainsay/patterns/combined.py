"""Another proposer's answers, weighed against a corpus and backed with its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plainsay.errors import InputError
from plainsay.patterns.arguments import Expression, expressions
from plainsay.patterns.evidence import SHOWN, attest
from plainsay.patterns.pairs import Pair, any_noun, noun_terms, verb_lemma
from plainsay.patterns.proposer import paraphrases
from plainsay.patterns.systems import Miner
from plainsay.protocols import Proposer
from plainsay.search.searcher import Search, searcher
from plainsay.spans import Paraphrase, Slot

_POOL = 10
# A span that the user marked is a "word" or "multi-word" until it is parsed.
_MAY_BE_VERBS = frozenset(["verb", "phrasal verb", "word", "multi-word"])
_SIMILAR_NOUNS = 3
# Chosen on development data: see docs/patterns.md.
_ATTESTED_POWER, _SIMILAR_WEIGHT, _MINED_WEIGHT = 0.2, 0.3, 0.1


@dataclass(frozen=True)
class Support:
    """What the corpus says of one candidate.

    `attested` and `similar` count sentences with the noun and with nouns like it. `mined` is the
    candidate's share of the pattern method's scores.
    """

    paraphrase: Paraphrase
    attested: int
    similar: int
    mined: float

    @property
    def weight(self) -> float:
        uses = self.attested + _SIMILAR_WEIGHT * self.similar
        prior = self.paraphrase.score + _MINED_WEIGHT * self.mined
        return float(prior * (1 + uses) ** _ATTESTED_POWER)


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
                offered = _rank(self.support(expression, offered))
            answers.append(offered[:top])
        return answers

    def support(self, expression: Expression, offered: Sequence[Paraphrase]) -> list[Support]:
        """For each candidate of either source. One that only the corpus gave has a score of 0."""
        search, pair = searcher(self._miner.engine), expression.pair
        mined = {each.text: each for each in self._mine(search, expression)}
        known = {each.text for each in offered}
        extra = [replace(each, score=0.0) for text, each in mined.items() if text not in known]
        supports = []
        for each in [*offered, *extra]:
            try:
                verb = verb_lemma(each.text, expression.tag)
            except InputError:  # It is too long, or has punctuation, to be looked up.
                supports.append(Support(each, 0, 0, 0.0))
                continue
            sentences = attest(search, verb, noun_terms(pair.noun), pair.relation)
            similar = 0 if sentences else self._count_with_similar(search, replace(pair, verb=verb))
            share = mined[each.text].score if each.text in mined else 0.0
            backed = replace(each, evidence=tuple(sentences[:SHOWN]))
            supports.append(Support(backed, len(sentences), similar, share))
        return supports

    def _mine(self, search: Search, expression: Expression) -> list[Paraphrase]:
        """The pattern method's answers for the pair, or else for the verb with a similar noun."""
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
        return self._miner.preferences.similar.get(noun, [])[:_SIMILAR_NOUNS]


def _rank(supports: Sequence[Support]) -> list[Paraphrase]:
    total = sum(each.weight for each in supports) or 1.0
    ranked = sorted(supports, key=lambda each: -each.weight)
    return [replace(each.paraphrase, score=each.weight / total) for each in ranked]
