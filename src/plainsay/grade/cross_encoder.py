"""The default grader: a cross-encoder that reads the metaphor and the candidate together."""

from collections.abc import Sequence

import numpy as np

from plainsay.grade.encoding import encode_pair
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.models.network import apply_head, sigmoid
from plainsay.results import PARAPHRASE_FROM, Grade
from plainsay.text.words import fingerprint

# The paper's grade for "similar, but no paraphrase". A metaphor does not explain itself.
_UNCHANGED = 2.0


def to_grades(pairs: Sequence[tuple[str, str]], logits: Floats) -> list[Grade]:
    grades = []
    for (metaphor, candidate), share in zip(pairs, sigmoid(logits).tolist(), strict=True):
        grade = round(1 + 3 * share, 3)
        if fingerprint(metaphor) == fingerprint(candidate):
            grade = min(grade, _UNCHANGED)
        grades.append(Grade(candidate, grade, grade > PARAPHRASE_FROM))
    return grades


class CrossEncoder:
    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        self.version = adapter.version
        self._network = runtime.load(adapter)
        tensors = adapter.tensors()
        self._weight, self._bias = tensors["head.weight"], tensors["head.bias"]

    def features(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        sequences = [encode_pair(self._network.tokenizer, *pair) for pair in pairs]
        return np.concatenate(self._network.run(sequences, [[0]] * len(pairs)))

    def grade(self, pairs: Sequence[tuple[str, str]]) -> list[Grade]:
        if not pairs:
            return []
        return to_grades(pairs, (apply_head(self.features(pairs), self._weight) + self._bias)[:, 0])
