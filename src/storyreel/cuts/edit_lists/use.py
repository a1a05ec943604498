"""The clip type that EDL and OTIO files are both read into."""

from collections.abc import Callable
from typing import Protocol

from storyreel.video.probe import Source

GIVE_VIDEO = "give the video, or put it beside the list"


class Use(Protocol):
    """One stretch of one source in an editor's sequence."""

    @property
    def name(self) -> str:
        """The source's path or file name, or whatever else the list calls the source."""

    @property
    def is_retimed(self) -> bool:
        """Whether it plays at another speed."""

    def video_times(self, source: Source | None, assume: Callable[[str], None]) -> tuple[float, float]:
        """Return the clip's start and end in the video time of `source`.

        `assume` is told of anything that neither the list nor the source states.
        """
