"""Choosing the default heads' settings by cross-validation over the training videos.

A few dozen videos give noisy estimates, and taking the best of many settings mostly picks noise. So each
setting has a usual value, and another replaces it only by winning by more than chance would.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.context import smooth
from storyreel.ranking.multiranker.loss import draw_pairs
from storyreel.ranking.multiranker.problem import REDRAWS, Problem, raw_scores

PENALTIES = (100.0, 30.0, 5.0, 1.0, 0.1, 0.01)
USUAL_PENALTY = 30.0
SMOOTHINGS = tuple(product((0.0, 0.5, 1.0), (0.0, 0.3, 0.6)))
USUAL_SMOOTHING = (1.0, 0.3)
FOLDS = 5
MOST_PAIRS = 500
"""From each video. Comparing settings needs fewer than the final fit."""

Setting = TypeVar("Setting")


class Tuned(NamedTuple):
    penalty: float
    smoothing: tuple[float, float]
    taus: Array
    """Kendall's tau in each video, when it was held out."""


def choose(taus: Mapping[Setting, Array], usual: Setting, errors: float = 1.0) -> Setting:
    """The setting whose mean gain over `usual` is largest, once that many standard `errors` are taken off."""

    def gain(setting: Setting) -> float:
        gains = taus[setting] - taus[usual]
        return float(gains.mean() - errors * gains.std() / np.sqrt(max(len(gains) - 1, 1)))

    return max([usual, *taus], key=gain)


def tune(
    features: Sequence[Array], importance: Sequence[Array], inputs: list[Array], kinds: Array, pairs: int
) -> Tuned:
    """The penalty and smoothing with which one head best orders held-out videos."""
    from scipy.stats import kendalltau

    if len(inputs) < 2:
        return Tuned(PENALTIES[2], SMOOTHINGS[0], np.zeros(1))
    rng = np.random.default_rng(0)  # The same folds and pairs for every call.
    folds = np.array_split(rng.permutation(len(inputs)), min(FOLDS, len(inputs)))
    problems = []
    for fold in folds:
        kept = np.setdiff1d(np.arange(len(inputs)), fold)
        worth = [importance[index] for index in kept]
        labels = [np.zeros(len(video)) for video in worth]
        drawn = draw_pairs(worth, labels, 1, min(pairs, MOST_PAIRS), rng, REDRAWS)
        gates = np.ones((sum(map(len, worth)), 1))
        problems.append(Problem([inputs[i] for i in kept], kinds[kept], gates, drawn))

    def taus(scores: dict[int, Array]) -> Array:
        return np.nan_to_num([kendalltau(scores[i][:, 0], importance[i]).statistic for i in sorted(scores)])

    starts: list[Array | None] = [None] * len(folds)
    held_out: dict[float, dict[int, Array]] = {}
    by_penalty: dict[float, Array] = {}
    for penalty in PENALTIES:
        held_out[penalty] = {}
        for number, (fold, problem) in enumerate(zip(folds, problems, strict=True)):
            starts[number] = weights = problem.solve(1.0, penalty, starts[number])
            held_out[penalty] |= {i: raw_scores(inputs[i], kinds[i], *problem.split(weights)) for i in fold}
        by_penalty[penalty] = taus(held_out[penalty])
        # The weakest penalties are the slowest to solve, so they are tried only while there is hope.
        if penalty < USUAL_PENALTY and penalty < choose(by_penalty, USUAL_PENALTY) / 10:
            break
    penalty = choose(by_penalty, USUAL_PENALTY)
    by_smoothing = {
        by: taus({i: smooth(raw, features[i], *by) for i, raw in held_out[penalty].items()})
        for by in SMOOTHINGS
    }
    smoothing = choose(by_smoothing, USUAL_SMOOTHING)
    return Tuned(penalty, smoothing, by_smoothing[smoothing])
