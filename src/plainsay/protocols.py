"""What the `Interpreter` asks of a proposer and of a grader."""

from collections.abc import Sequence
from typing import Protocol

from plainsay.results import Grade, Paraphrase, Slot


class Proposer(Protocol):
    def propose(self, slots: Sequence[Slot], top: int) -> list[list[Paraphrase]]:
        """For each slot, up to `top` paraphrases, best first, ready to replace its target."""


class Grader(Protocol):
    @property
    def version(self) -> str:
        """Names the model in reports."""

    def grade(self, pairs: Sequence[tuple[str, str]]) -> list[Grade]:
        """A grade for each (metaphor, candidate) pair, in order."""
