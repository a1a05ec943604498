"""The one step that joins what a feed says with what the detectors observed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from storyreel.core.event import MINUTE, Event
from storyreel.core.observation import CROWD, SPEECH, Observation
from storyreel.core.speech import Speech
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.timeline.crowd_timing import timed_by_crowd
from storyreel.timeline.shown_score import is_ruled_out, shown_scores, with_sides

SAME_EVENT = 10.0
"""Seconds by which two sources may disagree about when one event happened."""
NARROWEST = 3.0
"""Two spans that share fewer seconds than this have not agreed on those seconds, but only touched."""


def fuse(timeline: Timeline, observations: Sequence[Observation]) -> Timeline:
    """Return the timeline with these observations in it.

    One whose kind is a class of the domain either confirms an event that is known, and may narrow its time,
    or becomes a new event. With no feed, a scoreboard names the sides and rules out scores that it did not
    show. The crowd times and weighs chances. Speech is kept for later detectors to read.
    Any other stays as evidence for the ranker.
    """
    classes = timeline.domain.classes
    if shown := [] if timeline.has_feed else shown_scores(observations):
        timeline = with_sides(timeline, shown)
    if (found := [one for one in observations if one.kind in classes]) or shown:
        timeline = timeline.with_events(_merged(timeline, found, shown))
    if heard := [one for one in observations if one.kind == CROWD]:
        timeline = timeline.with_events(timed_by_crowd(timeline, heard))
    if said := [one for one in observations if one.kind == SPEECH]:
        heard_now = (
            Speech(one.span.start, one.span.end, one.player, one.text, one.span.period) for one in said
        )
        speech = sorted((*timeline.speech, *heard_now), key=lambda one: (one.period, one.start))
        timeline = replace(timeline, speech=tuple(speech))
    if evidence := [one for one in observations if one.kind not in (*classes, SPEECH)]:
        timeline = replace(timeline, observations=(*timeline.observations, *evidence))
    return timeline


def _merged(timeline: Timeline, found: Sequence[Observation], shown: Sequence[Observation]) -> list[Event]:
    events = dict(timeline.by_id)
    sightings = sorted((one for one in found if one.about not in events), key=lambda one: one.span[:2])
    for one in found:
        if one.about is not None and one.about in events:
            events[one.about] = _described(events[one.about].narrowed(*one.span[1:]), one)
    pairs = _paired(list(events.values()), sightings)
    new_ids = count(max(events, default=-1) + 1)
    for id in events.keys() - {event.id for event in pairs.values()} if shown else ():
        if timeline.domain.points(events[id].type) and is_ruled_out(events[id], shown):
            del events[id]
    ids: dict[str, int] = {}
    for row, one in enumerate(sightings):
        if known := pairs.get(row):
            event = _confirmed(known, one)
        else:
            event = _event(one, next(new_ids), tuple(ids[cause] for cause in one.causes if cause in ids))
        events[event.id], ids[one.id] = event, event.id
    return list(events.values())


def _paired(events: Sequence[Event], sightings: Sequence[Observation]) -> dict[int, Event]:
    """The event that each sighting confirms, by its row. Surer events are taken first, then nearer."""
    possible = sorted(
        (
            -round(event.confidence, 1),
            _apart(event.possible, one.span),
            abs(event.middle - one.span.start),
            row,
            event.id,
        )
        for event in events
        for row, one in enumerate(sightings)
        if event.type == one.kind and _may_be(event, one)
    )
    free, pairs = {event.id: event for event in events}, {}
    for *_, row, id in possible:
        if row not in pairs and id in free:
            pairs[row] = free.pop(id)
    return pairs


def _apart(one: Span, other: Span) -> float:
    return max(one.start - other.end, other.start - one.end, 0.0) if one.period == other.period else math.inf


def _may_be(event: Event, seen: Observation) -> bool:
    """An event that one detector has moved may still be found anywhere that its feed allowed."""
    same_side = None in (event.team, seen.team) or event.team == seen.team
    spans = (Span(event.period, event.time, event.latest), event.logged or event.possible)
    return same_side and any(_apart(span, seen.span) <= SAME_EVENT for span in spans)


def _confirmed(event: Event, seen: Observation) -> Event:
    """Two sources are taken to err independently, so it is false only if both are wrong."""
    confidence = 1 - (1 - event.confidence) * (1 - seen.confidence)
    if not seen.lasts and event.precision:
        too_late = seen.is_aftermath and event.time > seen.span.end - NARROWEST
        event = event.narrowed(*(seen.span if too_late else _agreed(event, seen.span))[1:])
    return replace(_described(event, seen), confidence=confidence)


def _agreed(event: Event, seen: Span) -> Span:
    """The time that both sources allow. Where they allow none, it grows with their disagreement."""
    known = event.possible
    if event.precision == MINUTE and not event.logged and seen.seconds < MINUTE:
        return seen  # A ticker's minute is no firm bound, as it may run late.
    start, end = max(known.start, seen.start), min(known.end, seen.end)
    narrow = min(known, seen, key=lambda span: span.seconds)
    if end - start >= min(narrow.seconds, NARROWEST):
        return Span(known.period, start, end)
    return Span(known.period, min(narrow.start, end), max(narrow.end, start))


def _described(event: Event, seen: Observation) -> Event:
    """The earlier source knows what and who, and the later one fills its gaps."""
    return replace(
        event,
        team=event.team or seen.team,
        player=event.player or seen.player,
        details=seen.details | event.details,
        seen_by=(*event.seen_by, seen.source),
    )


def _event(seen: Observation, id: int, causes: tuple[int, ...]) -> Event:
    period, start, end = seen.span
    return Event(
        seen.kind,
        start,
        period,
        precision=0.0 if seen.lasts else end - start,
        end=end if seen.lasts else None,
        team=seen.team,
        player=seen.player,
        text=seen.text,
        details=seen.details,
        confidence=seen.confidence,
        id=id,
        causes=causes,
        seen_by=(seen.source,),
    )
