"""Finding events with no feed: the peaks of a class's rate, each checked against what is said around it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.detectors.commentary.rates import AT, NEAR, Rates

TOLERANCE = 10.0
"""A confidence is the probability that such an event happened within this many seconds."""
LEAST_PEAK = 0.003
WINDOWS = ((-90, -12), (-12, -3), (-3, 4), (4, 15), (15, 40), (40, 90))
"""Seconds around a peak. A goal follows live play, and then there is talk of it and no play for a while."""
_RIVALS_WITHIN = 120


class Peaks(NamedTuple):
    rows: list[int]
    features: Floats


@dataclass(frozen=True)
class Check:
    """A logistic regression from a peak's features to its confidence."""

    weights: list[float]
    bias: float
    apart: int
    """Seconds that two events of the class are taken to lie apart, at the least."""

    def confidences(self, peaks: Peaks) -> Floats:
        return 1 / (1 + np.exp(-(peaks.features @ self.weights + self.bias)))


def peaks_of(rates: Rates, column: int, apart: int) -> Peaks:
    """Return the peaks of one class's rate that lie so many seconds apart, in order of time."""
    length = len(rates.heads)
    mass = np.convolve(rates.heads[:, column, AT], np.bartlett(15)[1:-1])[6 : 6 + length]
    rows = np.array(sorted(_maxima(mass, apart)), dtype=int)
    series = np.column_stack(
        [rates.heads[:, :, AT], rates.heads[:, column, NEAR:], rates.interest, rates.terms]
    )
    running = np.vstack([np.zeros(series.shape[1]), series.cumsum(axis=0)])
    sums = [
        running[(rows + end).clip(0, length)] - running[(rows + start).clip(0, length)]
        for start, end in WINDOWS
    ]
    # A louder call nearby makes this one likelier to be its replay, or its build-up.
    before = [mass[max(row - _RIVALS_WITHIN, 0) : max(row - apart, 0)].max(initial=0) for row in rows]
    after = [mass[row + apart : row + _RIVALS_WITHIN].max(initial=0) for row in rows]
    features = np.column_stack([mass[rows], rates.heads[rows, column, NEAR], before, after, *sums])
    return Peaks(rows.tolist(), np.log(features + 1e-3))


def _maxima(mass: Floats, apart: int) -> Iterator[int]:
    left = mass.copy()
    while left[row := int(left.argmax())] >= LEAST_PEAK:
        left[max(row - apart, 0) : row + apart + 1] = 0
        yield row
