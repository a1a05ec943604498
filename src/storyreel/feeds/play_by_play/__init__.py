"""Leagues' own logs of basketball, ice hockey and cricket, with a module for each publisher."""

import re
from pkgutil import resolve_name

from storyreel.core.errors import StoryreelError
from storyreel.core.timeline import Timeline
from storyreel.feeds.source import FeedFile

_HEAD = 20_000
"""Characters in which each form shows what it is, so that a large feed of another kind is not searched."""
_FORMS = (
    ("the NBA's play-by-play", "nba:read_stats", ('"EVENTMSGTYPE"',)),
    ("the NBA's play-by-play", "nba:read_data", ('"pla"', '"etype"')),
    ("the NBA's play-by-play", "nba:read_actions", ('"actions"', '"actionNumber"')),
    (
        "the NHL's play-by-play",
        "nhl:read_plays",
        ('"(?:awayTeam|homeTeam)"', '"(?:periodDescriptor|gameState)"'),
    ),
    ("a Cricsheet match", "cricsheet:read_json", ('"(?:data_version|balls_per_over|deliveries)"',)),
    (
        "a Cricsheet match",
        "cricsheet:read_yaml",
        (r"(?m)^(?: +data_version|innings):", r"(?m)^(?:info|innings):"),
    ),
    ("a Cricsheet match", "cricsheet:read_rows", (r"(?m)^version[,;]", r"(?m)^info[,;]")),
    ("a Cricsheet match", "cricsheet:read_columns", (r"\A[^\n]*batting_team[^\n]*runs_off_bat",)),
)


def read_play_by_play(file: FeedFile) -> Timeline | None:
    """Return the timeline of a file from the NBA, the NHL or Cricsheet, or None for any other."""
    head = file.text[:_HEAD]
    for name, reader, marks in _FORMS:
        if all(re.search(mark, head) for mark in marks):
            try:
                timeline: Timeline = resolve_name(f"{__name__}.{reader}")(file)
            except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
                fault = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:80]
                raise StoryreelError(
                    f"{file.path}: this looks like {name}, but is not as published ({fault}); "
                    "download it again"
                ) from None
            return timeline
    return None
