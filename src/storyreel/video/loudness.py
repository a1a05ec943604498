"""How loud a few stretches of a recording are."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from storyreel.video.container import open_media
from storyreel.video.probe import Source
from storyreel.video.sound import read_sound

SILENCE = -90.0

_RATE = 8000


def loudness(
    source: Source, ranges: Sequence[tuple[float, float]], steps: int
) -> Iterator[NDArray[np.float64]]:
    """For each range, `steps` levels a second in decibels below full scale. Only those ranges are decoded."""
    counts = [round((end - start) * steps) for start, end in ranges]
    track = source.track()
    if track is None or not ranges:
        yield from (np.full(count, SILENCE) for count in counts)
        return
    size = _RATE // steps
    with open_media(source.path) as container:
        for (start, _), count in zip(ranges, counts, strict=True):
            first = round(start * _RATE)
            sound, _ = read_sound(container, source, track, first, first + count * size, _RATE, channels=1)
            power = sound.reshape(count, size).var(axis=1, dtype=np.float64)
            yield 10 * np.log10(np.maximum(power, 10 ** (SILENCE / 10)))
