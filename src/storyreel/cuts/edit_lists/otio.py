"""The clips of an OpenTimelineIO timeline."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import opentimelineio as otio

from storyreel.core.errors import StoryreelError
from storyreel.core.time import LONGEST_TIME
from storyreel.core.timecode import editing_rate
from storyreel.storage.files import read_json
from storyreel.video.probe import Source
from storyreel.video.timecode import numbering


@dataclass(frozen=True)
class _Clip:
    name: str
    start: float
    seconds: float
    media_start: float | None
    is_retimed: bool

    def video_times(self, source: Source | None, assume: Callable[[str], None]) -> tuple[float, float]:
        zero = self.media_start
        if zero is None and source:
            timebase, first = numbering(source)
            zero = float(first / timebase.rate)
        elif zero is None:
            assume("a start timecode of zero")
        start = self.start - (zero or 0.0)
        return start, start + self.seconds


def read_otio(path: Path) -> list[_Clip]:
    """Return the clips of the video tracks, or of the first sound track if there is no picture."""
    text = json.dumps(read_json(path))  # Python's parser has a limit on nesting, and OTIO's has none.
    try:
        timeline = otio.core.deserialize_json_from_string(text)
        if isinstance(timeline, otio.schema.SerializableCollection) and len(timeline) == 1:
            timeline = timeline[0]
        tracks = [
            track for track in timeline.video_tracks() if track.find_clips()
        ] or timeline.audio_tracks()[:1]
        items = [
            item for track in tracks if track.enabled for item in track if getattr(item, "enabled", False)
        ]
        nested = any(isinstance(item, otio.core.Composition) for item in items)
        clips = [item for item in items if isinstance(item, otio.schema.Clip)]
        if len(tracks) > 1:
            clips.sort(key=lambda clip: clip.range_in_parent().start_time)
        found = [_clip(clip) for clip in clips]
    except (otio.exceptions.OTIOError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise StoryreelError(
            f"{path}: not one OpenTimelineIO timeline that can be read; export it again"
        ) from None
    if nested:
        raise StoryreelError(
            f"{path}: it has nested sequences or compound clips; flatten them and export again"
        )
    return [clip for clip in found if clip.seconds > 0]


def _clip(clip: Any) -> _Clip:
    shown, media = clip.trimmed_range(), clip.media_reference
    speed = math.prod(getattr(effect, "time_scalar", 1.0) for effect in clip.effects)
    url = getattr(media, "target_url", "")
    is_quoted = "://" in url or (media.name and unquote(url).endswith(media.name))
    name = (unquote(url) if is_quoted else url) or media.name
    media_start = _seconds(media.available_range.start_time) if media.available_range else None
    return _Clip(
        name, _seconds(shown.start_time), _seconds(shown.duration) * abs(speed), media_start, speed != 1
    )


def _seconds(time: Any) -> float:
    """Return a time in seconds, reading a rate of 29.97 as 30000/1001.

    The two differ by three frames after a day of timecode.
    """
    exact = editing_rate(time.rate)
    seconds = time.value / (float(exact) if abs(exact - time.rate) < 0.01 else time.rate)
    if not abs(seconds) <= LONGEST_TIME:
        raise ValueError(seconds)
    return seconds
