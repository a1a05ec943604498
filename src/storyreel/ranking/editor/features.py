"""The two tables that the editor method learns from: a row per event, and a row per second."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.ranking.editor.arrays import (
    PERIOD_STRIDE,
    VAGUE,
    Classes,
    EventArrays,
    at_index,
    neighbours,
    sum_between,
)
from storyreel.ranking.editor.wording import Lines, Wording

FEATURE_FAMILIES = ("neighbours", "state", "words", "background")
REACH_BEFORE, REACH_AFTER = 30, 70
ABSENT = -1.0


class CommentaryScores:
    """A recording's lines of text on the time axis, with how promising each sounds."""

    def __init__(self, log: EventArrays, wording: Wording) -> None:
        self.lines = lines = Lines(log, silent=not wording.lively)
        self.lively, self.telling = lines.scores(wording.lively), lines.scores(wording.telling)
        self.at = lines.typed_at
        self.scores = self.lively[: len(self.at)]


def event_rows(
    log: EventArrays, commentary: CommentaryScores, classes: Classes, without: Collection[str]
) -> Floats:
    families = {
        "neighbours": lambda: _neighbours(log, classes),
        "state": lambda: _state(log),
        "words": lambda: _words(log, commentary),
        "background": lambda: _background(log),
    }
    columns = [column for name, make in families.items() if name not in without for column in make()]
    return np.column_stack([log.rate, log.precision > VAGUE, *_position(log, log.at), *columns])


def seconds_near(log: EventArrays) -> Floats:
    """The middle of every second near an event whose time is known well."""
    starts = np.unique(np.floor(log.at[log.precision <= VAGUE]))
    return np.unique(starts[:, None] + np.arange(-REACH_BEFORE, REACH_AFTER)) + 0.5


def second_rows(
    log: EventArrays, commentary: CommentaryScores, keep: Floats, length: float, seconds: Floats
) -> Floats:
    """`keep` is how likely each event is to be kept."""
    timed = log.precision <= VAGUE
    at, rate, keep = log.at[timed], log.rate[timed], keep[timed]
    columns = _position(log, seconds)
    for step in (-2, -1, 1, 2):
        columns += neighbours(at, seconds, step, keep, rate)
    for marked in (keep > 0.1, keep > 0.3, log.scores[timed]):
        for step in (-1, 1):
            columns += neighbours(at[marked], seconds, step, keep[marked])
    for start, end in ((-30, -12), (-12, -6), (-6, -3), (-3, 0), (0, 3), (3, 6), (6, 10), (10, 18), (-4, 6)):
        columns.append(sum_between(at, keep, seconds + start, seconds + end))
    for step in (1, 2):
        columns += neighbours(commentary.at, seconds, step, commentary.scores)
    columns += [np.full(len(seconds), len(commentary.at) > 0), np.full(len(seconds), length)]
    return np.column_stack(columns)


def _position(log: EventArrays, moments: Floats) -> list[Floats]:
    periods = np.round(moments / PERIOD_STRIDE)
    last = log.at[np.searchsorted(log.periods, periods, side="right") - 1]
    return [periods, moments - periods * PERIOD_STRIDE, np.minimum(last - moments, 600.0)]


def _neighbours(log: EventArrays, classes: Classes) -> list[Floats]:
    own = np.arange(len(log.at))
    columns = [
        column for step in (-2, -1, 1, 2, 3) for column in at_index(log.at, log.at, own + step, log.rate)
    ]
    for name in classes.tracked:
        marked = np.flatnonzero(log.types == name)
        for index in (np.searchsorted(marked, own) - 1, np.searchsorted(marked, own, side="right")):
            columns += at_index(log.at[marked], log.at, index)
    for start, end in ((-4, 4), (-15, 0), (0, 15), (-60, 60)):
        columns.append(sum_between(log.at, log.rate, log.at + start, log.at + end))
    return columns


def _state(log: EventArrays) -> list[Floats]:
    """The score as the event's own side saw it, how the match ended, and how many chances compete."""
    sign = np.select([log.side == 0, log.side == 1], [1.0, -1.0])
    swings = sign * log.points
    lead = np.cumsum(swings) - swings
    whole = [log.scores.sum(), abs(swings.sum()), log.rate[log.chances].sum()]
    chances_ahead = (sign * log.chances).sum() / max(log.chances.sum(), 1)
    return [
        sign,
        lead * sign,
        np.abs(lead),
        swings.sum() * sign,
        chances_ahead * sign,
        log.scores.sum() - np.cumsum(log.scores),
        *(np.full(len(sign), figure) for figure in whole),
    ]


def _words(log: EventArrays, commentary: CommentaryScores) -> list[NDArray[Any]]:
    """What the lines that may be about the event sound like, how long they are, and the next line typed."""
    lines = commentary.lines

    def most(by_line: Floats) -> Floats:
        best = np.full(len(log.at), ABSENT)
        np.maximum.at(best, lines.event_of, lines.sureness * by_line[lines.line_of])
        return best

    telling = np.bincount(lines.event_of, lines.sureness * commentary.telling[lines.line_of], len(log.at))
    amount = np.bincount(lines.event_of, lines.sureness, len(log.at))
    lengths = np.array([len(line.text) for line in lines.lines])
    return [
        telling,
        amount,
        most(commentary.lively),
        most(lengths),
        *neighbours(commentary.at, log.at - 2, 1, commentary.scores),
    ]


def _background(log: EventArrays) -> list[Floats]:
    importance, teams = log.timeline.importance, log.timeline.teams
    opponents = dict(zip(teams, reversed(teams), strict=True)) if len(teams) == 2 else {}
    named = ((event.team, opponents.get(event.team or ""), event.player) for event in log.events)
    return list(np.array([[importance.get(name or "", ABSENT) for name in names] for names in named]).T)
