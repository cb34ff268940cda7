"""Training the cross-encoder to rate a candidate as a paraphrase of a metaphor."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from plainsay.grade.encoding import encode_pair
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import DEBERTA, BaseModel
from plainsay.training.backbone import LONGEST_DISTANCE, Backbone, load_tokenizer
from plainsay.training.grader.sources import Rated
from plainsay.training.loop import TrainingTask, fit

EPOCHS = 2
LEARNING_RATE = 5e-4
_LATER_RATE = 0.8
_FIRST_LAYER = 3
_RANKING_WEIGHT = 0.5
_PAIRS_PER_BATCH = 32


class GraderTask(TrainingTask[Rated]):
    checked_tokens = (0,)

    def __init__(self, base: BaseModel) -> None:
        super().__init__()
        self.backbone = Backbone(base, "entailment", _FIRST_LAYER)
        self.encode = cache(partial(encode_pair, load_tokenizer(base)))
        model = self.backbone.pretrained
        classes = model.classifier.weight.float()
        entailment = classes[model.config.label2id["entailment"]]
        self.head = nn.Linear(len(entailment), 1)
        # Starts as "entailment rather than the other classes", less sure of itself.
        self.head.weight.data = 0.5 * (entailment - classes.mean(0))[None]

    def sequences(self, example: Rated) -> list[list[int]]:
        return [self.encode(example.text, candidate) for candidate in example.candidates]

    def _pooled(self, sequences: Sequence[list[int]]) -> Tensor:
        pooled: Tensor = self.backbone.pretrained.pooler(self.backbone(sequences))
        return pooled.float()

    def loss(self, batch: Sequence[Rated]) -> Tensor:
        logits = self.head(self._pooled([ids for each in batch for ids in self.sequences(each)]))
        ratings = torch.tensor([[float(r)] for each in batch for r in each.candidates.values()])
        owner = torch.tensor([row for row, each in enumerate(batch) for _ in each.candidates])
        gap = (ratings - ratings.T).clamp(min=0) * (owner[:, None] == owner)
        ranking = (gap * functional.softplus(logits.T - logits)).sum()
        rating = functional.binary_cross_entropy_with_logits(logits, ratings, reduction="sum")
        return (rating + _RANKING_WEIGHT * ranking) / _PAIRS_PER_BATCH

    def head_tensors(self) -> dict[str, NDArray[Any]]:
        # `head` is fitted on top of `tuned` afterwards, and starts as a copy.
        state = self.head.state_dict()
        return {f"{to}.{name}": state[name].numpy() for name in state for to in ("tuned", "head")}

    def reference(self, ids: list[int]) -> Tensor:
        return self._pooled([ids])


def train_cross_encoder(
    epochs: Sequence[Sequence[Rated]],
    output: Path,
    *,
    seed: int,
    start: Adapter | None = None,
) -> Adapter:
    """Given `start`, carries on from that model at a lower learning rate."""
    torch.manual_seed(seed)
    task = GraderTask(DEBERTA)
    if start:
        task.restore(start.tensors(), "tuned")
    short = [
        [each for each in epoch if max(map(len, task.sequences(each))) <= LONGEST_DISTANCE]
        for epoch in epochs
    ]
    rate = LEARNING_RATE * (_LATER_RATE if start else 1)
    tensors = fit(task, short, output, seed=seed, learning_rate=rate, batch_tokens=896)
    return Adapter.write(output, "grader", DEBERTA, tensors, {}, "pooled")
