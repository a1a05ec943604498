"""What a scoreboard settles when there is no feed: who played, and which of the scores heard were real."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from storyreel.core.event import Event
from storyreel.core.innings import TOTAL
from storyreel.core.observation import SCORE, Observation
from storyreel.core.timeline import Timeline

LATEST_CHANGE = 30.0
"""Seconds after a score by which a scoreboard that is on screen shows it."""
_PLACES = ("first", "second")


def shown_scores(observations: Iterable[Observation]) -> list[Observation]:
    """Return the stretches in which a score was on screen, in order."""
    return sorted((one for one in observations if one.kind == SCORE), key=lambda one: one.span)


def with_sides(timeline: Timeline, shown: Sequence[Observation]) -> Timeline:
    """Return the timeline with the scoreboard's teams, in its order, and the first score that it showed."""
    teams = tuple(shown[0].details[f"{place}_team"] for place in _PLACES)
    return replace(timeline, teams=teams, opening_score=_points(shown[0]))


def is_ruled_out(event: Event, shown: Sequence[Observation]) -> bool:
    """Return whether the scoreboard would have shown a score at this time, had there been one."""
    last = shown[-1].span
    return (event.period, event.latest + LATEST_CHANGE) <= (last.period, last.end) and (
        not any(_points(shown[0])) or (event.period, event.time) >= shown[0].span[:2]
    )


def score_notes(timeline: Timeline) -> list[str]:
    """Return a note if the scores that were found fall short of the scoreboard's, or of an innings."""
    domain = timeline.domain
    if (
        domain.dismissals
        and timeline.scores[-1].innings
        and not any(
            TOTAL in event.details or (domain.points_of(event) and domain.is_a(event.type, *domain.filler))
            for event in timeline.events
        )
    ):
        return [f"The log has only the big moments, so the score counts only their {domain.points_name}."]
    shown = shown_scores(timeline.observations)
    if timeline.has_feed or not shown or timeline.scores[-1].points == _points(shown[-1]):
        return []
    final = replace(timeline.scores[-1], points=_points(shown[-1]))
    return [f"The scoreboard ends at {final.text}, but what was found adds up to {timeline.scores[-1].text}."]


def _points(shown: Observation) -> tuple[int, ...]:
    return tuple(int(shown.details[f"{place}_score"]) for place in _PLACES)
