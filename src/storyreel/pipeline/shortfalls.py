"""Notes on what a reel lacks or holds against the viewer's wishes, and why."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.time import format_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe, listed
from storyreel.pipeline.valuers.base import Valuation
from storyreel.taste.weights import Wish

NAMED_MISSING, NAMED_REFUSED = 12, 5


def missing(domain: Domain, lacking: Sequence[Event], valuation: Valuation, length: float) -> list[str]:
    """Return a note on the must-keep events that are lacking, with the length that would hold them."""
    if not lacking:
        return []
    in_play = [event for event in lacking if not domain.in_tie_break(event)]
    named = [_named(in_play, NAMED_MISSING)] if in_play else []
    if attempts := len({event.time for event in lacking if domain.in_tie_break(event)}):
        named.append(f"{attempts} of the {domain.tie_break}'s {domain.tie_break_attempts}")
    helped = sum(map(valuation.can_show, lacking))
    enough = math.ceil(valuation.needed_seconds(must_keep_only=True))
    which = "them" if helped == len(lacking) else f"{helped} of them"
    remedy = (
        f" A length of {format_seconds(enough)} would hold {which}." if helped and enough > length else ""
    )
    return [f"Missing from this reel: {'; '.join(named)}.{remedy}"]


def unmet(
    wishes: Sequence[Wish],
    shown: Collection[Event],
    refused: Collection[Event],
    timeline: Timeline,
    valuation: Valuation,
) -> list[str]:
    """Return a note for each wish of which nothing is shown."""
    at = [event.index for event in shown]
    notes = []
    for wish in (wish for wish in wishes if not wish.events[at].any()):
        allowed = [
            event for index in np.flatnonzero(wish.events) if (event := timeline.events[index]) not in refused
        ]
        if not allowed:
            cause = "all of it is also avoided"
        elif any(map(valuation.can_show, allowed)):
            cause = "there is no room for it: ask for a longer reel"
        else:
            cause = "no clip of it can be cut from what is left of the recording"
        notes.append(f'"{wish.name}" is not shown, as {cause}.')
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
