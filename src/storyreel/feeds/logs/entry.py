"""One line or row of a log, while the rest of the log completes it."""

from dataclasses import dataclass, field

from storyreel.core.event import COMMENTARY, Event
from storyreel.core.ontology import Domain
from storyreel.feeds.logs.score_lines import StatedScore

US, THEM = "Us", "Them"
"""The sides of a log that is written from one of them and does not name it."""


@dataclass(slots=True, eq=False)
class Entry:
    """An event in the making."""

    type: str = COMMENTARY
    text: str = ""
    line: int = 0
    team: str | None = None
    player: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    against: bool = False
    """It counts for the other side than `team`, as an own goal does."""
    sure: bool = True
    """False where the words only suggest the class, so that a stated score may overrule them."""
    score: StatedScore | None = None
    timed: bool = True
    """False for a line that only states a score."""
    period: int = 1
    time: float = 0.0
    precision: float = 0.0
    end: float | None = None
    confidence: float = 1.0
    group: int | None = None

    @property
    def is_own(self) -> bool:
        return is_own(self)

    def points(self, domain: Domain) -> int:
        """Return what it adds to the score, a tie-break aside."""
        counts = self.timed and domain.points(self.type) and self.period != domain.tally_period
        return domain.points_of(self.event()) if counts else 0

    def event(self) -> Event:
        """Return the finished event."""
        return Event(
            self.type,
            self.time,
            self.period,
            self.precision,
            self.end,
            self.team,
            self.player,
            self.text,
            self.details,
            self.confidence,
            self.group,
        )


def is_own(one: Entry | Event) -> bool:
    """Return whether it is a score against the player's own side, such as an own goal."""
    return one.details.get("variant") == f"own_{one.type}"
