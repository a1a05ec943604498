"""Everything known about one recording, in order."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Self

from storyreel.core.event import COMMENTARY, MINUTE, Event
from storyreel.core.ontology import Domain
from storyreel.core.time import Span, format_seconds


@dataclass(frozen=True)
class Timeline:
    domain: Domain
    events: tuple[Event, ...]
    commentary: tuple[Event, ...] = ()
    teams: tuple[str, ...] = ()
    """Home first, where the feed says which is home."""
    on_video_clock: bool = False
    """Times are already video times, so no kick-off is needed."""
    name: str = ""
    played_on: date | None = None
    importance: dict[str, float] = field(default_factory=dict)
    """Background knowledge: how much each team or player matters, from 0 to 1."""
    notes: tuple[str, ...] = ()
    """What the reader wants the user to know, such as how many lines it did not understand."""

    @classmethod
    def of(cls, domain: Domain, rows: Iterable[Event], teams: Sequence[str] = (), **fields: Any) -> Self:
        """Sort a feed's rows, set commentary apart, and give each event its id, clock and score.

        Rows at one time keep their order. `causes` may refer to any ids that the rows came with.
        """
        ordered = sorted(rows, key=lambda row: (row.period, row.time))
        events = [row for row in ordered if row.type != COMMENTARY]
        commentary = tuple(row for row in ordered if row.type == COMMENTARY)
        named = Counter(event.team for event in events if event.team)
        sides = tuple(teams) or tuple(named)
        new_ids = {event.id: index for index, event in enumerate(events) if event.id is not None}
        no_periods = fields.get("on_video_clock", False)
        numbered = tuple(
            replace(
                event,
                id=index,
                causes=tuple(new_ids[cause] for cause in event.causes if cause in new_ids),
                clock=format_seconds(event.time) if no_periods else domain.clock(event.period, event.time),
                score=score,
                preposition=kind.preposition
                if (kind := domain.classes.get(event.type))
                else event.preposition,
            )
            for index, (event, score) in enumerate(zip(events, _scores(domain, events, sides), strict=True))
        )
        return cls(domain, numbered, commentary, sides, **fields)

    @cached_property
    def _by_middle(self) -> tuple[list[tuple[int, float]], list[Event]]:
        ordered = sorted(self.events, key=lambda event: (event.period, event.middle))
        return [(event.period, event.middle) for event in ordered], ordered

    def within(self, span: Span) -> tuple[Event, ...]:
        """The events that a clip of this span shows."""
        keys, ordered = self._by_middle
        shown = ordered[
            bisect_left(keys, (span.period, span.start)) : bisect_right(keys, (span.period, span.end))
        ]
        return tuple(sorted(shown, key=lambda event: event.id or 0))

    def to_the_minute(self) -> Self:
        """As a ticker would have timed it."""

        def rounded(rows: Sequence[Event]) -> tuple[Event, ...]:
            return tuple(
                replace(row, time=row.time // MINUTE * MINUTE, precision=MINUTE, end=None) for row in rows
            )

        return replace(self, events=rounded(self.events), commentary=rounded(self.commentary))

    def tally(self, shoot_out: bool = False) -> dict[str, int]:
        """The final score by team, or that of the shoot-out."""
        scored = Counter(
            event.team
            for event in self.events
            if self.domain.is_a(event.type, *self.domain.scoring)
            and (event.period == self.domain.tally_period) == shoot_out
        )
        return {team: scored[team] for team in self.teams}


@dataclass(frozen=True)
class Example:
    """A recording, and the cut that an editor made of it."""

    timeline: Timeline
    cut: tuple[Span, ...]


def _scores(domain: Domain, events: Sequence[Event], teams: Sequence[str]) -> list[str]:
    if len(teams) != 2 or not domain.scoring:
        return [""] * len(events)
    home, away = teams
    scored: Counter[tuple[str | None, bool]] = Counter()
    scores = []
    for event in events:
        shoot_out = event.period == domain.tally_period
        scored[event.team, shoot_out] += domain.is_a(event.type, *domain.scoring)
        score = f"{home} {scored[home, False]}-{scored[away, False]} {away}"
        scores.append(
            f"{score} (shoot-out {scored[home, True]}-{scored[away, True]})" if shoot_out else score
        )
    return scores
