"""The base classes of effects. Times are video times in the clip's source."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar, Self

from storyreel.core.arrays import Array

if TYPE_CHECKING:
    from av import VideoFrame


class Effect:
    """A frozen dataclass of plain values. It is part of the identity of each piece that it touches."""

    @staticmethod
    def parse(written: str) -> Any:
        """Return the setting that a user wrote. Raises `ValueError`, with the remedy, if it is wrong.

        Only an effect that is named in `EFFECTS` needs this and `for_clip`.
        """
        raise NotImplementedError

    @classmethod
    def for_clip(cls, setting: Any, start: float, end: float) -> Self:
        """Return the effect for the clip from `start` to `end`."""
        raise NotImplementedError


class PictureEffect(Effect, ABC):
    """An effect that changes frames."""

    def touches(self, start: float, end: float) -> bool:
        """Return whether it changes any frame in this time. Frames that no effect touches are copied."""
        return True

    def within(self, start: float, end: float) -> Self:
        """Return an effect that does the same in this time. The less it holds, the more reels share it."""
        return self

    @abstractmethod
    def apply(self, frame: "VideoFrame", time: float) -> "VideoFrame":
        """Return a new frame of the same size and format, which is yuv420p."""


class Reshaping(PictureEffect):
    """A clip's first effect, which is given frames of the source's size and returns those of the reel's."""


class SoundEffect(Effect, ABC):
    """An effect that changes sound samples."""

    runs_across_joins: ClassVar[bool] = False
    """It carries on from clip to clip, so it is spared the short fades at their ends."""

    @abstractmethod
    def apply(self, samples: Array, times: Array) -> Array:
        """Return the changed samples, with a row for each channel. `times` has the time of each column."""


def number_between(written: str, least: float, most: float, unit: str) -> float:
    """Return the number that was written. Raises `ValueError` unless it is from `least` to `most`."""
    with suppress(ValueError):
        if least <= (number := float(written)) <= most:
            return number
    raise ValueError(f"give {unit} from {least:g} to {most:g}")
