"""Which events a reel must show, and which of them stay when they do not all fit."""

from itertools import groupby
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.timeline import Timeline


class Standing(NamedTuple):
    decides: bool
    tier: float
    """Its class's tier. The other attempts of a tie-break come after all of open play."""
    for_winner: bool


def must_keep(timeline: Timeline) -> dict[Event, Standing]:
    """Return the events that a reel must show, in order of time."""
    domain, winner = timeline.domain, _winner(timeline)
    needed = [event for event in timeline.events if domain.need(event)]
    attempts = [
        list(run) for _, run in groupby(filter(domain.in_tie_break, needed), lambda event: event.time)
    ]
    deciding = _deciding(timeline, winner, attempts)
    last = attempts[-1] if attempts else []
    return {
        event: Standing(
            event.decides or event in deciding,
            0.5 + 0.25 * (event in last) if domain.in_tie_break(event) else domain.need(event),
            winner is not None and event.team == winner,
        )
        for event in needed
    }


def _winner(timeline: Timeline) -> str | None:
    final = timeline.scores[-1]
    if not final.is_contest:
        return None
    unequal = (tally for tally in (final.points, final.tie_break) if len(set(tally)) == 2)
    return next((final.teams[tally.index(max(tally))] for tally in unequal), None)


def _deciding(timeline: Timeline, winner: str | None, attempts: list[list[Event]]) -> list[Event]:
    """The score that the loser never matched; or a tie-break's last attempt, and the loser's last miss."""
    if winner is None or timeline.domain.dismissals:
        return []
    points, side = timeline.scores[-1].points, timeline.teams.index(winner)
    if len(set(points)) == 2:
        after = zip(timeline.events, timeline.scores[1:], strict=True)
        return [next(event for event, score in after if score.points[side] > min(points))]
    misses = [
        attempt
        for attempt in attempts
        if attempt[0].team != winner and not any(timeline.domain.points(event.type) for event in attempt)
    ]
    return [event for attempt in (*attempts[-1:], *misses[-1:]) for event in attempt]
