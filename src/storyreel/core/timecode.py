"""SMPTE timecode, and the frame rates that editing programs work at."""

import re
from fractions import Fraction
from typing import NamedTuple, Self

from storyreel.core.errors import StoryreelError

TIMECODE = r"\d{1,2}[:;]\d\d[:;]\d\d[:;.,]\d{2,3}"
STANDARD_RATES = (
    *(Fraction(rate) for rate in (24, 25, 30, 48, 50, 60, 100, 120)),
    *(Fraction(rate * 1000, 1001) for rate in (24, 30, 48, 60, 120)),
)


def editing_rate(rate: float | Fraction) -> Fraction:
    """A whole rate as it is, and any other as the nearest standard one: 29.97 is 30000/1001."""
    if rate >= 1 and rate == int(rate):
        return Fraction(int(rate))
    return min(STANDARD_RATES, key=lambda standard: abs(float(standard) - float(rate)))


def is_drop_frame(timecode: str) -> bool:
    return any(mark in timecode for mark in ";.,")


def fields(timecode: str) -> list[int]:
    """Hours, minutes, seconds and frames."""
    if not re.fullmatch(TIMECODE, timecode):
        raise StoryreelError(f"{timecode[:40]!r} is not a timecode: write it like 01:00:00:00")
    return [int(part) for part in re.split(r"\D", timecode)]


class Timebase(NamedTuple):
    rate: Fraction
    drop_frame: bool

    @classmethod
    def of(cls, rate: float | Fraction, drop_frame: bool) -> Self:
        """Only 29.97 and 59.94 have a drop-frame count."""
        exact = editing_rate(rate)
        return cls(exact, drop_frame and exact in (Fraction(30000, 1001), Fraction(60000, 1001)))

    @property
    def nominal(self) -> int:
        """Frame numbers in a second of timecode."""
        return round(self.rate)

    @property
    def day(self) -> int:
        """The frame at which timecode starts again from zero."""
        return self.frame("24:00:00:00")

    @property
    def _dropped(self) -> int:
        """Numbers skipped at the start of each minute but every tenth."""
        return self.nominal // 15 * self.drop_frame

    def frame(self, timecode: str) -> int:
        hours, minutes, seconds, frames = fields(timecode)
        minutes += 60 * hours
        return (60 * minutes + seconds) * self.nominal + frames - self._dropped * (minutes - minutes // 10)

    def timecode(self, frame: int) -> str:
        frame %= self.day
        minute = 60 * self.nominal - self._dropped
        tens, within = divmod(frame, 10 * minute + self._dropped)
        number = frame + self._dropped * (9 * tens + max(within - self._dropped, 0) // minute)
        seconds, frames = divmod(number, self.nominal)
        mark = ";" if self.drop_frame else ":"
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}{frames:02}"
