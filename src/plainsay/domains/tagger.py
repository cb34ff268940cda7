"""The tagger: marked spans in, source and target domains out."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plainsay.domains import SOURCE_DOMAINS, TARGET_DOMAINS
from plainsay.domains.reading import Reader, Reading
from plainsay.errors import ModelError
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.loading import Runtime
from plainsay.models.network import apply_head

SOURCES, TARGETS = list(SOURCE_DOMAINS), list(TARGET_DOMAINS)
# A row of counts has the sources and then the targets.
COUNTS = len(SOURCES) + len(TARGETS)
_MARKS_AT_ONCE = 1024


class Votes(NamedTuple):
    """What the word lists and the remembered labels say: (word, voter, source), (voter, target)."""

    sources: Floats
    targets: Floats


def gather_votes(reading: Reading, by_word: Floats, by_mark: Floats) -> Votes:
    """`by_word` and `by_mark` count the labels that training gave to the same words."""
    split = len(SOURCES)
    whole = np.broadcast_to(_shares(by_mark[:split]), reading.listed.shape)
    return Votes(
        np.stack([reading.listed, _shares(by_word[:, :split]), whole], axis=1),
        np.vstack([reading.cues, _shares(by_mark[split:])]),
    )


def _shares(counts: Floats) -> Floats:
    """Smaller where there are few labels to go by."""
    shares: Floats = counts / (counts.sum(axis=-1, keepdims=True) + 1)
    return shares


class Head:
    """Each word scores every source, and bids for a share of the say. The scene scores targets."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        self._weights = {
            name.removeprefix("head."): tensor.astype(np.float32)
            for name, tensor in tensors.items()
            if name.startswith("head.")
        }
        self._rows = {key: row for row, key in enumerate(tensors["remembered.keys"].tolist())}
        self._counts = np.vstack([tensors["remembered.counts"], np.zeros(COUNTS, np.uint8)])

    def scores(self, reading: Reading) -> tuple[Floats, Floats]:
        """Logits for the sources and for the targets."""
        rows = [self._rows.get(key, -1) for key in (*reading.word_keys, reading.key)]
        counts = self._counts[rows].astype(np.float32)
        votes, weights = gather_votes(reading, counts[:-1], counts[-1]), self._weights
        outputs = self._dense(reading.words, "words")
        bids = outputs[:, -1] + np.einsum("wv,v->w", votes.sources.max(axis=2), weights["bids"])
        say = np.exp(bids - bids.max())
        by_word = outputs[:, :-1] + np.einsum("wvd,v->wd", votes.sources, weights["source_votes"])
        targets = self._dense(reading.scene[None], "scene")[0]
        return (
            np.einsum("w,wd->d", say / say.sum(), by_word),
            targets + np.einsum("vd,v->d", votes.targets, weights["target_votes"]),
        )

    def _dense(self, rows: Floats, name: str) -> Floats:
        return apply_head(rows, self._weights[f"{name}.weight"]) + self._weights[f"{name}.bias"]


class NetworkTagger:
    """The default `Tagger`.

    Args:
        adapter: The trained model.
        runtime: Where it runs.
    """

    def __init__(self, adapter: Adapter, runtime: Runtime) -> None:
        if (adapter.settings.get("sources"), adapter.settings.get("targets")) != (SOURCES, TARGETS):
            raise ModelError(f"{adapter.folder} was trained on other lists of domains.")
        self._reader = Reader(runtime.load(adapter))
        self._head = Head(adapter.tensors())

    def tag(self, spans: Sequence[tuple[str, int, int]]) -> list[tuple[str, str]]:
        named = []
        for first, stop in pairwise([*range(0, len(spans), _MARKS_AT_ONCE), len(spans)]):
            windows = [self._reader.encoder.encode(*span) for span in spans[first:stop]]
            for sources, targets in map(self._head.scores, self._reader.read(windows)):
                named.append((SOURCES[sources.argmax()], TARGETS[targets.argmax()]))
        return named
