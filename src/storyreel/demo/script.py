"""A fictional match: who plays, what happens, and how it is broadcast."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

HOME, AWAY = 0, 1
HALF_ON_THE_CLOCK = 45 * 60
REPLAY_DELAY = 4.0
"""Seconds from a goal to its replay."""


class Team(NamedTuple):
    name: str
    initials: str
    shirt: str
    shorts: str
    keeper: str


TEAMS = (
    Team("Harbour Town", "HAR", "#2b6bff", "#f4f6fa", "Oskar Lind"),
    Team("Valley Rovers", "VAL", "#e5352b", "#20232b", "Tomas Reyna"),
)


class Moment(NamedTuple):
    """One scripted event of the match."""

    period: int
    time: float
    kind: Literal["goal", "save", "miss", "booking", "sending_off"]
    side: int
    """The team of `player`, who shoots or fouls."""
    player: str
    other: str = ""
    """Who gives the assist, or is fouled."""

    @property
    def is_shot(self) -> bool:
        return self.kind in ("goal", "save", "miss")


MOMENTS = (
    Moment(1, 10, "save", HOME, "Idris Marlow"),
    Moment(1, 24, "goal", HOME, "Idris Marlow", "Milo Farrow"),
    Moment(1, 40, "booking", HOME, "Anton Birch", "Luca Penrose"),
    Moment(1, 53, "save", AWAY, "Kenji Vale"),
    Moment(2, 10, "miss", HOME, "Idris Marlow"),
    Moment(2, 23, "save", AWAY, "Kenji Vale"),
    Moment(2, 36, "sending_off", HOME, "Anton Birch", "Luca Penrose"),
    Moment(2, 49, "save", HOME, "Idris Marlow"),
    Moment(2, 63, "goal", AWAY, "Kenji Vale", "Luca Penrose"),
)


@dataclass(frozen=True)
class Broadcast:
    """The defaults are the demo. Moments need 12 s between them, and 6 s from either end of a half."""

    moments: tuple[Moment, ...] = MOMENTS
    halves: tuple[float, float] = (60.0, 71.0)
    opening: float = 2.0
    studio_break: float = 3.0
    replay: float = 0.0
    """Seconds of replay after each goal. The clock is hidden while it runs."""
    clock: bool = True
    minute_only: bool = False
    """The feed is a modern ticker, whose times are whole minutes."""
    rate: int = 25

    @property
    def kickoff(self) -> dict[int, float]:
        return {1: self.opening, 2: self.opening + self.halves[0] + self.studio_break}

    @property
    def seconds(self) -> float:
        return self.kickoff[2] + self.halves[1]

    def video_time(self, moment: Moment) -> float:
        """Return the time in the video at which the moment happens."""
        return self.kickoff[moment.period] + moment.time

    def score(self, period: int, time: float) -> tuple[int, int]:
        """Return the home and away goals at this time."""
        scorers = [m.side for m in self.moments if m.kind == "goal" and (m.period, m.time) <= (period, time)]
        return scorers.count(HOME), scorers.count(AWAY)


def clock_face(period: int, time: float) -> str:
    """Return the text of the on-screen clock at this time."""
    minutes, seconds = divmod(int(time) + (period - 1) * HALF_ON_THE_CLOCK, 60)
    return f"{minutes:02}:{seconds:02}"
