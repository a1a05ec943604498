"""Placing a feed in its recording: by kick-offs where the clock runs on, and play by play where it stops."""

from dataclasses import replace

from storyreel.core.errors import StoryreelError
from storyreel.core.event import MINUTE, REAL_TIME
from storyreel.core.progress import Progress
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.detectors import observe
from storyreel.pipeline.evidence import aligned
from storyreel.pipeline.options import Options
from storyreel.timeline.anchors import given_start
from storyreel.timeline.game_clock import tie_to_clock
from storyreel.timeline.overs import tie_to_overs
from storyreel.timeline.retiming import Tie, retimed
from storyreel.video.recording import Recording


def placed(
    timeline: Timeline, recording: Recording, options: Options, progress: Progress
) -> tuple[Timeline, Recording, list[str]]:
    """Return the timeline in the time of its recording, the recording aligned with it, and any notes."""
    if not (recording.sources and _follows_game_clock(timeline, options)):
        return timeline, *aligned(recording, timeline, options, progress)
    domain = timeline.domain
    if tie := _tie(timeline, recording, options, progress):
        notes = ["Each play was placed in the video by the scoreboard."]
        if tie.disagrees:
            notes.append("The score on screen is mostly not the feed's: check that they are of one game.")
        if any(domain.in_tie_break(event) and event.id not in tie.moments for event in timeline.events):
            notes.append(f"The {domain.tie_break} has no clock, so it could not be placed in the video.")
        return *retimed(timeline, recording, tie), notes
    if domain.clock_counts == "overs":
        raise StoryreelError(
            f"{next(iter(recording.sources))}: no scoreboard in it shows the totals of {timeline.name}, "
            "so its deliveries cannot be placed; check that they are of one match, "
            f"or give a list of video times as {option('events')}"
        )
    real = [event.number(REAL_TIME) for event in timeline.events]
    if None in real:
        note = (
            "No game clock was read from the picture, so the plays are timed as if it never stopped. "
            "That is right only for a video with the stoppages cut out."
        )
    else:
        note = "No game clock was read from the picture, so the plays are timed by the feed's time of day."
        moved = zip(timeline.events, real, strict=True)
        timeline = timeline.with_events(
            replace(one, time=time or 0.0, played=one.time) for one, time in moved
        )
    recording, notes = aligned(recording, timeline, options, progress)
    return timeline, recording, notes + [note] * (domain.clock_counts == "down")


def _follows_game_clock(timeline: Timeline, options: Options) -> bool:
    """A table's times may instead be the video's, counted from each period's start."""
    domain, events = timeline.domain, timeline.events
    if timeline.on_game_clock:
        return True
    if timeline.on_video_clock or not (events and domain.clock_stops):
        return False
    if domain.clock_counts == "down":
        return all(event.time <= (domain.period_length(event.period) or event.time) for event in events)
    return any(event.precision == MINUTE or event.period not in options.anchors for event in events)


def _tie(timeline: Timeline, recording: Recording, options: Options, progress: Progress) -> Tie | None:
    if timeline.domain.clock_counts == "overs":
        return tie_to_overs(timeline, observe("totals", recording, timeline, options, progress))
    kickoffs = {period: given_start(period, time, recording).time for period, time in options.anchors.items()}
    return tie_to_clock(timeline, observe("game_clock", recording, timeline, options, progress), kickoffs)
