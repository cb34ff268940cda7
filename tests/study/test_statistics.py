"""Against values worked by hand, and against SciPy's and statsmodels' own procedures."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from plainsay.study import statistics
from plainsay.study.statistics import Sample
from plainsay.study.table import Design, Table
from plainsay.study.tally import Counts


def counts_of(uses):
    """From a table of documents by items."""
    uses = np.array(uses, float).reshape(len(uses), -1)
    document, item = np.nonzero(uses)
    return Counts([(str(at),) for at in range(uses.shape[1])], document, item, uses[document, item])


def sample(uses, words):
    return Sample.of(counts_of(uses), np.broadcast_to(words, len(uses)).astype(float))


def table(uses, words, groups, positions=()):
    names = [str(each) for each in range(max(groups) + 1)]
    design = Design(
        names, np.array(groups), np.array(words, float), [*positions], False, "words", 0
    )
    return Table(counts_of(uses), "source", design)


def test_log_likelihood_and_log_ratio():
    # 40 uses in 10,000 words and 20 in 20,000: 2 (40 ln 2 + 20 ln 1/2) = 27.726.
    found = statistics.difference(sample([20, 20], 5000), sample([10, 10], 10_000))
    assert found.log_likelihood == pytest.approx(27.7259, abs=1e-4)
    assert found.log_ratio == pytest.approx(2)


def test_a_count_of_nothing_is_a_half_in_the_ratio_and_leaves_the_interval_open():
    found = statistics.difference(sample([4] * 8, 1000), sample([0] * 8, 1000))
    assert found.log_ratio == pytest.approx(6) and found.log_likelihood == pytest.approx(
        64 * np.log(2)
    )
    assert 0 < found.low < 6 and not np.isfinite(found.high) and found.p < 0.001


def test_dispersion():
    # Shares of the uses 0.9, 0.1 and 0, against shares of the words 0.5, 0.25 and 0.25.
    found = sample([9, 1, 0], [200, 100, 100])
    assert (found.unevenness, found.used_in) == (pytest.approx(0.4), 2)


def test_the_design_effect_is_the_jackknife_variance_over_the_poisson_variance():
    uses, words = np.array([30, 0, 2, 7, 0]), np.array([900, 100, 400, 2000, 50])
    left_out = (uses.sum() - uses) / (words.sum() - words)
    variance = 4 / 5 * ((left_out - uses.sum() / words.sum()) ** 2).sum()
    assert sample(uses, words).effect == pytest.approx(variance / (39 / words.sum() ** 2))
    assert sample([3, 3, 3], 100).effect == 1


def test_many_even_documents_give_the_exact_poisson_results():
    first, second = (sample([1] * n + [0] * (100_000 - n), w) for n, w in ((30, 10), (25, 20)))
    found, exact = statistics.difference(first, second), stats.binomtest(30, 55, 1 / 3, "greater")
    assert found.p == pytest.approx(2 * exact.pvalue, rel=1e-3)
    shares = np.array(stats.binomtest(30, 55).proportion_ci())
    assert [*found.low, *found.high] == pytest.approx(np.log2(2 * shares / (1 - shares)), rel=1e-3)
    # The tabled 95% limits for a Poisson count of 30.
    assert np.ravel(first.interval(first.effect)) * 1e6 == pytest.approx([20.24, 42.83], abs=0.01)


def test_the_interval_leaves_out_no_difference_exactly_when_p_is_below_a_twentieth():
    random = np.random.default_rng(0)
    first, second = (sample(random.negative_binomial(1, p, (9, 300)), 500) for p in (0.1, 0.2))
    found = statistics.difference(first, second)
    assert 20 < (found.p < 0.05).sum() < 280
    assert ((found.p < 0.05) == ((found.low > 0) | (found.high < 0))).all()


@pytest.mark.parametrize("length", [1000, 100_000])
def test_one_speech_cannot_make_a_finding(length):
    uses, words = [length // 5] + [2] * 39, [length] + [1000] * 39
    row = next(table(uses, words, [0] * 20 + [1] * 20).rows())
    assert row["log_likelihood"] > 100 and row["p_adjusted"] > 0.05
    assert next(table(uses, words, range(40), range(40)).rows())["p_adjusted"] > 0.05


def test_a_trend_is_weighted_least_squares_with_robust_errors():
    years, words = np.arange(1990.0, 2002), np.array([900, 1500, 700] * 4)
    uses = np.array([0, 60, 1, 30, 45, 25, 40, 70, 30, 45, 190, 5])
    fit = sm.WLS(uses / words, sm.add_constant(years), words).fit(cov_type="HC3", use_t=True)
    found = statistics.trend(counts_of(uses), words.astype(float), years)
    assert (found.slope, found.p) == (pytest.approx(fit.params[1]), pytest.approx(fit.pvalues[1]))
    assert [*found.low, *found.high] == pytest.approx(fit.conf_int()[1])


def test_the_correction_counts_only_the_tests_that_were_made():
    adjusted = statistics.adjusted(np.array([0.01, np.nan, 0.04, 0.03, 0.5]))
    assert adjusted == pytest.approx([0.04, np.nan, 0.16 / 3, 0.16 / 3, 0.5], nan_ok=True)
    uses = [[5, 3, 0]] * 5 + [[1, 3, 0]] * 4 + [[1, 3, 4]]
    assert table(uses, [100] * 10, [0] * 5 + [1] * 5).tests == 2
    assert table(uses, [100] * 10, [0, 1, 2] * 3 + [0]).tests == 6


def test_a_group_of_one_document_is_not_tested():
    row = next(table([50, 1, 1], [100] * 3, [0, 1, 1]).rows())
    assert row["log_ratio"] > 5 and row["p"] is row["p_adjusted"] is row["log_ratio_low"] is None


@pytest.mark.parametrize("split", ["halves", "a tenth", "trend"])
def test_random_groups_of_a_bursty_corpus_seldom_differ(split):
    random = np.random.default_rng(1)
    words = random.lognormal(7.5, 0.9, 60).round()
    uses = random.poisson(words[:, None] * random.gamma(0.7, 1, (60, 40)) * 0.02 / np.arange(1, 41))
    groups = {"halves": np.arange(60) % 2, "a tenth": np.arange(60) // 54, "trend": np.arange(60)}
    found = 0
    for _ in range(100):
        positions = range(60 if split == "trend" else 0)
        made = table(uses, words, random.permutation(groups[split]), positions)
        found += (made.columns["p_adjusted"] < 0.05).any()
    assert found <= 8


def test_a_real_difference_is_found():
    random = np.random.default_rng(2)
    rates = random.gamma(4, 0.25, (40, 30)) * 10
    rates[:20, 7] *= 2.5
    found = table(random.poisson(rates), [2000] * 40, [0] * 20 + [1] * 20)
    assert np.flatnonzero(found.columns["p_adjusted"][:, 0] < 0.05).tolist() == [7]
