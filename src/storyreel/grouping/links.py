"""Which earlier event brought an event about, by the domain's rules."""

from collections.abc import Iterable, Mapping, Sequence

from storyreel.core.event import Event
from storyreel.core.ontology import EventClass
from storyreel.core.timeline import Timeline


def near_causes(timeline: Timeline) -> dict[Event, list[Event]]:
    """Return, for each effect, what the feed says it follows from, or else its latest possible cause."""
    earlier: dict[str, list[Event]] = {}
    causes: dict[Event, list[Event]] = {}
    for event in timeline.events:
        kind = timeline.domain.classes.get(event.type)
        if event.causes:
            causes[event] = [timeline.by_id[cause] for cause in event.causes]
        elif kind and kind.caused_by:
            possible = (_latest_cause(event, kind, earlier.get(name, ())) for name in kind.caused_by)
            if cause := max(filter(None, possible), key=lambda cause: cause.index, default=None):
                causes[event] = [cause]
        earlier.setdefault(event.type, []).append(event)
    return causes


def _latest_cause(effect: Event, kind: EventClass, alike: Sequence[Event]) -> Event | None:
    for cause in reversed(alike):
        if cause.period != effect.period or effect.time - cause.time > kind.caused_by[cause.type]:
            return None
        if kind.cause_from == "same_player" and (
            _differ(cause.player, effect.player) or _differ(cause.team, effect.team)
        ):
            continue
        if not (kind.cause_from == "other_team" and cause.team and cause.team == effect.team):
            return cause
    return None


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def all_causes(timeline: Timeline) -> dict[Event, list[Event]]:
    """Return the near and the far causes of each effect."""
    causes = near_causes(timeline)
    for effect, recalled in far_causes(timeline).items():
        causes[effect] = [*causes.get(effect, ()), *recalled]
    return causes


def with_causes(events: Iterable[Event], causes: Mapping[Event, Sequence[Event]]) -> list[Event]:
    """Return the events, then their causes, then the causes of those, and so on."""
    found = list(dict.fromkeys(events))
    for event in found:
        found += [cause for cause in causes.get(event, ()) if cause not in found]
    return found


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
