"""Text in a picture. Finding it is slow, and reading one known line is quick."""

import os
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Rows of RGB pixels."""

_LINE_HEIGHT = 48
"""Pixels, as the recogniser was trained."""
_SEARCHED_SIDE = 960
_MOST_TILT = 0.25
"""Of a line's height. Graphics are level, and advertising boards seldom are."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def pixels(self) -> tuple[slice, slice]:
        return slice(max(self.top, 0), max(self.bottom, 0)), slice(max(self.left, 0), max(self.right, 0))

    def between(self, left: float, right: float) -> "Box":
        """Return another stretch of the same line."""
        return Box(max(round(left), 0), self.top, round(right), self.bottom)


class Glyph(NamedTuple):
    character: str
    x: float
    """Its middle, in the picture's pixels."""
    confidence: float = 1.0
    after_space: bool = False


def find_text(picture: Picture) -> list[Box]:
    """Return a box around each level piece of text."""
    found = _engine()(_bgr(picture), use_det=True, use_cls=False, use_rec=False)
    boxes = []
    for corners in () if found.boxes is None else found.boxes:
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        if abs(corners[0, 1] - corners[1, 1]) <= _MOST_TILT * (bottom - top):
            boxes.append(Box(round(left), round(top), round(right), round(bottom)))
    return boxes


def read_line(picture: Picture, box: Box) -> list[Glyph]:
    """Return the characters of the one line of text in a box, from left to right."""
    from PIL import Image

    strip = picture[box.pixels]
    if min(strip.shape) < 3:
        return []
    height, width = strip.shape[:2]
    size = max(_LINE_HEIGHT, round(width * _LINE_HEIGHT / height)), _LINE_HEIGHT
    scaled = np.asarray(Image.fromarray(strip).resize(size, Image.Resampling.BICUBIC))
    found = _engine()(_bgr(scaled), use_det=False, use_cls=False, use_rec=True, return_word_box=True)
    if not getattr(found, "txts", None) or not found.txts[0].strip():
        return []
    text, words = found.txts[0], found.word_results[0]
    places = [place for place, character in enumerate(text) if not character.isspace()]
    columns = [column for word in words.word_cols for column in word]
    return [
        Glyph(
            text[place],
            max(box.left, 0) + (column + 0.5) * width / words.line_txt_len,
            words.confs[place],
            text[place - 1 : place].isspace(),
        )
        for place, column in zip(places, columns, strict=True)
    ]


def _bgr(picture: Picture) -> Picture:
    return np.ascontiguousarray(picture[..., ::-1])


@cache
def _engine() -> Any:
    """Its models are in its wheel, so nothing is downloaded."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Det.limit_type": "max",
            "Global.max_side_len": _SEARCHED_SIDE,
            "Det.box_thresh": 0.35,
            "Rec.rec_img_shape": [3, _LINE_HEIGHT, _LINE_HEIGHT],  # A short line is not padded.
            # The pictures are small, so more threads would only wait for each other.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
