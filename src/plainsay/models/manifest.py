"""The pinned base models, and where prepared models are kept."""

import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import platformdirs

Stage = Literal["finder", "word-finder", "judge", "proposer", "grader"]
STAGES: tuple[Stage, ...] = get_args(Stage)
WEIGHTS, TOKENIZER, CONFIG = "model.safetensors", "tokenizer.json", "config.json"
GRAPH, PROBE, EMBEDDINGS = "graph.onnx", "probe.onnx", "embeddings.npy"
CARD, TENSORS = "model.json", "adapter.safetensors"
# The name of a graph that takes distances in place of positions.
RELATIVE = "relative"
# Set while a model is downloaded or prepared, which draws its own progress bar.
PREPARING = threading.Event()

Device = Literal["cpu", "cuda"]
# What a network gives for a token: its last state, that state through the base model's pooler, or
# a score for each word that could stand there.
OutputKind = Literal["states", "pooled", "words"]
Precision = Literal["int8", "float16", "float32"]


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
BASES = {base.repository: base for base in (ROBERTA, DEBERTA)}


def cache_folder() -> Path:
    return Path(os.environ.get("PLAINSAY_CACHE") or platformdirs.user_cache_dir("plainsay"))


def shipped_folder(stage: Stage) -> Path:
    return Path(__file__).parent / "adapters" / stage
