"""What one sampled frame says about its subject. Positions are shares of the picture's width and height."""

from typing import NamedTuple

import cv2
import numpy as np

from storyreel.core.arrays import Array
from storyreel.render.framing.faces import MOST_FACES, find_faces
from storyreel.render.framing.pitch import Pitch, ball_candidates

WIDTH = 640
COLUMNS, ROWS = 96, 54
_FLAT, _SHARP = 2, 70
"""Levels of luma between neighbouring pixels."""

cv2.setNumThreads(0)  # The work is shared out by range, and OpenCV's own threads would only contend.


class Cues(NamedTuple):
    """The cues of one sample, or of several with a row for each."""

    time: Array
    motion: Array
    """ROWS by COLUMNS: the change up to the next sample, apart from the camera's own movement."""
    detail: Array
    """For each column, the share of its pixels on sharp edges."""
    flat: Array
    """The share of the picture that is of even colour."""
    grass: Array
    """The share of the picture that is a pitch."""
    players: Array
    """For each column, the moving figures on the pitch."""
    balls: Array
    """Rows of x, y and a score from 0 to 1, for spots that may be the ball."""
    faces: Array
    """Rows of the centre's x and y, the width and the height; zeros where faces were not found or sought."""


class Picture:
    """A frame that is `WIDTH` wide, as planes."""

    def __init__(self, planes: Array) -> None:
        height = len(planes) * 2 // 3
        self.luma = planes[:height]
        self.blue, self.red = planes[height:].reshape(2, height // 2, -1)
        self.half = cv2.resize(self.luma, self.blue.shape[::-1], interpolation=cv2.INTER_AREA)


def cues_of(time: float, picture: Picture, following: Picture, with_faces: bool) -> Cues:
    """Return the cues of a sample. `following` is a nearby frame of the same shot."""
    half = picture.half
    camera = _camera_movement(half, following.half)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    steadied = cv2.warpAffine(
        following.half, camera, half.shape[::-1], half.copy(), flags, cv2.BORDER_TRANSPARENT
    )
    # A broadcast's graphics stay put as the camera turns, so a pixel moves only if it does by both measures.
    motion = cv2.min(cv2.absdiff(half, steadied), cv2.absdiff(half, following.half))
    edges = cv2.morphologyEx(half, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    pitch = Pitch.of(picture.blue, picture.red)
    seek_faces = with_faces and not pitch.is_wide_view
    return Cues(
        np.array(time),
        cv2.resize(motion, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA),
        _by_column(cv2.inRange(edges, _SHARP, 255)),
        np.array(np.count_nonzero(edges <= _FLAT) / edges.size),
        np.array(pitch.share),
        _by_column(cv2.bitwise_and(motion, pitch.figures)),
        ball_candidates(picture.luma, [picture.blue, picture.red], following.luma, camera * [1, 1, 2], pitch),
        find_faces(half) if seek_faces else np.zeros((MOST_FACES, 4), np.float32),
    )


def _by_column(plane: Array) -> Array:
    means = cv2.reduce(plane, 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F) / 255
    return cv2.resize(means, (COLUMNS, 1), interpolation=cv2.INTER_AREA)[0]


def _camera_movement(before: Array, after: Array) -> Array:
    """The shift, turn and zoom that most of the picture shares, as an affine matrix."""
    height, width = before.shape
    grid = np.meshgrid(np.linspace(0.06, 0.94, 9) * width, np.linspace(0.08, 0.92, 6) * height)
    points = np.stack(grid, axis=-1).reshape(-1, 2).astype(np.float32)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(16, 16), maxLevel=2, criteria=(3, 8, 0.05)
    )
    kept = found.ravel() > 0
    if kept.sum() < len(points) / 3:  # There is too little background to tell.
        return np.eye(2, 3)
    matrix, _ = cv2.estimateAffinePartial2D(points[kept], moved[kept], ransacReprojThreshold=1, maxIters=60)
    return np.eye(2, 3) if matrix is None else matrix
