"""Several files as one recording, laid end to end."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.placement import Placement
from storyreel.core.time import Span, format_seconds
from storyreel.video.probe import probe

_LEAST_PLACED = 0.001


class Recording:
    def __init__(self, videos: Sequence[Path]) -> None:
        self.names = [str(video) for video in videos]
        self.sources = [probe(video) for video in videos]
        *self.starts, self.seconds = accumulate((source.duration for source in self.sources), initial=0.0)
        if len({source.path.resolve() for source in self.sources}) < len(videos):
            raise StoryreelError(f"{', '.join(self.names)}: one file is named twice; name each part once")

    def file_at(self, time: float) -> int:
        """The index of the file that holds this time, or of the nearest one."""
        return max(bisect_right(self.starts, time) - 1, 0)

    def written(self, time: float, file: int) -> str:
        """A time as --kickoff takes it."""
        return f"{file + 1}@" * (len(self.sources) > 1) + format_seconds(time - self.starts[file])

    def placements(self, period: int, zero: float, start: float, end: float) -> list[Placement]:
        """The stretch from `start` to `end`, file by file, for a period whose time zero is at `zero`."""
        placements = []
        for name, source, begins in zip(self.names, self.sources, self.starts, strict=True):
            offset = zero - begins
            first, last = max(start - begins, 0.0), min(end - begins, source.duration)
            if last - first >= _LEAST_PLACED:
                placements.append(Placement(Span(period, first - offset, last - offset), name, offset))
        return placements
