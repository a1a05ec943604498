"""Thumbnails of frames, which show flaws and look-alikes for far less than an embedding costs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array

CELLS = 28
BLACK_LEVEL = 24
BLANK_SPREAD = 2.0
LEAST_SHARPNESS, ROUNDING = 0.18, 6.0
FLAWLESS, BLACK, BLURRED, FROZEN = range(4)

# Distances are scaled so that unrelated pictures lie about 1 apart.
LAYOUT_SCALE, COLOUR_SCALE = 0.3, 1.1
SAME, SIMILAR = 0.08, 0.42
SIMILAR_FOR = 9.0
"""Seconds for which a picture stands for those that are only similar to it."""


class Thumbnail(NamedTuple):
    cells: Array
    """The picture in 28 x 28 RGB cells."""
    colours: Array
    flaw: int


def thumbnail(pixels: Array) -> Thumbnail:
    from PIL import Image

    image = Image.fromarray(pixels)
    cells = np.asarray(image.resize((CELLS, CELLS), Image.Resampling.BOX))
    return Thumbnail(cells, palette(pixels[::2, ::2]), _flaw(np.asarray(image.convert("L"), np.float32)))


def palette(pixels: Array) -> Array:
    """Return the square root of the share of each of 512 colours, which makes a unit vector."""
    red, green, blue = (pixels.reshape(-1, 3).T >> 5).astype(np.intp)
    return np.sqrt(np.bincount(red * 64 + green * 8 + blue, minlength=512) / len(red))


def representatives(thumbnails: Sequence[Thumbnail], times: Array, economy: float) -> tuple[list[int], Array]:
    """Which pictures to embed, and the mix of their embeddings that stands for each picture.

    `economy` runs from 0, where only near-identical pictures share an embedding, to 1.
    """
    halved = (len(thumbnails), CELLS // 2, 2, CELLS // 2, 2, 3)
    layouts = np.stack([each.cells for each in thumbnails]).reshape(halved).mean(axis=(2, 4)) / 255
    changes = np.sqrt(((layouts[:, None] - layouts) ** 2).mean(axis=4)).reshape(
        len(thumbnails), len(thumbnails), -1
    )
    colours = np.stack([each.colours for each in thumbnails])
    distance = (
        np.sqrt((changes**2).mean(axis=2)) / LAYOUT_SCALE
        + np.linalg.norm(colours[:, None] - colours, axis=2) / COLOUR_SCALE
    ) / 2
    # Before a still camera, a change in one corner is something new, however small it is beside the whole.
    arrival = (np.median(changes, axis=2) < 0.01) & ((changes > 0.15).sum(axis=2) >= 3)
    near = np.abs(times[:, None] - times) <= SIMILAR_FOR
    flawed = np.array([each.flaw != FLAWLESS for each in thumbnails])
    covers = (
        (distance < np.where(near, max(economy * SIMILAR, SAME), SAME))
        & ~arrival
        & (flawed[:, None] == flawed)
    )
    chosen: list[int] = []
    left = np.ones(len(thumbnails), bool)
    while left.any():
        # The picture that stands for the most, and among equals the most central.
        chosen.append(int(np.argmax((covers * (1 - distance / 2)) @ left)))
        left &= ~covers[chosen[-1]]
    shares = covers[:, chosen] / (distance[:, chosen] + 1e-3) ** 4
    return chosen, shares / shares.sum(axis=1, keepdims=True)


def _flaw(grey: Array) -> int:
    if np.quantile(grey, 0.99) < BLACK_LEVEL or grey.std() < BLANK_SPREAD:
        return BLACK
    margin = len(grey) // 6  # Black bars and channel logos are sharp however blurred the picture is.
    middle = grey[margin:-margin, margin:-margin]

    def edges(step: int) -> float:
        bends = (rows[2 * step :] - 2 * rows[step:-step] + rows[: -2 * step] for rows in (middle, middle.T))
        return sum(float(np.quantile(np.abs(bend), 0.995)) for bend in bends)

    # Sharp edges bend as much between neighbouring pixels as across several; blurred ones far less.
    return BLURRED if edges(1) - ROUNDING < LEAST_SHARPNESS * edges(4) else FLAWLESS
