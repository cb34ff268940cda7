"""Weighing the judge's network against its precedents, on documents that neither has seen."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from plainsay.grade.judge import Evidence, JudgeNetwork
from plainsay.grade.precedents import Precedents
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.training.judge.sources import Labelled, precedents


def calibrate(
    network: Adapter, learnt: Sequence[Labelled], unseen: Sequence[Labelled], output: Path
) -> Adapter:
    """A whole judge in `output`: the network, the precedents, and the weight of each."""
    tensors = network.tensors() | precedents(learnt)
    evidence = Evidence(JudgeNetwork(network, Runtime()), Precedents(tensors))
    glosses = [(slot, [gloss for gloss, _ in row.get("meanings", ())]) for slot, row in unseen]
    meanings = [bool(right) for _, row in unseen for _, right in row.get("meanings", ())]
    edits = [(slot, new, label) for slot, row in unseen for new, label in row["edits"]]
    weights = {
        "weights.meanings": _fit(evidence.on_meanings(glosses), meanings),
        "weights.edits": _fit(
            evidence.on_edits([(slot, new) for slot, new, _ in edits]),
            [label == "right" for *_, label in edits],
        ),
    }
    return Adapter.write(output, "judge", network.base, tensors | weights, {}, network.output)


def _fit(evidence: Floats, right: Sequence[bool]) -> NDArray[Any]:
    model = LogisticRegression(max_iter=1000).fit(evidence, right)
    return np.append(model.coef_, model.intercept_).astype(np.float32)
