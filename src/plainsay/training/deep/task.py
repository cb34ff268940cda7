"""Tuning the top layers of a generative model to explain a figure in a line or two."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForCausalLM

from plainsay.meanings.deep_wording import DeepEncoder
from plainsay.models.adapter import Adapter
from plainsay.models.download import base_file
from plainsay.models.manifest import CONFIG, SMOLLM, WEIGHTS, BaseModel
from plainsay.training.backbone import DTYPE, load_tokenizer, pad
from plainsay.training.deep.sources import Example
from plainsay.training.loop import TrainingTask, fit
from plainsay.training.low_rank import LowRank

EPOCHS = 1
_LEARNING_RATE, _LATER_RATE = 1e-3, 0.6
_TUNED_LAYERS, _RANK = 10, 8
_BATCH_TOKENS = 512
_MEASURED = ("o_proj", "down_proj")


class Decoder(nn.Module):
    """A frozen Llama with low-rank adapters on top. It notes channels' sizes, for quantisation.

    The first `skipped` tokens have huge activations of their own, and are left out of those.
    """

    def __init__(self, base: BaseModel, skipped: int) -> None:
        super().__init__()
        base_file(base, WEIGHTS)
        folder = base_file(base, CONFIG).parent
        self.pretrained: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=DTYPE)
        self.pretrained.requires_grad_(False)
        self._skipped, self._peaks = skipped, dict[str, Tensor]()
        first_tuned = self.pretrained.config.num_hidden_layers - _TUNED_LAYERS
        for name, layer in list(self.pretrained.model.named_modules()):
            if not isinstance(layer, nn.Linear):
                continue
            if int(name.split(".")[1]) >= first_tuned:
                layer.bias = nn.Parameter(torch.zeros(layer.out_features))
                self.pretrained.model.set_submodule(name, layer := LowRank(layer, _RANK, True))
            if name.endswith(_MEASURED):
                layer.register_forward_pre_hook(partial(self._note, name))

    def _note(self, name: str, _layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks = inputs[0].detach()[:, self._skipped :].abs().amax((0, 1))
        self._peaks[name] = torch.maximum(peaks, self._peaks.get(name, peaks))

    def log_chances(self, sequences: Sequence[list[int]], firsts: Sequence[int]) -> Tensor:
        """Of each sequence's tokens from its place in `firsts` on, laid end to end."""
        ids = pad(sequences)
        states = self.pretrained.model(ids[:, :-1], use_cache=False).last_hidden_state
        places = torch.arange(1, ids.shape[1])
        lengths = torch.tensor([len(each) for each in sequences])
        wanted = (places >= torch.tensor(firsts)[:, None]) & (places < lengths[:, None])
        logits = self.pretrained.lm_head(states[wanted]).float()
        return -functional.cross_entropy(logits, ids[:, 1:][wanted], reduction="none")

    def restore(self, tensors: dict[str, NDArray[Any]]) -> None:
        for name, each in self.pretrained.named_parameters():
            if each.requires_grad:
                each.data = torch.tensor(tensors[name]).float()

    def export(self) -> dict[str, NDArray[Any]]:
        tensors = {n: each for n, each in self.pretrained.named_parameters() if each.requires_grad}
        tensors |= {f"model.{name}.peak": each for name, each in self._peaks.items()}
        return {name: each.detach().half().numpy() for name, each in tensors.items()}


class DeepTask(TrainingTask[Example]):
    backbone: Any
    checked_tokens = ()

    def __init__(self, base: BaseModel, start: Adapter | None) -> None:
        super().__init__()
        self._encoder = DeepEncoder(load_tokenizer(base))
        self.backbone = Decoder(base, len(self._encoder.opening))
        if start:
            self.backbone.restore(start.tensors())

    def _prompt(self, example: Example) -> list[int]:
        return self._encoder.opening + self._encoder.prompt(example.passage)

    def sequences(self, example: Example) -> list[list[int]]:
        return [self._prompt(example) + self._encoder.answer(example.reading, example.complete)]

    def loss(self, batch: Sequence[Example]) -> Tensor:
        if not self.training:  # Channels were measured in training, so no pass need be repeated.
            return torch.zeros(())
        sequences = [self.sequences(each)[0] for each in batch]
        firsts = [len(self._prompt(each)) for each in batch]
        loss: Tensor = -self.backbone.log_chances(sequences, firsts).mean()
        return loss

    def head_tensors(self) -> dict[str, NDArray[Any]]:
        return {}

    def reference(self, ids: list[int]) -> Tensor:
        chances: Tensor = self.backbone.log_chances([ids], [1])
        return chances


def train_deep(
    epochs: Sequence[Sequence[Example]],
    output: Path,
    *,
    seed: int,
    base: BaseModel = SMOLLM,
    start: Adapter | None = None,
) -> Adapter:
    """Given `start`, carries on from that model at a lower learning rate."""
    torch.manual_seed(seed)
    tensors = fit(
        DeepTask(base, start),
        epochs,
        output,
        seed=seed,
        learning_rate=_LEARNING_RATE * (_LATER_RATE if start else 1),
        batch_tokens=_BATCH_TOKENS,
    )
    return Adapter.write(output, "deep", base, tensors, {}, "text")
