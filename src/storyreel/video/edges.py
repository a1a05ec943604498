"""What lies around the edge of a clip: frame boundaries, keyframes and pauses.

Only the seconds that are asked about are read, and each of them once.
"""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from storyreel.video.container import open_media
from storyreel.video.frames import video_packets
from storyreel.video.loudness import loudness
from storyreel.video.probe import Source

REACH = 1.0
"""Seconds by which an edge may move."""

_CELL = 2
"""Seconds that are read and remembered together."""
_STEPS = 50
"""Levels of sound a second. They are also the boundaries of a source that has no frames."""
_PAUSE_STEPS = 9
_LEAST_CONTRAST, _MOST_CONTRAST = 6.0, 30.0
"""Decibels between speech and its pauses."""


class Boundaries(NamedTuple):
    """The times of some frame boundaries, and which of them are keyframes."""

    times: NDArray[np.float64]
    is_keyframe: NDArray[np.bool_]


class EdgeIndex:
    """The places in one file at which a clip could begin or end. `read` a time before asking about it."""

    def __init__(self, source: Source, audio_track: int | None = None) -> None:
        self.source, self._audio_track = source, audio_track
        self._boundaries: dict[int, list[tuple[float, bool]]] = {}
        self._levels: dict[int, NDArray[np.float64]] = {}

    def reach(self, snap: bool) -> float:
        """Return how many seconds an edge may move. Without `snap`, that is only a few frames."""
        return REACH if snap or not self.source.steady else min(REACH, float(3 / self.source.rate))

    def read(self, edges: Sequence[float], snap: bool) -> None:
        """Read the boundaries around these times, and with `snap` the sound too."""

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
            self._levels |= dict(
                zip(unheard, loudness(self.source, ranges, _STEPS, self._audio_track), strict=True)
            )

    def boundaries(self, start: float, end: float) -> Boundaries:
        """Return the boundaries from `start` to `end`, which must already have been read."""
        found = [
            one for cell in _cells(start, end) for one in self._boundaries[cell] if start <= one[0] <= end
        ]
        return Boundaries(np.array([time for time, _ in found]), np.array([key for _, key in found], bool))

    def in_speech(self, edge: float, times: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Return which of these times, all within reach of `edge`, would interrupt speech."""
        cells = _cells(edge - REACH, edge + REACH)
        levels = np.concatenate([self._levels[cell] for cell in cells])
        held = sliding_window_view(np.pad(levels, _PAUSE_STEPS // 2, mode="edge"), _PAUSE_STEPS).max(axis=1)
        steps = ((times - cells[0] * _CELL) * _STEPS).astype(int).clip(0, len(held) - 1)
        near = held[steps]
        loud = near.max()
        contrast = min(loud - near.min(), _MOST_CONTRAST)
        return (near > loud - contrast * 2 / 3) & (contrast >= _LEAST_CONTRAST)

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


def _cells(start: float, end: float) -> range:
    return range(math.floor(start / _CELL), math.floor(end / _CELL) + 1)
