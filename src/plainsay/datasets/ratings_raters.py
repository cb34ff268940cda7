"""Finding the raters whom Bizzoni and Lappin would call rogue (section 2.1)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

PARAPHRASE_ABOVE = 2.0

# The paper names its tests but gives no numbers. These drop a rater only on clear evidence.
_FEWEST_SAME = 4
_FEWEST_SHARED = 8
_LOWEST_AGREEMENT = 0.2

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Rating:
    """One judgement. `expected` is set on a control pair, and `rater` if the file names one."""

    pair: Pair
    grade: float
    rater: str | None = None
    expected: float | None = None


def find_rogues(ratings: Sequence[Rating]) -> dict[str, str]:
    """Each rogue rater, with the reason. A file's only rater is taken on trust."""
    by_rater: dict[str | None, list[Rating]] = defaultdict(list)
    grades_given: dict[Pair, set[float]] = defaultdict(set)
    raters_of: dict[Pair, set[str | None]] = defaultdict(set)
    for rating in ratings:
        by_rater[rating.rater].append(rating)
        grades_given[rating.pair].add(rating.grade)
        raters_of[rating.pair].add(rating.rater)
    if len(by_rater) < 2:
        return {}
    unanimous = {pair for pair, who in raters_of.items() if len(who) > 1 == len(grades_given[pair])}
    rogues = {}
    for rater, own in by_rater.items():
        if rater is not None and (reason := _failed_controls(own) or _never_varies(own, unanimous)):
            rogues[rater] = reason
    rest = [each for each in ratings if each.rater not in rogues and each.expected is None]
    return rogues | _outliers(rest)


def _failed_controls(own: Sequence[Rating]) -> str | None:
    wrong = [
        (rating.grade > PARAPHRASE_ABOVE) != (rating.expected > PARAPHRASE_ABOVE)
        for rating in own
        if rating.expected is not None
    ]
    if wrong and 2 * sum(wrong) >= len(wrong):
        return f"failed {sum(wrong)} of {len(wrong)} control pairs"
    return None


def _never_varies(own: Sequence[Rating], unanimous: set[Pair]) -> str | None:
    real = [rating for rating in own if rating.expected is None]
    same = len(real) >= _FEWEST_SAME and len({rating.grade for rating in real}) == 1
    if same and not all(rating.pair in unanimous for rating in real):
        return f"gave {real[0].grade:g} to all {len(real)} pairs"
    return None


def _outliers(ratings: Sequence[Rating]) -> dict[str, str]:
    """Drop the worst rater and look again, as one bad rater makes the others' mean look bad."""
    pairs: dict[Pair, int] = {}
    by_rater: dict[str, list[int]] = defaultdict(list)
    for position, rating in enumerate(ratings):
        pairs.setdefault(rating.pair, len(pairs))
        if rating.rater is not None:
            by_rater[rating.rater].append(position)
    pair_of = np.array([pairs[rating.pair] for rating in ratings], int)
    grades = np.array([rating.grade for rating in ratings])
    counts, totals = np.bincount(pair_of), np.bincount(pair_of, grades)
    positions = {rater: np.array(own) for rater, own in by_rater.items()}

    def agreement(rater: str) -> float:
        # Against a single other rater, there is no telling which of the two is wrong.
        own = positions[rater][counts[pair_of[positions[rater]]] > 2]
        others = (totals[pair_of[own]] - grades[own]) / (counts[pair_of[own]] - 1)
        if len(own) < _FEWEST_SHARED or min(np.ptp(others), np.ptp(grades[own])) < 1e-9:
            return 1.0
        return float(np.corrcoef(grades[own], others)[0, 1])

    rogues = {}
    while suspects := sorted(
        (r, who) for who in positions if (r := agreement(who)) < _LOWEST_AGREEMENT
    ):
        for _, rater in suspects:
            if (correlation := agreement(rater)) < _LOWEST_AGREEMENT:
                rogues[rater] = f"disagrees with the other raters (Pearson {correlation:.2f})"
                own = positions.pop(rater)
                np.subtract.at(counts, pair_of[own], 1)
                np.subtract.at(totals, pair_of[own], grades[own])
    return rogues
