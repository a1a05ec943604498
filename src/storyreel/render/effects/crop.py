"""Filling a frame of another shape: with a moving crop, or the whole picture over a blurred copy."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from typing import Self

import cv2
from av import VideoFrame

from storyreel.core.arrays import Array
from storyreel.core.plan import CropPath
from storyreel.render.effects.base import Reshaping
from storyreel.render.planes import planes_of

_BLURRED_WIDTH, _DIMMED = 32, 0.55


def centre_at(path: CropPath, time: float) -> float | None:
    """Return the crop's centre at a video time, or None if the picture is fitted whole."""
    place = bisect_right(path, time, key=lambda key: key[0])
    (since, before), (until, after) = path[max(place - 1, 0)], path[min(place, len(path) - 1)]
    if before is None or after is None or until == since:
        return before
    return before + (after - before) * (time - since) / (until - since)


@dataclass(frozen=True)
class Crop(Reshaping):
    """Makes frames of `size` from full-height parts of the source's."""

    size: tuple[int, int]
    path: CropPath

    def within(self, start: float, end: float) -> Self:
        first = max(bisect_right(self.path, start, key=lambda key: key[0]) - 1, 0)
        keys = self.path[first : bisect_left(self.path, end, key=lambda key: key[0]) + 1]
        is_still = len({centre for _, centre in keys}) == 1
        return replace(self, path=((0.0, keys[0][1]),) if is_still else keys)

    def apply(self, frame: VideoFrame, time: float) -> VideoFrame:
        made, centre = VideoFrame(*self.size, "yuv420p"), centre_at(self.path, time)
        for number, (plane, out) in enumerate(zip(planes_of(frame), planes_of(made), strict=True)):
            if centre is None:
                _fit(plane, out, 128 if number else 16)
            else:
                _crop(plane, out, centre, cv2.INTER_LINEAR if number else cv2.INTER_CUBIC)
        return made


def _crop(plane: Array, out: Array, centre: float, interpolation: int) -> None:
    zoom = len(out) / len(plane)
    room = plane.shape[1] - out.shape[1] / zoom
    if room < 1:
        out[:] = cv2.resize(plane, out.shape[::-1], interpolation=interpolation)
        return
    # A little more is scaled than is needed, so that a slow pan can move by less than a source's pixel.
    left = min(max(centre * plane.shape[1] - out.shape[1] / zoom / 2, 0), room)
    part = plane[:, int(left) : int(left + out.shape[1] / zoom) + 2]
    scaled = cv2.resize(
        part, None, fx=zoom, fy=zoom, interpolation=interpolation if zoom > 0.6 else cv2.INTER_AREA
    )
    skipped = min(round(left % 1 * zoom), scaled.shape[1] - out.shape[1])
    out[:] = scaled[:, skipped : skipped + out.shape[1]]


def _fit(plane: Array, out: Array, black: int) -> None:
    (height, width), (room_down, room_across) = plane.shape, out.shape
    zoom, cover = sorted((room_across / width, room_down / height))
    down, across = max(1, round(height * zoom)), max(1, round(width * zoom))
    fitted = cv2.resize(
        plane, (across, down), interpolation=cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_CUBIC
    )
    top, left = round((down - room_down * zoom / cover) / 2), round((across - room_across * zoom / cover) / 2)
    middle = fitted[top : max(top + 1, down - top), left : max(left + 1, across - left)]
    small = (_BLURRED_WIDTH, max(1, _BLURRED_WIDTH * room_down // room_across))
    blurred = cv2.GaussianBlur(cv2.resize(middle, small, interpolation=cv2.INTER_AREA), (0, 0), 3)
    out[:] = cv2.resize(cv2.convertScaleAbs(blurred, None, _DIMMED, black * (1 - _DIMMED)), out.shape[::-1])
    top, left = (room_down - down) // 2, (room_across - across) // 2
    out[top : top + down, left : left + across] = fitted
