"""Notes on what a reel lacks or holds against the viewer's wishes, and why."""

from collections.abc import Collection, Sequence

import numpy as np

from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.time import format_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe, listed
from storyreel.taste.weights import Wish

NAMED_MISSING, NAMED_REFUSED = 12, 5


def missing(domain: Domain, lacking: Sequence[Event], enough: float | None) -> str:
    """Return a note on the must-keep events that are lacking. `enough` is the length that would hold them."""
    in_play = [event for event in lacking if not domain.in_tie_break(event)]
    named = [_named(in_play, NAMED_MISSING)] if in_play else []
    if attempts := len({event.time for event in lacking if domain.in_tie_break(event)}):
        named.append(f"{attempts} of the {domain.tie_break}'s {domain.tie_break_attempts}")
    remedy = f" A length of {format_seconds(enough)} would hold them." if enough else ""
    return f"Missing from this reel: {'; '.join(named)}.{remedy}"


def unmet(
    wishes: Sequence[Wish], shown: Collection[Event], refused: Collection[Event], timeline: Timeline
) -> list[str]:
    """Return a note for each wish of which nothing is shown."""
    at = [event.index for event in shown]
    notes = []
    for wish in (wish for wish in wishes if not wish.events[at].any()):
        if all(timeline.events[index] in refused for index in np.flatnonzero(wish.events)):
            notes.append(f'"{wish.name}" is not shown, as all of it is also avoided.')
        else:
            notes.append(f'"{wish.name}" is not shown, as there is no room for it: ask for a longer reel.')
    return list(dict.fromkeys(notes))


def refusals(domain: Domain, refused: Collection[Event], shown: Collection[Event]) -> list[str]:
    """Return notes on the must-keep events that were avoided, and on avoided events that had to stay."""
    notes = []
    if out := [event for event in refused if domain.need(event) and event not in shown]:
        notes.append(f"Left out, as you asked: {_named(out, NAMED_REFUSED)}.")
    if stayed := [event for event in refused if event in shown]:
        notes.append(f"Avoided, but part of a clip that has to be shown: {_named(stayed, NAMED_REFUSED)}.")
    return notes


def _named(events: Sequence[Event], most: int) -> str:
    in_order = sorted(events, key=lambda event: event.index)
    return listed([f"{event.clock} {describe(event)}" for event in in_order], most)
