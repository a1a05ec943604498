"""The clip type that EDL and OTIO files are both read into."""

import re
from typing import Protocol

from storyreel.video.probe import Source


class Use(Protocol):
    """One stretch of one source in an editor's sequence."""

    @property
    def name(self) -> str:
        """The source's file name without its folder, or whatever else the list calls the source."""

    @property
    def seconds(self) -> float:
        """The approximate length."""

    def video_times(self, source: Source | None) -> tuple[float, float]:
        """Return the clip's start and end in the video time of `source`."""


def file_name(written: str) -> str:
    """Return the last part of a path that was written on any operating system."""
    return re.split(r"[/\\]", written.strip())[-1]
