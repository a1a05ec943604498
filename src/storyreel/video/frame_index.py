"""A video's frames as its packets describe them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.video.container import open_media
from storyreel.video.frames import video_packets
from storyreel.video.probe import Source


@dataclass(frozen=True)
class FrameIndex:
    """Every frame's timestamp and size, in the order shown. Reading it decodes nothing."""

    source: Source
    ticks: Array
    times: Array
    sizes: Array
    is_key: Array
    is_anchor: Array
    """Not a B-frame: it is stored after every earlier anchor, and before the frames that lead up to it."""

    @classmethod
    def of(cls, source: Source) -> Self:
        """Return the index of a source's frames."""
        with open_media(source.path) as container:
            packets = video_packets(container, source, source.tick(0), source.tick(source.duration))
            rows = ((p.pts, p.size, p.is_keyframe) for p in packets if p.pts is not None)
            table: Array = np.fromiter(rows, np.dtype((np.int64, 3)))
        is_anchor = table[:, 0] == np.maximum.accumulate(table[:, 0])
        ticks, order = np.unique(table[:, 0], return_index=True)
        times = (ticks - source.tick(0)) * float(source.time_base)
        return cls(source, ticks, times, table[order, 1], table[order, 2] > 0, is_anchor[order])

    def keyframe_from(self, time: float) -> float:
        """Return the first time at or after `time` at which decoding can begin."""
        later = self.times[self.is_key & (self.times >= time)]
        return 0.0 if time <= 0 else float(later[0]) if len(later) else self.source.duration

    @cached_property
    def is_regular(self) -> Array:
        """Which keyframes the encoder placed at its fixed interval, taken as the longest gap that recurs."""
        keys = np.flatnonzero(self.is_key)
        gaps = np.diff(keys, prepend=keys[:1])
        lengths, counts = np.unique(gaps[1:], return_counts=True)
        turn = lengths[counts >= max(2, len(keys) // 20)].max(initial=0)
        regular = np.zeros(len(self.ticks), bool)
        regular[keys] = (gaps == 0) | ((gaps == turn) & (turn >= 0.8 * gaps.max(initial=0)))
        return regular
