"""Weighing the judge's network against its precedents, on documents that neither has seen."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from plainsay.grade.judge import NetworkJudge
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.training.judge.sources import Labelled


def calibrate(adapter: Adapter, unseen: Sequence[Labelled]) -> Adapter:
    judge = NetworkJudge(adapter, Runtime())
    glosses = [(slot, [gloss for gloss, _ in row.get("meanings", ())]) for slot, row in unseen]
    meanings = [bool(right) for _, row in unseen for _, right in row.get("meanings", ())]
    edits = [(slot, new, label) for slot, row in unseen for new, label in row["edits"]]
    weights = {
        "weights.meanings": _fit(judge.meaning_evidence(glosses), meanings),
        "weights.edits": _fit(
            judge.edit_evidence([(slot, new) for slot, new, _ in edits]),
            [label == "right" for *_, label in edits],
        ),
    }
    return adapter.updated(weights, {})


def _fit(evidence: Floats, right: Sequence[bool]) -> NDArray[Any]:
    model = LogisticRegression(max_iter=1000).fit(evidence, right)
    return np.append(model.coef_, model.intercept_).astype(np.float32)
