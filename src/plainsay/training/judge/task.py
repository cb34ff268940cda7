"""Training the judge to pick meanings and to tell harmful edits from right ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from plainsay.grade.judge import OUTPUTS, Question
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import DEBERTA
from plainsay.training.backbone import Backbone
from plainsay.training.loop import TrainingTask, fit

EPOCHS = 2
LEARNING_RATE = 6e-4
_FIRST_LAYER, _RANK = 3, 32
_BATCH_TOKENS, _ANSWERS_PER_BATCH = 1024, 32


class Answered(NamedTuple):
    """`wanted` has a row of outputs for each of the question's answers, NaN where not known."""

    question: Question
    wanted: list[list[float]]


class JudgeTask(TrainingTask[Answered]):
    """`start` is a grader, which knows paraphrases already, or an earlier judge."""

    checked_tokens = (0, 1, 2)

    def __init__(self, start: Adapter) -> None:
        super().__init__()
        self.backbone = Backbone(DEBERTA, "entailment", _FIRST_LAYER, _RANK, dropout=0)
        self.head = nn.Linear(self.backbone.pretrained.config.hidden_size, OUTPUTS)
        tensors = start.tensors()
        if start.stage == "grader":
            for part in ("head.weight", "head.bias"):
                tensors[part] = 0.5 * tensors[part].repeat(OUTPUTS, axis=0)
        self.restore(tensors)

    def sequences(self, example: Answered) -> list[list[int]]:
        return [example.question.ids]

    def _pooled(self, states: Tensor) -> Tensor:
        pooled: Tensor = self.backbone.pretrained.pooler(states[:, None])
        return pooled.float()

    def loss(self, batch: Sequence[Answered]) -> Tensor:
        states = self.backbone([each.question.ids for each in batch])
        answers = [(row, span) for row, each in enumerate(batch) for span in each.question.answers]
        rows, places = zip(*((row, at) for row, span in answers for at in span), strict=True)
        tokens = self.head(self._pooled(states[list(rows), list(places)]))
        parts = tokens.split([len(span) for _, span in answers])
        logits = torch.stack([part.mean(0) for part in parts])
        wanted = torch.tensor([row for each in batch for row in each.wanted])
        known = ~wanted.isnan()
        measure = functional.binary_cross_entropy_with_logits
        return measure(logits[known], wanted[known], reduction="sum") / _ANSWERS_PER_BATCH

    def head_tensors(self) -> dict[str, NDArray[Any]]:
        return {f"head.{name}": each.numpy() for name, each in self.head.state_dict().items()}

    def reference(self, ids: list[int]) -> Tensor:
        return self._pooled(self.backbone([ids])[0, self.checked_tokens])


def train_network(
    epochs: Sequence[Sequence[Answered]], start: Adapter, folder: Path, *, seed: int
) -> Adapter:
    """The judge's network, which is yet to be calibrated."""
    torch.manual_seed(seed)
    task = JudgeTask(start)
    tensors = fit(
        task, epochs, folder, seed=seed, learning_rate=LEARNING_RATE, batch_tokens=_BATCH_TOKENS
    )
    return Adapter.write(folder, "judge", DEBERTA, tensors, {}, "pooled")
