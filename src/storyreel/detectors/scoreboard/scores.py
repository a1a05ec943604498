"""From readings of a scoreboard to the scores that held, and the changes between them.

A broadcast also shows old scores: in the studio, in highlights, and from the teams' last meeting. A score
does not fall, so the match is the rising series of scores that is on screen for longest.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from storyreel.core.ontology import Domain
from storyreel.detectors.scoreboard.layout import Score
from storyreel.detectors.scoreboard.readings import Reading

_GLIMPSE = 1.5
"""Seconds for which a score must be seen."""
_SETTLED = 60.0
_LONGEST_REVIEW = 360.0
_LONGEST_REPLAYS, _JUST_BACK = 120.0, 15.0
_LIVE_RUN, _SAME_RUN, _BEHIND = 120.0, 2.0, 10.0
"""Seconds for which a live clock runs unbroken, by which its readings differ, and by which old ones trail."""
_UNBROKEN = 0.75
"""The share of readings that follow on. A clock that stops at every whistle has fewer, and tells nothing."""


@dataclass(frozen=True)
class Stretch:
    """Time in which one score was shown, whenever any was."""

    score: Score
    first: Reading
    last: Reading
    left_at: float
    """The first reading after `last`, at which the score was hidden or had changed."""
    shown: float
    """Seconds on screen."""
    doubted_from: float
    """The time of `last`; or, if the graphic had only just come back from the replays, when it went away."""


@dataclass(frozen=True)
class Change:
    before: Stretch
    after: Stretch
    direction: int = 0
    """Of the clock."""
    lag: float = Domain.scoreboard_lag
    stood: bool = True
    """False if the score was then changed back."""

    @property
    def gains(self) -> tuple[int, int]:
        return self.after.score[0] - self.before.score[0], self.after.score[1] - self.before.score[1]

    @property
    def when(self) -> tuple[float, float]:
        """The times between which it was scored.

        Where little was played before the graphic came back, it went away for the replays or for a break.
        """
        last, first = self.before.last, self.after.first
        played = first.time - last.time
        if last.clock is not None and first.clock is not None:
            played = min(played, (first.clock - last.clock) * self.direction)
        end = self.before.left_at if played <= _LONGEST_REPLAYS else first.time
        return self.before.doubted_from - self.lag, end

    @property
    def is_settled(self) -> bool:
        return self.after.shown >= _SETTLED


def score_history(
    readings: Sequence[Reading], direction: int, lag: float = Domain.scoreboard_lag
) -> tuple[list[Stretch], list[Change]]:
    """Return the scores that held and the changes, in order.

    `direction` is 1 for a clock that counts up, -1 for one that counts down, and 0 for none. `lag` is the
    seconds that the graphic may take to follow the play.
    """
    stretches, undone = lasting(readings, lag / 2), []
    row = 1
    while row < len(stretches) - 1:
        before, scored, after = stretches[row - 1 : row + 2]
        if _is_undone(before, scored, after, direction, is_last=row + 2 == len(stretches)):
            undone.append(Change(before, scored, direction, lag, stood=False))
            stretches[row - 1 : row + 2] = joined([before, after])
        else:
            row += 1
    held = joined(_longest_rising(stretches))
    undone = [one for one in undone if any(_holds(stretch, one) for stretch in held)]
    changes = [*undone, *(Change(before, after, direction, lag) for before, after in pairwise(held))]
    return held, sorted(changes, key=lambda change: change.when)


def live_only(readings: Sequence[Reading], direction: int) -> list[Reading]:
    """Return the readings, with the score hidden wherever a short run of the clock trails the live play."""
    timed = [one for one in readings if one.clock is not None]
    times = np.array([one.time for one in timed])
    faces = np.array([one.clock for one in timed], float) * direction
    if len(timed) < 2 or np.mean(np.abs(np.diff(times - faces)) <= _SAME_RUN) < _UNBROKEN:
        return list(readings)
    old, reached = set(), -np.inf
    for reading, face in zip(timed, faces, strict=True):
        run = times[np.abs(times - faces - (reading.time - face)) <= _SAME_RUN]
        if len(run) > 2 and (face >= reached or np.ptp(run) >= _LIVE_RUN):
            reached = face
        elif face < reached - _BEHIND:
            old.add(reading)
    return [Reading(one.time, None, None) if one in old else one for one in readings]


def hidden_ranges(readings: Sequence[Reading]) -> list[tuple[float, float]]:
    """Return the times of the first and last reading of each run in which no score was shown."""
    runs = (list(run) for hidden, run in groupby(readings, lambda one: one.score is None) if hidden)
    return [(run[0].time, run[-1].time) for run in runs]


def lasting(readings: Sequence[Reading], least: float) -> list[Stretch]:
    """Return a stretch for each score that was shown for `least` seconds before another was."""
    replays = [(start, end) for start, end in hidden_ranges(readings) if end - start <= _LONGEST_REPLAYS]

    def doubted_from(time: float) -> float:
        return min((start for start, end in replays if 0 < time - end <= _JUST_BACK), default=time)

    seen = joined(
        Stretch(
            one.score,
            one,
            one,
            after.time,
            (after.time - one.time) * (after.score == one.score),
            doubted_from(one.time),
        )
        for one, after in pairwise([*readings, *readings[-1:]])
        if one.score
    )
    ends = [stretch.first.time for stretch in seen[1:]] + [float("inf")]
    return joined(
        stretch
        for stretch, end in zip(seen, ends, strict=False)
        if stretch.shown >= _GLIMPSE and (stretch is seen[0] or end - stretch.first.time >= least)
    )


def joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Return the stretches, with neighbours that show one score made one."""
    runs = (list(run) for _, run in groupby(stretches, lambda stretch: stretch.score))
    return [replace(run[-1], first=run[0].first, shown=sum(one.shown for one in run)) for run in runs]


def _is_undone(before: Stretch, scored: Stretch, after: Stretch, direction: int, is_last: bool) -> bool:
    gains = sorted(Change(before, scored).gains)
    then, now = scored.first.clock, after.first.clock
    is_old_footage = then is not None and now is not None and (now - then) * direction < 0
    return (
        after.score == before.score
        and gains[0] == 0 < gains[1]
        and after.first.time - scored.first.time <= _LONGEST_REVIEW
        and not is_old_footage
        and (is_last or after.shown >= _SETTLED or None not in (then, now))
    )


def _holds(stretch: Stretch, undone: Change) -> bool:
    inside = stretch.first.time <= undone.after.first.time <= stretch.last.time
    return inside and stretch.score == undone.before.score


def _longest_rising(stretches: Sequence[Stretch]) -> list[Stretch]:
    best: list[tuple[float, list[Stretch]]] = []
    for stretch in stretches:
        earlier = (one for one in best if min(Change(one[1][-1], stretch).gains) >= 0)
        shown, series = max(earlier, key=lambda one: one[0], default=(0.0, []))
        best.append((shown + stretch.shown, [*series, stretch]))
    return max(best, key=lambda one: one[0], default=(0.0, []))[1]
