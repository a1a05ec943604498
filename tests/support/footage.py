"""Timelines and clips to lay over generated videos."""

from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.plan import Clip
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.pipeline.evidence import aligned
from storyreel.pipeline.options import Options
from storyreel.timeline.alignment import outside_notes
from storyreel.video.recording import Recording


def match(*events, **fields):
    return Timeline.of(load_domain("soccer"), events, ("Home", "Away"), **fields)


def goal(time, period=1, team="Home", **fields):
    return Event("goal", time, period, team=team, **fields)


class Aligned(NamedTuple):
    recording: Recording
    notes: list[str]


def align(videos, timeline, kickoff):
    """The aligned recording, and the notes that a plan would have."""
    recording, notes = aligned(Recording(videos), timeline, Options(kickoff=kickoff))
    return Aligned(recording, notes + outside_notes(recording, timeline, bool(kickoff)))


def clips_in(recording, *ranges):
    """Clips of period 1 from (start, end, *events)."""
    return recording.place([Clip(1, start, end, events=tuple(events)) for start, end, *events in ranges])
