"""What a reel of events has to show, in the order in which it gives way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.coverage import shows
from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.must_keep import Standing
from storyreel.core.time import Span, subtract
from storyreel.core.timeline import Timeline
from storyreel.ranking.touches import NOTABLE_THREAT, TOUCH_VIEWS
from storyreel.ranking.windows import build_up, tight_span
from storyreel.selection import Need, Target
from storyreel.taste.index import Mask
from storyreel.taste.weights import Wish

BYSTANDER_WORTH = 0.3
MOST_ALTERNATIVES = 12


class EventNeeds:
    """Works out any viewer's needs among one list of episodes."""

    def __init__(self, timeline: Timeline, episodes: Sequence[Episode]) -> None:
        self._timeline, self._episodes = timeline, episodes
        domain = timeline.domain
        self.rows = np.full(len(timeline.events), -1)
        """For each event, the episode that shows it most briefly. `_worth` is that of a second of it."""
        self._worth = np.zeros(len(timeline.events))
        briefest = np.full(len(timeline.events), np.inf)
        for row, episode in enumerate(episodes):
            for event in episode.events:
                window = next((window for window in episode.windows if shows(window.spans, event)), None)
                # A touch's own episode comes last, and is preferred to a glimpse of it in another.
                if window and (seconds := max(window.seconds, sum(TOUCH_VIEWS[0]))) <= briefest[event.index]:
                    briefest[event.index], self.rows[event.index] = seconds, row
                if window:
                    share = 1.0 if event is (episode.point or event) else BYSTANDER_WORTH
                    worth = share * window.value / max(window.seconds, 1.0)
                    self._worth[event.index] = max(self._worth[event.index], worth)
        kinds = {
            name for name in {event.type for event in timeline.events} if domain.is_a(name, *domain.chances)
        }
        self._is_chance = np.array([e.type in kinds and not domain.need(e) for e in timeline.events], bool)
        self._is_rated = self._is_chance | ["threat" in event.details for event in timeline.events]

    def rows_of(self, events: Iterable[Event]) -> list[int]:
        return [row for event in events if (row := int(self.rows[event.index])) >= 0]

    def in_order(
        self, needed: dict[Event, Standing], wishes: Sequence[Wish], favour: Floats, open_rows: Mask
    ) -> tuple[list[Need], list[Need]]:
        """Return what a reel of any length should hold, and then what it should hold if there is room.

        The first are the must-keep events at their shortest, a moment of each wish, and then their causes.
        The second are the wishes' further moments, and the moves that led to the must-keep events.
        """

        def rank(event: Event) -> tuple[object, ...]:
            decides, tier, for_winner = needed[event]
            windows = self._episodes[self.rows[event.index]].windows
            with_causes = next((window.seconds for window in windows if window.whole), np.inf)
            return decides, tier, favour[event.index], for_winner, -with_causes, self._worth[event.index]

        events = sorted((event for event in needed if self.rows[event.index] >= 0), key=rank, reverse=True)
        targets = [self._target(event) for event in events]
        moments = [self._moments(wish, open_rows) for wish in wishes]
        first = [
            *(Need([target], is_must_keep=True) for target in targets),
            *(
                Need(best[:MOST_ALTERNATIVES], group=number, met_by=self._any_of(wish))
                for number, (wish, best) in enumerate(zip(wishes, moments, strict=True))
            ),
            *(Need([target._replace(whole=True)], follows=True) for target in targets),
        ]
        further = [
            Need(best[:MOST_ALTERNATIVES], group=number)
            for done in range(1, max((wish.moments for wish in wishes), default=0))
            for number, (wish, best) in enumerate(zip(wishes, map(self._notable, moments), strict=True))
            if done < wish.moments
        ]
        starts = (replace(event, time=build_up(event) + 1e-6, precision=0.0, end=None) for event in events)
        moves = [
            Need([target._replace(events=(start,))], follows=True)
            for target, start in zip(targets, starts, strict=True)
            if start.time < target.events[0].time
        ]
        return first, further + moves

    def _target(self, event: Event) -> Target:
        return Target(int(self.rows[event.index]), (event,))

    def _moments(self, wish: Wish, open_rows: Mask) -> list[Target]:
        """The wish's best events. A person's own chances come first, even before their must-keep events."""
        at = np.flatnonzero(wish.events & (self.rows >= 0))
        at = at[open_rows[self.rows[at]]]
        order = np.lexsort(
            (-self._worth[at], ~self._is_chance[at] if wish.moments > 1 else np.zeros(len(at)))
        )
        events = (self._timeline.events[index] for index in at[order[: 2 * MOST_ALTERNATIVES]])
        targets = (self._target(event) for event in events if not event.is_suspected or wish.moments == 1)
        need = self._timeline.domain.need
        return [
            target._replace(whole=not any(map(need, self._episodes[target.row].events))) for target in targets
        ]

    def _any_of(self, wish: Wish) -> list[Event]:
        """A wish's events, where none is clearly its best because none has a chance or a threat to it."""
        if (wish.events & self._is_rated).any():
            return []
        return [self._timeline.events[index] for index in np.flatnonzero(wish.events)]

    def _notable(self, targets: Sequence[Target]) -> list[Target]:
        """Chances, and touches that the feed says carried a threat."""
        return [
            target
            for target in targets
            if self._is_chance[target.events[0].index]
            or (target.events[0].number("threat") or 0) >= NOTABLE_THREAT
        ]


def refused_spans(timeline: Timeline, refused: Iterable[Event], needed: Iterable[Event]) -> tuple[Span, ...]:
    """Return the time of the refused events, but for what the must-keep events need of it."""

    def span(event: Event) -> Span:
        return (
            tight_span(timeline.domain, event)
            if event.end is None
            else Span(event.period, event.time, event.end)
        )

    return tuple(subtract(map(span, refused), map(span, needed)))
