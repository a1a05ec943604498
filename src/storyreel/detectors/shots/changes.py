"""Where one shot gives way to the next.

An encoder that is free to do so marks each new shot in its packets, which costs no decoding. Otherwise, and
wherever the exact frame matters, neighbouring frames are compared.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from storyreel.core.arrays import Array
from storyreel.core.time import Span
from storyreel.video.container import open_media
from storyreel.video.edges import EdgeIndex
from storyreel.video.frame_index import FrameIndex
from storyreel.video.frames import decode
from storyreel.video.workers import cores

SPIKE, SURE_CUT = 2.0, 8.0
"""Evidence of a cut: how many times larger a frame is than its neighbours."""
_ENCODED_REACH = 2.0
_LEAST_CHANGE, _SUDDENNESS = 9.0, 2.5
"""A new shot changes a thumbnail by this much out of 255, and this many times more than motion near it."""

Range = tuple[float, float]


class ShotChanges:
    """Finds the changes of shot in one file. No two frames are compared twice."""

    def __init__(self, edges: EdgeIndex) -> None:
        self._edges, self.source = edges, edges.source
        self._changes: dict[float, float] = {}

    def likely(self, index: FrameIndex, start: float, end: float, suspect: Sequence[Span]) -> Array:
        """Return `encoded_cuts`; or where the encoder marks none, the same for the `suspect` stretches."""
        if _marks_cuts(index):
            return encoded_cuts(index, start, end)
        seconds = [time for gap in suspect for time in (*np.arange(gap.start, gap.end, 1.0), gap.end)]
        self._edges.read(seconds, snap=False)
        found = [time for gap in suspect for time in self.exact([(gap.start, gap.end)])[0]]
        return np.array([(time, time, SURE_CUT) for time in found])

    def exact(self, ranges: Sequence[Range]) -> list[list[float]]:
        """Return, for each range that the edge index has read, when new shots begin in it."""
        if not self.source.has_video:
            return [[] for _ in ranges]
        frames = [self._edges.boundaries(*one).times.tolist() for one in ranges]
        frames = [[time for time in times if time < self.source.duration] for times in frames]
        unseen = [times for times in frames if any(time not in self._changes for time in times[1:])]
        if workers := min(len(unseen), cores(), 4):
            with ThreadPoolExecutor(workers) as pool:
                for changes in pool.map(self._compare, (unseen[n::workers] for n in range(workers))):
                    self._changes |= changes
        return [_sudden(times[1:], [self._changes[time] for time in times[1:]]) for times in frames]

    def _compare(self, runs: Sequence[Sequence[float]]) -> dict[float, float]:
        """How much each frame differs from the one before it; nothing, where it cannot be decoded."""
        source, shrinker = self.source, VideoReformatter()

        def thumbnail(frame: Any) -> NDArray[np.float32]:
            dots = shrinker.reformat(frame, 96, 54, "rgb24", interpolation="POINT", threads=1).to_ndarray()
            return dots.reshape(18, 3, 96, 3).sum(1, np.float32).reshape(18, 32, 3, 3).sum(2) / 9

        changes = {time: 0.0 for times in runs for time in times[1:]}
        with open_media(source.path) as container:
            decoder: Any = container.streams[source.video_stream or 0].codec_context
            decoder.options = {"skip_loop_filter": "all"}  # Blocks don't show in a thumbnail.
            for times in runs:
                frames = decode(container, source, source.tick(times[0]), source.tick(times[-1]) + 1)
                small = ((float(source.time(frame.pts or 0)), thumbnail(frame)) for frame in frames)
                changes |= {
                    time: float(np.abs(new - old).mean()) for (_, old), (time, new) in pairwise(small)
                }
        return changes


def encoded_cuts(index: FrameIndex, start: float, end: float) -> Array:
    """Return rows of: until when the old shot surely runs, from when the new one does, and the evidence.

    An encoder answers a new shot with a keyframe out of turn, or with an outsize anchor.
    """
    anchors = np.flatnonzero(
        index.is_anchor & (index.times >= start - _ENCODED_REACH) & (index.times < end + _ENCODED_REACH)
    )
    if len(anchors) < 2:
        return np.zeros((0, 3))
    sizes, keys = index.sizes[anchors].astype(float), index.is_key[anchors]
    if not keys.all():
        sizes = np.interp(np.arange(len(sizes)), np.flatnonzero(~keys), sizes[~keys])
    around = np.pad(sizes, 1, "edge")
    spikes = np.where(keys & ~index.is_regular[anchors], SURE_CUT, sizes / np.sqrt(around[:-2] * around[2:]))
    spikes[1:][keys[:-1] & ~keys[1:]] = 0  # The first frame after a keyframe is often large.
    found = 1 + np.flatnonzero(spikes[1:] > SPIKE)
    cuts = np.column_stack([index.times[anchors[found - 1] + 1], index.times[anchors[found]], spikes[found]])
    return cuts[(cuts[:, 1] >= start) & (cuts[:, 1] < end)]


def _marks_cuts(index: FrameIndex) -> bool:
    """Whether its encoder began new shots with keyframes, as most do unless held to a rhythm."""
    return bool(np.mean(~index.is_regular[index.is_key]) > 0.25) if index.is_key.any() else False


def _sudden(times: Sequence[float], changes: Sequence[float]) -> list[float]:
    def motion(index: int) -> float:
        # The largest neighbour is left out, since it may be the other end of a very short shot.
        others = sorted([*changes[max(0, index - 4) : index], *changes[index + 1 : index + 5]])
        return max(others[:-1], default=0.0)

    return [
        time
        for index, (time, change) in enumerate(zip(times, changes, strict=True))
        if change >= _LEAST_CHANGE and change >= _SUDDENNESS * motion(index)
    ]
