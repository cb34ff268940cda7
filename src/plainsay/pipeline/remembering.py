"""The judge with a memory. It never sees more than one sentence."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from plainsay.models.memory import Recall
from plainsay.protocols import Judge, Slot

T = TypeVar("T")


class RememberingJudge:
    def __init__(self, judge: Judge, recall: Recall) -> None:
        self._judge, self._recall = judge, recall

    def meanings(self, asked: Sequence[tuple[Slot, Sequence[str]]]) -> list[list[float]]:
        return self._answers("meanings", asked, self._judge.meanings)

    def edits(self, asked: Sequence[tuple[Slot, str]]) -> list[float]:
        return self._answers("edits", asked, self._judge.edits)

    def _answers(
        self, topic: str, asked: Sequence[T], work: Callable[[list[T]], Iterable[object]]
    ) -> list[Any]:
        def as_json(new: list[T]) -> Iterable[bytes]:
            return (json.dumps(each, default=float).encode() for each in work(new))

        stored = self._recall.answers(asked, lambda each: (topic, each), as_json)
        return list(map(json.loads, stored))
