"""A recording laid along one line: its periods, its score curve and its notable events."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from storyreel.api.story import Offer, Story
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline

POINTS = 480
MOST_EVENTS = 90


@dataclass(frozen=True)
class Chart:
    periods: list[Span]

    @classmethod
    def of(cls, story: Story) -> "Chart":
        spans = (
            [placement.span for placement in story.footage.placements]
            if story.footage
            else story.offer(Profile(), story.default_length).menu.bounds.spans
        )
        by_period = [list(group) for _, group in groupby(sorted(spans), lambda span: span.period)]
        return cls([Span(parts[0].period, parts[0].start, parts[-1].end) for parts in by_period])

    def curve(self, offer: Offer) -> list[float]:
        """What a second is worth at even steps along the periods, from 0 to 1."""
        step = sum(period.seconds for period in self.periods) / POINTS
        zeros, reached = {}, 0.0
        for period in self.periods:
            zeros[period.period], reached = (reached - period.start, period), reached + period.seconds
        heights = np.zeros(POINTS)
        for episode, weight in zip(offer.menu.episodes, offer.weights.tolist(), strict=True):
            for window in episode.windows:
                worth = weight * window.value / max(sum(span.seconds for span in window.spans), 1e-9)
                for span in window.spans:
                    zero, period = zeros.get(span.period, (0.0, None))
                    if period and span.start < period.end and period.start < span.end:
                        first = int((zero + max(span.start, period.start)) / step)
                        part = heights[first : int((zero + min(span.end, period.end)) / step) + 1]
                        np.maximum(part, worth, out=part)
        # The root keeps ordinary moments visible beside a favourite's, which are worth many times more.
        heights = np.convolve(np.sqrt(heights), [0.2, 0.6, 0.2], "same")
        return np.round(heights / (heights.max() or 1.0), 3).tolist()


def notable_events(timeline: Timeline) -> list[Event]:
    """Whole classes, the needed and the chances first and then the rarest, for as long as there is room."""
    domain = timeline.domain
    counts = Counter(event.type for event in timeline.events)
    shown, room = set(), MOST_EVENTS
    for name in sorted(
        counts, key=lambda name: (-domain.tier(name), name not in domain.chances, counts[name])
    ):
        if domain.tier(name) or counts[name] <= room:
            shown.add(name)
            room -= counts[name]
    return [event for event in timeline.events if event.type in shown]


def period_name(domain: Domain, period: int) -> str:
    if period == domain.tally_period:
        return "Shoot-out"
    regular = domain.periods.count(domain.periods[0]) if domain.periods else period
    if period > regular:
        return f"Extra time {period - regular}"
    return (
        ("First half", "Second half")[period - 1] if regular == 2 and domain.periods else f"Period {period}"
    )
