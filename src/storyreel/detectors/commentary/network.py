"""A small temporal convolutional network, in numpy: from each second's terms to scores for that second."""

import base64
import lzma
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from storyreel.detectors.commentary.terms import COMMON_TERMS

Matrix = NDArray[np.float32]
REACHES = (1, 2, 4, 8, 16, 32, 3, 1)
"""Each layer looks this many seconds before and after."""
BLURRED_FROM = 8
FINE_STEP, COARSE_STEP = 0.04, 0.8
"""For storing numbers. Those of a rare term need little precision, and they are most of the model."""


@dataclass
class Network:
    embeddings: Matrix
    """A row for each term. A second is the sum of its terms' rows."""
    weights: list[Matrix]
    biases: list[Matrix]
    """Of the layer that widens a second, of each convolution, and of the layer that gives the scores."""

    def scores(self, seconds: NDArray[np.int32], columns: NDArray[np.int32], length: int) -> Matrix:
        """Return a row of scores for each of `length` seconds, from the entries of `Vocabulary.entries`."""
        summed = np.zeros((length, self.embeddings.shape[1]), np.float32)
        spoken, firsts = np.unique(seconds, return_index=True)
        if len(spoken):
            summed[spoken] = np.add.reduceat(self.embeddings[columns], firsts)
        state = np.tanh(summed) @ self.weights[0] + self.biases[0]
        for reach, weight, bias in zip(REACHES, self.weights[1:], self.biases[1:], strict=False):
            state += np.maximum(with_neighbours(state, reach) @ weight + bias, 0)
        return state @ self.weights[-1] + self.biases[-1]

    def to_data(self) -> dict[str, Any]:
        return {
            "embeddings": [
                _packed(rows, step)
                for rows, step in (
                    (self.embeddings[:COMMON_TERMS], FINE_STEP),
                    (self.embeddings[COMMON_TERMS:], COARSE_STEP),
                )
                if len(rows)
            ],
            "weights": [_packed(weight, FINE_STEP) for weight in self.weights],
            "biases": [np.round(bias.astype(float), 4).tolist() for bias in self.biases],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        biases = [np.array(bias, np.float32) for bias in data["biases"]]
        return cls(
            np.vstack([*map(_unpacked, data["embeddings"])]), [*map(_unpacked, data["weights"])], biases
        )


def with_neighbours(state: Matrix, reach: int) -> Matrix:
    """Return each row between its neighbours at this reach."""
    before, after = means_around(state, reach)
    return np.hstack([before, state, after])


def means_around(rows: Matrix, reach: int) -> tuple[Matrix, Matrix]:
    """Return the rows `reach` before and after each row. Far ones are means of the rows about there."""
    blur = reach // 2 if reach >= BLURRED_FROM else 0
    sums = np.zeros((len(rows) + 2 * (reach + blur), rows.shape[1]), rows.dtype)
    np.multiply(rows, 1 / max(2 * blur, 1), out=sums[reach + blur : -reach - blur])
    for doubling in range(blur.bit_length()):
        sums = sums[: -(1 << doubling)] + sums[1 << doubling :]
    return sums[: len(rows)], sums[-len(rows) :]


def _packed(matrix: Matrix, step: float) -> dict[str, Any]:
    """Whole steps along the principal axes, on most of which little varies. `step` is in deviations."""
    axes = np.linalg.eigh(matrix.T @ matrix)[1].T
    turned = axes @ matrix.T
    steps = np.maximum(np.abs(turned).max(axis=1, keepdims=True) / 127, step * matrix.std() + 1e-12)
    whole = np.round(turned / steps).astype(np.int8)
    return {
        "axes": [[float(f"{one:.3g}") for one in axis] for axis in axes * steps],
        "steps": base64.b64encode(lzma.compress(whole.tobytes())).decode(),
    }


def _unpacked(data: dict[str, Any]) -> Matrix:
    axes = np.array(data["axes"], np.float32)
    return (
        np.frombuffer(lzma.decompress(base64.b64decode(data["steps"])), np.int8).reshape(len(axes), -1).T
        @ axes
    )
