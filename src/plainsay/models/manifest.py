"""The pinned base models, and where prepared models are kept."""

import os
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar, get_args

import platformdirs

Stage = Literal["finder", "word-finder", "judge", "proposer", "grader", "tagger", "deep"]
ALL_STAGES: tuple[Stage, ...] = get_args(Stage)
# The deep model is large, so it is fetched only when it is asked for.
STAGES: tuple[Stage, ...] = tuple(stage for stage in ALL_STAGES if stage != "deep")
WEIGHTS, TOKENIZER, CONFIG = "model.safetensors", "tokenizer.json", "config.json"
GRAPH, EMBEDDINGS = "graph.onnx", "embeddings.npy"
CARD, TENSORS = "model.json", "adapter.safetensors"
# The name of a graph that takes distances in place of positions.
RELATIVE = "relative"
# Set while a model is downloaded or prepared, which draws its own progress bar.
PREPARING = threading.Event()

Device = Literal["cpu", "cuda"]
# What a network gives for a token: its last state, that state through the base model's pooler, or
# a score for each word that could stand there. A generative model gives text.
OutputKind = Literal["states", "pooled", "words", "text"]
Precision = Literal["int8", "float16", "float32"]


T = TypeVar("T")


class Count:
    """How far a slow model has got, for a status line to show. It is empty between calls."""

    text = ""

    def counting(self, items: Iterable[T], total: int) -> Iterator[T]:
        self.text = f"figure 1 of {total}"
        try:
            for done, item in enumerate(items, 1):
                self.text = f"figure {min(done + 1, total)} of {total}"
                yield item
        finally:
            self.text = ""


DEEP_PROGRESS = Count()


@dataclass(frozen=True)
class BaseModel:
    repository: str
    revision: str
    licence: str
    megabytes: int
    weights_sha256: str


ROBERTA = BaseModel(
    "FacebookAI/roberta-base",
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "MIT",
    500,
    "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
)
DEBERTA = BaseModel(
    "cross-encoder/nli-deberta-v3-base",
    "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    "Apache-2.0",
    746,
    "d8148c6d49e0a7925134294c56326c71fe0ab1dc390e37355e00c7efbb488afa",
)
SMOLLM = BaseModel(
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "31b70e2e869a7173562077fd711b654946d38674",
    "Apache-2.0",
    3423,
    "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
)
ENCODERS = {base.repository: base for base in (ROBERTA, DEBERTA)}
BASES = ENCODERS | {SMOLLM.repository: SMOLLM}


def cache_folder() -> Path:
    return Path(os.environ.get("PLAINSAY_CACHE") or platformdirs.user_cache_dir("plainsay"))


def shipped_folder(stage: Stage) -> Path:
    return Path(__file__).parent / "adapters" / stage
