"""The finder's second round: a larger teacher labels more text for it."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from plainsay.datasets import coinco, impli, vua
from plainsay.datasets.leakage import HeldOut
from plainsay.datasets.store import DataStore
from plainsay.find.encoding import FIGURE, METAPHOR
from plainsay.find.finder import Finder
from plainsay.models.adapter import Adapter
from plainsay.models.loading import Runtime
from plainsay.models.manifest import ROBERTA_LARGE
from plainsay.models.network import sigmoid
from plainsay.training.finder import FinderTask, public_epochs
from plainsay.training.finder_data import Targets, from_labelled
from plainsay.training.loop import fit, make_batches

_TEACHER_EPOCHS, _TEACHER_RATE, _TEACHER_FIRST_LAYER = 2, 5e-4, 6
_TEACHER_SHARE = 0.6
_UNLABELLED_SENTENCES = 8000


def train_teacher(store: DataStore, folder: Path, seed: int) -> FinderTask:
    """It never sees the dev documents, so they can say how good it is."""
    examples = [from_labelled(sentence) for sentence in vua.read(store, "train")]
    examples = HeldOut.from_store(store).drop(examples, lambda targets: targets.text)
    torch.manual_seed(seed)
    teacher = FinderTask(ROBERTA_LARGE, _TEACHER_FIRST_LAYER)
    tensors = fit(
        teacher, [examples] * _TEACHER_EPOCHS, folder, seed=seed, learning_rate=_TEACHER_RATE
    )
    teacher.restore(tensors)
    return teacher


def unlabelled_sentences(store: DataStore, seed: int) -> list[Targets]:
    """IMPLI's sentences come from the British National Corpus, as VUA's do."""
    texts = {text for text, _ in impli.read(store, "fig_context_magpie_e")}
    texts |= {item.text for item in coinco.read(store)}
    usable = HeldOut.from_store(store).drop(sorted(t for t in texts if 20 < len(t) < 260), str)
    random.Random(seed).shuffle(usable)
    return [Targets(text) for text in usable[:_UNLABELLED_SENTENCES]]


@torch.no_grad()
def label(examples: Sequence[Targets], teacher: FinderTask, first_round: Adapter) -> None:
    """Both models vote on metaphors. The first round alone says what is worth explaining."""
    scored = Finder(first_round, Runtime()).score([(each.text, each.words) for each in examples])
    for example, sentence in zip(examples, scored, strict=True):
        example.values[:, [METAPHOR, FIGURE]] = sigmoid(sentence.outputs[:, [METAPHOR, FIGURE]])
    teacher.eval()
    for batch in tqdm(
        make_batches(teacher, examples, 1024, random.Random(0)), "Labelling", mininterval=5
    ):
        shares = teacher(batch)[:, METAPHOR].sigmoid().split([len(each.words) for each in batch])
        for example, share in zip(batch, shares, strict=True):
            example.values[:, METAPHOR] += _TEACHER_SHARE * (
                share.numpy() - example.values[:, METAPHOR]
            )


def second_round(
    store: DataStore, teacher: FinderTask, first_round: Adapter, seed: int
) -> list[list[Targets]]:
    examples = unlabelled_sentences(store, seed)
    label(examples, teacher, first_round)
    (labelled,) = public_epochs(store, 1, seed + 1)
    # The labelled text is already learnt by heart, so half of it is enough to anchor the model.
    return [examples + labelled[::2]]
