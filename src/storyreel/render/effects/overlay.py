"""Laying graphics over the picture."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import cv2
import numpy as np
from av import VideoFrame

from storyreel.core.arrays import Array
from storyreel.render.brand import Brand
from storyreel.render.effects.base import PictureEffect
from storyreel.render.graphics.drawing import draw
from storyreel.render.graphics.kinds import Graphic, Timed
from storyreel.render.planes import planes_of
from storyreel.video.display import BT709, matrix_of
from storyreel.video.probe import Colours

_INSTANT = 1e-6


@dataclass(frozen=True)
class Overlay(PictureEffect):
    """Shows each graphic between its times, in the colours of the reel."""

    graphics: tuple[Timed, ...]
    brand: Brand
    colours: Colours

    def touches(self, start: float, end: float) -> bool:
        return bool(self.within(start, end).graphics)

    def within(self, start: float, end: float) -> Self:
        start, end = start + _INSTANT, end - _INSTANT
        graphics = (
            Timed(since if since > start else -math.inf, until if until < end else math.inf, graphic)
            for since, until, graphic in self.graphics
            if since < end and until > start
        )
        return replace(self, graphics=tuple(graphics))

    def apply(self, frame: VideoFrame, time: float) -> VideoFrame:
        shown = [graphic for start, end, graphic in self.graphics if start <= time + _INSTANT < end]
        if not shown:
            return frame
        made = VideoFrame(frame.width, frame.height, "yuv420p")
        planes = planes_of(made)
        for plane, original in zip(planes, planes_of(frame), strict=True):
            plane[:] = original
        for graphic in shown:
            layers = _layers(graphic, self.brand, (frame.width, frame.height), self.colours)
            for plane, (place, kept, added) in zip(planes, layers, strict=False):
                plane[place] = cv2.add(cv2.multiply(plane[place], kept, scale=1 / 255), added)
        return made


class _Layer(NamedTuple):
    """A graphic in one plane: where it is, how much of the picture shows through, and what it adds."""

    place: tuple[slice, slice]
    kept: Array
    added: Array


@lru_cache(maxsize=32)
def _layers(graphic: Graphic, brand: Brand, size: tuple[int, int], colours: Colours) -> list[_Layer]:
    image, x, y = draw(graphic, brand, size)
    left, top = (max(0, round(edge / 2) * 2) for edge in (x, y))
    width = min(image.width + image.width % 2, size[0] - left)
    height = min(image.height + image.height % 2, size[1] - top)
    if min(width, height) <= 0:
        return []
    red, green, blue, alpha = (
        np.asarray(image.crop((0, 0, width, height)), np.float32).transpose(2, 0, 1) / 255
    )
    of_red, of_blue = (0.2126, 0.0722) if matrix_of(colours, size[1]) == BT709 else (0.299, 0.114)
    luma = of_red * red + (1 - of_red - of_blue) * green + of_blue * blue
    black, luma_range, chroma_range = (0, 255, 255) if colours.full_range else (16, 219, 224)
    planes = (
        black + luma_range * luma,
        128 + chroma_range * (blue - luma) / (2 - 2 * of_blue),
        128 + chroma_range * (red - luma) / (2 - 2 * of_red),
    )
    layers = []
    for plane, step in zip(planes, (1, 2, 2), strict=True):
        kept, added = (
            cv2.convertScaleAbs(cv2.resize(part, (width // step, height // step)))
            for part in (255 * (1 - alpha), plane * alpha)
        )
        place = np.s_[top // step : (top + height) // step, left // step : (left + width) // step]
        layers.append(_Layer(place, kept, added))
    return layers
