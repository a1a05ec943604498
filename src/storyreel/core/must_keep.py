"""Which events a reel must show, and which of them go first when they do not all fit."""

from collections.abc import Iterable

from storyreel.core.event import Event
from storyreel.core.ontology import Domain


def must_keep_levels(domain: Domain, events: Iterable[Event]) -> dict[Event, int]:
    """Return how badly each must-keep event is needed, from 1 up.

    A tie-break's many attempts, but for the last, come after all that is needed from open play.
    """
    by_class = {name: domain.tier(name) for name in domain.classes}
    needed = [event for event in events if by_class.get(event.type)]
    attempts = list(filter(domain.in_tie_break, needed))
    last = max((attempt.time for attempt in attempts), default=0.0)
    in_play = {event: 1 + by_class[event.type] for event in needed}
    return in_play | {attempt: 2 if attempt.time == last else 1 for attempt in attempts}


def first_tier_level(domain: Domain) -> int:
    """Return the level of the most needed classes, in open play."""
    return 1 + len(domain.must_keep)
