"""Fitting the default heads' weights: the pairwise loss with a ridge penalty, solved by L-BFGS."""

from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.arrays import sigmoid
from storyreel.ranking.multiranker.loss import Pairs, pair_loss

REDRAWS = 30
"""With binary labels nearly every pair is a tie, and ties teach no order."""
OWN_WEIGHT = 0.3
HEADROOM = 5.0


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
        loss, slope = pair_loss(gated(raw, self.gates), self.pairs, balance)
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


def raw_scores(inputs: Array, kind: Array, shared: Array, own: Array) -> Array:
    """Segments x heads for one video, before smoothing and the gate."""
    return inputs @ (kind @ shared + OWN_WEIGHT * own).T


def gated(raw: Array, gates: Array) -> Array:
    return gates * np.logaddexp(0, raw.astype(float) + HEADROOM)
