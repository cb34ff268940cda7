"""Bollegala and Shutova's Setting 2: rankings scored against lists of right paraphrases."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from plainsay.errors import needs_extra
from plainsay.evaluation.patterns_gold import GoldItem
from plainsay.evaluation.report import Score, bootstrap, reciprocal_rank
from plainsay.patterns.combined import CombinedProposer
from plainsay.patterns.pairs import RELATIONS, Relation
from plainsay.patterns.systems import SYSTEMS, TRUSTED, Miner
from plainsay.protocols import Slot
from plainsay.results import Paraphrase
from plainsay.search.engine import Index
from plainsay.search.searcher import searcher

if TYPE_CHECKING:
    from plainsay.pipeline.interpreter import Interpreter

DEPTH = 5
# A pair is "held" if the corpus has it in this many sentences.
HELD = 5
_BANDS = {
    f"under {HELD}": (0, HELD),
    f"{HELD}-19": (HELD, 20),
    f"20-{TRUSTED - 1}": (20, TRUSTED),
    f"{TRUSTED}+": (TRUSTED, math.inf),
}
DEFAULT, COMBINED = "Default", "Combined"
# Table 3 of the paper: 52 phrases from the BNC, searched on the web.
PUBLISHED = "The paper's MRR, on other data: Baseline 0.115, SP 0.206, SP-LexSub 0.256"


@dataclass(frozen=True)
class Outcome:
    """What each system answered for one item, and which answers are right."""

    relation: Relation
    attestations: int
    rankings: Mapping[str, Sequence[str]]
    right: Sequence[str] = ()


class _DefaultProposer:
    def __init__(self, interpreter: "Interpreter") -> None:
        self._interpreter = interpreter
        self._answers: dict[tuple[Slot, int], list[Paraphrase]] = {}

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        for slot in slots:
            if (slot, top) not in self._answers:
                asked = slot.text, slot.start, slot.end
                self._answers[slot, top] = self._interpreter.paraphrase(*asked, top=top)
        return [self._answers[slot, top] for slot in slots]


def run_systems(
    miner: Miner, items: Iterable[GoldItem], interpreter: "Interpreter | None" = None
) -> Iterator[Outcome]:
    """With an `interpreter`, its proposer is run too, alone and combined with the corpus."""
    for item in items:
        search = searcher(miner.engine)
        trace = miner.trace(item.pair, "sp-lexsub", search)
        ranked = dict(trace.rankings)
        if isinstance(miner.engine, Index) and not miner.settings.as_published:
            ranked["neighbours"] = miner.trace(item.pair, "neighbours", search).ranking
        rankings = {
            SYSTEMS[system]: [item.inflect(verb) for verb in ranking][:DEPTH]
            for system, ranking in ranked.items()
        }
        if interpreter and item.expression:
            default = _DefaultProposer(interpreter)
            for name, proposer in (DEFAULT, default), (COMBINED, CombinedProposer(default, miner)):
                [answers] = proposer.propose([item.expression.slot], 10)
                rankings[name] = [each.text for each in answers[:DEPTH]]
        yield Outcome(item.pair.relation, trace.mined.attestations, rankings, item.answers)


def score_outcomes(outcomes: Sequence[Outcome], seed: int, depth: int = DEPTH) -> list[Score]:
    """An item with no answer scores 0. Coverage is the share that has one."""
    scores = []
    for subset, chosen in _subsets(outcomes).items():
        for system in outcomes[0].rankings:
            ranks = _reciprocal_ranks(chosen, system, depth)
            measures = {
                "coverage": [float(bool(each.rankings[system])) for each in chosen],
                "P@1": [float(rank == 1) for rank in ranks],
                **({f"MRR@{depth}": ranks} if depth > 1 else {}),
            }
            for measure, values in measures.items():
                scores.append(bootstrap(f"{subset}: {system} {measure}", values, seed))
    return scores


def compare_systems(outcomes: Sequence[Outcome], depth: int = DEPTH) -> Iterator[str]:
    """The paper's test: a two-sided paired t-test on reciprocal ranks."""
    rivals = [*combinations((each for each in SYSTEMS.values() if each in outcomes[0].rankings), 2)]
    if COMBINED in outcomes[0].rankings:
        rivals.append((DEFAULT, COMBINED))
    for subset, chosen in _subsets(outcomes).items():
        if subset in RELATIONS or subset.endswith("sentences"):
            continue
        for first, second in rivals:
            before, after = (_reciprocal_ranks(chosen, each, depth) for each in (first, second))
            gain = np.mean(after) - np.mean(before)
            yield f"{subset}: {second} - {first} = {gain:+.3f}, p = {paired_p(before, after):.3f}"


def paired_p(first: Sequence[float], second: Sequence[float]) -> float:
    with needs_extra("evaluate"):
        from scipy.stats import ttest_rel

    differences = set(np.subtract(second, first))
    if len(differences) == 1:  # The test would divide by a variance of 0.
        return 1.0 if differences == {0} or len(first) == 1 else 0.0
    return float(ttest_rel(first, second).pvalue)


def _subsets(outcomes: Sequence[Outcome]) -> dict[str, Sequence[Outcome]]:
    subsets: dict[str, Sequence[Outcome]] = {
        "all": outcomes,
        **{str(name): [each for each in outcomes if each.relation == name] for name in RELATIONS},
        f"held {HELD}+ times": [each for each in outcomes if each.attestations >= HELD],
        **{
            f"{band} sentences": [each for each in outcomes if low <= each.attestations < high]
            for band, (low, high) in _BANDS.items()
        },
    }
    return {name: chosen for name, chosen in subsets.items() if chosen}


def _reciprocal_ranks(outcomes: Sequence[Outcome], system: str, depth: int) -> list[float]:
    return [reciprocal_rank(each.rankings[system][:depth], each.right) for each in outcomes]
