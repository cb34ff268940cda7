"""Training the finder: one network that tags words, scores metaphors and outlines figures."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from plainsay.datasets import figqa, impli, vua, written
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.datasets.vua import LabelledSentence
from plainsay.find import encoding
from plainsay.models.adapter import Adapter
from plainsay.models.manifest import ROBERTA, BaseModel
from plainsay.training.backbone import DROPOUT, RANK, Backbone, load_tokenizer
from plainsay.training.figqa_spans import mark_figure
from plainsay.training.finder import targets as finder_data
from plainsay.training.finder.targets import Targets
from plainsay.training.loop import TrainingTask, fit

EPOCHS = 4
LEARNING_RATE = 8e-4
SETTINGS = {"metaphor_threshold": 0.4, "figure_threshold": 0.75}
_WORDS_PER_BATCH = 400


class FinderTask(TrainingTask[Targets]):
    checked_tokens = (0, 1, 2)

    def __init__(
        self,
        base: BaseModel,
        start: Adapter | None = None,
        rank: int = RANK,
        dropout: float = DROPOUT,
    ) -> None:
        super().__init__()
        self.backbone = Backbone(base, rank=rank, dropout=dropout)
        self.dropout = nn.Dropout(dropout)
        self.encoder = encoding.WordEncoder(load_tokenizer(base))
        self.head = nn.Linear(self.backbone.pretrained.config.hidden_size, encoding.OUTPUTS)
        if start:
            self.restore(start.tensors())

    def sequences(self, example: Targets) -> list[list[int]]:
        return [self.encoder.encode(example.words).ids]

    def forward(self, batch: Sequence[Targets]) -> Tensor:
        """One row of outputs for each word of the batch."""
        encoded = [self.encoder.encode(example.words) for example in batch]
        states = self.backbone([each.ids for each in encoded])
        rows = [row for row, each in enumerate(encoded) for _ in each.firsts]
        firsts = [position for each in encoded for position in each.firsts]
        lasts = [position for each in encoded for position in each.lasts]
        words = (states[rows, firsts].float() + states[rows, lasts].float()) / 2
        outputs: Tensor = self.head(self.dropout(words))
        return outputs

    def loss(self, batch: Sequence[Targets]) -> Tensor:
        outputs = self.forward(batch)
        targets = torch.from_numpy(np.concatenate([example.values for example in batch]))
        binary = functional.binary_cross_entropy_with_logits
        parts: list[tuple[int | slice, Any, float]] = [
            (encoding.METAPHOR, binary, 1.0),
            (encoding.FIGURE, binary, 0.6),
            (encoding.BEGINS, binary, 0.3),
            (encoding.NOVELTY, functional.mse_loss, 2.0),
            (encoding.TAG, functional.cross_entropy, 0.1),
            (encoding.SHAPE, functional.cross_entropy, 0.2),
        ]
        total = torch.zeros(())
        for columns, measure, weight in parts:
            known = ~targets[:, columns].reshape(len(targets), -1)[:, 0].isnan()
            pair = outputs[known][:, columns], targets[known][:, columns]
            total = total + weight * measure(*pair, reduction="sum")
        return total / _WORDS_PER_BATCH

    def head_tensors(self) -> dict[str, NDArray[Any]]:
        return {f"head.{name}": each.numpy() for name, each in self.head.state_dict().items()}

    def reference(self, ids: list[int]) -> Tensor:
        states: Tensor = self.backbone([ids])[0, self.checked_tokens]
        return states


def public_epochs(store: DataStore, epochs: int, seed: int) -> list[list[Targets]]:
    """VUA in every epoch, with a fresh sample of the sources that teach spans."""
    held_out, rng = HeldOut.from_store(store), random.Random(seed)
    sentences = vua.read(store, "train") + vua.read(store, "dev")
    comparisons = [
        written.MarkedSentence(question.text, (mark,))
        for question in figqa.read(store, "train")
        if (mark := mark_figure(question))
    ]

    def idioms(name: str, figurative: bool) -> list[Targets]:
        pairs = dict(impli.read(store, name)).items()
        short = [pair for pair in pairs if len(pair[0]) < 170]
        return [finder_data.from_idiom_pair(*pair, figurative) for pair in short]

    sources = [
        (list(map(finder_data.from_labelled, sentences)), 1.0),
        (list(map(finder_data.from_marked, written.read_marked("train"))), 0.7),
        (list(map(finder_data.from_marked, comparisons)), 0.07),
        (idioms("fig_context_magpie_e", True), 0.1),
        (idioms("lit_context_magpie_ne", False), 0.5),
    ]
    kept = [(held_out.drop(each, lambda targets: targets.text), share) for each, share in sources]
    return [
        [targets for each, share in kept for targets in rng.sample(each, int(share * len(each)))]
        for _ in range(epochs)
    ]


def own_epochs(sentences: Sequence[LabelledSentence], epochs: int) -> list[list[Targets]]:
    """A user's annotations, with only the project's own examples beside them."""
    examples = list(map(finder_data.from_labelled, sentences))
    return [examples + list(map(finder_data.from_marked, written.read_marked("train")))] * epochs


def train_finder(
    epochs: Sequence[Sequence[Targets]], output: Path, *, seed: int, base: BaseModel = ROBERTA
) -> Adapter:
    torch.manual_seed(seed)
    tensors = fit(FinderTask(base), epochs, output, seed=seed, learning_rate=LEARNING_RATE)
    return Adapter.write(output, "finder", base, tensors, SETTINGS)
