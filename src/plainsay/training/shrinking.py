"""Making a trained model smaller in rounds: each prunes it, and then trains it to recover."""

import hashlib
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch

from plainsay.models.adapter import Adapter
from plainsay.models.manifest import CARD
from plainsay.training.loop import TrainingTask, fit, make_batches
from plainsay.training.pruning import prune

T = TypeVar("T")
LEARNING_RATE = 4e-4
_ROUNDS, _CUTS_A_ROUND, _BATCHES_A_CUT = 3, 2, 30
_BATCH_TOKENS = 1024


def shrink(
    teacher: Adapter,
    open_task: Callable[[Adapter], TrainingTask[T]],
    examples: Sequence[T],
    work: Path,
    *,
    early_examples: int,
    share: float,
    epochs: int,
    seed: int,
) -> Adapter:
    """Each finished round is kept under `work`, so a run can resume. The last is returned.

    Args:
        teacher: The model to start from.
        open_task: Makes a model ready to train, with every layer tuned.
        examples: What it learns from.
        work: A folder that the caller removes.
        early_examples: How many of them each round but the last takes.
        share: How much of the base's layer weights to keep.
        epochs: How often the last round takes them all.
        seed: For the samples and the training.
    """
    student, run = teacher, work / digest((teacher.digest, examples, share, epochs, seed))
    for number in range(1, _ROUNDS + 1):
        folder = run / str(number)
        if not (folder / CARD).exists():
            torch.manual_seed(seed)
            rng = random.Random(seed + number)
            sample = rng.sample(examples, min(len(examples), early_examples))
            task = open_task(student)
            batches = make_batches(task, sample, _BATCH_TOKENS, rng)
            for cut in range(1, _CUTS_A_ROUND + 1):
                done = (number - 1 + cut / _CUTS_A_ROUND) / _ROUNDS
                probes = map(task.eval().probe, rng.choices(batches, k=_BATCHES_A_CUT))
                # Early cuts do little harm, so they are the largest.
                prune(task.backbone, probes, share + (1 - share) * (1 - done) ** 2)
            tensors = fit(
                task,
                [examples] * epochs if number == _ROUNDS else [sample],
                folder,
                seed=seed,
                learning_rate=LEARNING_RATE,
                batch_tokens=_BATCH_TOKENS,
            )
            teacher.saved_as(folder, tensors)
        student = Adapter.open(folder, teacher.stage)
    return student


def digest(recipe: object) -> str:
    return hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
