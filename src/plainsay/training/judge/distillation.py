"""A small judge, pruned from a trained one while it learns from that one and from the labels."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from plainsay.grade.judge import JudgeNetwork
from plainsay.models.adapter import Adapter
from plainsay.models.loading import Runtime
from plainsay.models.network import sigmoid
from plainsay.training.judge.task import Answered, JudgeTask
from plainsay.training.shrinking import digest, shrink

EPOCHS = 1
SHARE = 0.5
_EARLY_EXAMPLES = 7000
_EXAMPLES_A_PART = 5000


def distil(
    teacher: Adapter,
    examples: Sequence[Answered],
    work: Path,
    *,
    share: float,
    epochs: int,
    seed: int,
) -> Adapter:
    """The pruned network, in a folder under `work`. It is yet to be calibrated."""
    return shrink(
        teacher,
        partial(JudgeTask, whole=True),
        list(_taught(teacher, examples, work)),
        work,
        early_examples=_EARLY_EXAMPLES,
        share=share,
        epochs=epochs,
        seed=seed,
    )


def _taught(teacher: Adapter, examples: Sequence[Answered], work: Path) -> Iterator[Answered]:
    """The teacher's answer counts as much as the label."""
    network = JudgeNetwork(teacher, Runtime())
    work.mkdir(parents=True, exist_ok=True)
    for first in tqdm(range(0, len(examples), _EXAMPLES_A_PART), f"Asking {teacher.version}"):
        part = examples[first : first + _EXAMPLES_A_PART]
        questions = [each.question for each in part]
        path = work / f"{digest((teacher.digest, questions))}.npy"
        if not path.exists():
            np.save(unfinished := path.with_suffix(".part.npy"), network.answer(questions))
            unfinished.replace(path)
        chances = iter(sigmoid(np.load(path)))
        for question, wanted in part:
            yield Answered(question, [((next(chances) + row) / 2).tolist() for row in wanted])
