"""Which earlier event brought an event about, by the domain's rules."""

from storyreel.core.event import Event
from storyreel.core.timeline import Timeline


def near_causes(timeline: Timeline) -> dict[Event, list[Event]]:
    """Return each event's causes: those that the feed gives, or else its latest possible cause."""
    latest: dict[str, Event] = {}
    causes: dict[Event, list[Event]] = {}
    for event in timeline.events:
        rules = kind.caused_by if (kind := timeline.domain.classes.get(event.type)) else {}
        possible = [
            earlier
            for name, seconds in rules.items()
            if (earlier := latest.get(name))
            and earlier.period == event.period
            and event.time - earlier.time <= seconds
        ]
        if event.causes:
            causes[event] = [timeline.by_id[cause] for cause in event.causes]
        elif possible:
            causes[event] = [max(possible, key=lambda earlier: earlier.index)]
        latest[event.type] = event
    return causes


def far_causes(timeline: Timeline) -> dict[Event, list[Event]]:
    """Return each event's long-range causes (Dolbear 8.2), such as the first booking for a second."""
    first: dict[tuple[str, str | None, str], Event] = {}
    causes: dict[Event, list[Event]] = {}
    for event in timeline.events:
        if not event.player:
            continue
        kind = timeline.domain.classes.get(event.type)
        if kind and kind.recalls and ("variant" in event.details or not kind.variants):
            earlier = first.get((kind.recalls, event.team, event.player))
            if earlier and (earlier.period, earlier.time) != (event.period, event.time):
                causes[event] = [earlier]
        first.setdefault((event.type, event.team, event.player), event)
    return causes
