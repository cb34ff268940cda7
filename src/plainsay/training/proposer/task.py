"""Training the masked language model to fill a figure's place with literal words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from plainsay.models.adapter import Adapter
from plainsay.models.manifest import ROBERTA, BaseModel
from plainsay.propose.encoding import SlotEncoder, answer_tokens
from plainsay.training.backbone import Backbone, load_tokenizer
from plainsay.training.loop import TrainingTask, fit
from plainsay.training.proposer.sources import Answered

EPOCHS = 3
LEARNING_RATE = 5e-4
_FIRST_LAYER = 3
_FUNCTION_WORDS = ("a", "an", "the", "very")


class ProposerTask(TrainingTask[Answered]):
    """Learns the first token of each answer. The lexicon supplies the rest of longer ones."""

    checked_tokens = (2,)

    def __init__(self, base: BaseModel) -> None:
        super().__init__()
        self.backbone = Backbone(base, "words", _FIRST_LAYER)
        tokenizer = load_tokenizer(base)
        self.encoder = SlotEncoder(tokenizer)
        self.vocabulary = answer_tokens(tokenizer)
        self.columns = {token: column for column, token in enumerate(self.vocabulary)}
        decoder = self.backbone.pretrained.lm_head.decoder
        self.decoder = decoder.weight[self.vocabulary], decoder.bias[self.vocabulary]

    def _encode(self, example: Answered) -> tuple[list[int], int]:
        text, start, end = example.text, example.start, example.end
        target = text[start:end]
        return self.encoder.encode(text[:start], target, text[end:])

    def sequences(self, example: Answered) -> list[list[int]]:
        return [self._encode(example)[0]]

    def _logits(self, states: Tensor) -> Tensor:
        head = self.backbone.pretrained.lm_head
        pooled = head.layer_norm(functional.gelu(head.dense(states)))
        return functional.linear(pooled, *self.decoder).float()

    def loss(self, batch: Sequence[Answered]) -> Tensor:
        sequences, masks = zip(*map(self._encode, batch), strict=True)
        logits = self._logits(self.backbone(sequences)[range(len(batch)), masks])
        wanted = torch.zeros_like(logits)
        for row, example in enumerate(batch):
            for answer, weight in example.answers.items():
                column = self.columns.get(self.encoder.tokens(answer)[0])
                if column is not None and answer.split()[0] not in _FUNCTION_WORDS:
                    # The model's own answers are single words, so half a phrase counts for less.
                    wanted[row, column] += weight * (0.4 if " " in answer else 1)
        return functional.cross_entropy(logits, functional.normalize(wanted, p=1))

    def head_tensors(self) -> dict[str, NDArray[Any]]:
        return {"vocabulary": np.array(self.vocabulary, np.int32)}

    def reference(self, ids: list[int]) -> Tensor:
        return self._logits(self.backbone([ids])[0, self.checked_tokens])


def train_language_model(
    epochs: Sequence[Sequence[Answered]], output: Path, *, seed: int
) -> Adapter:
    torch.manual_seed(seed)
    task = ProposerTask(ROBERTA)
    tensors = fit(task, epochs, output, seed=seed, learning_rate=LEARNING_RATE, batch_tokens=768)
    return Adapter.write(output, "proposer", ROBERTA, tensors, {}, "words")
