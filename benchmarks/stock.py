"""Our adapters, merged and unquantised, on stock runtimes. Batches are sorted and padded."""

import io
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnx
import torch
import transformers

from plainsay.models.adapter import Adapter
from plainsay.models.download import base_file
from plainsay.models.loading import Runtime
from plainsay.models.manifest import WEIGHTS
from plainsay.models.weights import Weights
from plainsay.training.backbone import load_tokenizer

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

RUNTIMES = (
    "transformers fp32",
    "PyTorch bf16",
    "ONNX Runtime fp32",
    "ONNX Runtime int8",
    "OpenVINO",
    "OpenVINO int8",
)
_BATCH_TOKENS = 1024
_LOADERS = {
    "states": transformers.AutoModel,
    "words": transformers.AutoModelForMaskedLM,
    "pooled": transformers.AutoModelForSequenceClassification,
}


class Merged(torch.nn.Module):
    """Gives what our graph gives, for the picked tokens only."""

    def __init__(self, adapter: Adapter) -> None:
        super().__init__()
        weights = Weights(adapter)
        self.output, tensors = adapter.output, weights.trained
        self.model = _LOADERS[self.output].from_pretrained(base_file(adapter.base, WEIGHTS).parent)
        self.vocabulary = torch.tensor(tensors.get("vocabulary", [0])).long()
        none = np.zeros((1, self.model.config.hidden_size), np.float32)
        self.hints = torch.nn.Embedding.from_pretrained(torch.tensor(tensors.get("hints", none)))
        for name in (name[:-2] for name in tensors if name.endswith(".a")):
            layer, (matrix, bias) = self.model.base_model.get_submodule(name), weights.dense(name)
            layer.weight.data, layer.bias.data = torch.tensor(matrix.T), torch.tensor(bias)
        for layer in self.model.base_model.encoder.layer:
            attention, width = layer.attention.self, layer.attention.output.dense.weight.shape[1]
            attention.num_attention_heads = width // attention.attention_head_size
        self.eval().requires_grad_(False)

    def forward(self, ids, mask, hints, picks):
        embedded = self.model.get_input_embeddings()(ids) + self.hints(hints)
        states = self.model.base_model(
            inputs_embeds=embedded, attention_mask=mask
        ).last_hidden_state
        states = states.flatten(0, 1)[picks]
        if self.output == "pooled":
            states = self.model.pooler(states[:, None])
        if self.output == "words":
            states = self.model.lm_head(states)[:, self.vocabulary]
        return states.float()


def _forward(model: Merged, runtime: str, calibration: list[tuple]):
    if runtime in RUNTIMES[:2]:
        model = model.bfloat16() if runtime.endswith("bf16") else model
        return lambda *inputs: model(*map(torch.from_numpy, inputs)).numpy()
    names, exported = ["ids", "mask", "hints", "picks"], io.BytesIO()
    ids, mask = torch.full((2, 9), 5), torch.tensor([[1] * 9, [1] * 8 + [0]])
    example = ids, mask, 0 * ids, torch.arange(3)
    axes = {name: {0: "rows", 1: "length"} for name in names[:3]} | {"picks": {0: "n"}}
    torch.onnx.export(model, example, exported, input_names=names, dynamic_axes=axes, dynamo=False)
    if runtime.startswith("OpenVINO"):
        # Importing either of these sends telemetry.
        sys.modules["openvino.tools.ovc"] = sys.modules["openvino_telemetry"] = None
        import openvino

        core = openvino.Core()
        network = core.read_model(exported.getvalue())
        if runtime.endswith("int8"):
            import nncf

            data = nncf.Dataset([dict(zip(names, each, strict=True)) for each in calibration])
            kind = nncf.ModelType.TRANSFORMER
            network = nncf.quantize(network, data, model_type=kind, subset_size=len(calibration))
        compiled = core.compile_model(network, "CPU")
        return lambda *inputs: compiled(list(inputs))[0]
    import onnxruntime

    graph = exported.getvalue()
    if runtime.endswith("int8"):
        from onnxruntime.quantization import quantize_dynamic

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "int8.onnx")
            quantize_dynamic(onnx.load_from_string(graph), path, ["MatMul"], per_channel=True)
            graph = path.read_bytes()
    session = onnxruntime.InferenceSession(graph)
    return lambda *inputs: session.run(None, dict(zip(names, inputs, strict=True)))[0]


class StockNetwork:
    """Stands in for `plainsay.models.network.Network`."""

    def __init__(self, adapter: Adapter, runtime: str) -> None:
        self._model, self._runtime, self._forward = Merged(adapter), runtime, None
        self.tokenizer = load_tokenizer(adapter.base)
        self._padding = self._model.model.config.pad_token_id

    def run_ahead(self, works, reduce):
        """All at once, which gives the least padding. These runtimes use every core on a batch."""
        works = list(works)
        sequences, picks = ([each for work in works for each in work[at]] for at in (0, 1))
        hints = [each for work in works if work.hints for each in work.hints[1]]
        yield from self.run(sequences, picks, reduce, hints)

    def run(self, sequences, picks=None, reduce=lambda outputs: outputs, hints=None):
        """The first call, which is not timed, also calibrates a runtime that needs it."""
        batches = list(self._batches(sequences, picks, hints))
        if not batches:
            return []
        if not self._forward:
            self._forward = _forward(self._model, self._runtime, [given for _, given in batches])
        results = {}
        for batch, given in batches:
            ends = np.cumsum([len(picks[index]) for index in batch])
            parts = np.split(reduce(self._forward(*given)), ends[:-1])
            results.update(zip(batch, parts, strict=True))
        return [results[index] for index in range(len(sequences))]

    def _batches(self, sequences, picks, hints):
        order = sorted(range(len(sequences)), key=lambda i: len(sequences[i]))
        while order:
            length = len(sequences[order[-1]])
            batch = [order.pop() for _ in range(min(len(order), -(-_BATCH_TOKENS // length)))]
            ids = np.full((len(batch), length), self._padding)
            hinted = np.zeros_like(ids)
            for row, index in enumerate(batch):
                ids[row, : len(sequences[index])] = sequences[index]
                hinted[row, : len(sequences[index])] = hints[index] if hints else 0
            wanted = [row * length + np.asarray(picks[index]) for row, index in enumerate(batch)]
            mask = (ids != self._padding).astype(np.int64)
            yield batch, (ids, mask, hinted, np.concatenate(wanted))


@contextmanager
def running_on(runtime: str):
    """Every model loaded inside the block runs on this runtime."""

    @cache
    def load(folder, stage):
        return StockNetwork(Adapter.open(folder, stage), runtime)

    with patch.object(Runtime, "load", lambda _, adapter: load(adapter.folder, adapter.stage)):
        yield
