"""The data sets overlap, so every stage's training data passes through this one filter."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from plainsay.datasets import figqa, mohx, munch, vua
from plainsay.datasets.ratings import read_paper_corpus
from plainsay.datasets.store import DataStore
from plainsay.text.words import fingerprint

T = TypeVar("T")


class HeldOut:
    """Sentences that no stage may train on, compared without case or punctuation."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._fingerprints = {fingerprint(sentence) for sentence in sentences}

    @classmethod
    def from_store(cls, store: DataStore) -> "HeldOut":
        # The paraphrase corpus is scored by cross-validation: only the grader's head may see it.
        corpus = read_paper_corpus(store)
        return cls(
            [
                *(sentence.text for sentence in vua.read(store, "test")),
                *(item.text for item in munch.read(store, "test")),
                *(question.text for question in figqa.read(store, "test")),
                *(verb.text for verb in mohx.read(store)),
                *(text for rated in corpus for text in (rated.metaphor, *rated.candidates)),
            ]
        )

    def drop(self, examples: Iterable[T], text: Callable[[T], str]) -> list[T]:
        return [each for each in examples if fingerprint(text(each)) not in self._fingerprints]
