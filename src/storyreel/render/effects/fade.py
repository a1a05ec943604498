"""Fading a clip's picture up from black, and down again."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from storyreel.render.effects.base import PictureEffect, number_between

if TYPE_CHECKING:
    from av import VideoFrame

_FULL_RANGE = 2


@dataclass(frozen=True)
class Fade(PictureEffect):
    """Fades the picture in over `seconds` after `start`, and out over `seconds` before `end`."""

    seconds: float
    start: float
    end: float

    @staticmethod
    def parse(written: str) -> float:
        return number_between(written, 0.04, 10, "seconds")

    @classmethod
    def for_clip(cls, setting: float, start: float, end: float) -> Self:
        return cls(min(setting, (end - start) / 2), start, end)

    def touches(self, start: float, end: float) -> bool:
        return start < self.start + self.seconds or end > self.end - self.seconds

    def apply(self, frame: "VideoFrame", time: float) -> "VideoFrame":
        strength = np.clip(min(time - self.start, self.end - time) / self.seconds, 0, 1)
        planes = frame.to_ndarray()
        black = np.full((len(planes), 1), 128, np.float32)
        black[: frame.height] = 0 if frame.color_range == _FULL_RANGE else 16
        faded = black + np.float32(strength) * (planes - black)
        return type(frame).from_ndarray(faded.round().astype(np.uint8), "yuv420p")
