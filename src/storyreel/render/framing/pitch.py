"""A grass pitch in one frame, the figures on it, and the spots that may be the ball."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from storyreel.core.arrays import Array

MOST_BALLS = 6
LEAST_GRASS = 0.12
_BALL = 5.0
"""The diameter, in pixels, that is looked for at each zoom."""
_BALLS_IN_A_PLAYER = 8.0
_ZOOMS, _PROPOSALS = (1, 1.5, 2, 3, 4, 6), 60
_ANGLES = np.arange(24) * np.pi / 12
_RINGS = np.round(np.stack([np.sin(_ANGLES), np.cos(_ANGLES)])[:, None] * [[4.4], [6], [8]]).astype(int)
_PLANE_WEIGHTS = np.array([1, 0.7, 1.5], np.float32)
_BORDER = 9


class Pitch(NamedTuple):
    """Masks at the size of the chroma planes."""

    grass: Array
    figures: Array
    """What is within the pitch's outline and is not grass."""
    share: float
    player_height: float
    """As a share of the picture's height."""

    @classmethod
    def of(cls, blue: Array, red: Array) -> Self:
        grass = ((blue <= 121) & (red <= 129)) * np.uint8(255)
        solid = cv2.morphologyEx(grass, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        outlines = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        large = [outline for outline in outlines if cv2.contourArea(outline) > 0.02 * grass.size]
        inside = np.zeros_like(grass)
        if large:
            cv2.fillConvexPoly(inside, cv2.convexHull(np.concatenate(large)), 255)
        grass, figures = grass & inside, inside & ~grass
        bodies = cv2.morphologyEx(figures, cv2.MORPH_OPEN, np.ones((3, 2), np.uint8))
        _, _, widths, heights, areas = cv2.connectedComponentsWithStats(bodies)[2][1:].T
        upright = widths < 2 * heights
        typical = np.average(np.log(heights[upright]), weights=areas[upright]) if upright.any() else 0
        return cls(grass, figures, cv2.countNonZero(grass) / grass.size, np.exp(typical) / len(grass))

    @property
    def is_wide_view(self) -> bool:
        return self.share > 0.3 and self.player_height < 0.4


def ball_candidates(luma: Array, chroma: list[Array], following: Array, camera: Array, pitch: Pitch) -> Array:
    """Return `MOST_BALLS` rows of x, y and score, for round bright spots with grass around them.

    `camera` maps a point of `luma` to the `following` frame. A spot that is still there scores less, since
    it may be a mark on the pitch or a spare ball.
    """
    rows = [np.zeros((MOST_BALLS, 3))]
    expected = max(_BALL, pitch.player_height * len(luma) / _BALLS_IN_A_PLAYER)
    if pitch.share > LEAST_GRASS and not pitch.is_wide_view:
        rows.append(_circles(luma, pitch.grass))
    for zoom in _ZOOMS if pitch.share > LEAST_GRASS else ():
        octaves = np.log2(_BALL * zoom / expected)
        fits = np.exp(-0.5 * (octaves / (0.7 if octaves > 0 else 1.2)) ** 2)
        size = round(luma.shape[1] / zoom / 2) * 2, round(len(luma) / zoom / 2) * 2
        if fits > 0.4 and min(size) > 3 * _BORDER:
            now, then, *colours = (_scaled(plane, size) for plane in (luma, following, *chroma))
            rows.append(_spots(now, colours, then, camera / [1, 1, zoom], pitch.grass) * [1, 1, fits])
    found = np.concatenate(rows)
    return found[np.argsort(-found[:, 2], kind="stable")[:MOST_BALLS]].astype(np.float32)


def _scaled(plane: Array, size: tuple[int, int]) -> Array:
    while plane.shape[1] >= 2 * size[0]:
        plane = cv2.resize(plane, None, fx=0.5, fy=0.5)
    return cv2.resize(plane, size)


def _circles(luma: Array, grass: Array) -> Array:
    """A ball that is seen from close by has a pattern, and is better told by its outline."""
    height, width = luma.shape
    rows = np.flatnonzero(grass.any(axis=1))
    top, bottom = 2 * rows[0], 2 * rows[-1] + 2
    smooth = cv2.GaussianBlur(luma[top:bottom], (5, 5), 0)
    found = cv2.HoughCircles(smooth, cv2.HOUGH_GRADIENT_ALT, 2, 20, None, 150, 0.75, 8, width // 16)
    x, y, radius = (np.zeros((0, 3)) if found is None else found.reshape(-1, 3) + np.array([0, top, 0])).T

    def grass_at(reach: float) -> Array:
        down = ((y[:, None] + reach * radius[:, None] * np.sin(_ANGLES)) / 2).clip(0, len(grass) - 1)
        along = ((x[:, None] + reach * radius[:, None] * np.cos(_ANGLES)) / 2).clip(0, grass.shape[1] - 1)
        return grass[down.astype(int), along.astype(int)] / 255

    # A head is round too, but has no grass below it.
    below = np.minimum(grass_at(1.6), grass_at(2.5))[:, np.sin(_ANGLES) > 0.8].mean(axis=1)
    score = 0.9 * below**2 * (grass_at(1.5).mean(axis=1) / 0.7).clip(0, 1) ** 2
    return np.stack([x / width, y / height, score], axis=1)


def _spots(luma: Array, chroma: list[Array], following: Array, camera: Array, grass: Array) -> Array:
    height, width = luma.shape
    smooth = cv2.GaussianBlur(luma, (3, 3), 0)
    # A line is as bright along itself as at its middle, so only spots stand above all their neighbours.
    square = np.zeros((7, 7), np.uint8)
    square[::3, ::3], square[3, 3] = 1, 0
    rise = cv2.subtract(smooth, cv2.dilate(smooth, square))
    near_grass = cv2.blur(cv2.resize(grass, (width // 2, height // 2), interpolation=cv2.INTER_AREA), (9, 9))
    inner = rise[_BORDER:-_BORDER, _BORDER:-_BORDER] > 5
    y, x = (axis + _BORDER for axis in np.divmod(np.flatnonzero(inner), inner.shape[1]))
    on_grass = near_grass[y // 2, x // 2] / 255
    kept = np.flatnonzero(on_grass > 0.45)
    y, x, on_grass = y[kept], x[kept], on_grass[kept]
    peaks = np.flatnonzero(smooth[y, x] == cv2.dilate(smooth, np.ones((3, 3), np.uint8))[y, x])
    kept = peaks[np.argsort(-1.0 * rise[y[peaks], x[peaks]], kind="stable")[:_PROPOSALS]]
    y, x, on_grass = y[kept], x[kept], on_grass[kept]

    down, along = y[:, None, None] + _RINGS[0], x[:, None, None] + _RINGS[1]
    around = np.stack([smooth[down, along], *(plane[down, along] for plane in chroma)]).astype(np.float32)
    usual = np.median(around[:, :, -1], axis=2)
    ground = usual[0]
    contrast = (smooth[y, x] - ground).clip(1)
    unlike = np.einsum("p,psra->sra", _PLANE_WEIGHTS, np.abs(around - usual[:, :, None, None]))
    clutter = (unlike / contrast.clip(0, 70)[:, None, None] - 0.15).clip(0, 1)
    # A boot is a bright spot too, but a leg leads away from it through every ring.
    attached = clutter.min(axis=1).max(axis=1)
    alone = np.exp(-2.5 * clutter[:, 0].mean(axis=1) - clutter.mean(axis=(1, 2)) - 1.3 * attached)
    across = [
        smooth[y, x] - (smooth[y + dy, x + dx] / 2 + smooth[y - dy, x - dx] / 2)
        for dy, dx in ((0, 2), (2, 0), (2, 2), (2, -2))
    ]
    roundness = (np.min(across, axis=0) / np.max(across, axis=0).clip(1) / 0.6).clip(0, 1)

    def stays(points: Array) -> Array:
        to_x, to_y = np.round(points).astype(int).clip(1, [[width - 2], [height - 2]])
        there = np.max([following[to_y + dy, to_x + dx] for dy in (-1, 0, 1) for dx in (-1, 0, 1)], axis=0)
        return ((there - ground) / contrast).clip(0, 1)

    still = stays(camera @ np.stack([x, y, np.ones_like(x)]))
    score = (contrast / 60).clip(0, 1) * alone * roundness * (on_grass / 0.85).clip(0, 1) ** 2
    return np.stack([(x + 0.5) / width, (y + 0.5) / height, score * (1 - 0.5 * still**2)], axis=1)
