"""The paper's systems behind the `Grader` protocol."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plainsay.grade.paper.variants import COSINE, NETWORKS
from plainsay.grade.paper.vectors import WordVectors
from plainsay.results import Grade

STAGE = "cnn-lstm"
_BATCH = 256

Pairs = Sequence[tuple[str, str]]
Tensors = dict[str, NDArray[Any]]


class PaperGrader(ABC):
    """Stretches a score from 0 to 1 over the grades 1 to 4, which leaves correlations unchanged."""

    variant: str
    vectors: WordVectors
    threshold: float

    @abstractmethod
    def scores(self, pairs: Pairs) -> list[float]: ...

    @abstractmethod
    def tensors(self) -> Tensors:
        """What was learnt."""

    @cached_property
    def version(self) -> str:
        digest = hashlib.sha256(self.vectors.table.data)
        for _, tensor in sorted(self.tensors().items()):
            digest.update(tensor.tobytes())
        return f"{STAGE}-{self.variant}-{digest.hexdigest()[:12]}"

    def grade(self, pairs: Pairs) -> list[Grade]:
        return [
            Grade(candidate, 1 + 3 * score, score > self.threshold)
            for (_, candidate), score in zip(pairs, self.scores(pairs), strict=True)
        ]


class CosineGrader(PaperGrader):
    """The baseline: the cosine between the sentences' mean word vectors, moved to run from 0."""

    variant = COSINE

    def __init__(self, vectors: WordVectors, threshold: float = 0.5) -> None:
        self.vectors = vectors
        self.threshold = threshold

    def scores(self, pairs: Pairs) -> list[float]:
        cosines = [self._direction(first) @ self._direction(second) for first, second in pairs]
        return [float(score) for score in np.clip((1 + np.array(cosines)) / 2, 0, 1)]

    def tensors(self) -> Tensors:
        return {"threshold": np.array([self.threshold])}

    def _direction(self, text: str) -> NDArray[Any]:
        total: NDArray[Any] = self.vectors.table[self.vectors.rows(text)].sum(axis=0, dtype=float)
        total /= np.linalg.norm(total) or 1
        return total


class NetworkGrader(PaperGrader):
    """Ranks by the sigmoid of a network trained on binary labels (section 5)."""

    threshold = 0.5

    def __init__(self, vectors: WordVectors, variant: str, tensors: Tensors | None = None) -> None:
        from plainsay.grade.paper.network import CnnLstm

        self.vectors = vectors
        self.variant = variant
        self.network = CnnLstm(vectors, NETWORKS[variant]).eval()
        if tensors is not None:
            import torch

            self.network.load_state_dict({name: torch.tensor(t) for name, t in tensors.items()})

    def scores(self, pairs: Pairs) -> list[float]:
        import torch

        scores: list[float] = []
        with torch.no_grad():
            for first in range(0, len(pairs), _BATCH):
                sides = zip(*pairs[first : first + _BATCH], strict=True)
                logits = self.network(*(torch.from_numpy(self.vectors.padded(s)) for s in sides))
                # In single precision, confident scores would tie at 1.
                scores += logits.double().sigmoid().tolist()
        return scores

    def tensors(self) -> Tensors:
        return {name: tensor.numpy() for name, tensor in self.network.state_dict().items()}
