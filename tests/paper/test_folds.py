import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import accuracy_score, f1_score

from plainsay.datasets.ratings import RatedSet
from plainsay.errors import InputError
from plainsay.evaluation.folds import cross_validate, split_folds
from plainsay.results import Grade


def scores_of(sets, grade, **options):
    def fit(_):
        return lambda pairs: [Grade(c, grade(m, c), grade(m, c) > 2.5) for m, c in pairs]

    return {score.name: score.value for score in cross_validate(sets, fit, 0, **options)}


def test_a_metaphor_is_never_on_both_sides(toy_sets):
    sets = [*toy_sets, RatedSet("the JOB was a dream!", ("x", "y"), (1, 4))]
    folds = split_folds(sets, seed=3)
    assert sorted(i for fold in folds for i in fold) == list(range(13))
    assert [0, 12] in folds
    tested = []

    def fit(training):
        def grade(pairs):
            candidates = {candidate for _, candidate in pairs}
            assert candidates.isdisjoint(c for rated in training for c in rated.candidates)
            tested.extend(candidates)
            return [Grade(candidate, 1, False) for _, candidate in pairs]

        return grade

    cross_validate(sets, fit, 3)
    assert sorted(tested) == sorted(c for rated in sets for c in rated.candidates)


def test_seeds_fix_the_folds(toy_sets):
    assert split_folds(toy_sets, 1) == split_folds(toy_sets, 1) != split_folds(toy_sets, 2)


def test_measures_agree_with_scipy_and_scikit_learn(toy_sets):
    rng = np.random.default_rng(0)
    said = {c: float(rng.uniform(1, 4)) for rated in toy_sets for c in rated.candidates}
    scores = scores_of(toy_sets, lambda _, candidate: said[candidate], folds=5)
    wanted = [label for rated in toy_sets for label in rated.labels]
    labels = [grade > 2.5 for grade in said.values()]
    assert scores["accuracy"] == pytest.approx(accuracy_score(wanted, labels))
    assert scores["F1"] == pytest.approx(f1_score(wanted, labels))
    for name, measure in ("Pearson", pearsonr), ("Spearman", spearmanr):
        each = [measure(s.grades, [said[c] for c in s.candidates])[0] for s in toy_sets]
        assert scores[name] == pytest.approx(np.mean(each))
        assert scores[f"{name}, metaphor swapped"] == scores[name]


def test_swapping_hurts_a_grader_that_reads_the_metaphor(toy_sets):
    truth = {p: g for s in toy_sets for p, g in zip(s.pairs, s.grades, strict=True)}
    scores = scores_of(toy_sets, lambda *pair: truth.get(pair, 1))
    assert (scores["accuracy"], scores["Pearson"]) == pytest.approx((1, 1))
    assert (scores["accuracy, metaphor swapped"], scores["Pearson, metaphor swapped"]) == (0.5, 0)


def test_too_few_metaphors(toy_sets):
    with pytest.raises(InputError, match="12 different metaphors, not 5"):
        split_folds(toy_sets[:5], 0)
