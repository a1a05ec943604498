"""One frame for about every two seconds, at the least cost in decoding."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from storyreel.core.arrays import Array
from storyreel.detectors.shots.changes import SPIKE, encoded_cuts
from storyreel.video.container import open_media
from storyreel.video.display import SDR, DisplayFilter
from storyreel.video.frame_index import FrameIndex
from storyreel.video.frames import video_packets
from storyreel.video.probe import Source

STEP = 2.0
LONG_VIDEO = 300.0


class Sampler:
    """Chooses which frames of one file to look at."""

    def __init__(self, index: FrameIndex) -> None:
        self.index, self._duration = index, index.source.duration

    @property
    def economy(self) -> float:
        """How hard to save work, from 0 to 1. A short video costs little anyway."""
        return min(self._duration / LONG_VIDEO, 1.0)

    def choose(self, start: float, end: float) -> list[int]:
        """The frame in the middle of each step, or a keyframe where one can stand for it."""
        index = self.index
        keys = np.flatnonzero(index.is_key)
        key_times = np.append(index.times[keys], [self._duration, np.inf])
        first, last = np.searchsorted(index.times, [start, end])
        # The last step of the video may be too short to reach its middle.
        middles = np.arange(STEP / 2, self._duration + STEP / 4, STEP).clip(max=self._duration)
        middles = middles if len(middles) else np.array([self._duration / 2])
        cuts = encoded_cuts(index, start, end)
        cut_times = cuts[cuts[:, 2] > 1.5 * SPIKE, 1]
        chosen = []
        for middle in middles[(middles > start) & (middles <= end)]:
            row = max(int(np.searchsorted(index.times, middle)) - 1, first)
            before = int(np.searchsorted(keys, row, "right")) - 1
            if before >= 0 and keys[before] >= first:
                since, until = middle - key_times[before], key_times[before + 1] - middle
                calm = not np.any((cut_times > max(middle - STEP, key_times[before])) & (cut_times <= middle))
                dense = since + until <= 1.05 * STEP and index.is_regular[keys[before : before + 2]].all()
                if calm and dense:
                    row = int(keys[before])
                # The last step before a keyframe costs much decoding, and seldom shows anything new.
                elif (
                    calm and self.economy == 1 and before + 1 < len(keys) and until < min(since - STEP, STEP)
                ):
                    continue
            chosen.append(row)
        return sorted({row for row in chosen if row < last})


def pictures(index: FrameIndex, chosen: list[int], size: int) -> Iterator[tuple[int, Array]]:
    """The chosen frames that can be decoded, upright and squeezed into RGB squares."""
    display = DisplayFilter(index.source, (size, size), SDR, pixel_format="rgb24", moving=False)
    keys = np.flatnonzero(index.is_key)
    with open_media(index.source.path) as container:
        for place, group in groupby(chosen, lambda row: int(np.searchsorted(keys, row, "right"))):
            wanted = {int(index.ticks[row]): row for row in group}
            # A stream that refreshes gradually shows nothing for a while after the first keyframe.
            for key in keys[max(place - 3, 0) : place][::-1] if place else [0]:
                for frame in (
                    _decode(container, index.source, int(index.ticks[key]), set(wanted)) if wanted else ()
                ):
                    yield wanted.pop(frame.pts), display.push(frame)[0].to_ndarray()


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
