"""Single pictures from all over a file, decoding as little as their times allow."""

from contextlib import closing
from typing import Self

from storyreel.detectors.scoreboard.layout import WIDTH
from storyreel.detectors.scoreboard.ocr import Picture
from storyreel.video.frames import decode, upright, video_packets
from storyreel.video.probe import Source
from storyreel.video.workers import Reader


class Pictures:
    def __init__(self, source: Source) -> None:
        self._source, self._reader, self._upright = source, Reader(), upright(source, WIDTH)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._reader.close()

    def cheapest(self, time: float, slack: float) -> float:
        """Return when the frame begins that is quickest to decode, of those up to `slack` before `time`."""
        source = self._source
        tick = source.tick(min(max(time, 0.0), source.duration))
        packets = video_packets(self._reader.container(source), source, tick, tick + 1)
        ticks = sorted(p.pts for p in packets if p.pts is not None and source.tick(0) <= p.pts <= tick)
        earliest = source.tick(time - slack)
        return float(source.time(next((one for one in ticks if one >= earliest), max(ticks, default=tick))))

    def at(self, time: float) -> Picture | None:
        """Return the frame that begins at a time from `cheapest`, or None where the file is damaged."""
        source, tick = self._source, self._source.tick(time)
        with closing(decode(self._reader.container(source), source, tick, tick + 1)) as frames:  # type: ignore[type-var]
            frame = next(frames, None)
        return None if frame is None else self._upright(frame)
