"""What the rest of a video says about each of its segments. None of it needs a particular encoder."""

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.arrays import ranks, unit

# Comparing each segment with no more than this many others keeps long videos linear in time and memory.
COMPARED = 512
FAR = 10
SHARPNESS = 5.0
SPREAD_FLOOR = 0.3


def signals(features: Array) -> Array:
    """How typical, steady and recurrent each segment is, and where it lies: centred, with a spread near 1.

    Similarities enter only as ranks within the video, so weights fitted on one encoder suit another.
    """
    count = len(features)
    index = np.arange(count)
    others = index[:: -(-count // COMPARED)]
    directions = unit(features)
    departures = unit(directions - directions.mean(axis=0))
    alike = directions @ directions[others].T
    ordered = np.sort(alike, axis=1)

    def steadiness(lag: int) -> Array:
        around = directions[np.maximum(index - lag, 0)] + directions[np.minimum(index + lag, count - 1)]
        return np.sum(directions * around, axis=1)

    likeness = [
        alike.mean(axis=1),
        alike.std(axis=1),
        ordered[:, -4:].mean(axis=1),
        ordered[:, -(len(others) // 10 + 1) :].mean(axis=1),
        ordered[:, : len(others) // 4 + 1].mean(axis=1),
        np.where(np.abs(index[:, None] - others) > FAR, alike, 0).max(axis=1),
        steadiness(1),
        steadiness(3),
        departures @ departures[:5].mean(axis=0),
        departures @ departures[-5:].mean(axis=0),
    ]
    waves = [np.cos(np.pi * (index + 0.5) / count * turns) for turns in (1, 2, 3, 4)]
    position = np.column_stack([*waves, np.exp(-index / 3), np.exp(-index[::-1] / 3)])
    return np.hstack([_ranked(likeness), (position - position.mean(axis=0)) * 2**0.5], dtype=np.float32)


def strength(features: Array) -> Array:
    """How strongly and how widely the encoder responds to each segment. This does depend on the encoder."""
    return _ranked([np.linalg.norm(features, axis=1), np.abs(unit(features)).sum(axis=1)])


def contrast(features: Array) -> Array:
    """How each segment's direction differs from the rest of its video, column by column.

    Each column is divided by its spread in this video, so a calm video teaches as much as a varied one.
    The rows' mean squared length is at most 1.
    """
    directions = unit(features.astype(float))
    departures = directions - directions.mean(axis=0)
    spread = departures.std(axis=0)
    # A column that hardly varies is not blown up, and nor is the rounding error of a frozen video.
    scale = spread + SPREAD_FLOOR * spread.mean() + 1e-6
    return (departures / scale / max(float(np.linalg.norm(spread / scale)), 1.0)).astype(np.float32)


def smooth(scores: Array, features: Array, by_likeness: float, by_time: float) -> Array:
    """Move each row of `scores` towards those of the segments that look like it, and of its neighbours."""
    stretches = np.array_split(np.arange(len(scores)), -(-len(scores) // COMPARED))
    pooled = []
    for rows in stretches:
        departures = unit(features[rows] - features[rows].mean(axis=0))
        weights = np.exp(SHARPNESS * (departures @ departures.T - 1))
        pooled.append(weights @ scores[rows] / weights.sum(axis=1, keepdims=True))
    scores = scores + by_likeness * (np.vstack(pooled) - scores)
    padded = np.vstack([scores[:1], scores, scores[-1:]])
    return scores + by_time * ((padded[:-2] + padded[2:]) / 2 - scores)


def _ranked(columns: list[Array]) -> Array:
    # Rounding stops the noise in equal values from being ranked.
    places = [ranks(np.round(column / (np.abs(column).max() or 1), 4)) for column in columns]
    return ((np.column_stack(places) - 0.5) * 12**0.5).astype(np.float32)
