"""A recording: its files laid end to end, and where each period's time lies in them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from storyreel.core import limits
from storyreel.core.coverage import shows
from storyreel.core.errors import StoryreelError
from storyreel.core.placement import Placement
from storyreel.core.plan import Clip
from storyreel.core.time import Span, format_seconds, intersect
from storyreel.storage.footage import distinct_names

if TYPE_CHECKING:
    from storyreel.video.probe import Source

_LEAST_PLACED = 0.001
_MOSTLY = 0.75


class Part(NamedTuple):
    """The stretch of one file that holds some of a span."""

    row: int
    """Which of the spans that were asked for."""
    span: Span
    start: float
    end: float
    """In the file's own time."""


class Recording:
    """Until it is aligned with a feed, all of it is period 1. With no files, it stands for no video."""

    def __init__(self, videos: Sequence[Path] = (), audio_track: int | None = None) -> None:
        limits.RECORDING_FILES.check(len(videos), videos[0] if videos else "")
        self.audio_track = audio_track
        self.sources = {str(video): _probe(video) for video in videos}
        if len({source.path.resolve() for source in self.sources.values()}) < len(videos):
            raise StoryreelError(
                f"{', '.join(map(str, videos))}: one file is named twice; name each part once"
            )
        durations = (source.duration for source in self.sources.values())
        *self.starts, self.seconds = accumulate(durations, initial=0.0)
        self.placements = self.lay(1, 0.0, 0.0, self.seconds)

    @property
    def spans(self) -> list[Span]:
        """The time that was filmed."""
        return [placement.span for placement in self.placements]

    @property
    def has_picture(self) -> bool:
        return any(source.has_video for source in self.sources.values())

    @property
    def is_in_long_parts(self) -> bool:
        """Whether it is mostly files of like length, as a match's halves or chunks are and a trip is not."""
        durations = [source.duration for source in self.sources.values()]
        return sum(one for one in durations if one >= max(durations) / 2) >= _MOSTLY * self.seconds

    @cached_property
    def names(self) -> list[str]:
        """Each file's name, with its folder if another has the same."""
        return list(distinct_names(self.sources).values())

    def clock(self, time: float) -> str:
        """Return a time of the joined files in words, with the name of its file if there are several."""
        if len(self.sources) < 2:
            return format_seconds(time)
        file = self.file_at(time)
        return f"{format_seconds(time - self.starts[file])} of {self.names[file]}"

    def aligned(self, placements: Sequence[Placement]) -> Self:
        aligned = copy(self)
        aligned.placements = list(placements)
        return aligned

    def file_at(self, time: float) -> int:
        """Return the index of the file that holds a time of the joined files, or of the nearest one."""
        return max(bisect_right(self.starts, time) - 1, 0)

    def lay(self, period: int, zero: float, start: float, end: float) -> list[Placement]:
        """Return the joined files' time from `start` to `end` as a period that kicks off at `zero`."""
        placements = []
        for (name, source), begins in zip(self.sources.items(), self.starts, strict=True):
            offset = zero - begins
            first, last = max(start - begins, 0.0), min(end - begins, source.duration)
            if last - first >= _LEAST_PLACED:
                placements.append(Placement(Span(period, first - offset, last - offset), name, offset))
        return placements

    def parts(self, spans: Sequence[Span]) -> Iterator[tuple[Placement, list[Part]]]:
        """Yield each placement that holds some of these spans, with the parts that it holds."""
        for placement in self.placements:
            parts = [
                Part(row, part, part.start + placement.offset, part.end + placement.offset)
                for row, span in enumerate(spans)
                for part in intersect([span], [placement.span])
            ]
            if parts:
                yield placement, parts

    def place(self, clips: Sequence[Clip]) -> list[Clip]:
        """Return the clips with their video times. One that runs across two files becomes two."""
        placed = []
        for clip in clips:
            for placement in self.placements:
                period, first, last = placement.span
                start, end = max(clip.start, first), min(clip.end, last)
                if period == clip.period and end - start > 1e-6:
                    part = Span(period, start, end)
                    placed.append(
                        replace(
                            clip,
                            start=start,
                            end=end,
                            video=placement.video,
                            fingerprint=self.sources[placement.video].fingerprint,
                            video_start=start + placement.offset,
                            video_end=end + placement.offset,
                            events=tuple(e for e in clip.events if part == clip.span or shows([part], e)),
                        )
                    )
        return placed


def _probe(video: Path) -> "Source":
    from storyreel.video.probe import probe  # A cut of a feed alone does not load FFmpeg.

    return probe(video)
