"""One thing that happened."""

import math
from dataclasses import dataclass, field, replace

from storyreel.core.time import Span

COMMENTARY = "commentary"
MINUTE = 60.0
LATE = 20.0
"""Seconds by which a ticker's minute may begin after the event that it reports."""
REMARK = "remark"
"""The detail that a clip's reason adds to its event's name."""
IMPORTANCE = "importance"
"""The detail by which a feed multiplies an event's worth."""
REAL_TIME = "real_time"
"""The detail that gives the seconds since the period began, counting those in which its clock stood still."""
TEAM_TOTAL = "team_total"
"""The detail that gives a team's points after its score, which makes up for earlier ones that were missed."""
DECISIVE = "decisive"
"""The detail by which a feed marks the event that won the match."""
NO_ID = -1
FOUND = 0.5
"""Below this confidence an event is only suspected."""


@dataclass(frozen=True, slots=True)
class Event:
    type: str
    time: float
    """Seconds from the start of the period."""
    period: int = 1
    precision: float = 0.0
    """It happened between `time` and `time + precision`: a ticker's 9' is time 480, precision 60."""
    end: float | None = None
    """For an event that lasts, such as an utterance or a possession."""
    team: str | None = None
    player: str | None = None
    text: str = ""
    details: dict[str, str] = field(default_factory=dict)
    confidence: float = 1.0
    group: int | None = None
    """The context group that the feed gives: a paragraph, or a possession."""
    id: int = NO_ID
    """Given when it enters a timeline, and kept when events are added or moved."""
    causes: tuple[int, ...] = ()
    """The ids of earlier events that this one answers or follows from."""
    clock: str = ""
    """The time as people say it: 45+3'."""
    score: str = ""
    """The score once it has happened."""
    preposition: str = "by"
    """What joins its class to its player or team in a sentence."""
    logged: Span | None = field(default=None, compare=False, repr=False, metadata={"stored": False})
    """The time that its feed allowed, once a detector has narrowed that."""
    played: float | None = field(default=None, compare=False, repr=False, metadata={"stored": False})
    """Its time on a clock that stops, once `time` has been moved to a recording's."""
    decides: bool = field(default=False, compare=False, repr=False, metadata={"stored": False})
    """It settled a close contest, so a reel must show it whatever its class."""
    seen_by: tuple[str, ...] = field(default=(), compare=False, repr=False, metadata={"stored": False})
    """The detectors that found it, confirmed it or placed it."""
    index: int = field(default=0, compare=False, repr=False, metadata={"stored": False})
    """Its place in its timeline's events, and so its row in any array over them."""

    def __hash__(self) -> int:
        # Events key many tables, and these few fields tell nearly all of them apart.
        return hash((self.id, self.period, self.time))

    @property
    def latest(self) -> float:
        """The last moment that may belong to it."""
        return max(self.time + self.precision, self.time if self.end is None else self.end)

    @property
    def game_time(self) -> float:
        """Its time as its feed gave it, wherever a recording has placed it since."""
        if self.played is not None:
            return self.played
        return self.logged.start if self.logged else self.time

    @property
    def is_suspected(self) -> bool:
        return self.confidence < FOUND

    @property
    def possible(self) -> Span:
        """The time in which it may have happened."""
        return Span(self.period, self.time, self.time + self.precision)

    @property
    def middle(self) -> float:
        return (self.time + self.latest) / 2

    def narrowed(self, start: float, end: float) -> "Event":
        """Return it as having happened between these times. It remembers a feed's minute as `logged`."""
        logged = self.logged or (self.possible if self.precision == MINUTE else None)
        return replace(self, time=start, precision=end - start, logged=logged)

    def number(self, detail: str) -> float | None:
        """A detail that should be a number; a table's extra columns may hold anything."""
        try:
            value = float(self.details[detail])
        except (KeyError, ValueError):
            return None
        return value if math.isfinite(value) else None
