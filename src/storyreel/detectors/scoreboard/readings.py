"""What a file's scoreboard shows at chosen times. Each answer is cached, by the minute in which it lies."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self, TypeVar

import numpy as np

from storyreel.core.arrays import Array
from storyreel.detectors.scoreboard.layout import Board, Score, read_clock, read_score
from storyreel.detectors.scoreboard.ocr import Box, Picture
from storyreel.detectors.scoreboard.pictures import Pictures
from storyreel.detectors.scoreboard.survey import VERSION, Layout
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.probe import Source

STEP = 15.0
"""Seconds between samples. Few encoders leave longer between keyframes."""

_FEWEST_SAMPLES = 12
_CHUNK = 60
_TO_A_KEYFRAME, _TO_A_FRAME = 2.0, 1.0
"""Seconds at which a bisection stops: for the graphic's coming and going, and for a change of score."""
_SAME_PIXELS = 32
"""Out of 255. Compression moves a small patch by less, and another digit moves some patch by more."""
_STRIPS_KEPT = 8
_NONE = -1

Value = TypeVar("Value")


class Reading(NamedTuple):
    time: float
    score: Score | None
    """None where the graphic is hidden."""
    clock: int | None


class Readings:
    def __init__(self, source: Source, layouts: Sequence[Layout], key: Sequence[object] = ()) -> None:
        """`key` tells apart in the cache what a subclass reads."""
        self._layouts, self._pictures, self._duration = layouts, Pictures(source), source.duration
        self.step = min(STEP, source.duration / _FEWEST_SAMPLES)
        self._cache = Cache("scoreboard", VERSION, fingerprint(source.path), layouts, *key)
        self._chunks: dict[int, dict[tuple[float, float], Reading]] = {}
        self._unsaved: set[int] = set()
        self._frames: dict[float, Reading] = {}
        self._strips: dict[Board, deque[tuple[Array, Score]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.save()
        self._pictures.__exit__()

    def sample_times(self, start: float, end: float) -> list[float]:
        """Return times that cover a range. They lie on one grid, so that other ranges reuse them."""
        steps = range(math.floor(start / self.step), math.ceil(end / self.step) + 1)
        return [min(number * self.step, self._duration) for number in steps]

    def at(self, time: float, slack: float = 0.0) -> Reading:
        """Return the reading at `time`, or at a keyframe up to `slack` earlier."""
        number, asked = int(time // _CHUNK), (time, slack)
        if number not in self._chunks:
            self._chunks[number] = self._load(number)
        if asked not in self._chunks[number]:
            frame = self._pictures.cheapest(time, slack)
            if frame not in self._frames:
                self._frames[frame] = self._read(frame)
            self._chunks[number][asked] = self._frames[frame]
            self._unsaved.add(number)
        return self._chunks[number][asked]

    def refined(self, samples: Sequence[Reading]) -> list[Reading]:
        """Return the samples with more readings around each change, in order."""
        found = set(samples)
        for before, after in pairwise(samples):
            found |= self._bisect(before, after, self.step, _TO_A_KEYFRAME)
        ordered = _in_order(found)
        shown = [row for row, reading in enumerate(ordered) if reading.score]
        for last, following in pairwise(shown):
            if ordered[last].score != ordered[following].score:
                found |= self._bisect(ordered[last], ordered[last + 1], 0.0, _TO_A_FRAME)
        return _in_order(found)

    def save(self) -> None:
        while self._unsaved:
            number = self._unsaved.pop()
            rows = [
                (*asked, one.time, *(one.score or (_NONE, _NONE)), _NONE if one.clock is None else one.clock)
                for asked, one in self._chunks[number].items()
            ]
            self._cache.put(number, {"rows": np.array(rows, float)})

    def _load(self, number: int) -> dict[tuple[float, float], Reading]:
        stored = self._cache.get(number)
        return {
            (asked, slack): Reading(
                time,
                None if left == _NONE else (int(left), int(right)),
                None if clock == _NONE else int(clock),
            )
            for asked, slack, time, left, right, clock in (stored["rows"].tolist() if stored else ())
        }

    def _bisect(self, before: Reading, after: Reading, slack: float, enough: float) -> set[Reading]:
        found: set[Reading] = set()
        pending = [(before.time, before.score, after.time, after.score)]
        while pending:
            start, old, end, new = pending.pop()
            if old != new and end - start > enough:
                middle = (start + end) / 2
                reading = self.at(middle, slack)
                if reading.time > start:
                    found.add(reading)
                    pending += [(start, old, reading.time, reading.score), (middle, reading.score, end, new)]
                else:
                    pending.append((middle, old, end, new))
        return found

    def _read(self, time: float) -> Reading:
        picture, clock = self._pictures.at(time), None
        for layout in self._layouts if picture is not None else ():
            assert picture is not None
            score = layout.board and self._score(picture, layout.board)
            if layout.clock and (score or clock is None):
                clock = read_clock(picture, layout.clock)
            if score:
                return Reading(time, score, clock)
        return Reading(time, None, clock)

    def _score(self, picture: Picture, board: Board) -> Score | None:
        known = self._strips.setdefault(board, deque(maxlen=_STRIPS_KEPT))
        return unless_seen(picture, board.lines, known, lambda: read_score(picture, board))


def unless_seen(
    picture: Picture,
    lines: Sequence[Box],
    known: deque[tuple[Array, Value]],
    read: Callable[[], Value | None],
) -> Value | None:
    """Return what these lines show, calling `read` only if their pixels are not among the `known`."""
    strip = np.concatenate([_patches(picture[line.pixels]) for line in lines])
    value = next((value for old, value in known if np.abs(strip - old).max() < _SAME_PIXELS), None)
    if value is None and (value := read()) is not None:
        known.appendleft((strip, value))
    return value


def _patches(strip: Picture) -> Array:
    """The mean brightness of each two by two pixels, leaving out the rim, where the play may show."""
    rim = len(strip) // 5
    grey = strip[rim : len(strip) - rim, rim : strip.shape[1] - rim].mean(axis=2, dtype=np.float32)
    return ((grey[1:, 1:] + grey[1:, :-1] + grey[:-1, 1:] + grey[:-1, :-1]) / 4).ravel()


def _in_order(readings: set[Reading]) -> list[Reading]:
    return sorted(readings, key=lambda reading: reading.time)
