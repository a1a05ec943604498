"""An event as a ticker's sentence tells it, before the rest of the ticker completes it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

NAME = r"[^()]{1,60}?"
WHO = rf"(?P<player>[^()]{{0,60}}?) ?\((?P<team>{NAME})\)"
"""`Ann Lee (Rovers)`. Feeds sometimes leave the player out."""


class Score(NamedTuple):
    """A score as a ticker states it."""

    home: str
    away: str
    goals: tuple[int, int]
    in_shoot_out: bool = False

    @classmethod
    def found_in(cls, match: re.Match[str]) -> "Score | None":
        """Return the score in a pattern's named groups, or None."""
        parts = match.groupdict()
        if not parts.get("home"):
            return None
        goals = int(parts["home_goals"]), int(parts["away_goals"])
        return cls(
            parts["home"], parts["away"], goals, bool(parts.get("home_kicks") or parts.get("away_kicks"))
        )


@dataclass(slots=True, eq=False)
class Mention:
    """An event as one sentence describes it. Later steps fill in its team, time and group."""

    type: str
    text: str
    team: str | None = None
    player: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    against: str | None = None
    """The other side, where the sentence names only that one: an own goal, or a save."""
    score: Score | None = None
    """The score that the sentence states."""
    opens: int | None = None
    closes: int | None = None
    """The period that it begins or ends."""
    period: int = 1
    time: float = 0.0
    precision: float = 0.0
    group: int = 0

    def follows(self, earlier: "Mention", minutes: float) -> bool:
        """Return whether this is in the same period as `earlier`, and at most `minutes` after it."""
        return self.period == earlier.period and self.time - earlier.time <= 60 * minutes


def details_in(text: str, slots: dict[str, re.Pattern[str]]) -> dict[str, str]:
    """Return the text that each slot's pattern captures, for the patterns that occur."""
    return {
        slot: match[match.lastindex or 0]
        for slot, pattern in slots.items()
        if (match := pattern.search(text))
    }
