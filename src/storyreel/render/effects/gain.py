"""Making a clip louder or quieter."""

from dataclasses import dataclass
from typing import Self

from storyreel.core.arrays import Array
from storyreel.render.effects.base import SoundEffect, number_between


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
