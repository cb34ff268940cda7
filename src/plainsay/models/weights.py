"""A base model's weights with our adapter merged in."""

import hashlib
import json
from typing import Any

import numpy as np
from safetensors import safe_open

from plainsay.errors import ModelError
from plainsay.models.adapter import Adapter, Floats
from plainsay.models.download import base_file
from plainsay.models.manifest import CONFIG, WEIGHTS


class Weights:
    """Reads one tensor at a time, by its name without the architecture's prefix."""

    def __init__(self, adapter: Adapter) -> None:
        self.trained = adapter.tensors()
        self.config: dict[str, Any] = json.loads(base_file(adapter.base, CONFIG).read_bytes())
        if "layers" in adapter.settings:  # It runs only the lowest of the base's.
            self.config["num_hidden_layers"] = adapter.settings["layers"]
        self._path = base_file(adapter.base, WEIGHTS)
        with self._path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != adapter.base.weights_sha256:
                raise ModelError(f"{self._path.resolve()} is damaged. Delete it and try again.")
        with safe_open(self._path, "np") as file:
            names = file.keys()
        self._names = {n.removeprefix("roberta.").removeprefix("deberta."): n for n in names}

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Floats:
        if name in self.trained:
            return self.trained[name].astype(np.float32)
        # Opened afresh each time, so that the pages already read do not stay in memory.
        with safe_open(self._path, "np") as file:
            tensor: Floats = file.get_tensor(self._names[name])
        return tensor

    def dense(self, *names: str) -> tuple[Floats, Floats]:
        """The (inputs, outputs) matrix and the bias of one layer, or of several side by side."""
        matrices = []
        for name in names:
            matrix = self[f"{name}.weight"]
            # A pruned layer lists the inputs and outputs that it keeps of the base's.
            for axis, kept in enumerate((f"{name}.outputs", f"{name}.inputs")):
                if kept in self.trained:
                    matrix = matrix.take(self.trained[kept], axis)
            if f"{name}.a" in self.trained:
                b, a = (self.trained[f"{name}.{part}"].astype(np.float32) for part in "ba")
                matrix = matrix + b @ a
            matrices.append(matrix)
        return np.concatenate(matrices).T, np.concatenate([self[f"{n}.bias"] for n in names])

    def input_peaks(self, name: str) -> Floats | None:
        """The largest value that training saw in each input channel of a layer."""
        peaks = self.trained.get(f"{name}.peak")
        return None if peaks is None else peaks.astype(np.float32)
