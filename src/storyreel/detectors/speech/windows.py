"""Packing stretches of speech into the 30 s windows that Whisper takes, and timing its words again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.detectors.speech.voice import FRAME, RATE, frames
from storyreel.detectors.speech.words import Word

WINDOW, LEAST_FILL = frames(29.9), frames(25)
"""A window costs the same however little it holds, so it is closed at the best pause between these."""
_SHORTEST_WORD = 0.02


class Stretch(NamedTuple):
    """Unbroken sound, in whole frames."""

    start: float
    sound: Array
    pauses: Array
    """How good a place each frame is for a cut."""

    @property
    def end(self) -> float:
        return self.start + len(self.sound) / RATE

    def part(self, first: int, last: int | None = None) -> Self:
        sound = self.sound[first * FRAME : None if last is None else last * FRAME]
        return type(self)(self.start + first * FRAME / RATE, sound, self.pauses[first:last])


@dataclass(frozen=True)
class Window:
    """Stretches laid end to end."""

    stretches: Sequence[Stretch]

    @property
    def sound(self) -> Array:
        return np.concatenate([stretch.sound for stretch in self.stretches])

    @property
    def seconds(self) -> float:
        return sum(len(stretch.sound) for stretch in self.stretches) / RATE

    @property
    def end(self) -> float:
        return self.stretches[-1].end

    def between(self, start: float, end: float) -> list[Stretch]:
        """Return the whole frames between two times of the window."""
        first, last = round(start * RATE), round(end * RATE)
        return _between(self.stretches, -(-first // FRAME), last // FRAME)

    def placed(self, word: Word) -> Word:
        """Return a word of the window in the file's time, within the stretch that holds most of it."""
        edges = np.array([0, *accumulate(len(stretch.sound) / RATE for stretch in self.stretches)])
        index = int((np.minimum(edges[1:], word.end) - np.maximum(edges[:-1], word.start)).argmax())
        stretch = self.stretches[index]
        start, end = (float(time - edges[index] + stretch.start) for time in word[:2])
        start = min(max(start, stretch.start), stretch.end - _SHORTEST_WORD)
        return word._replace(start=start, end=min(max(end, start + _SHORTEST_WORD), stretch.end))


def packed(stretches: Iterable[Stretch]) -> Iterator[Window]:
    """Yield windows that hold these stretches in order."""
    waiting: list[Stretch] = []
    for stretch in stretches:
        waiting.append(stretch)
        while len(pauses := np.concatenate([one.pauses for one in waiting])) > WINDOW:
            cut = LEAST_FILL + int(pauses[LEAST_FILL:WINDOW].argmax())
            yield Window(_between(waiting, 0, cut))
            waiting = _between(waiting, cut, len(pauses))
    if waiting:
        yield Window(waiting)


def _between(stretches: Sequence[Stretch], first: int, last: int) -> list[Stretch]:
    found = []
    for stretch in stretches:
        length = len(stretch.pauses)
        if max(first, 0) < min(last, length):
            found.append(stretch.part(max(first, 0), last))
        first, last = first - length, last - length
    return found
