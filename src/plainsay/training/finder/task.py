"""Training the finder: one network that tags words, scores figures and terms, and outlines them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from plainsay.find import encoding
from plainsay.find.scoring import read_head
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import ROBERTA, BaseModel
from plainsay.training.backbone import DROPOUT, Backbone, load_tokenizer, pad
from plainsay.training.finder.targets import Targets
from plainsay.training.loop import TrainingTask, fit

EPOCHS = 2
LEARNING_RATE = 6e-4
RANK = 48
SETTINGS = {"metaphor_threshold": 0.4, "figure_threshold": 0.33}
_BATCH_TOKENS, _WORDS_PER_BATCH = 768, 600
# Needed figures are under 3% of words, and are what matters most.
_LOSSES: list[tuple[int | slice, Any, float]] = [
    (encoding.FIGURATIVE, functional.binary_cross_entropy_with_logits, 0.6),
    (encoding.NEEDED, functional.binary_cross_entropy_with_logits, 1.5),
    (encoding.TERM, functional.binary_cross_entropy_with_logits, 0.4),
    (encoding.BEGINS, functional.binary_cross_entropy_with_logits, 0.3),
    (encoding.NOVELTY, functional.mse_loss, 1.0),
    (encoding.TAG, functional.cross_entropy, 0.05),
]


class FinderTask(TrainingTask[Targets]):
    checked_tokens = (0, 1, 2)

    def __init__(
        self, base: BaseModel, start: Adapter | None = None, dropout: float = DROPOUT
    ) -> None:
        super().__init__()
        self.backbone = Backbone(base, rank=RANK, dropout=dropout)
        self.encoder = encoding.WordEncoder(load_tokenizer(base))
        width = self.backbone.pretrained.config.hidden_size
        self.hints = nn.Embedding.from_pretrained(
            torch.zeros(encoding.HINTS, width), freeze=False, padding_idx=0
        )
        self.head = nn.Linear(width, encoding.OUTPUTS)
        self.head.bias.data[[encoding.FIGURATIVE, encoding.NEEDED, encoding.TERM]] = -3
        if start:
            tensors = start.tensors()
            self.restore(
                tensors | dict(zip(("head.weight", "head.bias"), read_head(tensors), strict=True))
            )
            if "hints" in tensors:
                self.hints.weight.data = torch.tensor(tensors["hints"])

    def sequences(self, example: Targets) -> list[list[int]]:
        return [self.encoder.encode(example.passage, hinted=False).ids]

    def forward(self, batch: Sequence[Targets]) -> Tensor:
        """One row of outputs for each word of the batch."""
        encoded = [self.encoder.encode(example.passage) for example in batch]
        hints = self.hints(pad([each.hints for each in encoded]))
        states = self.backbone([each.ids for each in encoded], hints)
        rows = [row for row, each in enumerate(encoded) for _ in each.firsts]
        firsts = [position for each in encoded for position in each.firsts]
        lasts = [position for each in encoded for position in each.lasts]
        tokens = self.head(states.float())
        outputs: Tensor = (tokens[rows, firsts] + tokens[rows, lasts]) / 2
        return outputs

    def loss(self, batch: Sequence[Targets]) -> Tensor:
        outputs = self.forward(batch)
        targets = torch.from_numpy(np.concatenate([example.values for example in batch]))
        total = torch.zeros(())
        for columns, measure, weight in _LOSSES:
            known = ~targets[:, columns].reshape(len(targets), -1)[:, 0].isnan()
            pair = outputs[known][:, columns], targets[known][:, columns]
            total = total + weight * measure(*pair, reduction="sum")
        return total / _WORDS_PER_BATCH

    def head_tensors(self) -> dict[str, NDArray[Any]]:
        head = {f"head.{name}": each.numpy() for name, each in self.head.state_dict().items()}
        return head | {"hints": self.hints.weight.detach().numpy()}

    def reference(self, ids: list[int]) -> Tensor:
        states: Tensor = self.backbone([ids])[0, self.checked_tokens]
        return states


def train_finder(
    epochs: Sequence[Sequence[Targets]],
    output: Path,
    *,
    seed: int,
    base: BaseModel = ROBERTA,
    start: Adapter | None = None,
) -> Adapter:
    """Given `start`, carries on from that finder."""
    torch.manual_seed(seed)
    task = FinderTask(base, start)
    tensors = fit(
        task, epochs, output, seed=seed, learning_rate=LEARNING_RATE, batch_tokens=_BATCH_TOKENS
    )
    return Adapter.write(output, "finder", base, tensors, SETTINGS)
