"""Laying a feed's periods over the files of its recording."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from storyreel.core.coverage import inside_cut
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.kickoff import Anchor
from storyreel.core.ontology import Domain
from storyreel.core.placement import Placement
from storyreel.core.remedies import option
from storyreel.core.time import format_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe, listed
from storyreel.timeline.anchors import KickoffNeeded, PeriodStart, ReadClock, find_anchors
from storyreel.video.recording import Recording

BEFORE_KICKOFF = 60.0
"""Seconds of the build-up that belong to a period."""
_AFTERMATH = 30.0
_EVENTS_NAMED = 4


def align(
    recording: Recording, timeline: Timeline, kickoff: Mapping[int, Anchor], read_clock: ReadClock
) -> tuple[Recording, list[str]]:
    """Return the recording with each period placed in it, and what to tell the user about that.

    `read_clock` is called only if `kickoff` leaves a period out. Raises `KickoffNeeded` if that fails.
    """
    anchors, notes = find_anchors(recording, timeline, kickoff, read_clock)
    return recording.aligned(_placements(recording, timeline, anchors)), notes


def outside_notes(recording: Recording, timeline: Timeline, has_kickoff: bool) -> list[str]:
    """Return a note on the events that an aligned recording lacks. Raises if it lacks them all."""
    inside = inside_cut(timeline.events, recording.spans)
    outside = [event for event, filmed in zip(timeline.events, inside, strict=True) if not filmed]
    if outside and not any(inside):
        video = next(iter(recording.sources))
        problem = f"{video}: no event lies within its {format_seconds(recording.seconds)}"
        if timeline.on_video_clock and not has_kickoff:
            raise StoryreelError(f"{problem}; check that the feed belongs to this video")
        raise KickoffNeeded(f"{problem}; check {option('kickoff')}")
    return [_name_outside(outside, timeline.domain)] if outside else []


def period_starts(
    timeline: Timeline, ordered: Sequence[tuple[int, PeriodStart]], files: Sequence[float]
) -> list[float]:
    """Return where each of these periods begins, with its build-up. `files` is where each file begins."""
    played = {event.period: event.latest for event in timeline.events}
    starts = [max(anchor.time - BEFORE_KICKOFF, files[anchor.file]) for _, anchor in ordered]
    for index, ((period, earlier), (_, later)) in enumerate(pairwise(ordered), start=1):
        if earlier.file == later.file:
            # Where the break was cut out, the build-up must not swallow the end of the period before.
            starts[index] = max(
                starts[index], min(earlier.time + played.get(period, 0.0) + _AFTERMATH, later.time)
            )
    return starts


def _placements(
    recording: Recording, timeline: Timeline, anchors: Mapping[int, PeriodStart]
) -> list[Placement]:
    if timeline.on_video_clock:
        return recording.lay(1, anchors[1].time, 0.0, recording.seconds)
    ordered = sorted(anchors.items(), key=lambda item: (item[1].file, item[1].time))
    starts = period_starts(timeline, ordered, recording.starts)
    placements = [
        placement
        for (period, anchor), start, end in zip(
            ordered, starts, [*starts[1:], recording.seconds], strict=True
        )
        for placement in recording.lay(period, anchor.time, start, end)
    ]
    return sorted(placements, key=lambda placement: placement.span)


def _name_outside(events: Sequence[Event], domain: Domain) -> str:
    ordered = sorted(events, key=lambda event: -domain.tier(event.type))
    return "Outside the video: " + listed(
        [f"{event.clock} {describe(event)}" for event in ordered], _EVENTS_NAMED
    )
