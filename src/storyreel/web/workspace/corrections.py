"""Events that a person has confirmed, changed, removed or tagged."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.timeline.fusion import SAME_EVENT
from storyreel.web.workspace.footage import Footage

_SAME_ID = 90.0
"""Seconds by which another analysis may move an event that keeps its id."""


class Original(NamedTuple):
    """An event as it was found, by which it is recognised in a later analysis."""

    id: int
    type: str
    period: int
    time: float


@dataclass(frozen=True)
class Correction:
    """What a person says of one event. A tag is a correction with no original."""

    of: Original | None = None
    at: Span | None = None
    """Where it happened, as `Footage.tied` gives it, if it has been moved or tagged."""
    words: dict[str, str] = field(default_factory=dict)
    """Any of its type, team, player and text, and of its details. An empty value clears one."""
    is_removed: bool = False


class Corrected(NamedTuple):
    timeline: Timeline
    ids: dict[int, str]
    """The id of each event's correction, including those of the events that were removed."""


def corrected(found: Timeline, corrections: Mapping[str, Correction], footage: Footage) -> Corrected:
    """Return the timeline as these corrections leave it."""
    if not corrections:
        return Corrected(found, {})
    events, ids = dict(found.by_id), dict[int, str]()
    new_ids = count(max(events, default=-1) + 1)
    for id, correction in corrections.items():
        if not correction.of:
            event = Event("", 0.0, id=next(new_ids))
        elif recognised := _recognised(correction.of, found, ids):
            event = recognised
        else:
            continue
        ids[event.id] = id
        if correction.is_removed:
            events.pop(event.id, None)
        else:
            events[event.id] = _applied(event, correction, footage)
    return Corrected(found.with_events(events.values()), ids)


def _recognised(original: Original, found: Timeline, taken: Mapping[int, str]) -> Event | None:
    def away(event: Event) -> float:
        return abs(event.time - original.time)

    alike = [
        event
        for event in found.events
        if (event.type, event.period) == (original.type, original.period)
        and event.id not in taken
        and away(event) <= (_SAME_ID if event.id == original.id else SAME_EVENT)
    ]
    return min(alike, key=lambda event: (event.id != original.id, away(event)), default=None)


def _applied(event: Event, correction: Correction, footage: Footage) -> Event:
    words = dict(correction.words)
    type = words.pop("type", event.type)
    team, player = (words.pop(name, getattr(event, name)) or None for name in ("team", "player"))
    text = words.pop("text", event.text)
    # A variant belongs to its class: a shot that was off target is no goal off target.
    details = event.details | ({} if type == event.type else {"variant": ""}) | words
    details = {name: value for name, value in details.items() if value}
    event = replace(event, type=type, team=team, player=player, text=text, details=details, confidence=1.0)
    if not correction.at:
        return event
    period, start, end = footage.timed(correction.at)
    ends = None if event.end is None else start + event.end - event.time
    return replace(event, period=period, time=start, precision=end - start, end=ends, logged=None)
