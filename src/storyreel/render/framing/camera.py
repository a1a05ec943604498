"""Moving a crop like a camera: still when it can be, smooth when not, and jumping only at a cut."""

from collections.abc import Sequence

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.plan import CropPath
from storyreel.render.framing.sampling import RATE, Shot
from storyreel.render.framing.subject import CENTRES, interest, is_slide

_POSITIONS = 65
_MOVING, _HURRYING = 14.0, 30.0
"""The cost of a step of the crop's centre, and of its square. The first is what keeps the crop still."""
_EASING = np.hanning(RATE + 3)[1:-1] / np.hanning(RATE + 3).sum()


def camera_path(shots: Sequence[Shot], width: float) -> CropPath:
    """Return the path through these shots of a crop that holds this share of the picture's width."""
    path: list[tuple[float, float | None]] = []
    for start, cues in shots:
        if path:
            path.append((start, path[-1][1]))
        if is_slide(cues, width):
            path.append((start, None))
            continue
        centres = _eased(_best_centres(interest(cues), width)).round(4)
        path.append((start, float(np.interp(start, cues.time, centres))))
        moves = np.diff(centres) != 0
        turns = (np.append(moves, False) | np.append(False, moves)) & (cues.time > start)
        path += zip(cues.time[turns].tolist(), centres[turns].tolist(), strict=True)
    return tuple(path)


def _best_centres(interest: Array, width: float) -> Array:
    """The positions that show the most for the least movement, by the Viterbi algorithm."""
    positions = np.linspace(width / 2, 1 - width / 2, _POSITIONS)
    offset = np.abs(CENTRES[:, None] - positions) / (width / 2)
    # Anywhere well inside the crop is nearly as good as its middle.
    shown = interest @ (0.8 * np.exp(-((offset / 0.8) ** 4)) + 0.2 * np.exp(-((offset / 0.7) ** 2)))
    steps = np.abs(positions[:, None] - positions)
    costs = _MOVING * steps + _HURRYING * steps**2
    total, origins = shown[0], []
    for row in shown[1:]:
        arrivals = total - costs
        origins.append(arrivals.argmax(axis=1))
        total = arrivals.max(axis=1) + row
    chosen = [int(total.argmax())]
    for origin in reversed(origins):
        chosen.append(origin[chosen[-1]])
    return positions[chosen[::-1]]


def _eased(centres: Array) -> Array:
    return np.convolve(np.pad(centres, len(_EASING) // 2, mode="edge"), _EASING, "valid")
