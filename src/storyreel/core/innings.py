"""The score of a game in which one side bats at a time."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.ontology import Domain

ALL_OUT, BALLS_IN_OVER = 10, 6
UNNAMED = "Batting side"
BATTING = "batting"
"""The detail that names the side that is in."""
TOTAL = "total"
"""The detail that states the innings' runs and wickets after the event, as 45/2."""
OVER = "over"
"""The detail that says which ball it was, as 12.3."""

_TOTAL = re.compile(r"(\d{1,4})[/-](10|\d)")


class Innings(NamedTuple):
    team: str | None
    period: int
    runs: int = 0
    wickets: int = 0
    is_tie_break: bool = False

    @property
    def figures(self) -> str:
        return f"{self.runs}/{self.wickets}"

    @property
    def total(self) -> str:
        """A side that is all out is given its runs alone."""
        return str(self.runs) if self.wickets >= ALL_OUT else self.figures


def stated_total(event: Event) -> tuple[int, int] | None:
    """Return the runs and wickets that an event's source gives for its innings, if it gives them."""
    found = _TOTAL.fullmatch(event.details.get(TOTAL, ""))
    return (int(found[1]), int(found[2])) if found else None


def balls_bowled(over: str) -> int | None:
    """Return how many balls have been bowled once the one written as 12.3 has, if it is so written."""
    found = re.fullmatch(r"(\d{1,3})\.(\d)", over)
    return int(found[1]) * BALLS_IN_OVER + int(found[2]) if found else None


def innings_after(
    played: tuple[Innings, ...], event: Event, domain: Domain, teams: Sequence[str]
) -> tuple[Innings, ...]:
    """Return the innings once the event has happened. One begins with a period, or when another side bats."""
    is_out = domain.is_a(event.type, *domain.dismissals) and not event.is_suspected
    runs, stated = domain.points_of(event), stated_total(event)
    if not (is_out or runs or stated):
        return played
    # Logs put either side's name beside a wicket, so only runs tell who is batting.
    side = event.details.get(BATTING) or (None if is_out else event.team)
    last = played[-1] if played else None
    if (
        last is None
        or last.period != event.period
        or last.wickets >= ALL_OUT
        or (last.runs and side and last.team and side != last.team)
        or (stated and stated[0] < last.runs)
    ):
        other = next((team for team in teams if team != event.team), None) if event.team else None
        last = Innings(other, event.period, is_tie_break=domain.in_tie_break(event))
        played = (*played, last)
    runs, wickets = stated or (last.runs + runs, last.wickets + is_out)
    return (*played[:-1], last._replace(team=side or last.team, runs=runs, wickets=wickets))


def scorecard(played: Sequence[Innings], tie_break: str) -> str:
    """Return `Hills 180/6 v Vale 176`, with each side's innings together and any tie-break after them."""

    def line(some: Sequence[Innings]) -> str:
        sides = dict.fromkeys(one.team for one in some)
        figures = (" & ".join(one.total for one in some if one.team == side) for side in sides)
        return " v ".join(f"{side or UNNAMED} {own}" for side, own in zip(sides, figures, strict=True))

    extra = line([one for one in played if one.is_tie_break])
    return line([one for one in played if not one.is_tie_break]) + f" ({tie_break}: {extra})" * bool(extra)
