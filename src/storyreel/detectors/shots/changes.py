"""Where one shot gives way to the next.

An encoder that is free to do so marks each new shot in its packets, which costs no decoding. Otherwise, and
wherever the exact frame matters, neighbouring frames are compared.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from storyreel.core.arrays import Array
from storyreel.core.time import Span
from storyreel.detectors.shots.screening import cells, dots, suspect_part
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
Run = tuple[float, ...]
"""The times of consecutive frames."""


class ShotChanges:
    """Finds the changes of shot in one file. No two frames are compared twice."""

    def __init__(self, edges: EdgeIndex) -> None:
        self._edges, self.source = edges, edges.source
        self._changes: dict[float, float] = {}
        self._suspect: dict[Run, Run] = {}

    def likely(self, index: FrameIndex, start: float, end: float, suspect: Sequence[Span]) -> Array:
        """Return `encoded_cuts`; or where the encoder marks none, the same for the `suspect` stretches."""
        if _marks_cuts(index):
            return encoded_cuts(index, start, end)
        seconds = [time for gap in suspect for time in (*np.arange(gap.start, gap.end, 1.0), gap.end)]
        self._edges.read(seconds, snap=False)
        found = [time for gap in suspect for time in self.exact([(gap.start, gap.end)])[0]]
        return np.array([(time, time, SURE_CUT) for time in found])

    def exact(self, ranges: Sequence[Range], screened: bool = False) -> list[list[float]]:
        """Return, for each range that the edge index has read, when new shots begin in it.

        If `screened`, only the part of a range that its packets and keyframes leave in doubt is decoded.
        """
        if not self.source.has_video:
            return [[] for _ in ranges]
        frames = [self._edges.boundaries(*one).times.tolist() for one in ranges]
        runs = [tuple(time for time in times if time < self.source.duration) for times in frames]
        # What is found in a range must not depend on which others were asked about before it.
        if screened:
            self._share(self._screen, [run for run in runs if run and run not in self._suspect])
            runs = [self._suspect.get(run, ()) for run in runs]
        self._share(
            self._compare, [run for run in runs if any(time not in self._changes for time in run[1:])]
        )
        return [_sudden(run[1:], [self._changes[time] for time in run[1:]]) for run in runs]

    def _share(self, work: Callable[[InputContainer, VideoReformatter, Run], None], runs: list[Run]) -> None:
        """Do the work for each run, on a few threads that each keep the file open."""
        waiting = deque(runs)

        def drain(_: int) -> None:
            with open_media(self.source.path) as container:
                decoder: Any = container.streams[self.source.video_stream or 0].codec_context
                # Blocks don't show in a thumbnail.
                decoder.thread_count, decoder.options = 1, {"skip_loop_filter": "all"}
                shrinker = VideoReformatter()
                for run in _taken(waiting):
                    work(container, shrinker, run)

        if workers := min(len(runs), cores(), 4):
            with ThreadPoolExecutor(workers) as pool:
                list(pool.map(drain, range(workers)))

    def _screen(self, container: InputContainer, shrinker: VideoReformatter, run: Run) -> None:
        tick = self.source.tick
        part = suspect_part(container, self.source, tick(run[0]), tick(run[-1]), shrinker)
        self._suspect[run] = tuple(time for time in run if part and part[0] <= tick(time) <= part[1])

    def _compare(self, container: InputContainer, shrinker: VideoReformatter, run: Run) -> None:
        """Note how much each frame differs from the one before it; nothing, where it cannot be decoded."""
        source = self.source
        frames = decode(container, source, source.tick(run[0]), source.tick(run[-1]) + 1)
        small = ((float(source.time(frame.pts or 0)), cells(dots(frame, shrinker))) for frame in frames)
        found = {time: float(np.abs(new - old).mean()) for (_, old), (time, new) in pairwise(small)}
        self._changes.update(dict.fromkeys(run[1:], 0.0) | found)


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


def _taken(runs: deque[Run]) -> Iterator[Run]:
    with suppress(IndexError):
        while True:
            yield runs.popleft()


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
