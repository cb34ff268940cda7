"""Fitting the tagger's head to readings that were computed once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from plainsay.domains.reading import Reading
from plainsay.domains.tagger import COUNTS, SOURCES, Votes, gather_votes
from plainsay.models.adapter import Floats

EPOCHS = 6
LEARNING_RATE, _VOTE_RATE = 1e-3, 0.1
_BATCH, _DECAY, _DROPOUT = 256, 2.0, 0.4


class Lesson(NamedTuple):
    """`sources` and `targets` are 1 for each acceptable domain. All 0 means not labelled."""

    reading: Reading
    sources: Floats
    targets: Floats
    target_weight: float = 1.0


def remember(lessons: Sequence[Lesson]) -> tuple[dict[str, NDArray[Any]], list[Votes]]:
    """The labels of each word and mark, and each lesson's votes from all the other lessons."""
    counts: dict[int, Floats] = defaultdict(lambda: np.zeros(COUNTS, np.float32))
    shares = list(map(_own_counts, lessons))
    for own in shares:
        for key, row in own.items():
            counts[key] += row
    votes = []
    for lesson, own in zip(lessons, shares, strict=True):
        keys = *lesson.reading.word_keys, lesson.reading.key
        others = np.array([counts[key] - own.get(key, 0) for key in keys])
        votes.append(gather_votes(lesson.reading, others[:-1], others[-1]))
    kept = sorted(key for key, row in counts.items() if row.any())
    return {
        "remembered.keys": np.array(kept, np.uint32),
        "remembered.counts": np.minimum([counts[key] for key in kept], 255).astype(np.uint8),
    }, votes


def _own_counts(lesson: Lesson) -> dict[int, Floats]:
    """In a phrase, the source is credited only to the words that are listed under it."""
    reading, row = lesson.reading, np.concatenate([lesson.sources, lesson.targets])
    credited = (reading.listed @ lesson.sources > 0) | (len(reading.word_keys) == 1)
    keys = [key for key, is_source in zip(reading.word_keys, credited, strict=True) if is_source]
    return dict.fromkeys([*keys, reading.key], row)


class _Standardised(nn.Linear):
    """Learns on standardised `rows`, and exports weights for raw ones."""

    def __init__(self, rows: Floats, outputs: int) -> None:
        super().__init__(rows.shape[1], outputs)
        nn.init.zeros_(self.weight)
        nn.init.zeros_(self.bias)
        self.rows = torch.from_numpy(rows)
        self.spread, self.mean = torch.std_mean(self.rows, dim=0)
        self.spread += 1e-4
        self.rows.sub_(self.mean).div_(self.spread)

    def at(self, rows: Tensor) -> Tensor:
        return self.forward(nn.functional.dropout(self.rows[rows], _DROPOUT, self.training))

    def export(self, name: str) -> dict[str, Tensor]:
        weight = self.weight / self.spread
        return {f"{name}.weight": weight, f"{name}.bias": self.bias - weight @ self.mean}


class TrainedHead(nn.Module):
    """The same sums as `domains.tagger.Head`, over all the lessons.

    `listed` has the vector and the sources of each word in the word list. They are learnt with no
    context, so that a word that is not listed is placed by its likeness to those that are.
    """

    def __init__(self, lessons: Sequence[Lesson], listed: tuple[Floats, Floats]) -> None:
        super().__init__()
        self.remembered, votes = remember(lessons)
        readings = [each.reading for each in lessons]
        self.sources, self.targets, self.target_weights = (
            torch.tensor(np.array([getattr(each, name) for each in lessons], np.float32))
            for name in Lesson._fields[1:]
        )
        self.words = _Standardised(np.vstack([each.words for each in readings]), len(SOURCES) + 1)
        self.scene = _Standardised(np.array([r.scene for r in readings]), self.targets.shape[1])
        self.word_votes = torch.from_numpy(np.concatenate([each.sources for each in votes]))
        self.scene_votes = torch.from_numpy(np.array([each.targets for each in votes]))
        self.lengths = torch.tensor([len(each.words) for each in readings])
        self.firsts = self.lengths.cumsum(0) - self.lengths
        self.bids, self.source_votes = (nn.Parameter(torch.ones(3)) for _ in range(2))
        self.target_votes = nn.Parameter(torch.ones(self.scene_votes.shape[1]))
        vectors, self.listed_sources = map(torch.from_numpy, listed)
        self.own = slice(-vectors.shape[1], None)
        self.listed_vectors = (vectors - self.words.mean[self.own]) / self.words.spread[self.own]

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        lengths = self.lengths[batch]
        places = torch.arange(int(lengths.max()))
        is_word = places < lengths[:, None]
        rows = (self.firsts[batch, None] + places)[is_word]
        outputs, votes = self.words.at(rows), self.word_votes[rows]
        bids = torch.full(is_word.shape, -torch.inf)
        bids[is_word] = outputs[:, -1] + votes.amax(2) @ self.bids
        by_word = torch.zeros(*is_word.shape, len(SOURCES))
        by_word[is_word] = outputs[:, :-1] + self.source_votes @ votes
        targets = self.scene.at(batch) + self.target_votes @ self.scene_votes[batch]
        return (bids.softmax(1)[..., None] * by_word).sum(1), targets

    def loss(self, batch: Tensor) -> Tensor:
        sources, targets = self(batch)
        drawn = torch.randint(len(self.listed_vectors), (len(batch) // 2,))
        alone = self.listed_vectors[drawn] @ self.words.weight[:-1, self.own].T
        return (
            _surprise(sources, self.sources[batch]).sum()
            + _surprise(alone, self.listed_sources[drawn]).sum()
            + _surprise(targets, self.targets[batch]) @ self.target_weights[batch]
        ) / len(batch)

    def fit(self, epochs: int) -> None:
        votes = [self.bids, self.source_votes, self.target_votes]
        groups: list[dict[str, Any]] = [
            {"params": [*self.words.parameters(), *self.scene.parameters()]},
            {"params": votes, "lr": _VOTE_RATE, "weight_decay": 0},
        ]
        optimiser = torch.optim.AdamW(groups, LEARNING_RATE, weight_decay=_DECAY)
        batches = [
            b for _ in range(epochs) for b in torch.randperm(len(self.lengths)).split(_BATCH)
        ]
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
        for batch in batches:
            optimiser.zero_grad()
            torch.autograd.backward(self.loss(batch))
            optimiser.step()
            schedule.step()

    @torch.no_grad()
    def export(self) -> dict[str, NDArray[Any]]:
        tensors = self.words.export("words") | self.scene.export("scene")
        tensors |= dict(self.named_parameters(recurse=False))
        return {f"head.{n}": each.detach().numpy() for n, each in tensors.items()} | self.remembered


def _surprise(logits: Tensor, acceptable: Tensor) -> Tensor:
    """Minus the log of the chance of any acceptable domain, or 0 where none is labelled."""
    allowed = (acceptable > 0) | (acceptable.sum(1, keepdim=True) == 0)
    return logits.logsumexp(1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(1)
