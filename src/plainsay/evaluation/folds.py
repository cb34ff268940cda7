"""Cross-validation of any grader on rated sets, as in Bizzoni and Lappin's Table 2."""

import random
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainsay.datasets.ratings import RatedSet
from plainsay.errors import InputError, needs_extra
from plainsay.evaluation.report import Score, bootstrap, f1
from plainsay.results import Grade
from plainsay.text.words import fingerprint

FOLDS = 12
SWAPPED = ", metaphor swapped"

GradePairs = Callable[[list[tuple[str, str]]], Sequence[Grade]]
Fit = Callable[[list[RatedSet]], GradePairs]
# Shape (sets, 2, 7). Axis 1: the real metaphor, then another. Axis 2: see `_tally`.
Tallies = NDArray[np.float64]


def cross_validate(
    sets: Sequence[RatedSet], fit: Fit, seed: int, folds: int = FOLDS
) -> list[Score]:
    """Accuracy, F1, Pearson and Spearman, then the same four with the metaphor swapped.

    `fit` gets the training sets of one fold and returns a function that grades pairs, in order.
    """
    return summarise(tally_folds(sets, fit, seed, folds), seed)


def split_folds(sets: Sequence[RatedSet], seed: int, folds: int = FOLDS) -> list[list[int]]:
    """The positions of each fold's test sets. Sets that share a metaphor share a fold."""
    by_metaphor: dict[str, list[int]] = {}
    for position, rated in enumerate(sets):
        by_metaphor.setdefault(fingerprint(rated.metaphor), []).append(position)
    groups = list(by_metaphor.values())
    if len(groups) < folds:
        raise InputError(f"{folds} folds need {folds} different metaphors, not {len(groups)}.")
    random.Random(seed).shuffle(groups)
    return [sorted(i for group in groups[fold::folds] for i in group) for fold in range(folds)]


def tally_folds(sets: Sequence[RatedSet], fit: Fit, seed: int, folds: int = FOLDS) -> Tallies:
    """Each set's results from the fold that held it out. Runs can be averaged over seeds."""
    tests = split_folds(sets, seed, folds)
    results = []
    for test in tests:
        held_out = set(test)
        grade = fit([rated for position, rated in enumerate(sets) if position not in held_out])
        results.append(tally_sets([sets[position] for position in test], grade, seed, sets))
    return np.concatenate(results)[np.argsort(np.concatenate(tests))]


def tally_sets(
    sets: Sequence[RatedSet], grade: GradePairs, seed: int, spare: Sequence[RatedSet] = ()
) -> Tallies:
    """Grade each set with its own metaphor and with another.

    The other comes from `sets`, so that it is as new to the grader as the real one. `spare` lends
    one if `sets` holds a single metaphor.
    """
    swaps = _swaps(sets, seed)
    if len(swaps) < 2:
        swaps = _swaps([*sets, *spare], seed)
    if len(swaps) < 2:
        raise InputError("Scoring needs at least two different metaphors.")
    pairs = [
        (metaphor, candidate)
        for rated in sets
        for metaphor in (rated.metaphor, swaps[fingerprint(rated.metaphor)])
        for candidate in rated.candidates
    ]
    grades = iter(grade(pairs))
    return np.array(
        [
            [_tally(rated, list(islice(grades, len(rated.candidates)))) for _ in range(2)]
            for rated in sets
        ]
    )


def summarise(tallies: Tallies, seed: int) -> list[Score]:
    """Intervals come from resampling whole sets. Sets with equal grades have no correlation."""
    scores = []
    for rows, suffix in ((tallies[:, 0], ""), (tallies[:, 1], SWAPPED)):
        ranked = rows[~np.isnan(rows[:, 5])]
        scores += [
            bootstrap(f"accuracy{suffix}", rows, seed, accuracy),
            bootstrap(f"F1{suffix}", rows[:, 2:5], seed, f1),
            bootstrap(f"Pearson{suffix}", ranked[:, 5], seed),
            bootstrap(f"Spearman{suffix}", ranked[:, 6], seed),
        ]
    return scores


def _swaps(sets: Sequence[RatedSet], seed: int) -> dict[str, str]:
    """For each metaphor's fingerprint, the next metaphor in a shuffled ring."""
    ring = list({fingerprint(rated.metaphor): rated.metaphor for rated in sets}.items())
    random.Random(seed).shuffle(ring)
    return {key: ring[position - 1][1] for position, (key, _) in enumerate(ring)}


def _tally(rated: RatedSet, grades: Sequence[Grade]) -> list[float]:
    """Pairs right, pairs, true paraphrases found, found, true, Pearson, Spearman."""
    with needs_extra("evaluate"):
        from scipy.stats import rankdata

    wanted = np.array(rated.labels)
    said = np.array([each.is_paraphrase for each in grades])
    predicted = [each.grade for each in grades]
    return [
        *((wanted == said).sum(), len(wanted), (wanted & said).sum(), said.sum(), wanted.sum()),
        _correlation(rated.grades, predicted),
        _correlation(rankdata(rated.grades), rankdata(predicted)),
    ]


def _correlation(wanted: Sequence[float], predicted: Sequence[float]) -> float:
    if np.ptp(wanted) == 0:
        return np.nan
    # A grader that cannot tell the candidates apart earns 0. Skipping the set would flatter it.
    return float(np.corrcoef(wanted, predicted)[0, 1]) if np.ptp(predicted) else 0.0


def accuracy(rows: NDArray[Any]) -> float:
    """Over all the pairs of these sets' tallies."""
    right, pairs = rows[:, :2].sum(axis=0)
    return float(right / pairs)
