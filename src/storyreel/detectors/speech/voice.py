"""Finding the stretches of sound in which somebody speaks."""

import numpy as np

from storyreel.core.arrays import Array

RATE, FRAME = 16000, 512
"""Samples a second, and in each step of the voice detector."""
SURE, POSSIBLE = 0.5, 0.2
"""A stretch must reach the first probability, and lasts while it stays above the second."""
PADDING, SHORTEST_GAP, SHORTEST_VOICE, LONGEST_SHOUT = 0.3, 0.4, 0.15, 8.0
"""Seconds."""
_SMOOTHING = 15


def voice_probabilities(sound: Array) -> Array:
    """Return, for each frame, how likely Silero's detector finds it that somebody speaks."""
    from faster_whisper.vad import get_vad_model

    return get_vad_model()(np.pad(sound, (0, -len(sound) % FRAME))).ravel()


def levels(sound: Array) -> Array:
    """Return the decibels of each frame."""
    frames = np.pad(sound, (0, -len(sound) % FRAME)).reshape(-1, FRAME)
    return 10 * np.log10(np.einsum("fs,fs->f", frames, frames) / FRAME + 1e-10)


def voiced(probabilities: Array, decibels: Array) -> list[tuple[int, int]]:
    """Return the frames at which each stretch of speech starts and ends."""
    keep = np.zeros(len(probabilities), bool)
    around = _smoothed(decibels)
    for first, last in _runs(probabilities >= POSSIBLE):
        if probabilities[first:last].max() >= SURE and last - first >= frames(SHORTEST_VOICE):
            # The detector takes a held shout for noise. It is told by being no quieter than what led to it.
            usual = np.median(decibels[max(first, last - frames(LONGEST_SHOUT)) : last])
            shout = int(np.cumprod(around[last : last + frames(LONGEST_SHOUT)] >= usual - 3).sum())
            keep[max(first - frames(PADDING), 0) : last + max(shout, frames(PADDING))] = True
    for first, last in _runs(~keep):
        keep[first:last] = last - first < frames(SHORTEST_GAP)
    return _runs(keep)


def pauses(probabilities: Array, decibels: Array) -> Array:
    """Return how good a place each frame is for a cut: higher where there is less voice and less sound."""
    return -_smoothed(probabilities + decibels / 30, 5)


def frames(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


def _runs(mask: Array) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _smoothed(values: Array, width: int = _SMOOTHING) -> Array:
    return np.convolve(np.pad(values, width // 2, mode="edge"), np.ones(width) / width, "valid")
