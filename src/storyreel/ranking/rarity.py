"""For a domain with no model: what seldom happens is what people want to see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.names import words
from storyreel.core.ontology import DEFAULT_WINDOW
from storyreel.core.timeline import Timeline
from storyreel.ranking.base import Unfitted

_EDGE_WORDS = frozenset({"start", "begin", "end", "finish"})


class RarityRanker(Unfitted):
    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        counts = Counter(event.type for event in timeline.events)
        for marker in _markers(timeline):
            counts[marker] = len(timeline.events)

        def rarity(event: Event) -> float:
            return max(event.confidence, 0.01) / counts[event.type]

        ranked = []
        for episode in episodes:
            point = max(episode.events, key=rarity)
            windows = tuple(replace(window, value=_worth(window.seconds)) for window in episode.windows)
            # Squared, so that one rare moment is not traded for a few shorter, commoner ones.
            ranked.append(replace(episode, windows=windows, point=point).scaled(rarity(point) ** 2))
        return ranked


def _worth(seconds: float) -> float:
    """A glimpse is worth less a second than a proper view, and more than that adds little."""
    return min(seconds, sum(DEFAULT_WINDOW)) ** 1.5 + 0.1 * seconds


def _markers(timeline: Timeline) -> set[str]:
    """Types that occur only at the very start or end of periods: rare, but mere bookkeeping."""
    at_edges: Counter[str] = Counter()
    inside = set()
    for _, run in groupby(timeline.events, lambda event: event.period):
        events = list(run)
        edges = (events[0].time, events[-1].time)
        at_edges.update({event.type for event in events if event.time in edges})
        inside |= {event.type for event in events if event.time not in edges}
    return {
        kind
        for kind, periods in at_edges.items()
        if kind not in inside and (periods > 1 or _EDGE_WORDS.intersection(words(kind)))
    }
