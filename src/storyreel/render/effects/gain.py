"""Making a clip louder or quieter."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.render.effects.base import SoundEffect, number_between

_KNEE, _CEILING = 0.7, 0.95


@dataclass(frozen=True)
class Gain(SoundEffect):
    """Changes the sound's level by `decibels`."""

    decibels: float

    @staticmethod
    def parse(written: str) -> float:
        return number_between(written, -90, 30, "decibels")

    @classmethod
    def for_clip(cls, setting: float, start: float, end: float) -> Self:
        return cls(setting)

    def apply(self, samples: Array, times: Array) -> Array:
        return (samples * 10 ** (self.decibels / 20)).clip(-1, 1)


class Level(Gain):
    """A gain that the user did not choose, and so must not clip."""

    def apply(self, samples: Array, times: Array) -> Array:
        return limited(samples * 10 ** (self.decibels / 20))


def limited(samples: Array) -> Array:
    """Return the samples with their peaks bent softly under full scale."""
    over, room = (np.abs(samples) - _KNEE).clip(0), _CEILING - _KNEE
    return samples - np.sign(samples) * (over - room * np.tanh(over / room))
