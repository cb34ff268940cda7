"""Turning a base model and an adapter into the files that inference reads."""

import shutil
from pathlib import Path

import numpy as np

from plainsay.errors import ModelError, needs_extra
from plainsay.models.adapter import Adapter
from plainsay.models.download import base_file
from plainsay.models.graph import Graph
from plainsay.models.manifest import EMBEDDINGS, GRAPH, TOKENIZER, Precision
from plainsay.models.network import Network
from plainsay.models.transformer import TransformerWriter
from plainsay.models.weights import Weights

_LEAST_CORRELATION = 0.9


def prepare(adapter: Adapter, precision: Precision, folder: Path) -> None:
    if adapter.output == "text":
        with needs_extra("deep"):
            from plainsay.models.generator_preparation import prepare_generator

        return prepare_generator(adapter, folder)
    weights = Weights(adapter)
    shutil.copyfile(base_file(adapter.base, TOKENIZER), folder / TOKENIZER)
    # Kept outside the graph, so that only the rows in use are ever read.
    np.save(folder / EMBEDDINGS, weights["embeddings.word_embeddings.weight"].astype(np.float16))
    with (folder / "weights.bin").open("wb") as store:
        graph = Graph(precision, store)
        graph.save(TransformerWriter(graph, weights).write(adapter.output), folder / GRAPH)
    _check(Network(folder, "cuda" if precision == "float16" else "cpu", 1), weights)


def _check(network: Network, weights: Weights) -> None:
    """Integer arithmetic differs between processors, so compare with what training computed."""
    ids, picks, expected = (weights.trained[f"check.{part}"] for part in ("ids", "picks", "output"))
    (found,) = network.run([ids.tolist()], [picks.tolist()])
    correlation = np.corrcoef(found.ravel(), expected.ravel())[0, 1]
    if not correlation >= _LEAST_CORRELATION:
        raise ModelError(
            f"The prepared model gives wrong answers on this machine (r = {correlation:.2f} "
            "with known outputs). Upgrade onnxruntime, and report the processor if that fails."
        )
