"""A plan in an editing program's terms, which every edit list is written from."""

import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Plan
from storyreel.core.timecode import Timebase
from storyreel.core.wording import describe
from storyreel.exports.summary import headline
from storyreel.render.captions import is_speech
from storyreel.storage.footage import portable_names
from storyreel.video.probe import Source, probe
from storyreel.video.timecode import numbering

_LONGEST_MARKER = 200


@dataclass(frozen=True)
class Media:
    """One source file, as an editing program numbers it."""

    number: int
    source: Source
    timebase: Timebase
    first: int
    """The number of its first frame, by its timecode."""
    channels: int
    url: str

    @property
    def frames(self) -> int:
        return self.frame_at(self.source.duration)

    def frame_at(self, video_time: float) -> int:
        """Return the number of the nearest frame boundary, counted from the first frame."""
        return round(Fraction(min(max(video_time, 0.0), self.source.duration)) * self.timebase.rate)


class Marker(NamedTuple):
    """One event in a clip."""

    name: str
    source_frame: int
    record_frame: int


@dataclass(frozen=True)
class Cut:
    """One clip, with its frames in the source and in the sequence."""

    name: str
    media: Media
    source_in: int
    source_out: int
    """In the media's frames, from its first. The out frame is not shown."""
    record_in: int
    record_out: int
    """In the sequence's frames."""
    markers: tuple[Marker, ...] = ()


@dataclass(frozen=True)
class Edit:
    """A sequence, with its source files and its clips."""

    title: str
    media: list[Media]
    """The first sets the sequence's format."""
    cuts: list[Cut]

    @classmethod
    def of(cls, plan: Plan, path: Path, is_for_others: bool = False) -> Self:
        """Return the edit of a plan that will be saved at `path`. One for others has relative links."""
        names = portable_names({clip.video for clip in plan.clips if clip.video}, path.absolute().parent)
        media: dict[str, Media] = {}
        cuts: list[Cut] = []
        for number, clip in enumerate(plan.clips, start=1):
            if clip.video is None or clip.video_start is None or clip.video_end is None:
                raise StoryreelError(f"{path}: an edit list needs footage; give the video too")
            if clip.video not in media:
                source = probe(clip.video)
                track = source.track(plan.audio_track)
                url = quote(os.fsencode(names[clip.video])) if is_for_others else source.path.as_uri()
                media[clip.video] = Media(
                    len(media) + 1, source, *numbering(source), track.channels if track else 0, url
                )
            used, leading = media[clip.video], next(iter(media.values()))
            first, last = used.frame_at(clip.video_start), used.frame_at(clip.video_end)
            frames = round((last - first) * leading.timebase.rate / used.timebase.rate)
            if frames <= 0:
                raise StoryreelError(f"{path}: clip {number} holds no frame of {clip.video}; check its times")
            at = cuts[-1].record_out if cuts else 0
            markers = []
            for event in clip.events:
                frame = min(max(used.frame_at(clip.video_start + event.time - clip.start), first), last - 1)
                name = _marker_name(event, plan.style != "highlights")
                markers.append(Marker(name, frame, at + (frame - first) * frames // (last - first)))
            cuts.append(
                Cut(clip.reason or f"Clip {number}", used, first, last, at, at + frames, tuple(markers))
            )
        if not cuts:
            raise StoryreelError(f"{path}: the plan has no clips, so there is nothing to list")
        return cls(headline(plan), list(media.values()), cuts)

    @property
    def timebase(self) -> Timebase:
        return self.media[0].timebase

    @property
    def frames(self) -> int:
        return self.cuts[-1].record_out

    @property
    def size(self) -> tuple[int, int]:
        """The size of the first picture, or a default, since even a sequence of sound needs one."""
        return next((media.source.size for media in self.media if media.source.has_video), (1920, 1080))


def _marker_name(event: Event, spoken: bool) -> str:
    if is_speech(event, spoken):
        return ": ".join(filter(None, (event.player, event.text)))[:_LONGEST_MARKER]
    return f"{event.clock} {describe(event)}".strip()[:_LONGEST_MARKER]
