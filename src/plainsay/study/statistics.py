"""Rates, differences and trends, with the document as the unit. Each is for all items at once.

Metaphors come in bursts, so a count says less than as many independent events would. It is
divided by its design effect: how many times more its rate varies from document to document than
independent events would let it. Exact methods for counts are then applied to what is left.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plainsay.errors import needs_extra
from plainsay.study.tally import Counts, Floats

LEVEL = 0.95
_TAIL = (1 - LEVEL) / 2
# What stands for a count of 0 in a log ratio, as is usual in corpus linguistics.
_FOR_ZERO = 0.5


def scipy_stats() -> Any:
    with needs_extra("study"):
        from scipy import stats
    return stats


@dataclass(frozen=True)
class Sample:
    """Some documents.

    Args:
        documents: How many.
        size: Their words, or whatever else the rates are taken over.
        count: Each item's uses.
        used_in: How many of the documents use each item.
        unevenness: Each item's deviation of proportions (DP), from 0 (even) to 1.
        effect: Each item's design effect, which is at least 1.
    """

    documents: int
    size: float
    count: Floats
    used_in: Floats
    unevenness: Floats
    effect: Floats

    @classmethod
    def of(cls, counts: Counts, sizes: Floats) -> "Sample":
        """`sizes` has a size for every document, which is 0 for those outside the sample."""
        counts = counts.in_documents(sizes > 0)
        documents, size = int(np.count_nonzero(sizes)), float(sizes.sum())
        uses, own = counts.uses, sizes[counts.document]
        count = counts.total(uses)
        some = np.maximum(count, 1)
        excess = np.maximum(uses / some[counts.item] - own / max(size, 1), 0)
        effect = np.ones(len(count))
        if documents > 1:
            # The jackknife: leaving a document out moves the rate by its residual over the rest.
            weight, rate = (size - sizes) ** -2.0, count / size
            variance = (1 - 1 / documents) * (
                counts.total(weight[counts.document] * uses * (uses - 2 * rate[counts.item] * own))
                + rate**2 * (weight @ sizes**2)
            )
            effect = np.maximum(variance * size**2 / some, 1)
        unevenness = np.where(count > 0, counts.total(excess), np.nan)
        return cls(documents, size, count, counts.total(np.ones(len(uses))), unevenness, effect)

    def interval(self, effect: Floats) -> tuple[Floats, Floats]:
        """The exact Poisson interval of each rate, given the design `effect`."""
        if self.documents < 2:
            return _unknown(self.count), _unknown(self.count)
        gamma, tail = scipy_stats().gamma, _tail(self.documents - 1)
        events, scale = self.count / effect, effect / self.size
        low = np.where(events > 0, gamma.ppf(tail, events), 0)
        return low * scale, gamma.isf(tail, events + 1) * scale


@dataclass(frozen=True)
class Difference:
    """One sample against another. The log ratio, and its `low` and `high`, are to base 2."""

    log_likelihood: Floats
    log_ratio: Floats
    low: Floats
    high: Floats
    p: Floats


def design_effects(first: Sample, second: Sample) -> tuple[Floats, Floats]:
    """A few uses cannot show how bursty an item is, so neither effect is below that of both."""
    both = first.count * first.effect + second.count * second.effect
    pooled = both / np.maximum(first.count + second.count, 1)
    return np.maximum(first.effect, pooled), np.maximum(second.effect, pooled)


def difference(first: Sample, second: Sample) -> Difference:
    """The exact test of two Poisson rates, and its interval. Both need two documents a side."""
    stats, a, b = scipy_stats(), first.count, second.count
    likelihood = np.zeros(len(a))
    for sample in (first, second):
        expected = (a + b) * sample.size / (first.size + second.size)
        some = sample.count > 0
        likelihood[some] += 2 * sample.count[some] * np.log(sample.count[some] / expected[some])
    ratio = np.log2(np.maximum(a, _FOR_ZERO) / first.size * second.size / np.maximum(b, _FOR_ZERO))
    if min(first.documents, second.documents) < 2:
        return Difference(likelihood, ratio, _unknown(a), _unknown(a), _unknown(a))
    effect_a, effect_b = design_effects(first, second)
    a, b = a / effect_a, b / effect_b
    odds = (first.size / effect_a) / (second.size / effect_b)
    share = odds / (1 + odds)
    more = np.where(a > 0, stats.beta.cdf(share, a, b + 1), 1)
    fewer = np.where(b > 0, stats.beta.sf(share, a + 1, b), 1)
    # The design effects are estimates, so the tails are those of Student's t.
    freedom = (1 / first.size + 1 / second.size) ** 2 / sum(
        each.size**-2 / (each.documents - 1) for each in (first, second)
    )
    p = 2 * stats.t.sf(stats.norm.isf(np.clip(np.minimum(more, fewer), 1e-300, 0.5)), freedom)
    tail = _tail(freedom)
    with np.errstate(divide="ignore"):
        low = np.log2(stats.betaprime.ppf(tail, a, b + 1) / odds)
        high = -np.log2(stats.betaprime.ppf(tail, b, a + 1) * odds)
    return Difference(likelihood, ratio, low, high, p)


@dataclass(frozen=True)
class Trend:
    """The change in each rate for one unit of the scale, with its interval."""

    slope: Floats
    low: Floats
    high: Floats
    p: Floats


def trend(counts: Counts, sizes: Floats, positions: Floats) -> Trend:
    """A line through the documents' rates, weighted by their `sizes`. Those of 0 are left out.

    Its variance is the largest of the HC3 sandwich, quasi-Poisson and Poisson variances. The first
    allows for one document's burst, and the others for a stretch too short to show any use.
    """
    stats, documents, size = scipy_stats(), np.count_nonzero(sizes), sizes.sum()
    counts = counts.in_documents(sizes > 0)
    x = positions - sizes @ positions / size
    spread = sizes @ x**2
    uses, own, own_x = counts.uses, sizes[counts.document], x[counts.document]
    rate, slope = counts.total(uses) / size, counts.total(uses * own_x) / spread
    if documents < 3:
        return Trend(slope, _unknown(slope), _unknown(slope), _unknown(slope))
    fitted = own * (rate[counts.item] + slope[counts.item] * own_x)

    def squared_residuals(weight: Floats) -> Floats:
        """Summed as if no document had a use, then put right for those that do."""
        scaled = weight * sizes**2
        unused = (
            rate**2 * scaled.sum() + 2 * rate * slope * (scaled @ x) + slope**2 * (scaled @ x**2)
        )
        total: Floats = unused + counts.total(weight[counts.document] * uses * (uses - 2 * fitted))
        return total

    leverage = np.minimum(sizes * (1 / size + x**2 / spread), 1 - 1e-9)
    sandwich = squared_residuals((x / (1 - leverage)) ** 2)
    pooled = squared_residuals(np.ones(len(x))) / size * documents / (documents - 2)
    error = np.sqrt(np.maximum(sandwich, np.maximum(pooled, rate) * spread)) / spread
    margin = stats.t.isf(_TAIL, documents - 2) * error
    p = 2 * stats.t.sf(np.abs(slope) / np.maximum(error, 1e-300), documents - 2)
    return Trend(slope, slope - margin, slope + margin, p)


def adjusted(p: Floats) -> Floats:
    """Benjamini and Hochberg's correction, over all the tests that were made."""
    result, made = _unknown(p), ~np.isnan(p)
    if made.any():
        result[made] = scipy_stats().false_discovery_control(np.minimum(p[made], 1))
    return result


def _tail(freedom: float) -> float:
    """The normal tail that lies as far out as the interval's tail does in Student's t."""
    stats = scipy_stats()
    return float(stats.norm.sf(stats.t.isf(_TAIL, freedom)))


def _unknown(like: Floats) -> Floats:
    return np.full(like.shape, np.nan)
