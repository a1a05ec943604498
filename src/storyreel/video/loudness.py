"""How loud a few stretches of a recording are."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from storyreel.video.container import open_media
from storyreel.video.probe import Source
from storyreel.video.sound import read_sound

SILENCE = -90.0


def loudness(
    source: Source, ranges: Sequence[tuple[float, float]], steps: int, audio_track: int | None = None
) -> Iterator[NDArray[np.float64]]:
    """Yield, for each range, `steps` levels a second in decibels below full scale."""
    counts = [round((end - start) * steps) for start, end in ranges]
    track = source.track(audio_track) if source.has_audio else None
    if track is None or not ranges:
        yield from (np.full(count, SILENCE) for count in counts)
        return
    # At its own rate and layout, most sound needs no conversion, which would cost more than decoding it.
    rate, channels = track.rate, min(track.channels, 2)
    with open_media(source.path) as container:
        for (start, _), count in zip(ranges, counts, strict=True):
            first, edges = round(start * rate), np.arange(count + 1) * rate // steps
            sound, _ = read_sound(container, source, track, first, first + int(edges[-1]), rate, channels)
            energy = np.add.reduceat(np.einsum("cs,cs->s", sound, sound), edges[:-1])
            power = energy / np.diff(edges).clip(1) / channels
            yield 10 * np.log10(np.maximum(power, 10 ** (SILENCE / 10)))
