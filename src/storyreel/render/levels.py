"""How loud a source is, as ITU-R BS.1770 weighs and gates it, and the gains that bring sources together."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from storyreel.core.arrays import Array
from storyreel.video.probe import Source, Track
from storyreel.video.sound import read_sound
from storyreel.video.workers import Reader

TARGET = -18.0
"""LUFS."""
_NOTICEABLE, _MOST_GAIN, _SILENCE = 2.0, 24.0, -60.0
_CELL, _MOST_CELLS, _BLOCKS = 2, 20, 5
"""Sound is measured in cells of this many seconds, which the reels of a batch share."""

Ranges = Sequence[tuple[float, float]]


def levelling(
    reader: Reader, used: Mapping[Source, Ranges], audio_track: int | None, channels: int, always: bool
) -> dict[Source, float]:
    """Return the decibels that bring each source to `TARGET`.

    Unless `always`, there are none where the sources are about as loud as each other already.
    """
    tracks = {source: track for source in used if source.has_audio and (track := source.track(audio_track))}
    if len(tracks) < 2 and not always:
        return {}
    measured = {
        source: loudness(reader, source, track, used[source], channels) for source, track in tracks.items()
    }
    heard = {source: level for source, level in measured.items() if level > _SILENCE}
    if not heard or (max(heard.values()) - min(heard.values()) <= _NOTICEABLE and not always):
        return {}
    return {source: float(min(round(TARGET - level), _MOST_GAIN)) for source, level in heard.items()}


def loudness(
    reader: Reader, source: Source, track: Track, ranges: Iterable[tuple[float, float]], channels: int
) -> float:
    """Return the LUFS of up to 40 s from across these ranges, when played on this many channels."""
    cells = sorted(
        {cell for start, end in ranges for cell in range(int(start // _CELL), math.ceil(end / _CELL))}
    )
    chosen = cells[:: math.ceil(len(cells) / _MOST_CELLS)]
    powers = np.concatenate([_powers(reader, source, track, cell, channels) for cell in chosen])
    powers = powers[powers > 1e-7]
    if not len(powers):
        return -math.inf
    return -0.691 + 10 * math.log10(powers[powers > powers.mean() / 10].mean())


@lru_cache(maxsize=16384)
def _powers(reader: Reader, source: Source, track: Track, cell: int, channels: int) -> Array:
    """The weighted power of each 400 ms."""
    block = track.rate * _CELL // _BLOCKS
    first = cell * _CELL * track.rate
    sound, _ = read_sound(
        reader.container(source), source, track, first, first + _BLOCKS * block, track.rate, channels
    )
    spectrum = np.abs(np.fft.rfft(sound.reshape(channels, _BLOCKS, block))) ** 2
    hertz = np.fft.rfftfreq(block, 1 / track.rate)
    # The standard's two filters, by their magnitudes: a shelf of 4 dB, and a high-pass.
    shelf = (1 + 2.512 * (hertz / 1682) ** 4) / (1 + (hertz / 1682) ** 4)
    return 2 * spectrum.sum(axis=0) @ (shelf * (hertz**2 / (hertz**2 + 38.1**2)) ** 2) / block**2
