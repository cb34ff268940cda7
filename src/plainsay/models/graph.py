"""Writing an ONNX graph, with matrix products in int8 or in floating point."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from plainsay.models.adapter import Floats
from plainsay.models.manifest import Precision

_FUSED = {"MatMulIntegerToFloat", "MultiHeadAttention", "Gelu"}
_INLINE_BYTES = 4096
_PAGE = 65536
# GELU never goes below -0.17. With 0 stored as 16, a row's maximum alone sets its scale.
_GELU_ZERO, _GELU_LEAST_PEAK = 16, 2.6
_SMOOTHING, _HEADROOM = 0.75, 1.1
# x86 without VNNI sums products in pairs, in 16 bits. With larger weights, that would overflow.
_LARGEST_WEIGHT = 64


class Graph:
    """Large constants go straight to `store`, the file beside the graph."""

    def __init__(self, precision: Precision, store: BinaryIO) -> None:
        self.name = "plainsay"
        self.precision = precision
        self.dtype = np.dtype(np.float16 if precision == "float16" else np.float32)
        self._store = store
        self._numbers = itertools.count()
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._inputs: list[Any] = []

    def input(self, name: str, dtype: Any) -> str:
        self._inputs.append(_typed(name, dtype))
        return name

    def constant(self, value: ArrayLike) -> str:
        array, name = np.asarray(value), f"c{len(self._constants)}"
        if array.dtype.kind == "f":
            array = array.astype(self.dtype)
        if array.nbytes < _INLINE_BYTES:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        code = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(
            name=name, data_type=code, dims=array.shape, data_location=TensorProto.EXTERNAL
        )
        offset = self._store.seek(-self._store.tell() % _PAGE, 1)
        self._store.write(array.tobytes())
        place = {"location": Path(self._store.name).name, "offset": offset, "length": array.nbytes}
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._constants.append(tensor)
        return name

    def nodes(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        """Add an operation with `count` outputs. An input that is not a name is a constant."""
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        outputs = [self._name() for _ in range(count)]
        domain = "com.microsoft" if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.nodes(kind, 1, *inputs, **attributes)[0]

    def for_each(self, rows: str, sizes: str, values: str, body: Callable[[str, str], str]) -> str:
        """Cut `rows` into runs of these sizes, apply `body` to each with its value, and rejoin."""
        pieces = self.node("SplitToSequence", rows, sizes), self.node("SplitToSequence", values)
        outer, self._nodes = self._nodes, []
        run, value = self._name(), self._name()
        given = [_typed(run, self.dtype), _typed(value, np.int64)]
        made = [_typed(body(run, value), self.dtype)]
        graph = helper.make_graph(self._nodes, run, given, made)
        self._nodes = outer
        joined = self.node("SequenceMap", *pieces, body=graph)
        return self.node("ConcatFromSequence", joined, axis=0)

    def _name(self) -> str:
        return f"n{next(self._numbers)}"

    def exact(self, rows: str, matrix: Floats, bias: Floats) -> str:
        return self.node("Add", self.node("MatMul", rows, matrix), bias)

    def dense(
        self,
        rows: str,
        matrix: Floats,
        bias: Floats,
        peaks: Floats | None = None,
        after_gelu: bool = False,
    ) -> str:
        """`rows @ matrix + bias`, for rows of shape (tokens, width).

        In int8, the scales are fixed by each channel's `peaks` in training. Without those, each
        token has its own scale. Either way, no answer depends on the rest of the batch.
        """
        if self.precision != "int8":
            return self.exact(rows, matrix, bias)
        if peaks is None:
            return self.node("Add", self._scaled_by_token(rows, matrix, after_gelu), bias)
        # Shifts the size of outlying channels into the weights (Xiao et al.'s SmoothQuant).
        peaks = np.maximum(peaks, 1e-2)
        steps = peaks**_SMOOTHING / np.abs(matrix).max(axis=1) ** (1 - _SMOOTHING)
        steps *= _HEADROOM * (peaks / steps).max() / 127
        codes = self.node("QuantizeLinear", self.node("Mul", rows, 1 / steps), 1.0, np.uint8(128))
        return self._integer_product(codes, 128, matrix * steps[:, None], bias)

    def _scaled_by_token(self, rows: str, matrix: Floats, after_gelu: bool) -> str:
        zero, least = (_GELU_ZERO, _GELU_LEAST_PEAK) if after_gelu else (128, 1e-6)
        peak = self.node(
            "ReduceMax", rows if after_gelu else self.node("Abs", rows), [1], keepdims=0
        )
        scales = self.node("Mul", self.node("Max", peak, least), 1 / (255 - zero))
        zeros = self.node("Expand", np.uint8(zero), self.node("Shape", scales))
        codes = self.node("QuantizeLinear", rows, scales, zeros, axis=0)
        products = self._integer_product(codes, zero, matrix)
        return self.node("Mul", products, self.node("Unsqueeze", scales, [1]))

    def _integer_product(self, codes: str, zero: int, matrix: Floats, *bias: Floats) -> str:
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / _LARGEST_WEIGHT
        weights = np.rint(matrix / scales).astype(np.int8)
        zeros = np.uint8(zero), np.int8(0)
        return self.node("MatMulIntegerToFloat", codes, weights, 1.0, scales, *zeros, *bias)

    def save(self, output: str, path: Path) -> None:
        result = self.node("Cast", output, to=TensorProto.FLOAT)
        outputs = [_typed(result, np.float32)]
        graph = helper.make_graph(self._nodes, self.name, self._inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=9)
        path.write_bytes(model.SerializeToString())


def _typed(name: str, dtype: Any) -> Any:
    code = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, code, None)
