"""How good a case base is (Dolbear 4.1.4 and 4.5): which cases are of use, and how regular it is."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.coverage import inside_cut
from storyreel.core.episode import Group
from storyreel.core.timeline import Example
from storyreel.grouping.base import Grouper
from storyreel.grouping.memo import per_example
from storyreel.ranking.cbr.adaptation import Query
from storyreel.ranking.cbr.cases import Case

NEAR_F1 = 0.10
NEAR_DISTANCE = 10.0
"""The thesis's epsilon of 10: in points of F1 for solutions, and in PDist for problems."""


class Trial:
    """A recording with a known cut, on which each case is tried once."""

    def __init__(self, example: Example, groups: Sequence[Group]) -> None:
        inside = inside_cut(example.timeline.events, example.cut)
        self._query = Query(example.timeline, groups)
        self._wanted = sum(inside)
        self._sizes = [len(group) for group in groups]
        self._right = [sum(inside[event.index] for event in group) for group in groups]
        self._tried: WeakKeyDictionary[Case, float] = WeakKeyDictionary()

    def f1(self, case: Case) -> float:
        """Return the event F1 of this recording when it is cut as the case was."""
        if (f1 := self._tried.get(case)) is None:
            chosen = self._query.adapt(case)
            events = self._wanted + sum(self._sizes[group] for group in chosen)
            f1 = self._tried[case] = 2 * sum(self._right[group] for group in chosen) / max(events, 1)
        return f1


def adaptation_table(examples: Sequence[Example], grouper: Grouper, cases: Sequence[Case]) -> Floats:
    """Return the event F1 of each example (row) when it is cut as each case (column) was."""
    trials = per_example(
        examples,
        lambda example: Trial(example, grouper.group(example.timeline)),
        (grouper.name, grouper.to_data()),
    )
    return np.array([[trial.f1(case) for case in cases] for trial in trials])


def optimal_cases(own_table: Floats) -> NDArray[np.bool_]:
    """Return a mask with a row for each case as a query, marking the other cases that solve it best."""
    others = np.where(np.eye(len(own_table), dtype=bool), -1.0, own_table)
    return (others == others.max(axis=1, keepdims=True)) & (others > 0)


def most_useful(optimal: NDArray[np.bool_], count: int) -> list[int]:
    """Return the indices of the `count` cases that are most often the best to retrieve (figure 4.8)."""
    return np.argsort(-optimal.sum(axis=0), kind="stable")[:count].tolist()


def problem_solution_regularity(distances: Floats, f1: Floats, epsilon: float = NEAR_F1) -> float:
    """Return how often the nearest case is within epsilon of the best one (equations 4.6 to 4.9)."""
    closest = distances == distances.min(axis=1, keepdims=True)
    good = f1 >= f1.max(axis=1, keepdims=True) - epsilon
    return float(((closest & good).sum(axis=1) / closest.sum(axis=1)).mean())


def problem_distribution_regularity(distances: Floats, epsilon: float = NEAR_DISTANCE) -> float:
    """Return how often some case is nearer than epsilon (equation 4.10)."""
    return float((distances.min(axis=1) < epsilon).mean())
