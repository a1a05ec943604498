"""The paper's own recipe: a linear head per preference on the features as they come, trained by Adam."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.loss import Pairs, pair_loss

RATE = 2e-4
BETAS = (0.5, 0.999)
INITIAL_SPREAD = 0.02


@dataclass(frozen=True)
class LinearHeads:
    weights: Array
    """Features x heads, and a last row of biases."""

    @classmethod
    def fit(
        cls, rows: Array, pairs: Pairs, balance: float, batch: int, epochs: int, rng: np.random.Generator
    ) -> Self:
        count, heads = pairs.local_order.shape
        rows = _with_bias(rows)
        weights = rng.normal(0, INITIAL_SPREAD, (rows.shape[1], heads)).astype(np.float32)
        weights[-1] = 0
        momentum, energy, step = np.zeros_like(weights), np.zeros_like(weights), 0
        for _ in range(epochs):
            # Each pair is used once for each preference.
            uses = rng.permutation(count * heads)
            for start in range(0, len(uses), batch):
                chosen, head = np.divmod(uses[start : start + batch], heads)
                segments = rows[np.concatenate([pairs.first[chosen], pairs.second[chosen]])]
                first = np.arange(len(chosen))
                within = Pairs(first, first + len(chosen), pairs.order[chosen], pairs.local_order[chosen])
                gradient = segments.T @ pair_loss(segments @ weights, within, balance, np.eye(heads)[head])[1]
                step += 1
                momentum += (1 - BETAS[0]) * (gradient - momentum)
                energy += (1 - BETAS[1]) * (gradient**2 - energy)
                spread = np.sqrt(energy / (1 - BETAS[1] ** step)) + 1e-8
                weights -= RATE * momentum / (1 - BETAS[0] ** step) / spread
        return cls(weights)

    def scores(self, features: Array) -> Array:
        return _with_bias(features) @ self.weights


def _with_bias(rows: Array) -> Array:
    return np.column_stack([rows, np.ones(len(rows), rows.dtype)])
