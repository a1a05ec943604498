"""The default heads: one shared ranker that adapts to the kind of video, gated by each preference.

A head scores `gate * softplus(shared + own)`. The gate is 1 for the preference that a segment most likely
has and falls to 0 for the others, so no weight is spent on telling preferences apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.arrays import sigmoid
from storyreel.ranking.multiranker.context import signals, smooth, strength
from storyreel.ranking.multiranker.kinds import Kinds
from storyreel.ranking.multiranker.loss import Pairs, draw_pairs, pair_loss

PENALTIES = (30.0, 10.0, 3.0, 1.0, 0.1, 0.01)
SMOOTHINGS = tuple(product((0.0, 0.5, 1.0), (0.0, 0.3, 0.6)))
FOLDS = 5
REDRAWS = 30
"""With binary labels nearly every pair is a tie, and ties teach no order."""
MOST_ANCHORS = 64
SIGNAL_WEIGHT = 0.17
OWN_WEIGHT = 0.3
HEADROOM = 5.0
GATE_GAIN = 10.0
"""Larger inputs weaken the gate's penalty, whose own setting changes name between scikit-learn releases."""


class Problem(NamedTuple):
    """The training videos as the heads see them."""

    inputs: list[Array]
    kinds: Array
    gates: Array
    pairs: Pairs

    def split(self, weights: Array) -> tuple[Array, Array]:
        columns = weights.reshape(-1, self.inputs[0].shape[1])
        return columns[: self.kinds.shape[1]], columns[self.kinds.shape[1] :]

    def objective(self, weights: Array, balance: float, penalty: float) -> tuple[float, Array]:
        """Equation 5 summed over videos, plus a ridge penalty; and its gradient."""
        shared, own = self.split(weights)
        by_video = (self.kinds @ shared)[:, None] + OWN_WEIGHT * own
        raw = np.vstack([x @ w.T.astype(x.dtype) for x, w in zip(self.inputs, by_video, strict=True)])
        loss, slope = pair_loss(_gated(raw, self.gates), self.pairs, balance)
        slope *= self.gates * sigmoid(raw + HEADROOM)
        slopes = np.split(slope, np.cumsum([len(x) for x in self.inputs[:-1]], dtype=int))
        pulls = np.stack([s.T.astype(x.dtype) @ x for x, s in zip(self.inputs, slopes, strict=True)])
        gradient = np.vstack([self.kinds.T @ pulls.sum(axis=1), OWN_WEIGHT * pulls.sum(axis=0)]).ravel()
        videos, ridge = len(self.inputs), penalty / 100
        return videos * loss + ridge * float(weights @ weights) / 2, videos * gradient + ridge * weights

    def solve(self, balance: float, penalty: float, start: Array | None = None) -> Array:
        from scipy.optimize import minimize

        if start is None:
            start = np.zeros((self.kinds.shape[1] + self.gates.shape[1]) * self.inputs[0].shape[1])
        options = {"maxiter": 100, "ftol": 1e-5, "maxcor": 6}
        return minimize(self.objective, start, (balance, penalty), "L-BFGS-B", True, options=options).x


@dataclass(frozen=True)
class GatedHeads:
    centre: Array
    """The mean of the training features. Empty for heads that look only at the context signals."""
    scale: Array
    subjects: Array
    styles: Array
    style_scale: Array
    whitening: Array
    """These four are the `Kinds`."""
    gate: Array
    shared: Array
    own: Array
    smoothing: Array
    penalty: Array

    @classmethod
    def fit(
        cls,
        features: Sequence[Array],
        importance: Sequence[Array],
        labels: Sequence[Array],
        heads: int,
        balance: float,
        pairs: int,
        appearance: bool,
        rng: np.random.Generator,
    ) -> Self:
        seen = [video if appearance else video[:, :0] for video in features]
        blank = cls._blank(np.vstack(seen))
        blank = replace(
            blank, gate=_fit_gate(blank._standard(np.vstack(seen)), np.concatenate(labels), heads)
        )
        inputs = [blank._inputs(video) for video in features]
        # Adapting to the kind of video pays only where there are kinds, so both ways are tried.
        trials = []
        for most in (0, MOST_ANCHORS) if appearance else (0,):
            basis = Kinds.fit([blank._standard(video) for video in features], most, rng)
            kinds = np.stack([basis.of(blank._standard(video)) for video in features])
            trials.append((_cross_validate(features, importance, inputs, kinds, pairs), basis, kinds))
        (_, penalty, smoothing), basis, kinds = max(trials, key=lambda trial: trial[0][0])
        gates = np.vstack([blank._gates(video) for video in features])
        problem = Problem(inputs, kinds, gates, draw_pairs(importance, labels, heads, pairs, rng, REDRAWS))
        # Only the pairs within a preference teach its head, so the local loss holds less than the global.
        teaching = balance + (1 - balance) / heads
        shared, own = problem.split(problem.solve(balance, penalty * teaching).astype(np.float32))
        return cls(
            blank.centre, blank.scale, *basis, blank.gate, shared, own, np.array(smoothing), np.array(penalty)
        )

    def scores(self, features: Array) -> Array:
        raw = self._inputs(features) @ (self._kind(features) @ self.shared + OWN_WEIGHT * self.own).T
        return _gated(smooth(raw, features, *self.smoothing), self._gates(features))

    @classmethod
    def _blank(cls, rows: Array) -> Self:
        centre, spread = rows.mean(axis=0), rows.std(axis=0)
        # Columns get comparable sizes, but one that hardly ever varies is not blown up.
        scale = spread + (np.median(spread[spread > 0]) if spread.any() else 1)
        scale *= max(float(np.linalg.norm(spread / scale)), 1e-6)
        return cls(centre, scale, *[np.zeros(0)] * 9)

    def _standard(self, features: Array) -> Array:
        return (features[:, : len(self.centre)] - self.centre) / self.scale

    def _inputs(self, features: Array) -> Array:
        standard = self._standard(features)
        context = [signals(features), *([strength(features)] if standard.size else [])]
        return np.hstack([standard - standard.mean(axis=0), SIGNAL_WEIGHT * np.hstack(context)])

    def _kind(self, features: Array) -> Array:
        return Kinds(self.subjects, self.styles, self.style_scale, self.whitening).of(
            self._standard(features)
        )

    def _gates(self, features: Array) -> Array:
        logits = (self._standard(features) @ self.gate[:-1] + self.gate[-1]).astype(float)
        return np.exp(logits - logits.max(axis=1, keepdims=True))


def _gated(raw: Array, gates: Array) -> Array:
    return gates * np.logaddexp(0, raw.astype(float) + HEADROOM)


def _fit_gate(rows: Array, labels: Array, heads: int) -> Array:
    """Logistic regression of the labels: columns are heads, and the last row holds the biases."""
    from sklearn.linear_model import LogisticRegression

    gate = np.zeros((rows.shape[1] + 1, heads), np.float32)
    if heads > 1:
        fitted = LogisticRegression(max_iter=1000).fit(GATE_GAIN * rows, labels)
        # For two classes scikit-learn gives only the second's column.
        gate[:, -len(fitted.coef_) :] = np.vstack([GATE_GAIN * fitted.coef_.T, fitted.intercept_])
    return gate


def _cross_validate(
    features: Sequence[Array],
    importance: Sequence[Array],
    inputs: list[Array],
    kinds: Array,
    pairs: int,
) -> tuple[float, float, tuple[float, float]]:
    """How well one head can order held-out training videos, and with which penalty and smoothing."""
    from scipy.stats import kendalltau

    if len(inputs) < 2:
        return 0.0, PENALTIES[2], SMOOTHINGS[0]
    rng = np.random.default_rng(0)  # The same folds and pairs for every trial.
    folds = np.array_split(rng.permutation(len(inputs)), min(FOLDS, len(inputs)))
    problems = []
    for fold in folds:
        kept = np.setdiff1d(np.arange(len(inputs)), fold)
        worth = [importance[index] for index in kept]
        drawn = draw_pairs(worth, [np.zeros(len(video)) for video in worth], 1, pairs, rng, REDRAWS)
        problems.append(
            Problem([inputs[i] for i in kept], kinds[kept], np.ones((sum(map(len, worth)), 1)), drawn)
        )

    def merit(scores: dict[int, Array]) -> float:
        return float(
            np.nansum([kendalltau(score[:, 0], importance[i]).statistic for i, score in scores.items()])
        )

    starts: list[Array | None] = [None] * len(folds)
    best: tuple[float, float, dict[int, Array]] = (-np.inf, PENALTIES[0], {})
    for penalty in PENALTIES:
        held_out: dict[int, Array] = {}
        for number, (fold, problem) in enumerate(zip(folds, problems, strict=True)):
            starts[number] = weights = problem.solve(1.0, penalty, starts[number])
            shared, own = problem.split(weights)
            held_out |= {i: inputs[i] @ (kinds[i] @ shared + OWN_WEIGHT * own).T for i in fold}
        found = merit(held_out)
        if found > best[0]:
            best = (found, penalty, held_out)
        elif penalty < best[1] / 20:
            break
    _, penalty, held_out = best
    smoothed = {
        by: merit({i: smooth(raw, features[i], *by) for i, raw in held_out.items()}) for by in SMOOTHINGS
    }
    return max(smoothed.values()), penalty, max(smoothed, key=smoothed.__getitem__)
