"""What a reel has to show before any other value counts, met in order for as long as there is room."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.event import Event
from storyreel.selection.candidates import Candidates, Target


class Need(NamedTuple):
    targets: Sequence[Target]
    """The ways to meet it, the best first, but for any that has met an earlier need of the same `group`."""
    is_must_keep: bool = False
    group: object = None
    follows: bool = False
    """It applies only to an episode that an earlier need has put in the reel."""
    met_by: Sequence[Event] = ()
    """If the reel would show one of these anyway, the need is not allowed to disturb it."""


class Floor:
    """The least that a reel holds: for each episode, the windows that meet the needs taken on so far."""

    def __init__(self, table: Candidates, length: float = np.inf, needs: Iterable[Need] = ()) -> None:
        self._table, self._length = table, length
        self.allowed = table.exists.copy()
        self.columns = np.zeros(len(self.allowed), np.int64)
        """The shortest allowed window of each episode."""
        self.lacks_must_keep = False
        self._spent: set[tuple[object, Target]] = set()
        self._most_seconds = 0.0
        for need in needs:
            self._meet(need)

    @property
    def seconds(self) -> float:
        return self._seconds_of(self.columns)

    def _meet(self, need: Need) -> None:
        possible = False
        for target in need.targets:
            if (need.group, target) in self._spent or (need.follows and not self.columns[target.row]):
                continue
            allowed = self.allowed[target.row] & self._table.columns(target)
            possible |= allowed.any()
            if allowed.any() and self._take(target.row, allowed):
                self._spent.add((need.group, target))
                return
        self.lacks_must_keep |= need.is_must_keep and possible

    def _take(self, row: int, allowed: Array) -> bool:
        table, columns = self._table, self.columns.copy()
        columns[row] = column = int(np.where(allowed, table.seconds[row], np.inf).argmin())
        if column != self.columns[row]:
            # Joining is slow, and is left until a bound that ignores overlaps says that it may matter.
            added = table.seconds[row, column] + 2 * table.bounds.join_gap * len(table.spans[row, column])
            most = self._most_seconds + added
            if most > self._length and (most := self._seconds_of(columns)) > self._length + 1e-9:
                return False
            self._most_seconds = most
        self.allowed[row], self.columns = allowed, columns
        return True

    def _seconds_of(self, columns: Array) -> float:
        return sum(span.seconds for span in self._table.clips(self._table.windows(columns).values()))
