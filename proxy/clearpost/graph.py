"""Writes a BERT encoder's weights as an ONNX graph of fused operators, in int8 or in float.

Building the graph here, instead of exporting it, keeps torch and the quantization tools out of a server,
and lets one set of weights serve both the CPU and CUDA.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, np.ndarray]

_FUSED = "com.microsoft"
_EPSILON = 1e-12
# Seven bits: products of full 8-bit weights overflow on processors without VNNI.
_INT8_LIMIT = 63
_DISTILBERT_NAMES = {
    "distilbert.": "",
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}


def quantize(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The matrix as int8, and the scale of each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8).astype(np.float32) / _INT8_LIMIT
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class Graph:
    """An ONNX graph under construction. Methods add nodes and return the name of their output."""

    def __init__(self, weights: Weights, int8: bool) -> None:
        self._weights = weights
        self._int8 = int8
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, *shape: str | int) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.INT64, shape))
        return name

    def node(self, operator: str, *inputs: str | np.ndarray, domain: str = "", **attributes: Any) -> str:
        output = f"{operator}_{len(self._nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [output]
        if operator == "DynamicQuantizeLinear":
            outputs += [f"{output}_scale", f"{output}_zero"]
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return output

    def dense(self, x: str, weight: np.ndarray, bias: np.ndarray, exact: bool = False) -> str:
        if exact or not self._int8:
            return self.node("Add", self.node("MatMul", x, weight.T), bias)
        values, scales = quantize(weight)
        return self.node("DynamicQuantizeMatMul", x, values.T, scales, "", bias, domain=_FUSED)

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def normalize(self, x: str, residual: str, name: str) -> str:
        weight, bias = self.layer(name)
        return self.node("SkipLayerNormalization", x, residual, weight, bias, domain=_FUSED, epsilon=_EPSILON)

    def encoder(self, heads: int) -> str:
        """Token ids and their attention mask in, the last layer's contextual embeddings out."""
        ids = self.input("input_ids", "batch", "tokens")
        mask = self.node("Cast", self.input("attention_mask", "batch", "tokens"), to=TensorProto.INT32)
        x = self.normalize(self._words(ids), self._positions(ids), "embeddings.LayerNorm")
        depth = sum(name.endswith("intermediate.dense.weight") for name in self._weights)
        for name in (f"encoder.layer.{index}" for index in range(depth)):
            attended = self._attention(x, mask, f"{name}.attention.self", heads)
            attended = self.dense(attended, *self.layer(f"{name}.attention.output.dense"))
            x = self.normalize(attended, x, f"{name}.attention.output.LayerNorm")
            wide = self.node("Gelu", self.dense(x, *self.layer(f"{name}.intermediate.dense")), domain=_FUSED)
            x = self.normalize(
                self.dense(wide, *self.layer(f"{name}.output.dense")), x, f"{name}.output.LayerNorm"
            )
        return x

    def finish(self, output: str) -> onnx.ModelProto:
        self._nodes.append(helper.make_node("Identity", [output], ["logits"]))
        result = helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "clearpost", self._inputs, [result], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _constant(self, value: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def _words(self, ids: str) -> str:
        table = self._weights["embeddings.word_embeddings.weight"]
        if not self._int8:
            return self.node("Gather", table, ids)
        values, scales = quantize(table)
        rows = self.node("Cast", self.node("Gather", values, ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scales[:, None], ids))

    def _positions(self, ids: str) -> str:
        table = self._weights["embeddings.position_embeddings.weight"]
        if (types := self._weights.get("embeddings.token_type_embeddings.weight")) is not None:
            table = table + types[0]
        return self.node("Slice", table[None], np.array([0]), self.node("Shape", ids, start=1), np.array([1]))

    def _attention(self, x: str, mask: str, name: str, heads: int) -> str:
        parts = [self.layer(f"{name}.{part}") for part in ("query", "key", "value")]
        weight, bias = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        if not self._int8:
            return self.node("Attention", x, weight.T, bias, mask, domain=_FUSED, num_heads=heads)
        values, scales = quantize(weight)
        q = self.node("DynamicQuantizeLinear", x)
        inputs = (q, values.T, bias, f"{q}_scale", scales, mask, f"{q}_zero")
        return self.node("QAttention", *inputs, domain=_FUSED, num_heads=heads)


def reader(weights: Weights, heads: int, int8: bool) -> onnx.ModelProto:
    """The fine-tuned encoder: one row of head outputs for each token."""
    graph = Graph(weights, int8)
    return graph.finish(graph.dense(graph.encoder(heads), *graph.layer("head"), exact=True))


def masked_lm(weights: Weights, heads: int, int8: bool) -> onnx.ModelProto:
    """DistilBERT's masked LM: the vocabulary's log-probabilities, at the given positions only."""
    renamed = {}
    for name, tensor in weights.items():
        for old, new in _DISTILBERT_NAMES.items():
            name = name.replace(old, new)
        renamed[name] = tensor
    graph = Graph(renamed, int8)
    x = graph.node("GatherND", graph.encoder(heads), graph.input("positions", "masks", 2))
    x = graph.node("Gelu", graph.dense(x, *graph.layer("vocab_transform")), domain=_FUSED)
    x = graph.node("LayerNormalization", x, *graph.layer("vocab_layer_norm"), epsilon=_EPSILON)
    x = graph.dense(x, renamed["embeddings.word_embeddings.weight"], renamed["vocab_projector.bias"])
    return graph.finish(graph.node("LogSoftmax", x))
