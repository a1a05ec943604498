"""The one step that joins what a feed says with what the detectors observed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from storyreel.core.event import Event
from storyreel.core.observation import CROWD, SPEECH, Observation
from storyreel.core.speech import Speech
from storyreel.core.timeline import Timeline
from storyreel.timeline.crowd_timing import timed_by_crowd

SAME_EVENT = 10.0
"""Seconds by which two sources may disagree about when one event happened."""


def fuse(timeline: Timeline, observations: Sequence[Observation]) -> Timeline:
    """Return the timeline with these observations in it.

    One whose kind is a class of the domain either confirms an event that is known, and may narrow its time,
    or becomes a new event. The crowd times and weighs chances. Speech is kept for later
    detectors to read. Any other stays as evidence for the ranker.
    """
    classes = timeline.domain.classes
    if found := [one for one in observations if one.kind in classes]:
        timeline = timeline.with_events(_merged(timeline, found))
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


def _merged(timeline: Timeline, found: Sequence[Observation]) -> list[Event]:
    events = dict(timeline.by_id)
    unconfirmed: dict[str, list[Event]] = {}
    for event in timeline.events:
        unconfirmed.setdefault(event.type, []).append(event)
    new_ids = count(max(events, default=-1) + 1)
    ids: dict[str, int] = {}
    for one in sorted(found, key=lambda one: one.span[:2]):
        alike = unconfirmed.get(one.kind, [])
        if same := [event for event in alike if _may_be(event, one)]:
            known = min(same, key=lambda event: abs(event.middle - (one.span.start + one.span.end) / 2))
            alike.remove(known)
            event = _confirmed(known, one)
        else:
            event = _event(one, next(new_ids), tuple(ids[cause] for cause in one.causes if cause in ids))
        events[event.id], ids[one.id] = event, event.id
    return list(events.values())


def _may_be(event: Event, seen: Observation) -> bool:
    period, start, end = seen.span
    same_side = None in (event.team, seen.team) or event.team == seen.team
    near = event.time - SAME_EVENT <= end and start <= event.latest + SAME_EVENT
    return event.period == period and near and same_side


def _confirmed(event: Event, seen: Observation) -> Event:
    """The feed knows what and who. Whichever source is more precise knows when."""
    if not seen.lasts and seen.span.seconds < event.precision:
        event = replace(event, time=seen.span.start, precision=seen.span.seconds)
    return replace(
        event,
        team=event.team or seen.team,
        player=event.player or seen.player,
        details=seen.details | event.details,
        confidence=1 - (1 - event.confidence) * (1 - seen.confidence),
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
    )
