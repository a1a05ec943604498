"""What a provider's event says, in the soccer domain's classes."""

import math
from dataclasses import dataclass, field
from datetime import date

PITCH_LENGTH, PITCH_WIDTH = 105.0, 68.0
RESTARTS = ("kick_off", "throw_in", "goal_kick", "corner", "free_kick", "penalty")
TOUCH = "touch"
"""The side had the ball, which tells possessions apart; no event of its own."""
KEEPER = "keeper"
"""Any act of a goalkeeper; a save if it answers a shot."""

Spot = tuple[float, float]
"""From 0 to 1 along and across the pitch; the acting side attacks the goal at (1, 0.5)."""


@dataclass(slots=True, eq=False)
class Action:
    """One on-ball or refereeing event, in the same form for every provider."""

    type: str
    period: int
    time: float
    team: str | None = None
    """Who acted; for an own goal too."""
    player: str | None = None
    start: Spot | None = None
    end: Spot | None = None
    details: dict[str, str] = field(default_factory=dict)
    creates_chance: bool = False
    """The provider marks it as the pass before a shot."""
    expected_goals: float | None = None
    group: int = 0

    @property
    def failed(self) -> bool:
        return self.details.get("outcome") in ("incomplete", "out", "offside")

    def follows(self, earlier: "Action", seconds: float) -> bool:
        """Return whether this is in the same period as `earlier`, and at most `seconds` after it."""
        return self.period == earlier.period and self.time - earlier.time <= seconds


@dataclass(frozen=True)
class Match:
    """What a provider's files hold."""

    teams: list[str]
    """Home first."""
    actions: list[Action]
    score: tuple[int, int] | None = None
    """The final score that the files state."""
    played_on: date | None = None
    notes: tuple[str, ...] = ()


def metres_from_goal(spot: Spot) -> float:
    """Return the distance from a spot on the pitch to the middle of the goal that is attacked."""
    return math.hypot((1 - spot[0]) * PITCH_LENGTH, (spot[1] - 0.5) * PITCH_WIDTH)
