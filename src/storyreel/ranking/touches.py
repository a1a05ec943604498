"""Single events as episodes, for the reels of those who follow one person."""

from collections.abc import Iterable, Sequence
from heapq import nlargest

from storyreel.core.coverage import shows
from storyreel.core.episode import Episode, Window
from storyreel.core.event import Event
from storyreel.core.time import Span, merge_spans, total_seconds
from storyreel.core.timeline import Timeline
from storyreel.grouping.links import near_causes, with_causes
from storyreel.ranking.windows import padded_span, tight_span

NOTABLE_THREAT = 0.15
BEST_TOUCHES = 3
"""So many of each person's events can be shown on their own, however small their threat."""
THREAT_WORTH = 0.1
"""The best touch, beside the best episode."""
BYSTANDER_WORTH = 0.1
TOUCH_VIEWS = ((2.0, 3.0), (3.0, 4.0))
"""Seconds before and after an event that is no chance, in its shorter and its longer window."""
USUAL_VIEW, LONGER_VIEW_WORTH = 6.0, 1.2
"""A window is worth so many seconds however long it is, so that more moments come before longer ones."""


class Touches:
    def __init__(self, timeline: Timeline, ranked: Sequence[Episode]) -> None:
        self._timeline, self._domain, self._ranked = timeline, timeline.domain, ranked
        self._causes = near_causes(timeline)
        self._effects = {
            cause: effect
            for effect, causes in self._causes.items()
            if self._matters(effect)
            for cause in causes
        }
        self._best = max((episode.worth for episode in ranked), default=1.0)

    def notable(self) -> list[Episode]:
        """Return the best that are no episode's chance. They are worth little until a viewer likes them."""
        points = {episode.point for episode in self._ranked if episode.point and self._matters(episode.point)}
        by_player: dict[str, list[Event]] = {}
        others = [e for e in self._timeline.events if e not in points and not self._domain.need(e)]
        for event in others:
            if event.player and event.number("threat") is not None:
                by_player.setdefault(event.player, []).append(event)
        best = {event for own in by_player.values() for event in nlargest(BEST_TOUCHES, own, _threat)}
        notable = (event for event in others if event in best or _threat(event) >= NOTABLE_THREAT)
        return [self._alone(event, self._best * THREAT_WORTH * _threat(event)) for event in notable]

    def involvement(self, own: Iterable[Event]) -> list[Episode]:
        """Return an episode for each of these events, worth its threat and its share of the play."""
        wanted, episodes = set(own), []
        for episode in self._ranked:
            for event in filter(wanted.__contains__, episode.events):
                is_key = event is episode.point or self._matters(event) or event in self._effects
                central = self._domain.need(event) or (is_key and shows(episode.windows[-1].spans, event))
                share = episode.worth * (1.0 if central else BYSTANDER_WORTH * (_threat(event) or 0.1))
                episodes.append(self._alone(event, share + self._best * THREAT_WORTH * _threat(event)))
        return episodes

    def _matters(self, event: Event) -> bool:
        return bool(self._domain.need(event)) or self._domain.is_a(event.type, *self._domain.chances)

    def _alone(self, event: Event, worth: float) -> Episode:
        """The event with what it led to, such as the goal from an assist, and with what led to it."""
        chain = [event]
        while chain[-1] in self._effects:
            chain.append(self._effects[chain[-1]])
        events = sorted(with_causes(chain, self._causes), key=lambda one: one.index)
        least, shorter, longer = (self._spans(*each) for each in ((chain, 0), (events, 0), (events, 1)))
        value = (worth + 1e-4 * self._best) * max(USUAL_VIEW, event.latest - event.time)
        windows = {least: Window(least, 0.9 * value, whole=False), shorter: Window(shorter, value)}
        if total_seconds(longer) > total_seconds(shorter):
            windows[longer] = Window(longer, LONGER_VIEW_WORTH * value)
        # Only what must be kept may ever be shown without its cause.
        usable = (window for window in windows.values() if window.whole or any(map(self._domain.need, chain)))
        return Episode(tuple(events), tuple(usable), worth + 1e-9, point=event)

    def _spans(self, events: Sequence[Event], view: int) -> tuple[Span, ...]:
        spans = [tight_span(self._domain, event) for event in events]
        before, after = TOUCH_VIEWS[view]
        for event in (one for one in events if one.latest - one.time < before + after):
            if self._matters(event):
                spans += [padded_span(self._domain, event)] * view
            elif event.end is None:
                spans.append(Span(event.period, event.time - before, event.time + after))
        return tuple(merge_spans(spans, self._domain.join_gap))


def _threat(event: Event) -> float:
    return min(event.number("threat") or 0.0, 1.0)
