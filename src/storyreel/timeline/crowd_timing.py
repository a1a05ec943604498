"""Use the crowd to tell when in its minute a chance came, and how close it was."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from storyreel.core.event import Event
from storyreel.core.observation import Observation
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.crowd import CLEAR_RISE, FULL_ROAR, ROAR, SLACK, Rise

EARLY, LATE = 3.0, 1.0
"""An event lies between so many seconds before the rise of the crowd and so many after it."""

ROUGH = 10.0
"""The crowd may narrow a time that is in more doubt than this: a minute, or what commentary left of one."""

_CLEARLY_LOUDER = 4.0

Move = list[Event]
"""Events that belong together, and so share one rise."""


def timed_by_crowd(timeline: Timeline, heard: Sequence[Observation]) -> list[Event]:
    """Return the events, with a `crowd` detail from 0 to 1 on each chance, and narrower times where clear."""
    domain = timeline.domain
    chances = [event for event in timeline.events if domain.is_a(event.type, *domain.chances)]
    events = dict(timeline.by_id)
    for observation in heard:
        span, samples = observation.span, observation.samples
        if span.seconds > ROUGH and span.period != domain.tally_period:
            found = list(map(Rise, samples["rise_times"], samples["rises"]))
            minute = [event for event in timeline.events if event.possible == span]
            rivals = {e.possible for e in chances if e.period == span.period and not e.is_suspected} - {span}
            events |= {event.id: event for event in _placed(minute, found, rivals, timeline)}
        for chance in (events[event.id] for event in chances if event.possible == span):
            _, start, end = chance.possible
            near = (samples["times"] >= start - SLACK) & (samples["times"] <= end + SLACK)
            crowd = float(np.clip(samples["lifts"][near].max() / FULL_ROAR, 0, 1))
            events[chance.id] = replace(chance, details={**chance.details, "crowd": f"{crowd:.2f}"})
    return list(events.values())


def _placed(minute: list[Event], found: list[Rise], rivals: set[Span], timeline: Timeline) -> list[Event]:
    """One minute's events with narrower times, or none if the crowd leaves any doubt."""
    span = minute[0].possible
    found = [rise for rise in found if span.start - 1 <= rise.time <= span.end + SLACK]
    # A rise at the turn of the minute may answer a chance on its other side.
    disputed = {r for r in found if any(rival.start - 1 <= r.time <= rival.end + SLACK for rival in rivals)}
    moves = [list(run) for _, run in groupby(minute, lambda e: (None, e.id) if e.group is None else e.group)]
    onsets = _matched(moves, found, timeline)
    if not onsets or disputed & set(onsets.values()):
        return []
    times = {
        index: min(max(rise.time - EARLY, span.start), span.end - EARLY - LATE)
        for index, rise in onsets.items()
    }
    placed = []
    for index, move in enumerate(moves):
        # The other events keep their order, so they lie between the placed ones.
        start = max((time for other, time in times.items() if other <= index), default=span.start)
        end = min((time + EARLY + LATE for other, time in times.items() if other >= index), default=span.end)
        placed += [event.narrowed(start, end) for event in move]
    return placed


def _matched(moves: list[Move], found: list[Rise], timeline: Timeline) -> dict[int, Rise]:
    """The rise that answers each move, by the move's index."""
    domain = timeline.domain

    def holding(classes: Sequence[str]) -> dict[int, Event]:
        return {
            index: event
            for index, move in enumerate(moves)
            for event in reversed(move)
            if domain.is_a(event.type, *classes)
        }

    chances, scores = holding(domain.chances), holding(domain.scoring)
    loudest = sorted(found, key=lambda rise: -rise.decibels)

    def stand_out(count: int) -> bool:
        next_one = max((rise.decibels for rise in loudest[count:]), default=-np.inf)
        return len(loudest) >= count and loudest[count - 1].decibels >= max(
            CLEAR_RISE, next_one + _CLEARLY_LOUDER
        )

    matched = {}
    if stand_out(len(chances)):
        matched = dict(zip(chances, sorted(loudest[: len(chances)]), strict=True))
    # A side's crowd is louder for its goal than for its misses. The other side's chance might be louder.
    elif (
        len(scores) == 1 and len({event.team for event in (chances | scores).values()}) == 1 and stand_out(1)
    ):
        matched = dict.fromkeys(scores, loudest[0])
    return {} if any(rise.decibels < ROAR for index, rise in matched.items() if index in scores) else matched
