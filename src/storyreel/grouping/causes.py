"""The default grouping: the feed's own groups or else time gaps, joined along cause and effect."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

from storyreel.core.episode import Group
from storyreel.core.event import Event
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.links import near_causes


@dataclass
class CauseGrouper:
    """Joins the feed's groups, or runs of close events, by the domain's causes."""

    name: ClassVar[str] = "causes"

    gap: float = 5.0
    """Events further apart than this start a new group."""
    longest: float = 30.0
    """A run of close events is cut here, so that a dense log is not one group."""

    def fit(self, examples: Sequence[Example]) -> Self:
        return self

    def group(self, timeline: Timeline) -> list[Group]:
        events = timeline.events
        place = {event: index for index, event in enumerate(events)}
        leader = list(range(len(events)))

        def root(index: int) -> int:
            while leader[index] != index:
                leader[index] = leader[leader[index]]
                index = leader[index]
            return index

        def join(one: int, other: int) -> None:
            first, second = sorted((root(one), root(other)))
            leader[second] = first

        given: dict[tuple[int, int], int] = {}
        for index, event in enumerate(events):
            if event.group is not None:
                join(index, given.setdefault((event.period, event.group), index))
            if index and self._continues(events[root(index - 1)], events[index - 1], event):
                join(index, index - 1)
        for effect, causes in near_causes(timeline).items():
            for cause in causes:
                join(place[effect], place[cause])

        groups: dict[int, list[Event]] = {}
        for index, event in enumerate(events):
            groups.setdefault(root(index), []).append(event)
        return [tuple(group) for group in groups.values()]

    def _continues(self, first: Event, previous: Event, event: Event) -> bool:
        if event.period != previous.period:
            return False
        if event.time == previous.time and event.precision > self.gap:
            return True  # One minute of a ticker can only be shown whole.
        ungrouped = event.group is None or previous.group is None
        return (
            ungrouped and event.time - previous.time <= self.gap and event.time - first.time <= self.longest
        )

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data)
