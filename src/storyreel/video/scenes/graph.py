"""SigLIP's two towers as ONNX graphs, written straight from the publisher's safetensors.

A graph takes one picture or one phrase, so a result never depends on what else was in a batch.
Weights pass through memory one at a time, into a file beside the graph.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from storyreel.core.arrays import Array

# Seven bits: eight overflow the 16-bit sums of processors without VNNI.
LARGEST_WEIGHT = 63
SMOOTH = 0.5
GELU_DIP = 0.17


class Tower:
    """Writes one graph. A `fast` one multiplies in 8-bit integers."""

    def __init__(
        self, source: Path, tower: str, config: dict[str, Any], weights: BinaryIO, fast: bool
    ) -> None:
        self._source, self._tower, self._weights, self._fast = source, tower, weights, fast
        self._width = config.get("hidden_size", 768)
        self._heads = config.get("num_attention_heads", 12)
        self._layers = config.get("num_hidden_layers", 12)
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def pictures(self) -> bytes:
        """From patches (tokens x rows, columns and colours, scaled to -1..1) to an embedding."""
        kernel = (
            self._read("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, self._width)
        )
        places = self._read("embeddings.position_embedding.weight")
        x = self._op("MatMul", "input", kernel)
        x = self._op("Add", x, places + self._read("embeddings.patch_embedding.bias"))
        x = self._encoder(self._op("Unsqueeze", x, np.array([0])))
        # One learned query attends to every token.
        weights = np.split(self._read("head.attention.in_proj_weight"), 3)
        biases = np.split(self._read("head.attention.in_proj_bias"), 3)
        query = self._read("head.probe") @ weights[0].T + biases[0]
        keys, values = self._normed_products(x, "post_layernorm", list(zip(weights, biases, strict=True))[1:])
        x = self._product(self._attend(query, keys, values), *self._layer("head.attention.out_proj"))
        x = self._mlp(x, "head.layernorm", "head.mlp")
        return self._finish(x, TensorProto.FLOAT, [len(places), len(kernel)])

    def words(self) -> bytes:
        """From padded token numbers to an embedding."""
        table = self._read("embeddings.token_embedding.weight").astype(np.float16)
        places = self._read("embeddings.position_embedding.weight")
        x = self._op("Cast", self._op("Gather", table, "input"), to=TensorProto.FLOAT)
        x = self._encoder(self._op("Add", x, places[None]))
        last = self._op("Gather", x, np.array([-1]), axis=1)
        (x,) = self._normed_products(last, "final_layer_norm", [self._layer("head")])
        return self._finish(x, TensorProto.INT64, [len(places)])

    def _encoder(self, x: str) -> str:
        for number in range(self._layers):
            layer = f"encoder.layers.{number}"
            parts = [self._layer(f"{layer}.self_attn.{part}_proj") for part in "qkv"]
            attended = self._attend(*self._normed_products(x, f"{layer}.layer_norm1", parts))
            x = self._op("Add", x, self._product(attended, *self._layer(f"{layer}.self_attn.out_proj")))
            x = self._mlp(x, f"{layer}.layer_norm2", f"{layer}.mlp")
        return x

    def _attend(self, *inputs: str | Array) -> str:
        return self._op("MultiHeadAttention", *inputs, num_heads=self._heads, domain="com.microsoft")

    def _mlp(self, x: str, norm: str, name: str) -> str:
        (hidden,) = self._normed_products(x, norm, [self._layer(f"{name}.fc1")])
        hidden = self._op("FastGelu", hidden, domain="com.microsoft")
        weight, bias = self._layer(f"{name}.fc2")
        # A few tokens are far larger than the rest here, and one scale for all would round the rest away.
        peaks = self._op("Max", self._op("ReduceMax", hidden, np.array([-1])), np.array(GELU_DIP, np.float32))
        product = self._product(self._op("Div", hidden, peaks), weight, np.zeros_like(bias))
        return self._op("Add", self._op("Add", x, bias), self._op("Mul", product, peaks))

    def _normed_products(self, x: str, norm: str, layers: list[tuple[Array, Array]]) -> list[str]:
        """A layer norm, then linear layers that take over its shift and some gain, to even the ranges."""
        gain, shift = self._layer(norm)
        moved = np.maximum(np.abs(gain), 1e-6) ** SMOOTH
        normed = self._op("LayerNormalization", x, gain / moved, epsilon=1e-6)
        return [self._product(normed, weight * moved, bias + weight @ shift) for weight, bias in layers]

    def _product(self, x: str, weight: Array, bias: Array) -> str:
        if not self._fast:
            return self._op("Add", self._op("MatMul", x, weight.T), bias)
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / LARGEST_WEIGHT
        whole = np.rint(weight / steps[:, None]).astype(np.int8).T
        return self._op("DynamicQuantizeMatMul", x, whole, steps, "", bias, domain="com.microsoft")

    def _layer(self, name: str) -> tuple[Array, Array]:
        return self._read(f"{name}.weight"), self._read(f"{name}.bias")

    def _read(self, name: str) -> Array:
        # Opened anew each time, so that the pages already read stop counting as this process's memory.
        with safe_open(self._source, "np") as tensors:
            return tensors.get_tensor(f"{self._tower}_model.{name}").astype(np.float32, copy=False)

    def _constant(self, array: Array) -> str:
        name = f"c{len(self._constants)}"
        if array.nbytes < 2**14:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        place = {"location": f"{self._tower}.weights", "offset": self._weights.tell(), "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(array.tobytes())
        self._constants.append(tensor)
        return name

    def _op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def _finish(self, x: str, kind: int, shape: list[int]) -> bytes:
        output = self._op("LpNormalization", self._op("Reshape", x, np.array([1, -1])))
        graph = helper.make_graph(
            self._nodes,
            self._tower,
            [helper.make_tensor_value_info("input", kind, shape)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, None])],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
