"""The sixteen features of an event (Dolbear 5.5 and table B.2), each a word from a small set."""

from bisect import bisect_right
from itertools import pairwise

from storyreel.core.event import Event
from storyreel.core.names import snake_case
from storyreel.core.timeline import Timeline

DETAILS = (
    "from",
    "taken",
    "to",
    "resulting_in",
    "type",
    "on",
    "booked_for",
    "dismissed_for",
    "off",
    "reason",
)
FEATURES = ("class", "by", "duration", "start_time", "extra_time", "team", *DETAILS)

TIME_STEP = 900.0
DURATION_STEPS = (5.0, 15.0, 30.0, 60.0)
_IMPORTANCE_STEPS = (0.25, 0.5, 0.75)
PEOPLE = ("on", "off")

Features = tuple[str, ...]
"""One value for each of FEATURES; empty where the event has none."""


def durations(timeline: Timeline) -> list[float]:
    """Return the seconds that each event lasts: until its own end, or else until the next one begins."""
    events = timeline.events
    return [
        event.end - event.time
        if event.end is not None
        else (following.time - event.time if following.period == event.period else 0.0)
        for event, following in pairwise((*events, *events[-1:]))
    ]


def start_and_extra(timeline: Timeline, event: Event) -> tuple[float, float]:
    """Return the seconds on the match clock, which stops at a period's end, and those played past that."""
    domain = timeline.domain
    timed = not timeline.on_video_clock and event.period <= len(domain.periods)
    extra = max(event.time - domain.periods[event.period - 1], 0.0) if timed else 0.0
    return domain.period_start(event.period) + event.time - extra, extra


def details_of(event: Event) -> dict[str, str]:
    """Return those of `DETAILS` that the event has. Its variant, such as on target, serves as its type."""
    details = {"type": event.details.get("variant", "")} | event.details
    return {key: value for key in DETAILS if (value := details.get(key))}


def features_of(timeline: Timeline) -> list[Features]:
    """Return the features of each event. A name is replaced by its importance, so they hold no names."""

    def importance(name: str | None) -> str:
        if name not in timeline.importance:
            return "unrated" if name else ""
        return str(bisect_right(_IMPORTANCE_STEPS, timeline.importance[name]))

    rows = []
    for event, duration in zip(timeline.events, durations(timeline), strict=True):
        start, extra = start_and_extra(timeline, event)
        details = {
            key: importance(value) if key in PEOPLE else snake_case(value)
            for key, value in details_of(event).items()
        }
        rows.append(
            (
                event.type,
                importance(event.player),
                str(bisect_right(DURATION_STEPS, duration)),
                str(int(max(start, 0.0) // TIME_STEP)),
                "1" if extra else "",
                importance(event.team),
                *(details.get(key, "") for key in DETAILS),
            )
        )
    return rows
