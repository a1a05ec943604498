"""From a timeline's speech to observations, a period at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.episode import key_event
from storyreel.core.event import LATE, Event
from storyreel.core.observation import INTEREST, Observation
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.commentary import METHOD, placing
from storyreel.detectors.commentary.naming import Mentions, clear_leader
from storyreel.detectors.commentary.rates import Rates
from storyreel.detectors.commentary.spotter import Spotter
from storyreel.detectors.commentary.spotting import peaks_of
from storyreel.detectors.commentary.terms import Word, timed_words
from storyreel.ranking.editor.arrays import VAGUE, kind_of

LEAST_CONFIDENCE = 0.08
NEEDED_SHARE, USUAL_SHARE = 0.75, 0.3
"""How much of its time's distribution an event's window holds: more, for an event that a reel must show."""
SPOTTED_WITHIN = 2.0
UNFILMED = 1e-6
"""The factor on the odds of a second that the recording lacks."""
NAMED = 3.0
"""The factor on a second's odds when the event's own player is named near it. By judgement."""


def hear(known: Timeline, spotter: Spotter, filmed: Sequence[Span] = ()) -> Iterator[Observation]:
    """Yield the times of the roughly timed events or, with no feed, the events that are heard.

    Where a recording holds only part of an event's minute, the event is looked for in that part.
    """
    for period in sorted({said.period for said in known.speech}):
        if words := timed_words(said for said in known.speech if said.period == period):
            heard = _Period(known, spotter, period, words)
            yield from heard.placed(filmed) if known.has_feed else heard.spotted()
            if spotter.knows_interest:
                yield heard.interest()


class _Period:
    def __init__(self, known: Timeline, spotter: Spotter, period: int, words: Sequence[Word]) -> None:
        self._known, self._domain, self._spotter, self._period = known, known.domain, spotter, period
        self._words = words
        self._rates: Rates = spotter.rates(words)
        self._times = np.sort([word.time for word in words])
        self._lineup = known.lineup | {event.player: event.team for event in known.events if event.player}
        self._players = Mentions(words, self._lineup)

    def interest(self) -> Observation:
        start, interest = self._rates.start, self._rates.interest
        span = Span(self._period, start, start + len(interest))
        return Observation(METHOD, INTEREST, span, lasts=True, samples={"interest": interest})

    def spotted(self) -> Iterator[Observation]:
        rates, classes = self._rates, self._spotter.classes
        for ordinal, (name, check) in enumerate(self._spotter.checks.items()):
            peaks = peaks_of(rates, classes.index(name), check.apart)
            for row, confidence in zip(peaks.rows, check.confidences(peaks).tolist(), strict=True):
                time = max(rates.start + row, SPOTTED_WITHIN)
                if confidence >= LEAST_CONFIDENCE and self._is_spoken(time - VAGUE, time + LATE):
                    player = clear_leader(self._players.around(time))
                    yield Observation(
                        METHOD,
                        name,
                        Span(self._period, time - SPOTTED_WITHIN, time + SPOTTED_WITHIN),
                        min(confidence, 0.99),
                        team=self._lineup.get(player or ""),
                        player=player,
                        ordinal=ordinal,
                    )

    def placed(self, filmed: Sequence[Span]) -> Iterator[Observation]:
        domain = self._domain
        rough = [
            event for event in self._known.events if event.period == self._period and event.precision > VAGUE
        ]
        moves = [list(move) for _, move in groupby(rough, self._move_of)]
        links = [self._link(key_event(domain, move), filmed) for move in moves]
        found = placing.distributions(links, lambda one, other: self._spotter.gaps.get(f"{one} {other}"))
        for move, link, odds in zip(moves, links, found, strict=True):
            share = NEEDED_SHARE if any(map(domain.need, move)) else USUAL_SHARE
            first, seconds = placing.shortest_window(odds, share)
            # Row k stands for the time k, give or take half a second.
            start = max(link.start + first - 0.5, min(move[0].time, 0.0))
            span = Span(self._period, start, start + min(seconds, move[0].precision))
            if self._is_spoken(move[0].time, move[0].latest):
                for event in move:
                    yield Observation(METHOD, event.type, span, share, ordinal=event.id, about=event.id)

    def _move_of(self, event: Event) -> tuple[object, ...]:
        """An assist, its shot and the save happen at once, if the ticker tells them together."""
        is_chance = self._domain.is_a(self._stand_in(event) or "", *self._domain.chances)
        return (event.group, event.possible) if is_chance and event.group is not None else (event.id,)

    def _stand_in(self, event: Event) -> str | None:
        """The class whose sound an event has, among those that the spotter knows."""
        kind = self._domain.classes.get(event.type)
        alike = (event.type, kind and kind.resembles)
        return next((name for name in alike if name and name in self._spotter.classes), None)

    def _link(self, event: Event, filmed: Sequence[Span]) -> placing.Link:
        odds: Floats = placing.allowed(round(event.precision))
        start, classes, name = round(event.time - LATE), self._spotter.classes, self._stand_in(event)
        times = start + np.arange(len(odds))
        inside = [(one.start <= times) & (times <= one.end) for one in filmed if one.period == self._period]
        if inside:
            odds = odds * np.where(np.any(inside, axis=0), 1.0, UNFILMED)
        if name:
            column = classes.index(kind_of(event) if kind_of(event) in classes else name)
            odds = odds * self._rates.between(column, start, len(odds))
        return placing.Link(
            start, odds * NAMED ** self._players.near(event.player, start, len(odds)), name or ""
        )

    def _is_spoken(self, start: float, end: float) -> bool:
        first, last = np.searchsorted(self._times, [start, end])
        return bool(last > first)
