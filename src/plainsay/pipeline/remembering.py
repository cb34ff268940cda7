"""The judge and the proposer, with a memory. Neither sees more than one sentence."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from plainsay.models.memory import Recall
from plainsay.protocols import Judge, Proposer, Slot
from plainsay.results import Paraphrase
from plainsay.schema import load

T = TypeVar("T")


class RememberingJudge:
    def __init__(self, judge: Judge, recall: Recall) -> None:
        self._judge, self._recall = judge, recall

    def meanings(self, asked: Sequence[tuple[Slot, Sequence[str]]]) -> list[list[float]]:
        return _answers(self._recall, "meanings", asked, self._judge.meanings)

    def edits(self, asked: Sequence[tuple[Slot, str]]) -> list[float]:
        return _answers(self._recall, "edits", asked, self._judge.edits)


class RememberingProposer:
    def __init__(self, proposer: Proposer, recall: Recall) -> None:
        self._proposer, self._recall = proposer, recall

    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        def work(new: list[Slot]) -> Iterable[object]:
            return (list(map(asdict, offers)) for offers in self._proposer.propose(new, top))

        stored = _answers(self._recall, f"top {top}", slots, work)
        return [[load(Paraphrase, each) for each in offers] for offers in stored]


def _answers(
    recall: Recall, topic: str, asked: Sequence[T], work: Callable[[list[T]], Iterable[object]]
) -> list[Any]:
    def as_json(new: list[T]) -> Iterable[bytes]:
        return (json.dumps(each, default=float).encode() for each in work(new))

    return list(map(json.loads, recall.answers(asked, lambda each: (topic, each), as_json)))
