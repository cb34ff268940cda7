"""Scores with bootstrap intervals, and the header that makes a run repeatable."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    """A measure with its 95% bootstrap interval over `count` units."""

    name: str
    value: float
    low: float
    high: float
    count: int

    def __str__(self) -> str:
        return (
            f"{self.name:<46} {self.value:.3f}  [{self.low:.3f}, {self.high:.3f}]  n={self.count}"
        )


@dataclass(frozen=True)
class Report:
    """Scores under a header that says what they were measured on.

    Args:
        data: The data's name.
        split: Which part of it.
        model: The models' versions.
        seed: The seed of the bootstrap.
        scores: The scores.
        items: What was scored, with its labels. The header gives its hash.
    """

    data: str
    split: str
    model: str
    seed: int
    scores: Sequence[Score]
    items: object

    def __str__(self) -> str:
        header = (
            f"data: {self.data} | split: {self.split} | model: {self.model} | seed: {self.seed}"
            f" | data hash: {data_hash(self.items)} | code: {code_version()}"
        )
        return "\n".join([header, *(f"  {score}" for score in self.scores)])


def data_hash(items: object) -> str:
    """Names data as it was read, whatever file or encoding it came in. It must hold no sets."""
    return hashlib.sha256(ascii(items).encode()).hexdigest()[:12]


@cache
def code_version() -> str:
    """The release, and a hash of the code and word lists, which change between releases."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted([*package.rglob("*.py"), *package.glob("*/data/*")], key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('plainsay')}+{digest.hexdigest()[:8]}"


def bootstrap(
    name: str, units: ArrayLike, seed: int, measure: Callable[[NDArray[Any]], Any] = np.mean
) -> Score:
    """`units` has one row for each thing that is resampled: an item, a sentence, a set."""
    rows = np.asarray(units, dtype=float)
    if not len(rows):
        return Score(name, np.nan, np.nan, np.nan, 0)
    rng = np.random.default_rng(seed)
    values = [measure(rows[rng.integers(len(rows), size=len(rows))]) for _ in range(_RESAMPLES)]
    low, high = np.percentile(values, [2.5, 97.5])
    return Score(name, float(measure(rows)), float(low), float(high), len(rows))


def f1(counts: NDArray[Any]) -> float:
    """From rows of (marked rightly, marked, should be marked)."""
    right, marked, wanted = counts.sum(axis=0)
    return float(2 * right / max(marked + wanted, 1))


def reciprocal_rank(ranked: Sequence[str], answers: Sequence[str]) -> float:
    """Exact match, ignoring case. A hyphen matches a space, as MUNCH writes phrases with one."""
    wanted = {answer.lower().replace("-", " ") for answer in answers}
    hits = (
        1 / rank for rank, each in enumerate(ranked, 1) if each.lower().replace("-", " ") in wanted
    )
    return next(hits, 0.0)
