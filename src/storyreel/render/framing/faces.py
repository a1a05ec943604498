"""Faces that look towards the camera, by the cascade of local binary patterns that scikit-image ships."""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from storyreel.core.arrays import Array

MOST_FACES = 9
_WINDOW = 24


def find_faces(luma: Array) -> Array:
    """Return `MOST_FACES` rows of centre and size, as shares of the picture: the largest, and then zeros."""
    height, width = luma.shape
    faces = np.zeros((MOST_FACES, 4), np.float32)
    if min(height, width) > _WINDOW:
        found = _cascade().detect_multi_scale(luma, 1.2, 1.3, (_WINDOW, _WINDOW), (height, height), 3)
        boxes = sorted(((box["width"], box["c"], box["r"]) for box in found), reverse=True)
        for row, (side, left, top) in zip(faces, boxes, strict=False):
            row[:] = (left + side / 2) / width, (top + side / 2) / height, side / width, side / height
    return faces


@cache
def _cascade() -> Any:
    from skimage.feature import Cascade

    return Cascade(str(files("skimage") / "data" / "lbpcascade_frontalface_opencv.xml"))
