"""A table that compares groups of documents, or follows a trend through them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from plainsay.errors import InputError
from plainsay.schema import Row
from plainsay.study import statistics
from plainsay.study.scales import positions_of
from plainsay.study.statistics import Sample
from plainsay.study.tally import ITEM_COLUMNS, Counted, Counts, Floats, Integers, Item, Tally

Per = Literal["words", "metaphors"]
SIGNIFICANT = 0.05
# With fewer uses no test could succeed, and trying would weaken the others.
FEWEST_TESTED = 5
_MOST_ROWS = 2_000_000
_DIGITS = 4


@dataclass(frozen=True)
class Design:
    """Which documents are compared, and how.

    Args:
        groups: The names of the groups, in order.
        group_of: Each document's place among them, or -1 if its cell was blank.
        sizes: What each document's rates are taken over. It is 0 for one that is left out.
        positions: For a trend, each group's place on the scale. Otherwise empty.
        is_ordered: The groups are numbers or dates.
        per: What the sizes count.
        unplaced: How many documents are in no group.
    """

    groups: list[str]
    group_of: Integers
    sizes: Floats
    positions: list[float]
    is_ordered: bool
    per: Per
    unplaced: int

    @classmethod
    def of(cls, tally: Tally, per: Per = "words", trend: bool | None = None) -> "Design":
        """With `trend` as None, three or more different numbers or dates make one."""
        sizes, own = tally.words, tally.group_of
        if per == "metaphors":
            every = tally.counts("all")
            sizes = np.bincount(every.document, every.uses, len(sizes)).astype(float)
        filled = np.bincount(own, sizes, len(tally.groups))
        names = [name for name, size in zip(tally.groups, filled, strict=True) if name and size]
        scale = positions_of(names) if trend is not False and tally.by else {}
        is_trend = len(set(scale.values())) >= (2 if trend else 3)
        if trend and not is_trend:
            raise InputError(f"A trend needs different numbers or dates in {tally.by!r}.")
        groups = sorted(scale, key=scale.__getitem__) if scale else sorted(names, key=_natural)
        places = {name: at for at, name in enumerate(groups)}
        group_of = np.array([places.get(name, -1) for name in tally.groups], np.int64)[own]
        positions = [scale[name] for name in groups] if is_trend else []
        unplaced = int(np.count_nonzero(sizes[group_of < 0]))
        return cls(groups, group_of, sizes * (group_of >= 0), positions, bool(scale), per, unplaced)


def _natural(name: str) -> tuple[float, str]:
    return float(name) if name.isascii() and name.isdigit() else math.inf, name.casefold()


class Table:
    """The figures for each item. Each of `columns` is an array of items by groups.

    A trend has one column of cells, for all the documents together.

    Args:
        counts: The uses of each item.
        counted: What the items are.
        design: What is compared.
        least: Items with fewer uses are left out.
        tested: Give intervals and tests, which need the `study` extra.
    """

    def __init__(
        self, counts: Counts, counted: Counted, design: Design, least: int = 0, tested: bool = True
    ) -> None:
        self.counted, self.design, self._tested = counted, design, tested
        counts = counts.only(range(int((counts.total(counts.uses) >= least).sum())))
        self.counts = counts.in_documents(design.sizes > 0)
        self.items: list[Item] = counts.items
        if not design.positions and len(self.items) * len(design.groups) > _MOST_ROWS:
            raise InputError(
                f"{len(self.items):,} items in {len(design.groups):,} groups make over "
                f"{_MOST_ROWS:,} rows. Raise --min-count, or choose groups with --where."
            )
        parts = [self._trend()] if design.positions else list(self._groups())
        names = parts[0] if parts else {}
        self.columns = {name: np.stack([part[name] for part in parts], axis=1) for name in names}
        self.tests = 0
        if "p" in self.columns:
            self._adjust()

    def _described(self, sample: Sample, effect: Floats) -> dict[str, Floats]:
        ones = np.ones(len(self.items))
        low, high = sample.interval(effect) if self._tested else (ones * np.nan,) * 2
        return {
            "count": sample.count,
            self.design.per: sample.size * ones,
            "per_1000": 1000 * sample.count / sample.size,
            "per_1000_low": 1000 * low,
            "per_1000_high": 1000 * high,
            "documents_with": sample.used_in,
            "documents": sample.documents * ones,
            "dispersion": sample.unevenness,
        }

    def _groups(self) -> Iterator[dict[str, Floats]]:
        sizes, group_of = self.design.sizes, self.design.group_of
        for number in range(len(self.design.groups)):
            inside = Sample.of(self.counts, sizes * (group_of == number))
            if not self._tested or len(self.design.groups) == 1:
                yield self._described(inside, inside.effect)
                continue
            rest = Sample.of(self.counts, sizes * (group_of != number))
            found = statistics.difference(inside, rest)
            yield self._described(inside, statistics.design_effects(inside, rest)[0]) | {
                "log_likelihood": found.log_likelihood,
                "log_ratio": found.log_ratio,
                "log_ratio_low": found.low,
                "log_ratio_high": found.high,
                "p": found.p,
            }

    def _trend(self) -> dict[str, Floats]:
        whole = Sample.of(self.counts, self.design.sizes)
        described = self._described(whole, whole.effect)
        if not self._tested:
            return described
        positions = np.array(self.design.positions)[self.design.group_of]
        line = statistics.trend(self.counts, self.design.sizes, positions)
        slopes = {"slope": line.slope, "slope_low": line.low, "slope_high": line.high}
        return described | {name: 1000 * each for name, each in slopes.items()} | {"p": line.p}

    def _adjust(self) -> None:
        p = self.columns["p"]
        p[self.columns["count"].sum(axis=1) < FEWEST_TESTED] = np.nan
        # Of two groups, each against the other is the same test.
        made = p[:, :1] if p.shape[1] == 2 else p
        self.tests = int((~np.isnan(made)).sum())
        self.columns["p_adjusted"] = np.broadcast_to(statistics.adjusted(made), p.shape)

    @property
    def header(self) -> list[str]:
        return [
            *ITEM_COLUMNS[self.counted],
            *["group"] * (not self.design.positions),
            *self.columns,
        ]

    def rows(self) -> Iterator[Row]:
        """A row for each item and group, commonest item first. What is not known is None."""
        for number in range(len(self.items)):
            yield from self.rows_of(number)

    def rows_of(self, number: int) -> list[Row]:
        """The rows of the item at this place in `items`."""
        named = dict(zip(ITEM_COLUMNS[self.counted], self.items[number], strict=True))
        figures = {name: cells[number].tolist() for name, cells in self.columns.items()}
        groups = [{}] if self.design.positions else [{"group": g} for g in self.design.groups]
        return [
            named | group | {name: _rounded(name, cells[at]) for name, cells in figures.items()}
            for at, group in enumerate(groups)
        ]

    def ranked(self) -> list[int]:
        """The places of the items: significant ones first, surest first, then the commonest."""
        if "p_adjusted" not in self.columns:
            return list(range(len(self.items)))
        surest = np.nan_to_num(self.columns["p_adjusted"], nan=1).min(axis=1)
        return np.argsort(np.where(surest < SIGNIFICANT, surest, 1), stable=True).tolist()  # type: ignore[no-any-return]


def is_significant(row: Row) -> bool:
    return row.get("p_adjusted") is not None and row["p_adjusted"] < SIGNIFICANT


def _rounded(name: str, value: float) -> float | None:
    if not math.isfinite(value):
        return None
    if name in ("count", "words", "metaphors", "documents", "documents_with"):
        return int(value)
    return float(f"{value:.{_DIGITS}g}") if abs(value) < 1 else round(value, _DIGITS)
