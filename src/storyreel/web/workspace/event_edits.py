"""The changes that a person can make to a recording's events."""

from collections.abc import Sequence
from dataclasses import replace

from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span
from storyreel.feeds.match_clock import LONGEST_ADDED_TIME
from storyreel.web.workspace.corrections import Correction, Original
from storyreel.web.workspace.history import new_id
from storyreel.web.workspace.session import Work
from storyreel.web.workspace.state import Squad, State

REACTION = 0.75
"""Seconds from seeing something to pressing its key. Played at 4x, four times as much has gone by."""


def correct(work: Work, event_id: int, words: dict[str, str], at: tuple[int, float] | None = None) -> State:
    """Confirm an event, with any other words, and at any other period and time."""
    id, old = _correction(work, event_id)
    # With no video, a period reaches only as far as its events do.
    slack = 0.0 if work.analysis.found.recording.sources else LONGEST_ADDED_TIME
    if at and not any(
        period == at[0] and start - slack <= at[1] <= end + slack
        for period, start, end in work.analysis.chart.periods
    ):
        raise StoryreelError("that time is outside the recording: check it")
    moved = work.analysis.footage.tied(Span(at[0], at[1], at[1])) if at else old.at
    return _with(work, id, replace(old, at=moved, words=old.words | _checked(work, words), is_removed=False))


def remove(work: Work, event_id: int) -> State:
    id, old = _correction(work, event_id)
    if old.of and len(work.analysis.timeline.events) == 1:
        raise StoryreelError("a reel needs at least one event: change this one instead")
    return _with(work, id, replace(old, is_removed=True) if old.of else None)


def restore(work: Work, event_id: int) -> State:
    """Put an event back as it was found."""
    id, old = _correction(work, event_id)
    return _with(work, id, None) if old.of else work.state


def tag(work: Work, video: str, time: float, speed: float, words: dict[str, str]) -> State:
    """Add an event whose key was pressed at this time of a video, which played at `speed`, or 0 if paused."""
    if not words.get("type"):
        raise StoryreelError("a tag needs a kind of event")
    at = work.analysis.footage.at(video, max(time - REACTION * speed, 0.0))
    return _with(work, new_id(), Correction(at=at, words=_checked(work, words)))


def set_squads(work: Work, sides: Sequence[tuple[str, Squad]]) -> State:
    """Store each side's squad, which comes with the team's earlier name. Its tags take the new one."""
    teams = [squad.team for _, squad in sides]
    # A name that is still in use has only changed sides.
    names = dict(
        zip(
            (was for was, _ in sides if was not in teams),
            (team for team in teams if team not in dict(sides)),
            strict=False,
        )
    )
    squads = {str(side): squad for side, (_, squad) in enumerate(sides)}
    if len({squad.team.casefold() for squad in squads.values()}) < len(sides):
        raise StoryreelError("the two teams need different names")
    corrections = dict(work.state.corrections)
    for id, each in corrections.items():
        if not each.of and each.words.get("team") in names:
            corrections[id] = replace(each, words=each.words | {"team": names[each.words["team"]]})
    return replace(work.state, corrections=corrections, squads=squads)


def _checked(work: Work, words: dict[str, str]) -> dict[str, str]:
    timeline = work.analysis.found.timeline
    known = {*timeline.domain.classes, *(event.type for event in timeline.events)}
    if "type" in words and words["type"] not in known:
        raise StoryreelError(f"{timeline.domain.name} has no event called {words['type']!r}")
    return words


def _correction(work: Work, event_id: int) -> tuple[str, Correction]:
    if id := work.analysis.corrected.ids.get(event_id):
        return id, work.state.corrections[id]
    if not (event := work.analysis.found.timeline.by_id.get(event_id)):
        raise StoryreelError("that event is not there any more")
    return new_id(), Correction(Original(event.id, event.type, event.period, event.time))


def _with(work: Work, id: str, correction: Correction | None) -> State:
    corrections = {key: each for key, each in (work.state.corrections | {id: correction}).items() if each}
    # A kept clip is named afresh if its name may be that of an event which has changed.
    now = work.analysis
    changed = [now.timeline.by_id.get(event) for event, key in now.corrected.ids.items() if key == id]
    if correction and correction.of:
        changed.append(now.timeline.by_id.get(correction.of.id))
    marks = dict(work.state.marks)
    for key, mark in work.cut.marks.items() if work.cut else ():
        if any(event in changed for event in now.timeline.within(mark.span)):
            marks[key] = replace(marks[key], reason="")
    return replace(work.state, corrections=corrections, marks=marks)
