"""How much of a recording shows a playing surface of a given colour, from a few of its frames."""

from contextlib import suppress

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.frames import picture
from storyreel.video.probe import Source

FRAMES, WIDTH = 16, 160
LEAST_SATURATION, LEAST_VALUE = 50, 40
"""Out of 255. Below these a pixel has no hue to speak of."""
SMOOTH = 10
"""A tended surface differs from its neighbours by less than this; leaves and long grass by more."""
FILLS = 0.5
"""The share of the lower two thirds of a frame that the surface must cover."""


def surface_share(source: Source, hues: tuple[float, float]) -> float:
    """Return the share of frames that an even surface fills, whose hue lies between these degrees."""
    return sum(_covered(frame, hues) >= FILLS for frame in sampled_frames(source)) / FRAMES


def sampled_frames(source: Source) -> Array:
    """Return small frames from all through a video, as hue, saturation and value."""
    cache = Cache("surface", FRAMES, fingerprint(source.path))
    if not (stored := cache.get("all")):
        cache.put("all", stored := {"frames": _frames(source)})
    return stored["frames"]


def _frames(source: Source) -> Array:
    from PIL import Image

    frames, step = [], source.duration / FRAMES
    for number in range(FRAMES * source.has_video):
        with suppress(StoryreelError):
            pixels = picture(source, (number + 0.5) * step, WIDTH, slack=step / 2)
            frames.append(np.asarray(Image.fromarray(pixels).convert("HSV")))
    return np.array(frames)


def _covered(frame: Array, hues: tuple[float, float]) -> float:
    hue, saturation, value = np.moveaxis(frame[len(frame) // 3 :].astype(np.float32), 2, 0)
    hue *= 360 / 255
    coloured = (hues[0] <= hue) & (hue <= hues[1]) & (saturation >= LEAST_SATURATION) & (value >= LEAST_VALUE)
    return float(np.mean(coloured & (np.hypot(*np.gradient(value)) < SMOOTH)))
