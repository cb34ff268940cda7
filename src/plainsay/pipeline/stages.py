"""Choosing each stage's model and loading it when first needed.

The imports wait inside the methods because NumPy and ONNX Runtime are slow to load.
"""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from plainsay.models.manifest import CARD, Device, Stage, shipped_folder
from plainsay.protocols import Grader, Proposer

if TYPE_CHECKING:
    from plainsay.find.finder import NetworkFinder
    from plainsay.models.adapter import Adapter
    from plainsay.models.loading import Runtime

T = TypeVar("T")


@dataclass
class Stages:
    """A stage is given as a folder, as an object, or as None for the shipped model."""

    given_finder: str | Path | None
    given_proposer: Proposer | str | Path | None
    given_grader: Grader | str | Path | None
    corpus: str | Path | None
    endpoint: str | None
    endpoint_model: str | None
    threads: int | None
    device: Device
    _loaded: dict[str, Any] = field(default_factory=dict)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def finder(self) -> "NetworkFinder":
        from plainsay.find.finder import NetworkFinder

        return self._once("finder", lambda: NetworkFinder(*self._model("finder")))

    def grader(self) -> Grader:
        return self._once("grader", self._load_grader)

    def proposer(self, depth: int) -> Proposer:
        """`depth` is how many of a word's candidates the grader reads."""
        return self._once(f"proposer {depth}", lambda: self._load_proposer(depth))

    def version(self, stage: Stage) -> str:
        given = self._given(stage)
        if stage == "grader" and self._folder(stage) and _holds_paper_grader(self._folder(stage)):
            return self.grader().version
        if self._folder(stage):
            return self._model(stage)[0].version
        return str(getattr(given, "version", type(given).__name__))

    def _once(self, name: str, load: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = load()
            loaded: T = self._loaded[name]
            return loaded

    def _given(self, stage: Stage) -> Any:
        return getattr(self, f"given_{stage}")

    def _folder(self, stage: Stage) -> Any:
        given = self._given(stage)
        if given is None:
            return shipped_folder(stage)
        return Path(given) if isinstance(given, str | Path) else None

    def _model(self, stage: Stage) -> tuple["Adapter", "Runtime"]:
        from plainsay.models.adapter import Adapter
        from plainsay.models.loading import Runtime

        return Adapter.open(self._folder(stage), stage), Runtime(self.device, self.threads)

    def _load_grader(self) -> Grader:
        folder = self._folder("grader")
        if folder is None:
            grader: Grader = self._given("grader")
            return grader
        if _holds_paper_grader(folder):
            from plainsay.grade.paper.loading import load_grader

            return load_grader(folder)
        from plainsay.grade.cross_encoder import CrossEncoder

        return CrossEncoder(*self._model("grader"))

    def _load_proposer(self, depth: int) -> Proposer:
        if self._folder("proposer") is None:
            given: Proposer = self._given("proposer")
            return given
        from plainsay.pipeline.graded import GradedProposer
        from plainsay.propose.default import MaskedProposer

        sources: list[Proposer] = []
        if self.endpoint:
            from plainsay.propose.chat import ChatProposer

            sources.append(ChatProposer(self.endpoint, self.endpoint_model))
        sources.append(self._once("masked", lambda: MaskedProposer(*self._model("proposer"))))
        graded = GradedProposer(sources, self.grader(), depth)
        if self.corpus is None:
            return graded
        from plainsay.patterns.combined import CombinedProposer

        return CombinedProposer(graded, self.corpus)


def _holds_paper_grader(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / CARD).read_bytes())["stage"] == "cnn-lstm")
    except (OSError, ValueError, KeyError, TypeError):
        return False  # Opening it as an adapter says what is wrong.
