"""The score of a contest, event by event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from storyreel.core.event import TEAM_TOTAL, Event
from storyreel.core.innings import UNNAMED, Innings, innings_after, scorecard
from storyreel.core.ontology import Domain


@dataclass(frozen=True)
class Score:
    domain: Domain
    teams: tuple[str, ...]
    points: tuple[int, ...]
    """For each team, without the tie-break."""
    tie_break: tuple[int, ...] = ()
    """Its own tally, once it has begun."""
    innings: tuple[Innings, ...] = ()
    result: str | None = None
    """None while the match is on. After it, whatever the figures do not say, such as `won by 4 wickets`."""

    @classmethod
    def at_start(cls, domain: Domain, teams: Sequence[str], points: Sequence[int] = ()) -> Self:
        return cls(domain, tuple(teams), tuple(points) or (0,) * len(teams))

    def after(self, event: Event) -> Self:
        """Return the score once the event has happened."""
        if self.domain.dismissals:
            return self._with_innings(innings_after(self.innings, event, self.domain, self.teams))
        points = self.domain.points_of(event)
        if self.domain.in_tie_break(event):
            return replace(self, tie_break=self._add(self.tie_break or (0,) * len(self.teams), event, points))
        if points and event.team in self.teams and (total := event.number(TEAM_TOTAL)):
            points = max(int(total) - self.points[self.teams.index(event.team)], points)
        return replace(self, points=self._add(self.points, event, points)) if points else self

    @property
    def is_contest(self) -> bool:
        return len(self.teams) == 2 and bool(self.domain.scoring)

    @cached_property
    def text(self) -> str:
        """`Rovers 2-1 Albion`, or nothing where there are not two sides that can score."""
        if self.domain.dismissals:
            return ": ".join(filter(None, [scorecard(self.innings, self.domain.tie_break), self.result]))
        if not self.is_contest:
            return ""
        points = self.points
        if self.result is not None and len(set(self.tie_break)) == 2:
            bonus = (self.domain.tie_break_points * (own == max(self.tie_break)) for own in self.tie_break)
            points = tuple(map(sum, zip(points, bonus, strict=True)))
        aside = "{} {}-{}".format(self.domain.tie_break, *self.tie_break) if self.tie_break else self.result
        return "{} {}-{} {}".format(self.teams[0], *points, self.teams[1]) + f" ({aside})" * bool(aside)

    @property
    def shown(self) -> str:
        """As a scoreboard has it, which is for one innings at a time."""
        if not self.innings:
            return self.text
        return f"{self.innings[-1].team or UNNAMED} {self.innings[-1].figures}"

    def _with_innings(self, innings: tuple[Innings, ...]) -> Self:
        def runs(is_tie_break: bool) -> tuple[int, ...]:
            own = [one for one in innings if one.is_tie_break == is_tie_break]
            return tuple(sum(one.runs for one in own if one.team == team) for team in self.teams)

        extra = runs(True) if innings and innings[-1].is_tie_break else ()
        return replace(self, innings=innings, points=runs(False), tie_break=extra)

    def _add(self, tally: tuple[int, ...], event: Event, points: int) -> tuple[int, ...]:
        return tuple(own + points * (team == event.team) for team, own in zip(self.teams, tally, strict=True))


def running_scores(
    domain: Domain, events: Iterable[Event], teams: Sequence[str], opening: Sequence[int] = ()
) -> list[Score]:
    """Return the score at the start, and then the score after each event."""
    scores = [Score.at_start(domain, teams, opening)]
    for event in events:
        scores.append(scores[-1].after(event))
    return scores
