"""For a domain with no model: what seldom happens is what people want to see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, ClassVar, Self

from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper


class RarityRanker:
    keeps_essentials: ClassVar[bool] = True
    uses_length: ClassVar[bool] = False

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        return self

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        counts = Counter(event.type for event in timeline.events)
        for marker in _markers(timeline):
            counts[marker] = len(timeline.events)

        def rarity(event: Event) -> float:
            return max(event.confidence, 0.01) / counts[event.type]

        points = [max(episode.events, key=rarity) for episode in episodes]
        # Squared, so that one rare moment is not traded for a few shorter, commoner ones.
        return [
            replace(episode.scaled(rarity(point) ** 2), point=point)
            for episode, point in zip(episodes, points, strict=True)
        ]

    def to_data(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls()


def _markers(timeline: Timeline) -> set[str]:
    """Types that occur only at the very start or end of each of several periods: rare, but only bookkeeping."""
    at_edges: Counter[str] = Counter()
    inside = set()
    for _, run in groupby(timeline.events, lambda event: event.period):
        events = list(run)
        edges = (events[0].time, events[-1].time)
        at_edges.update({event.type for event in events if event.time in edges})
        inside |= {event.type for event in events if event.time not in edges}
    return {kind for kind, periods in at_edges.items() if periods > 1 and kind not in inside}
