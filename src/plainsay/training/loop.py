"""The training loop that every stage shares: seeded, resumable, batched by length."""

import hashlib
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from tqdm import tqdm

from plainsay.training.backbone import Backbone

T = TypeVar("T")
CHECKPOINT = "checkpoint.pt"
_STEPS_PER_CHECKPOINT = 100
_CALIBRATION_BATCHES = 40
_WARM_UP = 0.06


class TrainingTask(nn.Module, Generic[T]):
    """A backbone with a head, and how to learn from examples of one type."""

    backbone: Backbone
    checked_tokens: tuple[int, ...]

    def sequences(self, example: T) -> list[list[int]]:
        """The token ids that the backbone reads for one example."""
        raise NotImplementedError

    def loss(self, batch: Sequence[T]) -> Tensor:
        raise NotImplementedError

    def head_tensors(self) -> dict[str, NDArray[Any]]:
        raise NotImplementedError

    def restore(self, tensors: dict[str, NDArray[Any]], head: str = "head") -> None:
        """Take up the weights of a saved model whose head is one linear layer."""
        self.backbone.restore(tensors)
        state = {name: torch.tensor(tensors[f"{head}.{name}"]) for name in ("weight", "bias")}
        self.get_submodule("head").load_state_dict(state)

    def reference(self, ids: list[int]) -> Tensor:
        """What the prepared model should give at the `checked_tokens` of `ids`."""
        raise NotImplementedError


def make_batches(
    task: TrainingTask[T], examples: Sequence[T], tokens: int, rng: random.Random
) -> list[list[T]]:
    def shape(example: T) -> tuple[int, int]:
        sequences = task.sequences(example)
        return max(map(len, sequences)), len(sequences)

    batches: list[list[T]] = [[]]
    rows = 0
    for example in sorted(examples, key=lambda example: shape(example)[0] + 3 * rng.random()):
        length, count = shape(example)
        if batches[-1] and (rows + count) * length > tokens:
            batches.append([])
            rows = 0
        batches[-1].append(example)
        rows += count
    rng.shuffle(batches)
    return batches


def fit(
    task: TrainingTask[T],
    epochs: Sequence[Sequence[T]],
    folder: Path,
    *,
    seed: int,
    learning_rate: float,
    batch_tokens: int = 512,
) -> dict[str, NDArray[Any]]:
    """Train on each epoch's examples in turn, and return the adapter's tensors.

    A checkpoint in `folder` lets the same run carry on after an interruption.
    """
    rng = random.Random(seed)
    batches = [batch for epoch in epochs for batch in make_batches(task, epoch, batch_tokens, rng)]
    trained = {name: each for name, each in task.named_parameters() if each.requires_grad}
    optimiser = torch.optim.AdamW(trained.values(), learning_rate, (0.9, 0.98), fused=True)

    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = folder / CHECKPOINT
    run = hashlib.sha256(repr((seed, learning_rate, batches)).encode()).hexdigest()
    first = 0
    if checkpoint.exists() and (saved := torch.load(checkpoint, weights_only=True))["run"] == run:
        task.load_state_dict(saved["trained"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        first = saved["step"]

    steps = range(first + 1, len(batches) + 1)
    progress = tqdm(steps, "Training", len(batches), initial=first, mininterval=5)
    average = 0.0
    for step in progress:
        done = step / (len(batches) + 1)
        optimiser.param_groups[0]["lr"] = learning_rate * min(done / _WARM_UP, 1 - done)
        torch.manual_seed(seed + step)
        loss = task.train().loss(batches[step - 1])
        loss.backward()
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        average += (loss.item() - average) / min(step - first, 50)
        progress.set_postfix(loss=f"{average:.3f}", refresh=False)
        if step % _STEPS_PER_CHECKPOINT == 0:
            state = {"trained": trained, "optimiser": optimiser.state_dict()}
            torch.save(state | {"run": run, "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    tensors = _export(task, batches[-_CALIBRATION_BATCHES:])
    checkpoint.unlink(missing_ok=True)
    return tensors


@torch.no_grad()
def _export(task: TrainingTask[T], calibration: Sequence[Sequence[T]]) -> dict[str, NDArray[Any]]:
    task.eval()
    for batch in calibration:
        task.loss(batch)
    # Known outputs let each user's machine check the model that it prepares.
    ids = task.sequences(calibration[0][0])[0]
    known = {
        "check.ids": np.array(ids),
        "check.picks": np.array(task.checked_tokens),
        "check.output": task.reference(ids).half().numpy(),
    }
    return task.backbone.export() | task.head_tensors() | known
