"""Asking a model only what it has not answered before."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from plainsay.protocols import Memory

T = TypeVar("T")


@dataclass(frozen=True)
class Recall:
    """One model's part of a `memory`. `model` names all that its answers depend on."""

    memory: Memory
    model: str

    def answers(
        self,
        asked: Sequence[T],
        describe: Callable[[T], object],
        work: Callable[[list[T]], Iterable[bytes]],
    ) -> list[bytes]:
        """An answer for each question. `work` gets those whose description is new, each once."""
        keys = [ascii((self.model, describe(each))) for each in asked]
        known = self.memory.get(keys)
        if new := {key: each for key, each in zip(keys, asked, strict=True) if key not in known}:
            fresh = dict(zip(new, work(list(new.values())), strict=True))
            self.memory.put(fresh)
            known |= fresh
        return [known[key] for key in keys]
