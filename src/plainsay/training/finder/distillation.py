"""A small finder, pruned from a trained one in rounds while it learns to answer as teachers do."""

import hashlib
import random
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor
from tqdm import tqdm

from plainsay.datasets import written
from plainsay.datasets.leakage import HeldOut
from plainsay.errors import InputError
from plainsay.find.encoding import BEGINS, FIGURE, METAPHOR, NOVELTY, SHAPE, TAG
from plainsay.find.finder import NetworkFinder
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.models.manifest import CARD, ROBERTA
from plainsay.models.network import sigmoid
from plainsay.text.sentences import split_sentences
from plainsay.training.finder.pruning import prune
from plainsay.training.finder.targets import Targets
from plainsay.training.finder.task import SETTINGS, FinderTask
from plainsay.training.loop import fit, make_batches

EPOCHS = 2
SHARE = 0.45
LEARNING_RATE = 4e-4
_RANK = 48
# A student's scores are less extreme than those of a finder that learnt from labels.
_SETTINGS = SETTINGS | {"figure_threshold": 0.7}
_ROUNDS, _CUTS_A_ROUND, _BATCHES_A_CUT = 3, 2, 30
_SENTENCES_A_ROUND = 8000
_BATCH_TOKENS = 1024
_MOST_WORDS = 80
# They are short, and hold most of the literal uses of words that are usually figurative.
_OWN_EXAMPLE_REPEATS = 3
_LABELLED_AT_ONCE = 2048
# Below this, a word's novelty and shape are never read, and the teachers' are noise.
_PLAUSIBLE = 0.1


def gather(texts: Iterable[str], held_out: HeldOut) -> list[Targets]:
    """The sentences of `texts` and the project's own examples, not yet labelled."""
    sentences = [text[start:end] for text in texts for start, end in split_sentences(text)]
    if not sentences:
        raise InputError("The files hold no sentences to learn from.")
    sentences += [each.text for each in written.read_marked("train")] * _OWN_EXAMPLE_REPEATS
    examples = map(Targets, held_out.drop(sentences, str))
    return [example for example in examples if len(example.words) <= _MOST_WORDS]


def distil(
    teachers: Sequence[Adapter],
    examples: Sequence[Targets],
    output: Path,
    *,
    share: float,
    epochs: int,
    seed: int,
) -> Adapter:
    """The student starts as the first teacher. Each finished step is kept, so a run can resume."""
    if teachers[0].base.repository != ROBERTA.repository:
        raise InputError(
            f"The first teacher is the one pruned, and must be a {ROBERTA.repository}."
        )
    recipe = [teacher.digest for teacher in teachers], examples, share, seed
    work = output / "small-finder.partial"
    run = work / _digest(recipe)
    _label(examples, np.mean([_outputs(each, examples, work) for each in teachers], axis=0))
    student = teachers[0]
    for number in range(1, _ROUNDS + 1):
        last = number == _ROUNDS
        folder = output if last else run / str(number)
        if not (folder / CARD).exists():
            torch.manual_seed(seed)
            rng = random.Random(seed + number)
            sample = rng.sample(examples, min(len(examples), _SENTENCES_A_ROUND))
            task = FinderTask(ROBERTA, student, _RANK, dropout=0)
            batches = make_batches(task, sample, _BATCH_TOKENS, rng)
            for cut in range(1, _CUTS_A_ROUND + 1):
                done = (number - 1 + cut / _CUTS_A_ROUND) / _ROUNDS
                probes = _probes(task, rng.choices(batches, k=_BATCHES_A_CUT))
                # Early cuts do little harm, so they are the largest.
                prune(task.backbone, probes, share + (1 - share) * (1 - done) ** 2)
            tensors = fit(
                task,
                [examples] * epochs if last else [sample],
                folder,
                seed=seed,
                learning_rate=LEARNING_RATE,
                batch_tokens=_BATCH_TOKENS,
            )
            Adapter.write(folder, "finder", ROBERTA, tensors, _SETTINGS)
        student = Adapter.open(folder, "finder")
    shutil.rmtree(work)
    return student


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def _outputs(teacher: Adapter, examples: Sequence[Targets], folder: Path) -> Floats:
    """A row for every word of every example."""
    path = folder / f"{_digest((teacher.digest, examples))}.npy"
    if not path.exists():
        finder = NetworkFinder(teacher, Runtime())
        sentences = [(example.text, example.words) for example in examples]
        starts = range(0, len(sentences), _LABELLED_AT_ONCE)
        rows = [
            scored.outputs
            for start in tqdm(starts, f"Labelling with {teacher.version}", mininterval=5)
            for scored in finder.score(sentences[start : start + _LABELLED_AT_ONCE])
        ]
        folder.mkdir(parents=True, exist_ok=True)
        np.save(partial := path.with_suffix(".part.npy"), np.concatenate(rows))
        partial.replace(path)
    outputs: Floats = np.load(path)
    return outputs


def _label(examples: Sequence[Targets], outputs: Floats) -> None:
    for column in (METAPHOR, FIGURE, BEGINS):
        outputs[:, column] = sigmoid(outputs[:, column])
    for columns in (TAG, SHAPE):
        outputs[:, columns] = softmax(outputs[:, columns], axis=1)
    plain = outputs[:, FIGURE] < _PLAUSIBLE
    outputs[plain, BEGINS] = outputs[plain, SHAPE] = np.nan
    outputs[plain & (outputs[:, METAPHOR] < _PLAUSIBLE), NOVELTY] = np.nan
    ends = np.cumsum([len(example.words) for example in examples])
    for example, values in zip(examples, np.split(outputs, ends[:-1]), strict=True):
        example.values = values


def _probes(task: FinderTask, batches: Sequence[Sequence[Targets]]) -> Iterator[Tensor]:
    """Random sums of the outputs, weighted most where the model is least sure of a metaphor."""
    for batch in batches:
        outputs = task.eval().forward(batch)
        weights = torch.full_like(outputs, 0.03)
        chance = outputs[:, [METAPHOR, FIGURE]].detach().sigmoid()
        weights[:, [METAPHOR, FIGURE]] = (chance * (1 - chance)).sqrt()
        yield (outputs * weights * torch.randn_like(outputs).sign()).sum()
