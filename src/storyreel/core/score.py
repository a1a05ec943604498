"""The score of a contest, event by event."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from storyreel.core.event import Event
from storyreel.core.ontology import Domain


@dataclass(frozen=True)
class Score:
    domain: Domain
    teams: tuple[str, ...]
    points: tuple[int, ...]
    """For each team, without the tie-break."""
    tie_break: tuple[int, ...] = ()
    """Its own tally, once it has begun."""

    @classmethod
    def at_start(cls, domain: Domain, teams: Sequence[str], points: Sequence[int] = ()) -> Self:
        return cls(domain, tuple(teams), tuple(points) or (0,) * len(teams))

    def after(self, event: Event) -> Self:
        """Return the score once the event has happened."""
        points = 0 if event.is_suspected else self.domain.points(event.type)
        if self.domain.in_tie_break(event):
            return replace(self, tie_break=self._add(self.tie_break or (0,) * len(self.teams), event, points))
        return replace(self, points=self._add(self.points, event, points)) if points else self

    @property
    def is_contest(self) -> bool:
        return len(self.teams) == 2 and bool(self.domain.scoring)

    @cached_property
    def text(self) -> str:
        """`Rovers 2-1 Albion`, or nothing where there are not two sides that can score."""
        if not self.is_contest:
            return ""
        text = "{} {}-{} {}".format(self.teams[0], *self.points, self.teams[1])
        return (
            "{} ({} {}-{})".format(text, self.domain.tie_break, *self.tie_break) if self.tie_break else text
        )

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
