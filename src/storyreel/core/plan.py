"""The result: which clips, in which order, and why. Every output is a view of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from storyreel.core.event import Event
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span

CropPath = tuple[tuple[float, float | None], ...]
"""Video times in order, each with the crop's centre as a share of the width, or None to fit it all in.

The crop moves evenly from one to the next, and jumps where two have the same time.
"""
FILE_EFFECTS = ("logo", "music", "brand")
"""The effects whose setting is a file."""


@dataclass(frozen=True, slots=True)
class Clip:
    period: int
    start: float
    end: float
    video: str | None = None
    video_start: float | None = None
    video_end: float | None = None
    reason: str = ""
    events: tuple[Event, ...] = ()
    fingerprint: str | None = field(default=None, compare=False)
    """Of the video's content when the clip was cut, so that another file is not taken for it."""
    score: str = ""
    """The score as it begins."""
    crop: CropPath = ()
    """Where a reel of another shape looks, in place of following the subject."""

    @property
    def span(self) -> Span:
        return Span(self.period, self.start, self.end)

    @property
    def seconds(self) -> float:
        return self.end - self.start


@dataclass(frozen=True)
class Plan:
    clips: tuple[Clip, ...]
    title: str = ""
    viewer: str = ""
    length: float | None = None
    """The seconds that were asked for."""
    method: str = ""
    style: str = "highlights"
    """How it reads as text: highlights, or for speech, debate or minutes."""
    utility: float | None = None
    coherence: float | None = None
    one_more_minute: str = ""
    notes: tuple[str, ...] = ()
    """What the viewer should know: what is missing, and which names were not found."""
    audio_track: int | None = None
    """Counted from 1; the source's default track when absent."""
    on_video_clock: bool = False
    """The clips' own times are video times, so a video can be added later with no kick-off."""
    sources: tuple[str, ...] = ()
    """The files that it was made from, which no output may overwrite."""
    version: int = 2
    effects: dict[str, str] = field(default_factory=dict)
    """The effects to render each clip with: a name from `render.effects`, and its setting."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {"allow_inf_nan": False}

    @property
    def seconds(self) -> float:
        return sum(clip.seconds for clip in self.clips)

    def save(self, path: str | Path, progress: Progress = silent) -> Path:
        """Write the plan to `path`, in the format that its suffix names, and return the path."""
        from storyreel.exports import save

        return save(self, Path(path), progress)
