"""Passing proposers' candidates through the grader."""

from collections.abc import Sequence
from dataclasses import replace

from plainsay.propose.default import is_single_word
from plainsay.protocols import Grader, Proposer, Slot
from plainsay.results import Paraphrase
from plainsay.text.edits import substitute

# How strongly the grade counts against the proposer's own score.
_WORD_POWER, _PHRASE_POWER = 1.5, 4.0
# A candidate this far behind the leader cannot overtake it.
_HOPELESS = 0.04


class GradedProposer:
    """Grades each proposer's best `depth` candidates. For a phrase it grades twice as many."""

    def __init__(self, proposers: Sequence[Proposer], grader: Grader, depth: int) -> None:
        self._proposers, self._grader, self._depth = proposers, grader, depth

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        offers = [each.propose(slots, max(top, 2 * self._depth, 10)) for each in self._proposers]
        by_slot = list(zip(slots, zip(*offers, strict=True), strict=True))
        shortlists = [self._shortlist(slot, lists) for slot, lists in by_slot]
        pairs = [
            (slot.text, substitute(slot.text, slot.start, slot.end, text))
            for slot, shortlist in zip(slots, shortlists, strict=True)
            for text in shortlist
        ]
        grades = iter(self._grader.grade(pairs))
        return [
            _rank(slot, lists, {text: next(grades).grade for text in shortlist})[:top]
            for (slot, lists), shortlist in zip(by_slot, shortlists, strict=True)
        ]

    def _shortlist(self, slot: Slot, lists: Sequence[list[Paraphrase]]) -> list[str]:
        depth = self._depth * (1 if is_single_word(slot) else 2)
        texts = (
            each.text
            for ranked in lists
            for each in ranked[:depth]
            if each.score >= _HOPELESS * ranked[0].score
        )
        return list(dict.fromkeys(texts))


def _rank(
    slot: Slot, lists: Sequence[list[Paraphrase]], grades: dict[str, float]
) -> list[Paraphrase]:
    merged: dict[str, Paraphrase] = {}
    for each in (each for ranked in lists for each in ranked):
        score = each.score / len(lists) + (merged[each.text].score if each.text in merged else 0)
        merged[each.text] = replace(each, score=score, grade=grades.get(each.text))
    power = _WORD_POWER if is_single_word(slot) else _PHRASE_POWER
    # An ungraded candidate is treated as borderline, and never leads.
    weights = {t: p.score * (((p.grade or 2.5) - 1) / 3) ** power for t, p in merged.items()}
    ceiling = max((weights[text] for text in grades), default=0.0)
    order = sorted(merged, key=lambda text: (-min(weights[text], ceiling), text not in grades))
    total = sum(weights.values()) or 1.0
    return [replace(merged[t], score=round(min(weights[t], ceiling) / total, 4)) for t in order]
