"""The lowest layers of the base model, untrained, as a network that runs in int8."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from plainsay.models.adapter import Adapter
from plainsay.models.manifest import ROBERTA
from plainsay.models.network import Network
from plainsay.models.preparation import prepare
from plainsay.training.backbone import Backbone


@torch.no_grad()
def calibrate(windows: Sequence[Sequence[int]], layers: int) -> dict[str, NDArray[Any]]:
    """The scales of the layers' inputs, and known outputs by which to check a prepared model."""
    backbone = Backbone(ROBERTA, first_layer=layers, rank=1).eval()
    encoder = backbone.pretrained.base_model.encoder
    encoder.layer = encoder.layer[:layers]
    backbone(windows)
    used = tuple(f"encoder.layer.{number}." for number in range(layers))
    peaks = {
        name: tensor
        for name, tensor in backbone.export().items()
        if name.startswith(used) and name.endswith(".peak")
    }
    return peaks | {
        "check.ids": np.array(windows[0]),
        "check.picks": np.array([1]),
        "check.output": backbone(windows[:1])[0, 1:2].half().numpy(),
    }


def build_network(tensors: dict[str, NDArray[Any]], folder: Path, layers: int) -> Network:
    """The head learns from the very numbers that it will be given in use."""
    prepare(Adapter.write(folder, "tagger", ROBERTA, tensors, {"layers": layers}), "int8", folder)
    return Network(folder)
