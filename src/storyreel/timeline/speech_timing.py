"""Putting a transcript's times on a timeline's clock."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

from storyreel.core.errors import StoryreelError
from storyreel.core.kickoff import Anchor
from storyreel.core.remedies import option
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.timeline.alignment import period_starts
from storyreel.timeline.anchors import KickoffNeeded, PeriodStart
from storyreel.video.recording import Recording

Stretch = tuple[Span, float]
"""Time in a period, and the time in the transcript at which that period kicks off."""


def with_speech(
    timeline: Timeline, transcript: Timeline, recording: Recording, kickoff: Mapping[int, Anchor]
) -> Timeline:
    """Return the timeline with a transcript's speech, in the time of its periods.

    A transcript without periods has the times of the recording's files, laid end to end. An aligned
    recording says where the periods lie in those; with no video, `kickoff` must.
    """
    timeline = replace(timeline, notes=(*timeline.notes, *transcript.notes))
    if not transcript.on_video_clock:
        if timeline.on_video_clock and (timeline.events or recording.sources):
            raise StoryreelError(
                f"{transcript.name}: the transcript has periods, but {timeline.name} has none; "
                f"give both in video time, or add {option('kickoff')}"
            )
        if kickoff and not recording.sources:
            raise StoryreelError(
                f"{transcript.name}: the transcript has periods; leave out {option('kickoff')}"
            )
        return replace(timeline, speech=transcript.speech, on_video_clock=False)
    stretches = _filmed(recording) if recording.sources else _between_kickoffs(timeline, kickoff)
    speech = (
        said._replace(start=said.start - zero, end=said.end - zero, period=span.period)
        for span, zero in stretches
        for said in transcript.speech
        if span.start <= said.start - zero < span.end
    )
    return replace(timeline, speech=tuple(speech))


def _filmed(recording: Recording) -> list[Stretch]:
    begins = dict(zip(recording.sources, recording.starts, strict=True))
    return [(one.span, begins[one.video] + one.offset) for one in recording.placements]


def _between_kickoffs(timeline: Timeline, kickoff: Mapping[int, Anchor]) -> list[Stretch]:
    times = {period: time for period, time in kickoff.items() if not isinstance(time, tuple)}
    if len(times) < len(kickoff):
        raise StoryreelError(f"{option('kickoff')} names a file, but there is no video: give the time alone")
    if timeline.on_video_clock:
        return [(Span(1, -inf, inf), times.get(1, 0.0))]
    if not times:
        wanted = dict.fromkeys((event.period for event in timeline.events), "TIME")
        raise KickoffNeeded(
            f"{timeline.name}: give the time of each kick-off in the transcript "
            f"with {option('kickoff', wanted)}"
        )
    periods = sorted(times)
    if [times[period] for period in periods] != sorted(set(times.values())):
        raise KickoffNeeded(f"the periods must kick off in order; check {option('kickoff')}")
    starts = period_starts(timeline, [(period, PeriodStart(times[period], 0)) for period in periods], [-inf])
    return [
        (Span(period, start - times[period], end - times[period]), times[period])
        for period, start, end in zip(periods, starts, [*starts[1:], inf], strict=True)
    ]
