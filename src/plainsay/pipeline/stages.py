"""Choosing each stage's model and loading it when first needed.

The imports wait inside the methods because NumPy and ONNX Runtime are slow to load.
"""

import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from plainsay.models.manifest import CARD, Stage, shipped_folder
from plainsay.models.memory import Recall
from plainsay.pipeline.options import Options
from plainsay.pipeline.remembering import RememberingJudge
from plainsay.protocols import Finder, Grader, Judge, Memory, Proposer, Reader, Tagger

if TYPE_CHECKING:
    from plainsay.models.adapter import Adapter
    from plainsay.models.loading import Runtime

T = TypeVar("T")


class Stages:
    """`options` gives each stage as a folder, as an object, or as None for the shipped model.

    With a `memory`, the finder and the judge are asked nothing twice.
    """

    def __init__(self, options: Options, memory: Memory | None = None) -> None:
        self._options = options
        self._memory = memory
        self._loaded: dict[str, Any] = {}
        self._lock = threading.RLock()

    def finder(self, all_words: bool = False) -> Finder:
        """The shipped finder leaves `all_words` to a second model. A user's own does both."""
        return self._given_or(
            self._for("word-finder") if all_words else "finder", self._load_finder
        )

    def judge(self) -> Judge:
        return self._given_or("judge", self._load_judge)

    def tagger(self) -> Tagger:
        from plainsay.domains.tagger import NetworkTagger

        return self._given_or(
            "tagger", lambda folder: NetworkTagger(*self._model("tagger", folder))
        )

    def grader(self) -> Grader:
        return self._given_or("grader", self._load_grader)

    def proposer(self) -> Proposer:
        """The proposer alone, with nothing graded."""
        return self._given_or("proposer", self._load_proposer)

    def reader(self) -> Reader:
        """The endpoint if one is named, or else the local generative model."""
        if endpoint := self._options.endpoint:
            from plainsay.pipeline.endpoint_reader import EndpointReader

            return self._once(
                "deep", lambda: EndpointReader(endpoint, self._options.endpoint_model)
            )
        return self._given_or("deep", self._load_reader)

    def graded_proposer(self, depth: int) -> Proposer:
        """The proposer, with the endpoint and the corpus if they are named, through the grader.

        Args:
            depth: How many of a word's candidates the grader reads.
        """
        return self._once(f"graded proposer {depth}", lambda: self._join_proposers(depth))

    def version(self, stage: Stage) -> str:
        stage = self._for(stage)
        folder = self._folder(stage)
        if folder and not (stage == "grader" and _holds_paper_grader(folder)):
            return self._model(stage, folder)[0].version
        model = self.grader() if folder else self._given(stage)
        return str(getattr(model, "version", type(model).__name__))

    def identity(self, stage: Stage) -> str:
        """Its version, and its card, whose thresholds can change while its tensors do not."""
        folder = self._folder(self._for(stage))
        version = self.version(stage)
        return ascii((version, folder and (folder / CARD).read_bytes(), self._options.device))

    def _recall(self, stage: Stage) -> Recall | None:
        return None if self._memory is None else Recall(self._memory, self.identity(stage))

    def _for(self, stage: Stage) -> Stage:
        return "finder" if stage == "word-finder" and self._options.finder is not None else stage

    def _once(self, name: str, load: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = load()
            loaded: T = self._loaded[name]
            return loaded

    def _given_or(self, stage: Stage, load: Callable[[Path], T]) -> T:
        folder = self._folder(stage)
        return self._once(stage, lambda: load(folder) if folder else self._given(stage))

    def _given(self, stage: Stage) -> Any:
        return getattr(self._options, "deep_model" if stage == "deep" else stage, None)

    def _folder(self, stage: Stage) -> Path | None:
        given = self._given(stage)
        if given is None:
            return shipped_folder(stage)
        return Path(given) if isinstance(given, str | Path) else None

    def _model(self, stage: Stage, folder: Path) -> tuple["Adapter", "Runtime"]:
        from plainsay.models.adapter import Adapter
        from plainsay.models.loading import Runtime

        return Adapter.open(folder, stage), Runtime(self._options.device, self._options.threads)

    def _load_finder(self, folder: Path) -> Finder:
        from plainsay.find.finder import NetworkFinder

        stage: Stage = "word-finder" if folder == shipped_folder("word-finder") else "finder"
        return NetworkFinder(*self._model(stage, folder), self._recall(stage))

    def _load_judge(self, folder: Path) -> Judge:
        from plainsay.grade.judge import NetworkJudge

        judge, recall = NetworkJudge(*self._model("judge", folder)), self._recall("judge")
        return RememberingJudge(judge, recall) if recall else judge

    def _load_proposer(self, folder: Path) -> Proposer:
        from plainsay.propose.default import MaskedProposer

        return MaskedProposer(*self._model("proposer", folder))

    def _load_reader(self, folder: Path) -> Reader:
        from plainsay.meanings.deep import LocalReader

        return LocalReader(*self._model("deep", folder))

    def _load_grader(self, folder: Path) -> Grader:
        if _holds_paper_grader(folder):
            from plainsay.grade.paper.loading import load_grader

            return load_grader(folder)
        from plainsay.grade.cross_encoder import CrossEncoder

        return CrossEncoder(*self._model("grader", folder))

    def _join_proposers(self, depth: int) -> Proposer:
        from plainsay.pipeline.graded import GradedProposer

        options = self._options
        sources: list[Proposer] = []
        if options.endpoint:
            from plainsay.propose.chat import ChatProposer

            sources.append(ChatProposer(options.endpoint, options.endpoint_model))
        graded = GradedProposer([*sources, self.proposer()], self.grader(), depth)
        if options.corpus is None:
            return graded
        from plainsay.patterns.combined import CombinedProposer

        return CombinedProposer(graded, options.corpus)


def _holds_paper_grader(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / CARD).read_bytes())["stage"] == "cnn-lstm")
    except (OSError, ValueError, KeyError, TypeError):
        return False  # Opening it as an adapter says what is wrong.
