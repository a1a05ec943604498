"""A case: what happened in a recording, as counts, and the groups of events that its editor showed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from storyreel.core.coverage import inside_cut
from storyreel.core.episode import Group
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.memo import per_example
from storyreel.ranking.event_features import (
    DETAILS,
    FEATURES,
    PEOPLE,
    TIME_STEP,
    details_of,
    durations,
    features_of,
    start_and_extra,
)

CLASS_PREFIX = "class="
_COARSE_STEPS = (TIME_STEP, TIME_STEP, 30.0)


class CaseEvent(NamedTuple):
    """The features of an event that adaptation compares."""

    type: str
    player: str
    team: str
    times: tuple[float, float, float]
    """Start, extra time and duration, in seconds."""
    details: dict[str, str]

    def anonymous(self) -> "CaseEvent":
        """Return the event with no names, its times to a quarter hour, and its duration to half a minute."""
        start, extra, duration = (
            (time // step + 0.5) * step if time else 0.0
            for time, step in zip(self.times, _COARSE_STEPS, strict=True)
        )
        details = {key: value for key, value in self.details.items() if key not in PEOPLE}
        return CaseEvent(self.type, "", "", (start, min(extra, 60.0), duration), details)


@dataclass(frozen=True)
class EventArrays:
    """The events of several groups, concatenated into arrays. Words are stored as hashes, with 0 for none."""

    types: list[str]
    words: NDArray[np.int64]
    """Class, player, team, then the details."""
    times: NDArray[np.float64]
    starts: NDArray[np.intp]
    sizes: NDArray[np.intp]

    @classmethod
    def of(cls, groups: Sequence[Sequence[CaseEvent]]) -> Self:
        """Return the arrays for these groups."""
        events = [event for group in groups for event in group]
        words = [
            [hash(word) if word else 0 for word in (*event[:3], *map(event.details.get, DETAILS))]
            for event in events
        ]
        sizes = np.array([len(group) for group in groups], dtype=np.intp)
        return cls(
            [event.type for event in events],
            np.array(words, dtype=np.int64).reshape(-1, 3 + len(DETAILS)),
            np.array([event.times for event in events], dtype=float).reshape(-1, 3),
            np.cumsum(sizes) - sizes,
            sizes,
        )


@dataclass(frozen=True, eq=False)
class Case:
    """One training recording: the counts of its features, and the groups that its editor showed."""

    problem: dict[str, int]
    """How many events had each `feature=value`."""
    solution: list[list[CaseEvent]]

    @cached_property
    def arrays(self) -> EventArrays:
        return EventArrays.of(self.solution)

    @cached_property
    def included(self) -> Counter[str]:
        return Counter(CLASS_PREFIX + event.type for group in self.solution for event in group)

    @classmethod
    def of(cls, example: Example, groups: Sequence[Group], anonymous: bool = False) -> Self:
        """Return the case for an example and its groups.

        With `anonymous`, names and exact times are dropped.
        """
        timeline = example.timeline
        [(problem, inside)] = per_example([example], _whatever_the_groups)
        parts = [part for group in groups if (part := tuple(event for event in group if inside[event.index]))]
        solution = case_groups(timeline, parts)
        if anonymous:
            solution = sorted(([event.anonymous() for event in group] for group in solution), key=repr)
        return cls(problem, solution)

    def to_data(self) -> dict[str, Any]:
        return {"problem": self.problem, "solution": self.solution}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        solution = [
            [
                CaseEvent(kind, player, team, (float(start), float(extra), float(duration)), dict(details))
                for kind, player, team, (start, extra, duration), details in group
            ]
            for group in data["solution"]
        ]
        return cls({key: int(count) for key, count in data["problem"].items()}, solution)


def _whatever_the_groups(example: Example) -> tuple[dict[str, int], list[bool]]:
    return problem_of(example.timeline), inside_cut(example.timeline.events, example.cut)


def problem_of(timeline: Timeline) -> dict[str, int]:
    """Return how often each `feature=value` occurs in the timeline."""
    counts = Counter(
        f"{name}={value}"
        for row in features_of(timeline)
        for name, value in zip(FEATURES, row, strict=True)
        if value
    )
    return dict(sorted(counts.items()))


def case_groups(timeline: Timeline, groups: Sequence[Group]) -> list[list[CaseEvent]]:
    """Return the groups with each event as a `CaseEvent`."""
    lasted = durations(timeline)
    return [
        [
            CaseEvent(
                event.type,
                event.player or "",
                event.team or "",
                (*start_and_extra(timeline, event), lasted[event.index]),
                details_of(event),
            )
            for event in group
        ]
        for group in groups
    ]
