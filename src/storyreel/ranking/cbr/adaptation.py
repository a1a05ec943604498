"""Adaptation (Dolbear 4.2.3): for each group in a case's cut, the most similar group of the new recording."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.episode import Group
from storyreel.core.timeline import Timeline
from storyreel.ranking.cbr.cases import Case, EventArrays, case_groups

_CLASS, _PLAYER, _TEAM = range(3)
_OWN_CLASS, _SIBLING = 4.0, 2.0
"""Added to a similarity, which is at most 1, so that any event of the class itself beats any sibling."""


class Query:
    """A recording to be cut, in groups."""

    def __init__(self, timeline: Timeline, groups: Sequence[Group]) -> None:
        self._domain = timeline.domain
        self.events = events = EventArrays.of(case_groups(timeline, groups))
        self._ranges = np.maximum(np.ptp(events.times, axis=0), 1.0)
        self._group_of = np.repeat(np.arange(len(groups)), events.sizes)
        self._kinship: dict[str, Floats] = {}

    def adapt(self, case: Case) -> dict[int, float]:
        """Return the groups that best match the case's, each with its similarity. No group is used twice."""
        chosen: dict[int, float] = {}
        if case.solution:
            similarities = self.group_similarities(case.arrays)
            for row in similarities:
                if row[best := int(row.argmax())] > 0:
                    chosen[best] = float(row[best])
                    similarities[:, best] = 0.0
        return chosen

    def event_similarities(self, case: EventArrays) -> Floats:
        """Return 1 / (1 + D) for each event of the case and each of ours, with D from equation 4.15.

        D is the mean difference over the features that the case's event has.
        """
        ours = self.events
        difference = np.zeros((len(case.types), len(ours.types)))
        for column, spread in enumerate(self._ranges):
            difference += np.minimum(
                np.abs(case.times[:, column, None] - ours.times[:, column]) / spread, 1.0
            )
        named = case.words != 0

        def differs(column: int) -> NDArray[np.bool_]:
            return case.words[:, column, None] != ours.words[:, column]

        for column in np.flatnonzero(named.any(axis=0)).tolist():
            if column not in (_PLAYER, _TEAM):
                difference += differs(column) & named[:, column, None]
        has_actor = named[:, _PLAYER] | named[:, _TEAM]
        if has_actor.any():
            same_player = ~differs(_PLAYER) & named[:, _PLAYER, None]
            same_team = ~differs(_TEAM) & named[:, _TEAM, None]
            difference += (has_actor[:, None] & ~same_player) * (1 - 0.5 * same_team)
        features = len(self._ranges) + 1 + has_actor + named[:, _TEAM + 1 :].sum(axis=1)
        return 1 / (1 + difference / features[:, None])

    def group_similarities(self, case: EventArrays) -> Floats:
        """Return the mean similarity of matched events, for each group of the case and each of ours.

        All pairs of groups advance together: first events are matched, then second events, and so on.
        """
        ours = self.events
        kinship = np.array([self._kin(kind) for kind in case.types])
        merit = np.where(kinship > 0, kinship + self.event_similarities(case), 0.0)
        free = np.ones((len(case.sizes), len(ours.types)), dtype=bool)
        total = np.zeros((len(case.sizes), len(ours.sizes)))
        for place in range(int(case.sizes.max())):
            rows = np.flatnonzero(case.sizes > place)
            offered = merit[case.starts[rows] + place] * free[rows]
            best = np.maximum.reduceat(offered, ours.starts, axis=1)
            total[rows] += best - np.where(best > _OWN_CLASS, _OWN_CLASS, _SIBLING * (best > 0))
            going_on = case.sizes[rows] > place + 1
            row, column = np.nonzero((offered == best[:, self._group_of]) & (offered > 0) & going_on[:, None])
            first = np.diff(row * len(ours.sizes) + self._group_of[column], prepend=-1) > 0
            free[rows[row[first]], column[first]] = False
        return total / case.sizes[:, None]

    def _kin(self, kind: str) -> Floats:
        if kind not in self._kinship:
            parent = self._domain.lineage(kind)[1:2]
            worth = {
                other: _OWN_CLASS if other == kind else _SIBLING
                for other in set(self.events.types)
                if other == kind or (parent and self._domain.lineage(other)[1:2] == parent)
            }
            self._kinship[kind] = np.array([worth.get(other, 0.0) for other in self.events.types])
        return self._kinship[kind]
