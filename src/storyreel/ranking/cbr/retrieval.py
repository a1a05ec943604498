"""Retrieval (Dolbear 4.2.2): the distance between two recordings, and the weights in it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.grouping.counts import added
from storyreel.ranking.cbr.cases import CLASS_PREFIX, Case


class CaseIndex:
    """The cases' counts as a table, with a column for each `feature=value` that has a weight."""

    def __init__(self, cases: Sequence[Case], weights: Mapping[str, float]) -> None:
        self._keys = list(weights)
        self._counts = _table([case.problem for case in cases], self._keys)
        variance = self._counts.var(axis=0)
        self._scales = np.array(list(weights.values())) / np.where(variance > 0, variance, np.inf)

    def distances(self, problem: Mapping[str, int]) -> Floats:
        """Return the distance PDist from a problem's counts to each case (equation 4.11)."""
        return np.abs(self._counts - _table([problem], self._keys)) @ self._scales


def equal_weights(cases: Sequence[Case]) -> dict[str, float]:
    """Return the same weight for each class in the cases."""
    return {key: 1.0 for key in _keys(cases) if key.startswith(CLASS_PREFIX)}


def inclusion_weights(cases: Sequence[Case]) -> dict[str, float]:
    """Return each class's probability of being shown, given that it happened (equation 4.12)."""
    occurred, included = added(case.problem for case in cases), added(case.included for case in cases)
    return {key: included.get(key, 0) / occurred[key] for key in equal_weights(cases)}


def cross_category_weights(cases: Sequence[Case], optimal: NDArray[np.bool_]) -> dict[str, float]:
    """Return the weights of equation 4.4 over two categories: `optimal[query, case]`, and the other cases.

    A feature occurs between a query and a case once for each event in which they agree on its value.
    """
    keys = _keys(cases)
    counts = _table([case.problem for case in cases], keys)
    others = ~optimal & ~np.eye(len(cases), dtype=bool)
    best, rest = np.zeros(len(keys)), np.zeros(len(keys))
    for query, in_best, in_rest in zip(counts, optimal, others, strict=True):
        if in_best.any() and in_rest.any():
            shared = np.minimum(counts, query)
            best += in_best @ shared / in_best.sum()
            rest += in_rest @ shared / in_rest.sum()
    _, feature = np.unique([key.partition("=")[0] for key in keys], return_inverse=True)
    in_optimal, in_all = np.bincount(feature, best), np.bincount(feature, best + rest)
    chance = np.divide(in_optimal, in_all, out=np.full(len(in_all), 0.5), where=in_all > 0)
    return dict(zip(keys, (chance**2 + (1 - chance) ** 2)[feature].tolist(), strict=True))


def _keys(cases: Sequence[Case]) -> list[str]:
    return sorted(set().union(*(case.problem for case in cases)))


def _table(problems: Sequence[Mapping[str, int]], keys: Sequence[str]) -> Floats:
    return np.array([[problem.get(key, 0) for key in keys] for problem in problems], dtype=float)
