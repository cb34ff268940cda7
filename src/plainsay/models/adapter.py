"""What we trained, on disk: a folder with `model.json` and `adapter.safetensors`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from plainsay.errors import ModelError
from plainsay.models.manifest import BASES, CARD, TENSORS, BaseModel, OutputKind, Stage

# Version 2 added pruned layers, and 3 the finder's hints and terms. An older release would
# misread either.
FORMAT_VERSION = 3
# A folder saved before its card named an output has the one that its stage had then.
_UNNAMED_OUTPUTS = {"proposer": "words", "grader": "pooled"}

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Adapter:
    """`digest` identifies the tensors. `settings` holds the stage's thresholds and the like."""

    folder: Path
    stage: Stage
    base: BaseModel
    digest: str
    settings: dict[str, Any]
    output: OutputKind

    @classmethod
    def open(cls, folder: Path, stage: Stage) -> "Adapter":
        try:
            card = json.loads((folder / CARD).read_text("utf-8"))
            if card["format_version"] > FORMAT_VERSION:
                raise ModelError(f"{folder} was saved by a newer plainsay. Upgrade to open it.")
            if card["stage"] != stage:
                raise ModelError(f"{folder} holds a {card['stage']}, not a {stage}.")
            output = card.get("output", _UNNAMED_OUTPUTS.get(stage, "states"))
            return cls(folder, stage, BASES[card["base"]], card["digest"], card["settings"], output)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(
                f"{folder} is not a model written by `plainsay train` ({error})."
            ) from error

    @classmethod
    def write(
        cls,
        folder: Path,
        stage: Stage,
        base: BaseModel,
        tensors: dict[str, NDArray[Any]],
        settings: dict[str, Any],
        output: OutputKind = "states",
    ) -> "Adapter":
        folder.mkdir(parents=True, exist_ok=True)
        content = save(tensors)
        (folder / TENSORS).write_bytes(content)
        card = {
            "format_version": FORMAT_VERSION,
            "stage": stage,
            "base": base.repository,
            "output": output,
            "digest": hashlib.sha256(content).hexdigest()[:12],
            "settings": settings,
        }
        (folder / CARD).write_text(json.dumps(card, indent=1) + "\n", "utf-8")
        return cls.open(folder, stage)

    @property
    def version(self) -> str:
        return f"{self.stage}-{self.digest}"

    def tensors(self) -> dict[str, NDArray[Any]]:
        try:
            return load_file(self.folder / TENSORS)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"{self.folder / TENSORS} is damaged or missing.") from error

    def updated(self, tensors: dict[str, NDArray[Any]], settings: dict[str, Any]) -> "Adapter":
        """Save again with these tensors and settings added."""
        merged = self.tensors() | tensors, self.settings | settings
        return self.write(self.folder, self.stage, self.base, *merged, self.output)
