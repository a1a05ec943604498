"""What both formats of edit list come down to."""

import re
from typing import Protocol

from storyreel.video.probe import Source


class Use(Protocol):
    """One stretch of one source in an editor's sequence."""

    @property
    def name(self) -> str:
        """Of the source's file, without its folder; or whatever else the list calls it."""

    @property
    def seconds(self) -> float:
        """Roughly."""

    def video_times(self, source: Source | None) -> tuple[float, float]: ...


def file_name(written: str) -> str:
    """The last part of a path from any system."""
    return re.split(r"[/\\]", written.strip())[-1]
