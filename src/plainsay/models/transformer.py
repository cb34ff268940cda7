"""RoBERTa and DeBERTa as ONNX graphs over sequences laid end to end, so with no padding.

Inputs: `embedded` (tokens, width); for each run of equally long sequences, their `lengths` and its
`sizes` in tokens; `picks` (the tokens whose outputs are wanted); and `places` (each token's
position or, for DeBERTa, each distance's row in its table). The output has a row for each pick.
"""

import numpy as np
from onnx import helper

from plainsay.models.adapter import Floats
from plainsay.models.graph import Graph
from plainsay.models.manifest import RELATIVE, OutputKind
from plainsay.models.weights import Weights


class TransformerWriter:
    def __init__(self, graph: Graph, weights: Weights) -> None:
        self.graph, self.weights = graph, weights
        self.head_width: int = (
            weights.config["hidden_size"] // weights.config["num_attention_heads"]
        )
        self.epsilon: float = weights.config["layer_norm_eps"]
        self.relative = "encoder.rel_embeddings.weight" in weights
        if self.relative:
            graph.name = RELATIVE
        code = helper.np_dtype_to_tensor_dtype(graph.dtype)
        self.embedded = graph.node("Cast", graph.input("embedded", np.float16), to=code)
        self.picks = graph.input("picks", np.int64)
        self.lengths = graph.input("lengths", np.int64)
        self.sizes = graph.input("sizes", np.int64)
        self.places = graph.input("places", np.int64)

    def write(self, output: OutputKind) -> str:
        graph, weights = self.graph, self.weights
        states = self.embedded
        if not self.relative:
            table = weights["embeddings.position_embeddings.weight"][2:]
            table = table + weights["embeddings.token_type_embeddings.weight"]
            states = graph.node("Add", states, graph.node("Gather", table, self.places))
        states = self._norm(states, "embeddings.LayerNorm")
        layers = weights.config["num_hidden_layers"]
        for number in range(layers):
            states = self._layer(states, f"encoder.layer.{number}", number == layers - 1)
        if output == "pooled":
            return self._gelu(states, "pooler.dense")
        if output == "words":
            # Small, and the source of most of the error when it is in int8.
            states = graph.node("Gelu", graph.exact(states, *weights.dense("lm_head.dense")))
            states = self._norm(states, "lm_head.layer_norm")
            vocabulary = weights.trained["vocabulary"]
            decoder = weights["embeddings.word_embeddings.weight"][vocabulary].T
            return graph.dense(states, decoder, weights["lm_head.bias"][vocabulary])
        return states

    def _layer(self, states: str, layer: str, last: bool) -> str:
        attended = self._attention(states, f"{layer}.attention.self")
        if last:
            states, attended = (
                self.graph.node("Gather", x, self.picks) for x in (states, attended)
            )
        states = self._residual(attended, states, f"{layer}.attention.output", after_gelu=False)
        widened = self._gelu(states, f"{layer}.intermediate.dense")
        return self._residual(widened, states, f"{layer}.output", after_gelu=True)

    def _attention(self, states: str, name: str) -> str:
        graph = self.graph
        names = [f"{name}.{part}{'_proj' * self.relative}" for part in ("query", "key", "value")]
        matrix, bias = self.weights.dense(*names)
        joined = graph.dense(states, matrix, bias, self.weights.input_peaks(names[0]))
        heads = len(bias) // 3 // self.head_width
        scale = (self.head_width * (3 if self.relative else 1)) ** -0.5
        tables = []
        if self.relative:
            of_query, of_key, _ = np.split((self._positions() @ matrix + bias) * scale, 3, axis=1)
            tables = [self._near_rows(of_key, 0), self._near_rows(of_query, 1)]

        def attend(run: str, length: str) -> str:
            batch = graph.node(
                "Reshape", run, graph.node("Concat", [-1], length, [len(bias)], axis=0)
            )
            query, key, value = graph.nodes("Split", 3, batch, axis=2, num_outputs=3)
            extra = []
            if tables:
                forward, back = map(self._by_distance, (query, key), tables)
                back = graph.node("Transpose", back, perm=[0, 1, 3, 2])
                extra = ["", "", graph.node("Add", forward, back)]
            attended = graph.node(
                "MultiHeadAttention", query, key, value, *extra, num_heads=heads, scale=scale
            )
            return graph.node("Flatten", attended, axis=2)

        return graph.for_each(joined, self.sizes, self.lengths, attend)

    def _positions(self) -> Floats:
        table = self.weights["encoder.rel_embeddings.weight"]
        centred = table - table.mean(axis=1, keepdims=True)
        normal = centred / np.sqrt(centred.var(axis=1, keepdims=True) + self.epsilon)
        gain, bias = (self.weights[f"encoder.LayerNorm.{part}"] for part in ("weight", "bias"))
        positions: Floats = normal * gain + bias
        return positions

    def _near_rows(self, positions: Floats, direction: int) -> str:
        """The distances within the longest sequence: (head, head width, 2 * longest)."""
        node = self.graph.node
        rows = node("Gather", positions, node("Gather", self.places, np.int64(direction)))
        return node("Transpose", node("Reshape", rows, [0, -1, self.head_width]), perm=[1, 2, 0])

    def _by_distance(self, content: str, table: str) -> str:
        """Each token's score for its distance to each other: (sequence, head, length, length)."""
        node = self.graph.node
        length = node("Shape", content, start=1, end=2)
        middle = node("Div", node("Shape", table, start=2), [2])
        rows = node("Slice", table, node("Sub", middle, length), node("Add", middle, length), [2])
        content = node("Reshape", content, [0, 0, -1, self.head_width])
        scores = node("MatMul", node("Transpose", content, perm=[0, 2, 1, 3]), rows)
        # Rows are 2L long. Reading them as rows of 2L - 1 shifts each by one more than the last.
        shorter = node("Sub", node("Add", length, length), [1])
        start = node("Sub", length, [1])
        stop = node("Add", start, node("Mul", length, shorter))
        flat = node("Slice", node("Reshape", scores, [0, 0, -1]), start, stop, [2])
        shifted = node("Reshape", flat, node("Concat", [0, 0], length, shorter, axis=0))
        return node("Slice", shifted, [0], length, [3])

    def _gelu(self, states: str, name: str) -> str:
        matrix, bias = self.weights.dense(name)
        peaks = self.weights.input_peaks(name)
        return self.graph.node("Gelu", self.graph.dense(states, matrix, bias, peaks))

    def _residual(self, inputs: str, skipped: str, name: str, after_gelu: bool) -> str:
        matrix, bias = self.weights.dense(f"{name}.dense")
        # GELU's outputs are too uneven for fixed scales.
        peaks = None if after_gelu else self.weights.input_peaks(f"{name}.dense")
        product = self.graph.dense(inputs, matrix, bias, peaks, after_gelu)
        # The fused SkipLayerNormalization is several times slower on a CPU.
        return self._norm(self.graph.node("Add", product, skipped), f"{name}.LayerNorm")

    def _norm(self, states: str, name: str) -> str:
        gain, shift = (self.weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return self.graph.node("LayerNormalization", states, gain, shift, epsilon=self.epsilon)
