"""Music under a clip, which carries on from the clip before and is turned down under speech."""

from dataclasses import dataclass

import numpy as np

from storyreel.core.arrays import Array
from storyreel.render.effects.base import SoundEffect
from storyreel.render.effects.gain import limited
from storyreel.video.container import open_media
from storyreel.video.probe import Source
from storyreel.video.sound import read_sound

DUCKED = -14.0
"""Decibels."""
_ATTACK, _RELEASE, _FADE_IN, _FADE_OUT, _SEAM = 0.25, 0.7, 0.1, 2.0, 0.05


@dataclass(frozen=True)
class Music(SoundEffect):
    """Mixes in `source`, which starts with the reel, repeats if it is shorter, and fades out at its end."""

    source: Source
    decibels: float
    rate: int
    offset: int
    """The reel's sample at the clip's video time zero."""
    reel_seconds: float
    speech: tuple[tuple[float, float], ...]
    """Spans of reel time."""

    runs_across_joins = True

    def apply(self, samples: Array, times: Array) -> Array:
        first = round(times[0] * self.rate) + self.offset
        now = (first + np.arange(len(times))) / self.rate
        ducking = np.zeros(len(now))
        for start, end in self.speech:
            if start - _ATTACK < now[-1] and end + _RELEASE > now[0]:
                ramp = np.interp(now, (start - _ATTACK, start, end, end + _RELEASE), (0, 1, 1, 0))
                ducking = np.maximum(ducking, ramp)
        fade = (now / _FADE_IN).clip(0, 1) * ((self.reel_seconds - now) / _FADE_OUT).clip(0, 1)
        gain = fade * 10 ** ((self.decibels + DUCKED * ducking) / 20)
        return limited(samples + gain * self._repeated(first, first + len(times), len(samples)))

    def _repeated(self, first: int, last: int, channels: int) -> Array:
        length, track = max(round(self.source.duration * self.rate), 1), self.source.track()
        assert track
        parts = []
        with open_media(self.source.path) as container:
            for zero in range(first // length * length, last, length):
                since, until = max(first - zero, 0), min(last - zero, length)
                sound, _ = read_sound(container, self.source, track, since, until, self.rate, channels)
                place = np.arange(since, until)
                parts.append(sound * (np.minimum(place, length - place) / (_SEAM * self.rate)).clip(0, 1))
        return np.concatenate(parts, axis=1)
