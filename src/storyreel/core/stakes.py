"""What each score meant for the game: how far it moved the likely result, and how a fan would put that.

The lead is taken for a random walk whose steps are this game's own scores. So a basket counts for little in
the first quarter or in a rout, and for much in the last minute of a close game.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.score import Score

LATE = 0.12
"""The share of a game that is its closing stage."""
BUZZER = 2.0
"""Seconds before the end of a period."""
_HAT_TRICK, _MILESTONES = 3, (30, 40, 50, 60)
_TENSE = 0.2
"""The swing from which a free throw is drama."""
_LEAST_LEFT = 0.002
"""Even the last play leaves a doubt, or any lead would be a certain win."""


class Stake(NamedTuple):
    swing: float = 0.0
    """The change in the scorers' chance of winning."""
    doubt: float = 1.0
    """1 while the game is even, and 0 once it is as good as over."""
    remarks: tuple[str, ...] = ()
    """Such as `taking the lead`."""
    decides: bool = False
    progress: float = 0.0
    """The share of the game that had been played."""


def stakes(
    domain: Domain, events: Sequence[Event], scores: Sequence[Score], is_timed: bool, is_whole: bool
) -> list[Stake]:
    """Return each event's stake.

    Args:
        scores: The score before each event, and then the final score.
        is_timed: Whether the events are on the game's clock, and not a video's.
        is_whole: Whether they run to the end of the game, so that the final score is its result.
    """
    final = scores[-1]
    if not (domain.has_worths and final.is_contest and events) or domain.dismissals:
        return [Stake()] * len(events)
    leads = [score.points[0] - score.points[1] for score in scores]
    gains = [after - before for before, after in pairwise(leads)]
    spread = math.sqrt(sum(gain**2 for gain in gains)) or 1.0
    left = _shares_left(domain, events, is_timed)
    scoring = [row for row, gain in enumerate(gains) if gain]
    ahead_for_good = max((row for row in scoring if leads[row] * leads[-1] <= 0), default=None)
    run_ends = _run_ends(gains, domain.long_run)
    tallies: Counter[tuple[str | None, str]] = Counter()
    found = []
    for row, (event, gain) in enumerate(zip(events, gains, strict=True)):
        scale = spread * math.sqrt(2 * max(left[row], _LEAST_LEFT))
        before, after = (math.erf(lead / scale) for lead in leads[row : row + 2])
        if not gain:
            found.append(Stake(doubt=1.0 if domain.in_tie_break(event) else 1 - before**2))
            continue
        was, now = (lead * (1 if gain > 0 else -1) for lead in leads[row : row + 2])
        is_late = left[row] <= LATE or 0 < domain.regular_periods < event.period
        is_last_of_period = all(events[later].period > event.period for later in scoring if later > row)
        saves = is_whole and now == 0 and is_late and is_last_of_period
        wins = is_whole and row == ahead_for_good and now > 0
        if wins and is_late:
            state = "the winner" if row == scoring[-1] else "taking the lead for good"
        elif saves and events[-1].period > event.period:
            state = "forcing overtime" if domain.overtime else "forcing extra time"
        else:
            state = _change(was, now, is_first=not any(scores[row].points), is_late=is_late, for_good=wins)
        remarks = (
            "at the buzzer" * (is_timed and _beats_buzzer(domain, event)),
            state,
            f"capping {_run(run_ends[row])}" if row in run_ends else "",
            _feat(domain, event, abs(gain), tallies),
        )
        swing = abs(after - before) / 2
        is_routine = domain.is_a(event.type, *domain.dead_ball) and swing < _TENSE
        decides = is_late and (wins or saves) and not is_routine
        found.append(
            Stake(swing, 1 - min(before**2, after**2), tuple(filter(None, remarks)), decides, 1 - left[row])
        )
    return found


def _shares_left(domain: Domain, events: Sequence[Event], is_timed: bool) -> list[float]:
    regular = domain.regular_periods
    if not (is_timed and regular):
        last = max(len(events) - 1, 1)
        return [1 - row / last for row in range(len(events))]
    whole = sum(domain.periods[:regular])
    return [
        (
            max((domain.period_length(event.period) or 0.0) - event.game_time, 0.0)
            + sum(domain.periods[event.period : regular])
        )
        / whole
        for event in events
    ]


def _change(was: int, now: int, is_first: bool, is_late: bool, for_good: bool) -> str:
    """`was` and `now` are the scorers' lead."""
    if is_first:
        return "opening the scoring"
    if was <= 0 < now:
        return "taking the lead for good" if for_good else "taking the lead"
    if now == 0:
        return "levelling the score"
    return f"cutting the gap to {-now}" if is_late and 0 < -now <= now - was else ""


def _beats_buzzer(domain: Domain, event: Event) -> bool:
    length = domain.period_length(event.period)
    if domain.clock_counts != "down" or length is None or domain.is_a(event.type, *domain.dead_ball):
        return False
    return 0 <= length - event.game_time <= BUZZER


def _run_ends(gains: Sequence[int], least: int | None) -> dict[int, int]:
    """The row that ends each long run of unanswered points, and its points."""
    runs: list[tuple[int, int]] = []
    for row, gain in enumerate(gains):
        if gain:
            runs.append((row, gain + (runs.pop()[1] if runs and runs[-1][1] * gain > 0 else 0)))
    return {row: abs(points) for row, points in runs if least and abs(points) >= least}


def _run(points: int) -> str:
    return f"{'an' if str(points).startswith('8') or points in (11, 18) else 'a'} {points}-0 run"


def _feat(domain: Domain, event: Event, points: int, tallies: Counter[tuple[str | None, str]]) -> str:
    """Add the event to its player's tally: of must-keep scores where there are such, or else of points."""
    if not event.player or event.details.get("variant", "").startswith("own_"):
        return ""
    player, by_count = (event.team, event.player), any(map(domain.tier, domain.scoring))
    before = tallies[player]
    tallies[player] += bool(domain.tier(event.type)) if by_count else points
    if by_count:
        return "completing a hat-trick" * (before < _HAT_TRICK <= tallies[player])
    reached = any(before < mark <= tallies[player] for mark in _MILESTONES)
    return f"reaching {tallies[player]} {domain.points_name}" * reached
