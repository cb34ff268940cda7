"""Bizzoni and Lappin's Tables 1 and 2, from this implementation, beside the published figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from plainsay.datasets.ratings import RatedSet
from plainsay.evaluation.folds import (
    FOLDS,
    SWAPPED,
    GradePairs,
    Tallies,
    accuracy,
    split_folds,
    summarise,
    tally_folds,
    tally_sets,
)
from plainsay.evaluation.report import Score
from plainsay.grade.paper.variants import COSINE, NOTEBOOK_EPOCHS, PAPER_EPOCHS, PUBLISHED
from plainsay.grade.paper.vectors import WordVectors
from plainsay.training.grader.paper import train_grader

# Accuracy and F1 on the paper's one fixed split.
_TABLE_1 = {
    COSINE: ("Cosine baseline", 0.508, 0.101),
    PUBLISHED: ("The paper's model", 0.752, 0.746),
    "no-lstm": ("No LSTM", 0.644, 0.649),
    "no-cnn": ("No CNN", 0.626, 0.615),
    "plain-cnn": ("Plain convolution", 0.610, 0.616),
    "10-filters": ("10 filters", 0.734, 0.717),
    "10-lstm-units": ("10 LSTM units", 0.723, 0.706),
    "multiply": ("Merging by multiplication", 0.534, 0.696),
    "aligner": ("Aligner", 0.494, 0.616),
    "aligner-combined": ("Aligner and the model", 0.734, 0.750),
}
# Accuracy, Pearson and Spearman over 12 folds.
_TABLE_2 = {COSINE: (0.51, 0.151, 0.113), PUBLISHED: (0.67, 0.553, 0.545)}
# The same three on the fixed split.
_HEADLINE = {PUBLISHED: (0.75, 0.75, 0.68)}
_RANKING = ("accuracy", "Pearson", "Spearman")


@dataclass(frozen=True)
class System:
    variant: str
    epochs: int = PAPER_EPOCHS

    @property
    def name(self) -> str:
        title = _TABLE_1[self.variant][0]
        return title if self.epochs == PAPER_EPOCHS else f"{title}, {self.epochs} epochs"

    def rounds(self, seeds: int, folds: int | None) -> int:
        """How many epochs are trained in all, over the folds or else on a fixed split."""
        fits = folds + (self.variant == PUBLISHED) if folds else 1
        return 0 if self.variant == COSINE else seeds * fits * self.epochs


@dataclass(frozen=True)
class SystemScores:
    """`scores` are held out and averaged over seeds. `on_training_sets` are not held out.

    A fixed split is one fold, so its `fold_accuracies` has an entry for each seed.
    """

    system: System
    scores: list[Score]
    fold_accuracies: list[float]
    on_training_sets: list[Score]

    def score(self, name: str) -> Score:
        return next(score for score in self.scores if score.name == name)


def list_systems(variants: Sequence[str], epochs: int | None = None) -> list[System]:
    """By default the main model runs twice: for the paper's epochs, and for its notebook's."""
    systems = []
    for variant in dict.fromkeys(variants):
        systems.append(System(variant, epochs if epochs and variant != COSINE else PAPER_EPOCHS))
        if variant == PUBLISHED and epochs is None:
            systems.append(System(variant, NOTEBOOK_EPOCHS))
    return systems


def score_system(
    system: System,
    sets: Sequence[RatedSet],
    vectors: WordVectors,
    seeds: Sequence[int],
    folds: int = FOLDS,
    after_epoch: Callable[[], object] = lambda: None,
) -> SystemScores:
    """Each seed draws its own folds and starting weights."""
    held_out: list[Tallies] = []
    seen: list[Tallies] = []
    accuracies = []
    for seed in seeds:
        fit = partial(_train, system, vectors, seed, after_epoch)
        held_out.append(tallies := tally_folds(sets, fit, seed, folds))
        accuracies += [accuracy(tallies[fold, 0]) for fold in split_folds(sets, seed, folds)]
        if system.variant == PUBLISHED:
            seen.append(tally_sets(sets, fit(sets), seed))
    on_training_sets = summarise(np.mean(seen, axis=0), seeds[0]) if seen else []
    scores = summarise(np.mean(held_out, axis=0), seeds[0])
    return SystemScores(system, scores, accuracies, on_training_sets)


def _train(
    system: System,
    vectors: WordVectors,
    seed: int,
    after_epoch: Callable[[], object],
    training: Sequence[RatedSet],
) -> GradePairs:
    return train_grader(
        training, vectors, system.variant, epochs=system.epochs, seed=seed, after_epoch=after_epoch
    ).grade


def score_split(
    system: System,
    training: Sequence[RatedSet],
    test: Sequence[RatedSet],
    vectors: WordVectors,
    seeds: Sequence[int],
    after_epoch: Callable[[], object] = lambda: None,
) -> SystemScores:
    """On one fixed split. Each seed draws its own starting weights and order of the sets."""
    held_out = []
    for seed in seeds:
        grade = _train(system, vectors, seed, after_epoch, training)
        held_out.append(tally_sets(test, grade, seed))
    accuracies = [accuracy(tallies[:, 0]) for tallies in held_out]
    return SystemScores(system, summarise(np.mean(held_out, axis=0), seeds[0]), accuracies, [])


def format_tables(results: Sequence[SystemScores], beside_paper: bool, fixed: bool = False) -> str:
    """Markdown. The paper's figures are shown only beside scores on its own corpus."""
    sections = {
        "Table 1: is it a paraphrase?": [_classifying(x, beside_paper, fixed) for x in results],
        "Table 2: ranking the candidates": [_ranking(x, beside_paper, fixed) for x in results],
        "Not held out: scored on the training sets": [
            {"System": result.system.name}
            | {
                s.name.capitalize(): _interval(s)
                for s in result.on_training_sets
                if s.name in _RANKING
            }
            for result in results
            if result.on_training_sets
        ],
    }
    return "\n\n".join(f"{title}\n\n{_markdown(rows)}" for title, rows in sections.items() if rows)


def _classifying(result: SystemScores, beside_paper: bool, fixed: bool) -> dict[str, str]:
    worst, best = min(result.fold_accuracies), max(result.fold_accuracies)
    row = {
        "System": result.system.name,
        "Accuracy": _interval(result.score("accuracy")),
        "F1": _interval(result.score("F1")),
        f"Worst, best {'seed' if fixed else 'fold'}": f"{worst:.2f}, {best:.2f}",
        "Swapped: accuracy / F1": _swapped(result, "accuracy", "F1"),
    }
    if beside_paper:
        row["Paper, one split: accuracy / F1"] = _figures(_TABLE_1[result.system.variant][1:])
    return row


def _ranking(result: SystemScores, beside_paper: bool, fixed: bool) -> dict[str, str]:
    row = {
        "System": result.system.name,
        "Pearson": _interval(result.score("Pearson")),
        "Spearman": _interval(result.score("Spearman")),
        "Swapped: Pearson / Spearman": _swapped(result, "Pearson", "Spearman"),
    }
    if beside_paper:
        split, table = ("one split", _HEADLINE) if fixed else ("12 folds", _TABLE_2)
        published = table.get(result.system.variant, ())
        row[f"Paper, {split}: accuracy / Pearson / Spearman"] = _figures(published)
    return row


def _interval(score: Score) -> str:
    return f"{score.value:.3f} [{score.low:.2f}, {score.high:.2f}]"


def _swapped(result: SystemScores, *names: str) -> str:
    return _figures([result.score(name + SWAPPED).value for name in names])


def _figures(values: Sequence[float]) -> str:
    return " / ".join(f"{value:.3f}" for value in values)


def _markdown(rows: Sequence[dict[str, str]]) -> str:
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in rows[0]}
    heading = [{name: name for name in widths}, {name: "-" * n for name, n in widths.items()}]
    return "\n".join(
        "| " + " | ".join(row[name].ljust(width) for name, width in widths.items()) + " |"
        for row in [*heading, *rows]
    )
