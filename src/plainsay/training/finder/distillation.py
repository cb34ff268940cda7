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
from plainsay.find.encoding import BEGINS, FIGURATIVE, NEEDED, NOVELTY, TAG, TERM
from plainsay.find.passages import split_passages
from plainsay.find.scoring import WordScorer
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.models.manifest import CARD, ROBERTA
from plainsay.models.network import sigmoid
from plainsay.training.finder.pruning import prune
from plainsay.training.finder.targets import Targets
from plainsay.training.finder.task import FinderTask
from plainsay.training.loop import fit, make_batches

EPOCHS = 2
SHARE = 0.45
LEARNING_RATE = 4e-4
_ROUNDS, _CUTS_A_ROUND, _BATCHES_A_CUT = 3, 2, 30
_WORDS_A_ROUND = 60_000
_BATCH_TOKENS = 1024
_MOST_WORDS = 200
# They are short, and hold most of the literal uses of words that are usually figurative.
_OWN_EXAMPLE_REPEATS = 3
# Below this, a word's novelty and edges are never read, and the teachers' are noise.
_PLAUSIBLE = 0.1


def gather(texts: Iterable[str], held_out: HeldOut) -> list[Targets]:
    """The passages of `texts` and the project's own examples, with no labels."""
    examples = [Targets(passage) for text in texts for passage in split_passages(text)]
    if not examples:
        raise InputError("The files hold no sentences to learn from.")
    own = written.read_marked("train") * _OWN_EXAMPLE_REPEATS
    examples += [Targets.of_sentence(each.text) for each in own]
    kept = held_out.drop(examples, lambda example: example.text)
    return [example for example in kept if len(example.words) <= _MOST_WORDS]


def distil(
    teachers: Sequence[Adapter],
    examples: Sequence[Targets],
    output: Path,
    *,
    share: float,
    epochs: int,
    seed: int,
) -> Adapter:
    """The student starts as the first teacher. Each finished step is kept, so a run can resume.

    Where an example has labels of its own, they count as much as the teachers' answers.
    """
    if teachers[0].base.repository != ROBERTA.repository:
        raise InputError(
            f"The first teacher is the one pruned, and must be a {ROBERTA.repository}."
        )
    recipe = [teacher.digest for teacher in teachers], examples, share, seed
    work = output / "small-finder.partial"
    run = work / _digest(recipe)
    _label(examples, np.mean([_outputs(each, examples, work) for each in teachers], axis=0))
    student, words = teachers[0], sum(len(example.words) for example in examples)
    for number in range(1, _ROUNDS + 1):
        last = number == _ROUNDS
        folder = output if last else run / str(number)
        if not (folder / CARD).exists():
            torch.manual_seed(seed)
            rng = random.Random(seed + number)
            sample = rng.sample(
                examples, min(len(examples), len(examples) * _WORDS_A_ROUND // words)
            )
            task = FinderTask(ROBERTA, student, dropout=0)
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
            Adapter.write(folder, "finder", ROBERTA, tensors, teachers[0].settings)
        student = Adapter.open(folder, "finder")
    shutil.rmtree(work)
    return student


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def _outputs(teacher: Adapter, examples: Sequence[Targets], folder: Path) -> Floats:
    """A row for every word of every example."""
    path = folder / f"{_digest((teacher.digest, examples))}.npy"
    if not path.exists():
        scorer, passages = WordScorer(teacher, Runtime()), [each.passage for each in examples]
        title = f"Labelling with {teacher.version}"
        labelled = tqdm(scorer.score(passages), title, len(passages), mininterval=5)
        rows = [scored.outputs for passage in labelled for scored in passage]
        folder.mkdir(parents=True, exist_ok=True)
        np.save(partial := path.with_suffix(".part.npy"), np.concatenate(rows))
        partial.replace(path)
    outputs: Floats = np.load(path)
    return outputs


def _label(examples: Sequence[Targets], outputs: Floats) -> None:
    for column in (FIGURATIVE, NEEDED, BEGINS, TERM):
        outputs[:, column] = sigmoid(outputs[:, column])
    outputs[:, TAG] = softmax(outputs[:, TAG], axis=1)
    plain = outputs[:, [FIGURATIVE, NEEDED]].max(axis=1) < _PLAUSIBLE
    outputs[plain, BEGINS] = outputs[plain, NOVELTY] = np.nan
    ends = np.cumsum([len(example.words) for example in examples])
    for example, taught in zip(examples, np.split(outputs, ends[:-1]), strict=True):
        own = example.values
        example.values = np.where(np.isnan(own + taught), np.fmax(own, taught), (own + taught) / 2)


def _probes(task: FinderTask, batches: Sequence[Sequence[Targets]]) -> Iterator[Tensor]:
    """Random sums of the outputs, weighted most where the model is least sure of a metaphor."""
    for batch in batches:
        outputs = task.eval().forward(batch)
        weights = torch.full_like(outputs, 0.03)
        chance = outputs[:, [FIGURATIVE, NEEDED]].detach().sigmoid()
        weights[:, [FIGURATIVE, NEEDED]] = (chance * (1 - chance)).sqrt()
        yield (outputs * weights * torch.randn_like(outputs).sign()).sum()
