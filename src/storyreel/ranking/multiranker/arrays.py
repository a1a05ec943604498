"""Small operations on arrays of row vectors, and their form in a model file."""

import base64
from typing import Any

import numpy as np

from storyreel.core.arrays import Array


def unit(rows: Array) -> Array:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


def sigmoid(values: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def ranks(values: Array) -> Array:
    """Each value's place between 0 and 1, with equal values at the same place."""
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[place] / len(values)


def pack(array: Array) -> dict[str, Any]:
    return {"shape": list(array.shape), "float32": base64.b64encode(array.astype("<f4").tobytes()).decode()}


def unpack(data: dict[str, Any]) -> Array:
    return np.frombuffer(base64.b64decode(data["float32"]), "<f4").reshape(data["shape"])
