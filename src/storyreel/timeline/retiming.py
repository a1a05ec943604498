"""Moving a feed from a clock that stops onto the time of its recording."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.placement import Placement
from storyreel.core.timeline import Timeline
from storyreel.video.recording import Recording

_HOLE = 120.0
"""Seconds of a period that stand for play that was not filmed. No clip reaches the middle of them."""


class Moment(NamedTuple):
    """When something happened on the files laid end to end, or where it would lie had it been filmed."""

    start: float
    end: float
    is_filmed: bool = True


class Tie(NamedTuple):
    moments: Mapping[int, Moment]
    """By the id of each event of `periods`."""
    periods: Mapping[int, tuple[float, float]]
    """When each period was first and last seen."""
    disagrees: bool = False
    """Whether the score on screen was mostly not the feed's."""


def retimed(timeline: Timeline, recording: Recording, tie: Tie) -> tuple[Timeline, Recording]:
    """Return the timeline with its times running as the recording's do, and the recording aligned."""
    ordered = sorted(tie.periods.items())
    breaks = [(earlier[1] + later[0]) / 2 for (_, earlier), (_, later) in pairwise(ordered)]
    edges = dict(
        zip((period for period, _ in ordered), pairwise([0.0, *breaks, recording.seconds]), strict=True)
    )
    events: list[Event] = []
    placements: list[Placement] = []
    by_period = {period: list(run) for period, run in groupby(timeline.events, lambda event: event.period)}
    for period, (begin, end) in edges.items():
        zero, reached, hole = begin, begin, None
        for event in by_period.pop(period, ()):
            moment = tie.moments[event.id]
            is_filmed = moment.is_filmed and begin <= moment.end and moment.start <= end
            reached = min(max(moment.start, reached), end)  # Events keep their order, and so the score.
            if not is_filmed and hole != reached:
                placements += recording.lay(period, zero, begin, reached)
                zero, begin, hole = zero - _HOLE, reached, reached
            time = reached - zero - (0.0 if is_filmed else _HOLE / 2)
            doubt = max(min(moment.end, end) - reached, 0.0) if is_filmed else 0.0
            events.append(replace(event, time=time, precision=doubt, end=None, played=event.game_time))
        placements += recording.lay(period, zero, begin, end)
    events += [event for unseen in by_period.values() for event in unseen]
    return timeline.with_events(events), recording.aligned(placements)
