"""Scoring a tagger. An answer is right if the labels list it, so an unlabelled mark is wrong."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plainsay.datasets.domains import LabelledMark
from plainsay.domains.reading import dictionary_form
from plainsay.evaluation.report import Score, bootstrap
from plainsay.protocols import Tagger


def judge(tagger: Tagger, marks: Sequence[LabelledMark]) -> NDArray[np.bool_]:
    """For each mark, whether its source is right and whether its target is."""
    named = zip(marks, tagger.tag([mark[:3] for mark in marks]), strict=True)
    return np.array([(source in m.sources, target in m.targets) for m, (source, target) in named])


def score_sources(
    tagger: Tagger, marks: Sequence[LabelledMark], trained: Sequence[LabelledMark], seed: int
) -> list[Score]:
    """Words are unseen if no mark in `trained` has the same words, in any inflection."""
    right, seen = judge(tagger, marks)[:, 0], set(map(_form, trained))
    unseen = np.array([_form(mark) not in seen for mark in marks])
    return [
        bootstrap("Source right", right, seed),
        bootstrap("Source right, words unseen in training", right[unseen], seed),
    ]


def score_by_genre(tagger: Tagger, marks: Sequence[LabelledMark], seed: int) -> list[Score]:
    right, genres = judge(tagger, marks), np.array([mark.genre for mark in marks])
    scores = []
    for side, name in enumerate(("Source", "Target")):
        labelled = np.array([bool((mark.sources, mark.targets)[side]) for mark in marks])
        scores += [
            bootstrap(f"{name} right", right[:, side], seed),
            bootstrap(f"{name} right, where a domain fits", right[labelled, side], seed),
            *(
                bootstrap(f"{name} right, {genre}", right[genres == genre, side], seed)
                for genre in np.unique(genres)
            ),
        ]
    return scores


def _form(mark: LabelledMark) -> str:
    return dictionary_form(mark.text[mark.start : mark.end].replace("-", " ").split())
