"""Pairs of segments, and the loss over them: equations 1 to 5 of the paper."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.arrays import sigmoid


class Pairs(NamedTuple):
    first: Array
    second: Array
    """Rows in all the videos, one after another."""
    order: Array
    """y: 1 where the first matters more, 0 where less, and a half for a tie."""
    local_order: Array
    """z: the same for each preference, counting segments of other preferences as worth nothing."""


def draw_pairs(
    importance: Sequence[Array],
    labels: Sequence[Array],
    heads: int,
    count: int,
    rng: np.random.Generator,
    redraws: int = 0,
) -> Pairs:
    """`count` pairs within each video, with replacement. A tie is drawn again, up to `redraws` times."""
    sizes = np.array([len(video) for video in importance])
    low, high = np.repeat(np.cumsum(sizes) - sizes, count), np.repeat(np.cumsum(sizes), count)
    worth = np.concatenate(importance)
    first, second = rng.integers(low, high, (2, len(low)))
    for _ in range(redraws):
        tied = np.flatnonzero(worth[first] == worth[second])
        first[tied], second[tied] = rng.integers(low[tied], high[tied], (2, len(tied)))
    local = worth[:, None] * (np.concatenate(labels)[:, None] == np.arange(heads))
    return Pairs(first, second, _order(worth[first], worth[second]), _order(local[first], local[second]))


def pair_loss(
    scores: Array, pairs: Pairs, balance: float, shares: Array | None = None
) -> tuple[float, Array]:
    """The mean of equation 5, and its gradient by `scores` (segments x heads). With one head, equation 1.

    `shares` (pairs x heads, rows summing to 1) says whose local loss each pair counts for; by default all.
    """
    rows, heads = scores.shape
    best, top = scores.argmax(axis=1), scores.max(axis=1)
    gradient = np.zeros_like(scores)

    def add(margin: Array, order: Array, weight: Array | float) -> tuple[float, Array]:
        cross_entropy = np.maximum(margin, 0) + np.log1p(np.exp(-np.abs(margin))) - order * margin
        slope = weight * (sigmoid(margin) - order) / len(margin)
        by_row = np.bincount(pairs.first, slope, rows) - np.bincount(pairs.second, slope, rows)
        return float(np.mean(weight * cross_entropy)), by_row

    total, gradient[np.arange(rows), best] = add(
        top[pairs.first] - top[pairs.second], pairs.order, balance if heads > 1 else 1.0
    )
    for head in range(heads if heads > 1 else 0):
        own, share = scores[:, head], 1 / heads if shares is None else shares[:, head]
        loss, by_row = add(
            own[pairs.first] - own[pairs.second], pairs.local_order[:, head], (1 - balance) * share
        )
        total += loss
        gradient[:, head] += by_row
    return total, gradient


def _order(first: Array, second: Array) -> Array:
    return 0.5 + 0.5 * np.sign(first - second)
