"""Checking the result that a file states against the scores that were found in it."""

import re
from typing import NamedTuple

from storyreel.core.timeline import Timeline

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: - \d\d-\d\d)?|\d\d[.-]\d\d[.-]\d{4}")
_RESULT = re.compile(r"(.+?) (\d{1,3}) ?[-:–] ?(\d{1,3}) (.+)")


class Result(NamedTuple):
    """Two teams and their final score, home first."""

    teams: tuple[str, str]
    points: tuple[int, int]


def result_in(name: str) -> Result | None:
    """Return the result in a name such as `2020-01-04 Rovers 2-1 Wanderers`, or None."""
    found = _RESULT.fullmatch(_DATE.sub("", name[:300].replace("_", " ")).strip(" -,"))
    return Result((found[1], found[4]), (int(found[2]), int(found[3]))) if found else None


def score_notes(timeline: Timeline, stated: tuple[int, int] | None, source: str) -> tuple[str, ...]:
    """Return notes on scores that have no team, and on a total that differs from the `stated` one.

    `source` says where that was stated, such as "The line-up file".
    """
    notes = []
    scores = [event for event in timeline.events if timeline.domain.points(event.type)]
    if timeline.teams and (nobodys := [event for event in scores if event.team not in timeline.teams]):
        notes.append(
            f"The score leaves out {len(nobodys)} of {len(scores)} scoring events, which name no team; "
            f"the first is at {nobodys[0].clock}."
        )
    found = timeline.scores[-1].points
    if stated and len(found) == 2 and found != stated:
        short = all(ours <= theirs for ours, theirs in zip(found, stated, strict=True))
        notes.append(
            "{} gives the score as {}-{}, but the feed's events make {}-{}; ".format(source, *stated, *found)
            + ("the feed may be only a part of the match." if short else "check them against the recording.")
        )
    return tuple(notes)
