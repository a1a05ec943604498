"""One frame for about every two seconds, at the least cost in decoding."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import Any, Self

import av
import numpy as np
from av.container import InputContainer

from storyreel.core.arrays import Array
from storyreel.video.container import open_media
from storyreel.video.frames import video_packets
from storyreel.video.look import SDR, Look
from storyreel.video.probe import Source

STEP = 2.0
THRIFTY_FROM = 300.0
SPIKE, SURE_CUT = 2.0, 8.0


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
        with open_media(source.path) as container:
            packets = video_packets(container, source, source.tick(0), source.tick(source.duration))
            rows = ((p.pts, p.size, p.is_keyframe) for p in packets if p.pts is not None)
            table: Array = np.fromiter(rows, np.dtype((np.int64, 3)))
        is_anchor = table[:, 0] == np.maximum.accumulate(table[:, 0])
        ticks, order = np.unique(table[:, 0], return_index=True)
        times = (ticks - source.tick(0)) * float(source.time_base)
        return cls(source, ticks, times, table[order, 1], table[order, 2] > 0, is_anchor[order])

    @property
    def thrift(self) -> float:
        """How hard to save work, from 0 to 1. A short video costs little anyway."""
        return min(self.source.duration / THRIFTY_FROM, 1.0)

    def keyframe_from(self, time: float) -> float:
        """The first place at or after `time` where decoding can begin."""
        later = self.times[self.is_key & (self.times >= time)]
        return 0.0 if time <= 0 else float(later[0]) if len(later) else self.source.duration

    def choose(self, start: float, end: float) -> list[int]:
        """The frame in the middle of each step, or a keyframe where one can stand for it."""
        keys = np.flatnonzero(self.is_key)
        key_times = np.append(self.times[keys], [self.source.duration, np.inf])
        first, last = np.searchsorted(self.times, [start, end])
        # The last step of the video may be too short to reach its middle.
        middles = np.arange(STEP / 2, self.source.duration + STEP / 4, STEP).clip(max=self.source.duration)
        middles = middles if len(middles) else np.array([self.source.duration / 2])
        cuts = self.likely_cuts(start, end)
        cut_times = cuts[cuts[:, 2] > 1.5 * SPIKE, 1]
        chosen = []
        for middle in middles[(middles > start) & (middles <= end)]:
            row = max(int(np.searchsorted(self.times, middle)) - 1, first)
            before = int(np.searchsorted(keys, row, "right")) - 1
            if before >= 0 and keys[before] >= first:
                since, until = middle - key_times[before], key_times[before + 1] - middle
                calm = not np.any((cut_times > max(middle - STEP, key_times[before])) & (cut_times <= middle))
                dense = since + until <= 1.05 * STEP and self._is_regular[keys[before : before + 2]].all()
                if calm and dense:
                    row = int(keys[before])
                # The last step before a keyframe costs much decoding, and seldom shows anything new.
                elif calm and self.thrift == 1 and before + 1 < len(keys) and until < min(since - STEP, STEP):
                    continue
            chosen.append(row)
        return sorted({row for row in chosen if row < last})

    def likely_cuts(self, start: float, end: float) -> Array:
        """Rows of: until when the old shot surely runs, from when the new one does, and the evidence.

        An encoder answers a new shot with a keyframe out of turn, or with an outsize anchor.
        """
        anchors = np.flatnonzero(self.is_anchor & (self.times >= start - STEP) & (self.times < end + STEP))
        if len(anchors) < 2:
            return np.zeros((0, 3))
        sizes, keys = self.sizes[anchors].astype(float), self.is_key[anchors]
        if not keys.all():
            sizes = np.interp(np.arange(len(sizes)), np.flatnonzero(~keys), sizes[~keys])
        around = np.pad(sizes, 1, "edge")
        spikes = np.where(
            keys & ~self._is_regular[anchors], SURE_CUT, sizes / np.sqrt(around[:-2] * around[2:])
        )
        spikes[1:][keys[:-1] & ~keys[1:]] = 0  # The first frame after a keyframe is often large.
        found = 1 + np.flatnonzero(spikes[1:] > SPIKE)
        cuts = np.column_stack(
            [self.times[anchors[found - 1] + 1], self.times[anchors[found]], spikes[found]]
        )
        return cuts[(cuts[:, 1] >= start) & (cuts[:, 1] < end)]

    @property
    def marks_cuts(self) -> bool:
        """Whether its encoder began new shots with keyframes, as most do unless held to a rhythm."""
        return bool(np.mean(~self._is_regular[self.is_key]) > 0.25) if self.is_key.any() else False

    @cached_property
    def _is_regular(self) -> Array:
        """Keyframes that came because their turn had come: after the longest gap that recurs."""
        keys = np.flatnonzero(self.is_key)
        gaps = np.diff(keys, prepend=keys[:1])
        lengths, counts = np.unique(gaps[1:], return_counts=True)
        turn = lengths[counts >= max(2, len(keys) // 20)].max(initial=0)
        regular = np.zeros(len(self.ticks), bool)
        regular[keys] = (gaps == 0) | ((gaps == turn) & (turn >= 0.8 * gaps.max(initial=0)))
        return regular


def pictures(index: FrameIndex, chosen: list[int], size: int) -> Iterator[tuple[int, Array]]:
    """The chosen frames that can be decoded, upright and squeezed into RGB squares."""
    look = Look(index.source, (size, size), SDR, pixel_format="rgb24", moving=False)
    keys = np.flatnonzero(index.is_key)
    with open_media(index.source.path) as container:
        for place, group in groupby(chosen, lambda row: int(np.searchsorted(keys, row, "right"))):
            wanted = {int(index.ticks[row]): row for row in group}
            # A stream that refreshes gradually shows nothing for a while after the first keyframe.
            for key in keys[max(place - 3, 0) : place][::-1] if place else [0]:
                for frame in (
                    _decode(container, index.source, int(index.ticks[key]), set(wanted)) if wanted else ()
                ):
                    yield wanted.pop(frame.pts), look.push(frame)[0].to_ndarray()


def _decode(container: InputContainer, source: Source, start: int, wanted: set[int]) -> Iterator[Any]:
    """Decode from a keyframe no further than the wanted frames, and only what they may depend on."""
    decoder: Any = container.streams[source.video_stream or 0].codec_context
    if not decoder.is_open:
        # Deblocking cannot be seen at this size.
        decoder.thread_count, decoder.options = 1, {"skip_loop_filter": "all"}
    unsent = set(wanted)

    def packets() -> Iterator[Any]:
        for packet in video_packets(container, source, start, source.tick(source.duration)):
            skips = source.codec in ("h264", "mpeg2video") and packet.pts not in unsent
            decoder.skip_frame = "NONREF" if skips else "DEFAULT"
            unsent.discard(packet.pts)
            yield packet
            if not unsent:
                return

    for packet in chain(packets(), [None]):
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            continue
        for frame in frames:
            if frame.pts in wanted:
                wanted.remove(frame.pts)
                yield frame
