"""What lies around the edge of a clip: frame boundaries, keyframes, pauses and shot changes.

Only the seconds that are asked about are read, and each of them once.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from storyreel.video.container import open_media
from storyreel.video.frames import decode, video_packets
from storyreel.video.loudness import loudness
from storyreel.video.probe import Source
from storyreel.video.workers import cores

REACH = 1.0
"""Seconds by which an edge may move."""

_CELL = 2
"""Seconds that are read and remembered together."""
_STEPS = 50
"""Levels of sound a second. They are also the boundaries of a source that has no frames."""
_PAUSE_STEPS = 9
_LEAST_CONTRAST, _MOST_CONTRAST = 6.0, 30.0
"""Decibels between speech and its pauses."""
_LEAST_CHANGE, _SUDDENNESS = 9.0, 2.5
"""A new shot changes a thumbnail by this much out of 255, and this many times more than motion near it."""

Range = tuple[float, float]


class Boundaries(NamedTuple):
    times: NDArray[np.float64]
    is_keyframe: NDArray[np.bool_]


class Surroundings:
    """Ask after `read`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._boundaries: dict[int, list[tuple[float, bool]]] = {}
        self._levels: dict[int, NDArray[np.float64]] = {}
        self._changes: dict[float, float] = {}

    def reach(self, snap: bool) -> float:
        """How far an edge may move. Merely to find a boundary, a few frames will do."""
        return REACH if snap or not self.source.steady else min(REACH, float(3 / self.source.rate))

    def read(self, edges: Sequence[float], snap: bool) -> None:
        def near(reach: float) -> set[int]:
            return {cell for edge in edges for cell in _cells(edge - reach - 0.001, edge + reach + 0.001)}

        # A shot change matters up to a second beyond where a snapped edge can go.
        if unseen := sorted(near(self.reach(snap) + REACH * snap).difference(self._boundaries)):
            with open_media(self.source.path) as container:
                for _, run in groupby(enumerate(unseen), lambda pair: pair[1] - pair[0]):
                    self._boundaries |= self._demux(container, [cell for _, cell in run])
        if snap:
            unheard = sorted(near(REACH).difference(self._levels))
            ranges = [(cell * _CELL, (cell + 1) * _CELL) for cell in unheard]
            self._levels |= dict(zip(unheard, loudness(self.source, ranges, _STEPS), strict=True))

    def boundaries(self, start: float, end: float) -> Boundaries:
        found = [
            one for cell in _cells(start, end) for one in self._boundaries[cell] if start <= one[0] <= end
        ]
        return Boundaries(np.array([time for time, _ in found]), np.array([key for _, key in found], bool))

    def in_speech(self, edge: float, times: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which of these times, all within reach of `edge`, would break into a sound that has pauses."""
        cells = _cells(edge - REACH, edge + REACH)
        levels = np.concatenate([self._levels[cell] for cell in cells])
        held = sliding_window_view(np.pad(levels, _PAUSE_STEPS // 2, mode="edge"), _PAUSE_STEPS).max(axis=1)
        steps = ((times - cells[0] * _CELL) * _STEPS).astype(int).clip(0, len(held) - 1)
        near = held[steps]
        loud = near.max()
        contrast = min(loud - near.min(), _MOST_CONTRAST)
        return (near > loud - contrast * 2 / 3) & (contrast >= _LEAST_CONTRAST)

    def shot_changes(self, ranges: Sequence[Range]) -> list[list[float]]:
        """For each range near an edge, the times inside it at which a new shot begins."""
        if not self.source.has_video:
            return [[] for _ in ranges]
        frames = [self.boundaries(*one).times.tolist() for one in ranges]
        frames = [[time for time in times if time < self.source.duration] for times in frames]
        unseen = [times for times in frames if any(time not in self._changes for time in times[1:])]
        if workers := min(len(unseen), cores(), 4):
            with ThreadPoolExecutor(workers) as pool:
                for changes in pool.map(self._compare, (unseen[n::workers] for n in range(workers))):
                    self._changes |= changes
        return [_sudden(times[1:], [self._changes[time] for time in times[1:]]) for times in frames]

    def _demux(self, container: Any, cells: Sequence[int]) -> dict[int, list[tuple[float, bool]]]:
        """(time, is a keyframe) for each boundary in these cells, which follow on from each other."""
        source, start, end = self.source, max(cells[0], 0) * _CELL, (cells[-1] + 1) * _CELL
        if source.has_video and start < min(end, source.duration):
            packets = video_packets(container, source, source.tick(start), source.tick(end) + 1)
            shown = (packet for packet in packets if packet.pts is not None and not packet.is_discard)
            # This is float(source.time(pts)), without a Fraction for every packet.
            zero, (unit, second) = source.tick(0), source.time_base.as_integer_ratio()
            found = {(packet.pts - zero) * unit / second: packet.is_keyframe for packet in shown}
        else:
            found = {step / _STEPS: False for step in range(start * _STEPS, end * _STEPS)}
        found[source.duration] = True
        by_cell: dict[int, list[tuple[float, bool]]] = {cell: [] for cell in cells}
        for time in sorted(found):
            if start <= time < end and time <= source.duration:
                by_cell[int(time // _CELL)].append((time, found[time]))
        return by_cell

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


def _cells(start: float, end: float) -> range:
    return range(math.floor(start / _CELL), math.floor(end / _CELL) + 1)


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
