"""From how likely each event and each second is to be kept, to every episode's nested windows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.coverage import shows
from storyreel.core.episode import Episode, Window, key_event
from storyreel.core.event import FOUND, Event
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.time import Span, merge_spans
from storyreel.core.timeline import Timeline
from storyreel.grouping.links import all_causes, with_causes
from storyreel.ranking.editor.arrays import VAGUE, axis
from storyreel.ranking.editor.interest import UNHEARD, interest_at
from storyreel.ranking.windows import GENEROUS, build_up, last_resorts, padded_span, tight_span

LEVELS = np.geomspace(0.9, 0.05, 14)
"""A window holds the seconds that are likelier than one of these shares of its episode's peak."""
LEAST_LIKELY, LEAST_LIKELY_AFAR = 0.015, 0.06
"""The second is for seconds outside the event's own window, which show it only if it is replayed."""
FADE = 20.0
"""An event's claim on the seconds around it falls by a factor of e over this many seconds."""
EVENT_WORTH, DOUBTFUL = 1.2, 0.35
"""An event in a window adds this many seconds' worth, times its likelihood's lead over doubtful."""
FLOOR = 0.3
"""The share of its seconds' worth that a window keeps, however unlikely its events."""
USUAL_CLIP = 10.0
JOIN = 2.0
NOT_MISSED, DRIFT = 8.0, 8.0
"""A must-keep event that a detector placed may lie about `DRIFT` seconds outside its window, and showing it
is worth `NOT_MISSED` seconds. So its clip reaches further than that of one whose time is certain."""
BY_EAR = 0.4
"""The share of a second's likelihood that comes from the commentary, where there is any."""


class WindowBuilder:
    def __init__(self, timeline: Timeline, keep: dict[Event, float], seconds: Floats, curve: Floats) -> None:
        self._domain, self._keep = timeline.domain, keep
        self._seconds, self._curve = seconds, curve
        self._interest = interest_at(timeline, seconds)
        self._causes = all_causes(timeline)

    def shape(self, episodes: Sequence[Episode]) -> list[Episode]:
        points = [self._point(episode) for episode in episodes]
        owned = self._owned_seconds(points)
        return [
            self._by_curve(episode, point, owned.get(point, slice(0, 0)))
            if point.precision <= VAGUE and len(self._seconds)
            else self._whole(episode, point)
            for episode, point in zip(episodes, points, strict=True)
        ]

    def _point(self, episode: Episode) -> Event:
        key = key_event(self._domain, episode.events)
        return (
            key
            if self._domain.need(key)
            else max(self._without_filler(episode), key=lambda event: self._keep.get(event, 0.0))
        )

    def _without_filler(self, episode: Episode) -> Sequence[Event]:
        """Its events that are no filler, if it has any."""
        domain = self._domain
        return [
            event for event in episode.events if not domain.is_a(event.type, *domain.filler)
        ] or episode.events

    def _owned_seconds(self, points: Sequence[Event]) -> dict[Event, slice]:
        """Each second belongs to the episode with the strongest claim, so that no value is counted twice."""
        timed = sorted(
            (point for point in points if point.precision <= VAGUE),
            key=lambda point: (point.period, point.middle),
        )
        strength = [FADE * np.log(self._keep.get(point, 0.0) + 1e-9) for point in timed]
        at = [axis(point.period, point.middle) for point in timed]
        holders: list[int] = []
        for index in range(len(timed)):
            while holders and strength[index] - strength[holders[-1]] > at[index] - at[holders[-1]]:
                holders.pop()
            if not holders or strength[holders[-1]] - strength[index] < at[index] - at[holders[-1]]:
                holders.append(index)
        borders = [
            (at[one] + at[other] + strength[one] - strength[other]) / 2 for one, other in pairwise(holders)
        ]
        cuts = [0, *np.searchsorted(self._seconds, borders).tolist(), len(self._seconds)]
        return {
            timed[holder]: slice(start, end)
            for holder, (start, end) in zip(holders, pairwise(cuts), strict=False)
        }

    def _least_spans(self, episode: Episode, point: Event) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        """The point, all that must be kept, and their causes; and the same with the moves before them."""
        domain = self._domain
        shown = with_causes([point, *filter(domain.need, episode.events)], self._causes)
        spans = [tight_span(domain, event) for event in shown]
        moves = [Span(event.period, build_up(event), event.time) for event in shown if domain.need(event)]
        return tuple(merge_spans(spans, JOIN)), tuple(merge_spans([*spans, *moves], JOIN))

    def _may_be_missed(self, point: Event) -> bool:
        return bool(point.logged and self._domain.need(point))

    def _whole(self, episode: Episode, point: Event) -> Episode:
        """Where no clip can be shaped, the event's worth is spread over all the time in which it may lie."""
        likelihoods = [self._keep.get(event, 0.0) for event in self._without_filler(episode)]
        worth = USUAL_CLIP * (max(likelihoods) + sum(likelihoods)) / 2
        _, core = self._least_spans(episode, point)
        before, after = self._domain.window(point.type)
        padded = tuple(merge_spans([*core, Span(point.period, point.time - before, point.latest + after)]))
        resorts = [
            Window(spans, 0.9 * worth, whole=False)
            for spans in last_resorts(self._domain, episode.events)
            if spans != core
        ]
        windows = (
            *resorts,
            Window(core, worth),
            Window(
                padded, (1.01 if point.precision > VAGUE and not self._may_be_missed(point) else 1.5) * worth
            ),
        )
        return replace(episode, windows=windows, priority=max(likelihoods) + 1e-9, point=point)

    def _by_curve(self, episode: Episode, point: Event, owned: slice) -> Episode:
        times = self._seconds[owned] - axis(point.period, 0.0)
        # The curve was learned from events that were certain.
        belief = min(point.confidence / FOUND, 1.0)
        curve, interest = belief * self._curve[owned], self._interest[owned]
        curve = np.where(interest == UNHEARD, curve, curve + BY_EAR * (interest - curve))
        if self._may_be_missed(point):
            curve = curve + NOT_MISSED * np.exp(-np.abs(times - point.middle) / DRIFT) / (2 * DRIFT)
        chance = self._keep.get(point, 0.0) + 1e-9
        least, core = self._least_spans(episode, point)
        options = dict.fromkeys(last_resorts(self._domain, episode.events), False) | {least: True, core: True}
        _, first, last = padded_span(self._domain, point, GENEROUS)
        is_open = ((first <= times) & (times <= last)) | (curve >= belief * LEAST_LIKELY_AFAR)
        for level in LEVELS * curve.max(initial=0.0):
            if level >= belief * LEAST_LIKELY:
                runs = _runs(point.period, times[is_open & (curve > level)])
                options[tuple(merge_spans([*core, *runs], JOIN))] = True
        running = np.concatenate([[0.0], np.cumsum(curve)])

        def value(spans: tuple[Span, ...]) -> float:
            own = [span for span in spans if span.period == point.period]
            edges = running[np.searchsorted(times, [span[1:] for span in own])]
            events = (event for event in episode.events if shows(own, event))
            shown = sum(self._keep[event] - DOUBTFUL for event in events if event in self._keep)
            likely_seconds = float(np.diff(edges).sum()) + belief * chance
            return max(likely_seconds + belief * EVENT_WORTH * shown, FLOOR * likely_seconds)

        windows = tuple(Window(spans, value(spans), whole) for spans, whole in options.items())
        return replace(episode, windows=windows, priority=chance, point=point)


def _runs(period: int, middles: Floats) -> list[Span]:
    """The stretches that these seconds make up, less those too short to be a clip."""
    seconds = (Span(period, middle - 0.5, middle + 0.5) for middle in middles.tolist())
    return [run for run in merge_spans(seconds, JOIN) if run.seconds >= SHORTEST_CLIP]
