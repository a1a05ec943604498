"""Timelines and clips to lay over generated videos."""

from storyreel.api.clips import place
from storyreel.core.event import Event
from storyreel.core.plan import Clip
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain


def match(*events, **fields):
    return Timeline.of(load_domain("soccer"), events, ("Home", "Away"), **fields)


def goal(time, period=1, team="Home", **fields):
    return Event("goal", time, period, team=team, **fields)


def clips_in(footage, *ranges):
    """Clips of period 1 from (start, end, *events)."""
    return place(
        [Clip(1, start, end, events=tuple(events)) for start, end, *events in ranges], footage.placements
    )
