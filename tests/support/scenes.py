"""Generated videos of coloured scenes, and an encoder that knows only colours."""

from unittest.mock import patch

import numpy as np
from PIL import Image, ImageFilter
from support.media import make_video

from storyreel import analyse

RATE = 10
COLOURS = {
    "a fire": (200, 40, 40),
    "a meadow": (40, 200, 40),
    "the sea": (40, 40, 200),
    "a desert": (200, 200, 40),
}


class ColourEncoder:
    fingerprint, size, scale, bias = "colours", 96, 20.0, -18.0

    def __init__(self):
        self.pictures = 0

    def picture(self, pixels):
        self.pictures += 1
        distances = np.linalg.norm(np.array(list(COLOURS.values())) - pixels.mean(axis=(0, 1)), axis=1)
        vector = np.append(np.exp(-((distances / 80) ** 2)), [0.1, 0])
        return (vector / np.linalg.norm(vector)).astype(np.float32)

    def phrase(self, text):
        named = [name.split()[-1] in text.lower().split() for name in COLOURS]
        return np.array([*named, 0, not any(named)], np.float32)


def scene_video(path, script, scene_cuts=True, **settings):
    """`script` has (scene, seconds): "black", or a name in COLOURS, perhaps after "frozen" or "blurred"."""
    frames = [scene for scene, seconds in script for _ in range(round(seconds * RATE))]

    def draw(number, size):
        scene = frames[number]
        if scene == "black":
            return np.zeros((size[1], size[0], 3), np.uint8)
        name = scene.removeprefix("frozen ").removeprefix("blurred ")
        blocks = np.random.default_rng(list(COLOURS).index(name)).integers(
            -40, 40, (size[1] // 8, size[0] // 8, 1)
        )
        texture = np.roll(blocks.repeat(8, 0).repeat(8, 1), 0 if scene.startswith("frozen") else number, 1)
        pixels = (texture + COLOURS[name]).astype(np.uint8)
        if scene.startswith("blurred"):
            return np.asarray(Image.fromarray(np.roll(pixels, number, 0)).filter(ImageFilter.GaussianBlur(4)))
        return pixels

    keyframes = (
        {"gop": 250, "options": {"sc_threshold": "90", "keyint_min": "2", "crf": "15"}}
        if scene_cuts
        else {"gop": 20}
    )
    settings = {"sound": None, **keyframes, **settings}
    return make_video(path, len(frames) / RATE, RATE, (96, 64), draw=draw, **settings)


def with_encoder(encoder=None):
    return patch("storyreel.video.scenes.encoder.load_encoder", return_value=encoder or ColourEncoder())


def story_of(video, encoder=None, **options):
    with with_encoder(encoder):
        return analyse(video, **options)


def seconds_within(plan, start, end):
    return sum(max(min(clip.end, end) - max(clip.start, start), 0) for clip in plan.clips)
