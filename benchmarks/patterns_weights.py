"""Fit the weights of the Neighbours system on MUNCH's train and dev verbs.

python benchmarks/patterns_weights.py INDEX [--data DIR]

It prints the weights for patterns/neighbours.py, and the MRR of four folds that never split a
verb, with all the signs and with WordNet's alone. Only pairs that the corpus holds are used.
"""

import argparse
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from plainsay.datasets.store import DataStore
from plainsay.evaluation.patterns import DEPTH, HELD
from plainsay.evaluation.patterns_gold import munch_items
from plainsay.evaluation.report import reciprocal_rank
from plainsay.patterns.mining import mine
from plainsay.patterns.neighbours import Signs, gather_signs
from plainsay.patterns.systems import Miner
from plainsay.search.searcher import searcher

FOLDS = 4


class Example(NamedTuple):
    """`signs` has a row for each candidate, and `right` a 1 for each that people gave."""

    fold: int
    signs: np.ndarray
    right: np.ndarray


def examples(miner: Miner, items: list) -> list[Example]:
    found = []
    for item in items:
        search, pair = searcher(miner.engine), item.pair
        mined = mine(search, pair, miner.settings)
        if mined.attestations >= HELD:
            verbs = mined.best(miner.settings.candidates, besides=pair.verb)
            signs, _ = gather_signs(search, pair, verbs, miner.preferences)
            right = [reciprocal_rank([item.inflect(verb)], item.answers) for verb in signs]
            rows = np.array([*signs.values()], float).reshape(-1, len(Signs._fields))
            found.append(Example(zlib.crc32(pair.verb.encode()) % FOLDS, rows, np.array(right)))
    return found


def fit(training: list[Example]) -> np.ndarray:
    """A softmax over each pair's candidates, with an L2 penalty on the standardised weights."""
    usable = [each for each in training if each.right.any()]
    spread = np.concatenate([each.signs for each in usable]).std(axis=0)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = np.sum((weights * spread) ** 2) / 2, weights * spread**2
        for _, signs, right in usable:
            logs, wanted = log_softmax(signs @ weights), right / right.sum()
            total, slope = total - logs @ wanted, slope + (np.exp(logs) - wanted) @ signs
        return total, slope

    return minimize(loss, np.zeros(len(spread)), jac=True).x


def cross_validate(found: list[Example]) -> float:
    ranks = []
    for fold in range(FOLDS):
        weights = fit([each for each in found if each.fold != fold])
        for _, signs, right in (each for each in found if each.fold == fold):
            hits = np.flatnonzero(right[np.argsort(-signs @ weights, kind="stable")[:DEPTH]])
            ranks.append(1 / (hits[0] + 1) if len(hits) else 0)
    return float(np.mean(ranks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", help="an index of the UN General Debate Corpus")
    parser.add_argument("--data", type=Path, help="a folder that holds MUNCH")
    options = parser.parse_args()
    store = DataStore(options.data)
    found = examples(Miner(options.index), munch_items(store, "train") + munch_items(store, "dev"))
    print(Signs(*fit(found).round(2).tolist()))
    print(f"MRR on {len(found)} held pairs: {cross_validate(found):.3f}")
    wordnet = slice(Signs._fields.index("likeness"))
    blind = [each._replace(signs=each.signs[:, wordnet]) for each in found]
    print(f"With WordNet's signs alone: {cross_validate(blind):.3f}")


if __name__ == "__main__":
    main()
