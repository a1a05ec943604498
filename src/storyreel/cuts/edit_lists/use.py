"""The clip type that EDL and OTIO files are both read into."""

from typing import Protocol

from storyreel.video.probe import Source


class Use(Protocol):
    """One stretch of one source in an editor's sequence."""

    @property
    def name(self) -> str:
        """The source's path or file name, or whatever else the list calls the source."""

    @property
    def seconds(self) -> float:
        """The approximate length."""

    def video_times(self, source: Source | None) -> tuple[float, float]:
        """Return the clip's start and end in the video time of `source`."""
