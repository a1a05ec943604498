"""The video behind a timeline: where each period lies in it, what its crowd heard, and where to cut it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from storyreel.api.anchors import KickoffNeeded, PeriodStart, find_anchors
from storyreel.api.kickoff import Anchor
from storyreel.api.listening import place_chances
from storyreel.api.recording import Recording
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.placement import Placement
from storyreel.core.plan import Clip
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span, format_seconds, intersect
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe
from storyreel.video import crowd, settling
from storyreel.video.edges import Surroundings
from storyreel.video.loudness import SILENCE, loudness

__all__ = ["Footage", "KickoffNeeded"]

BEFORE_KICKOFF = 60.0
"""Seconds of the build-up that belong to a period."""

_AFTERMATH = 30.0
_EVENTS_NAMED = 4


class Footage:
    def __init__(self, recording: Recording, placements: list[Placement], domain: Domain | None) -> None:
        self.placements = placements
        self.notes: list[str] = []
        self._domain = domain
        self._sources = dict(zip(recording.names, recording.sources, strict=True))
        self._surroundings = {name: Surroundings(source) for name, source in self._sources.items()}
        self._settled = lru_cache(maxsize=2048)(self._settle)

    @classmethod
    def whole(cls, videos: Sequence[Path]) -> Self:
        """The files end to end as period 1, for a bare video or a meeting."""
        recording = Recording(videos)
        return cls(recording, recording.placements(1, 0.0, 0.0, recording.seconds), None)

    @classmethod
    def tie(
        cls,
        videos: Sequence[Path],
        timeline: Timeline,
        kickoff: Mapping[int, Anchor],
        progress: Progress = silent,
    ) -> Self:
        """Lay a timeline over its video. Periods that `kickoff` leaves out are read from the clock."""
        recording = Recording(videos)
        anchors, notes = find_anchors(recording, timeline, kickoff, progress)
        footage = cls(recording, _placements(recording, timeline, anchors), timeline.domain)
        outside = [event for event in timeline.events if not footage.shows(event)]
        if outside and len(outside) == len(timeline.events):
            problem = f"{videos[0]}: no event lies within its {format_seconds(recording.seconds)}"
            if timeline.on_video_clock and not kickoff:
                raise StoryreelError(f"{problem}; check that the feed belongs to this video")
            raise KickoffNeeded(f"{problem}; check each --kickoff")
        footage.notes = [*notes, _name_outside(outside, timeline.domain)] if outside else notes
        return footage

    def shows(self, event: Event) -> bool:
        return any(
            span.period == event.period and span.start <= event.latest and event.time < span.end
            for span in (placement.span for placement in self.placements)
        )

    def listen(self, timeline: Timeline, progress: Progress = silent) -> Timeline:
        """Give chances a `crowd` detail from 0 to 1, and a closer time where they have only a minute."""
        if not timeline.domain.chances or not any(source.has_audio for source in self._sources.values()):
            return timeline
        return place_chances(timeline, lambda spans: self._hear(spans, progress))

    def settle(self, clips: Sequence[Clip], length: float, snap: bool = True) -> list[Clip]:
        """Put edges on frame boundaries; with `snap`, on a shot change, pause or keyframe within a second."""
        # Many viewers get the same ranges for other reasons, and the edges don't depend on the reasons.
        settled = (
            self._settled(tuple(replace(clip, reason="") for clip in clips), length, snap) if clips else []
        )
        return [replace(moved, reason=clip.reason) for moved, clip in zip(settled, clips, strict=True)]

    def _settle(self, clips: Sequence[Clip], length: float, snap: bool) -> list[Clip]:
        return settling.settle(clips, length, self._surroundings, self.placements, self._domain, snap)

    def _hear(self, spans: Sequence[Span], progress: Progress) -> list[crowd.Levels]:
        """The crowd's levels over each span of event time, with silence wherever it was not filmed."""
        heard = [np.full(round(span.seconds * crowd.LISTENING_STEPS), SILENCE) for span in spans]
        done = 0
        for placement in self.placements:
            parts = list(_parts(spans, placement))
            ranges = [(part.start + placement.offset, part.end + placement.offset) for _, part in parts]
            source = self._sources[placement.video]
            for (index, part), levels in zip(
                parts, loudness(source, ranges, crowd.LISTENING_STEPS), strict=True
            ):
                room = heard[index][round((part.start - spans[index].start) * crowd.LISTENING_STEPS) :]
                room[: len(levels)] = levels[: len(room)]
                done += 1
                progress("Listening to the crowd", min(done / len(spans), 1.0))
        return [crowd.under_speech(levels) for levels in heard]


def _parts(spans: Sequence[Span], placement: Placement) -> Iterator[tuple[int, Span]]:
    return ((index, part) for index, span in enumerate(spans) for part in intersect([span], [placement.span]))


def _placements(
    recording: Recording, timeline: Timeline, anchors: Mapping[int, PeriodStart]
) -> list[Placement]:
    if timeline.on_video_clock:
        return recording.placements(1, anchors[1].time, 0.0, recording.seconds)
    played = {event.period: event.latest for event in timeline.events}
    ordered = sorted(anchors.items(), key=lambda item: (item[1].file, item[1].time))
    starts = [max(anchor.time - BEFORE_KICKOFF, recording.starts[anchor.file]) for _, anchor in ordered]
    for index, ((period, earlier), (_, later)) in enumerate(pairwise(ordered), start=1):
        if earlier.file == later.file:
            # Where the break was cut out, the build-up must not swallow the end of the period before.
            starts[index] = max(
                starts[index], min(earlier.time + played.get(period, 0.0) + _AFTERMATH, later.time)
            )
    placements = [
        placement
        for (period, anchor), start, end in zip(
            ordered, starts, [*starts[1:], recording.seconds], strict=True
        )
        for placement in recording.placements(period, anchor.time, start, end)
    ]
    return sorted(placements, key=lambda placement: placement.span)


def _name_outside(events: Sequence[Event], domain: Domain) -> str:
    named = sorted(events, key=lambda event: -domain.tier(event.type))[:_EVENTS_NAMED]
    rest = f"; and {len(events) - len(named)} more" if len(events) > len(named) else ""
    return "Outside the video: " + "; ".join(f"{event.clock} {describe(event)}" for event in named) + rest
