"""What a selection maximises: the levels of what must be shown, in order, and then plain value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.selection.knapsack import Ints

FINEST_STEP = 0.5
MOST_STEPS = 2000


@dataclass(frozen=True)
class Objective:
    """Each array has a row for an episode and a column for a window."""

    values: Floats
    levels: dict[int, Floats]
    """For each level of need, how much of it each window meets: at least 1 for each thing that it shows."""
    exists: Array
    seconds: Floats

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        """Return one objective with the rows of all the parts."""
        width = max(part.values.shape[1] for part in parts)

        def stack(tables: Sequence[Array]) -> Array:
            return np.concatenate([np.pad(table, ((0, 0), (0, width - table.shape[1]))) for table in tables])

        return cls(
            stack([part.values for part in parts]),
            {
                level: stack([part.levels.get(level, np.zeros(part.values.shape)) for part in parts])
                for level in {level for part in parts for level in part.levels}
            },
            stack([part.exists for part in parts]),
            stack([part.seconds for part in parts]),
        )

    def ranked(self) -> Floats:
        """Return one table for the knapsack, in which one unit of a level outweighs all below it."""
        total = self.values / (self.values.max(axis=1).sum() or 1.0)
        for level in sorted(self.levels):
            total = total + (1.0 + total.max(axis=1).sum()) * self.levels[level]
        return np.where(self.exists, total, -np.inf)

    def costs(self, length: float) -> tuple[Ints, float]:
        """Return each window's length in whole steps, and the seconds in a step."""
        step = max(FINEST_STEP, length / MOST_STEPS)
        return np.ceil(self.seconds / step - 1e-9).astype(np.int64), step
