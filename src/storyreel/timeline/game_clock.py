"""Where a feed's events lie in a broadcast whose clock stops, from readings of that clock."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.chains import best_chain
from storyreel.core.event import Event
from storyreel.core.observation import CLOCK, Observation
from storyreel.core.timeline import Timeline
from storyreel.timeline.retiming import Moment, Tie

_TICK = 1.0
"""Seconds by which a clock that shows whole seconds may differ from a feed's."""
_AGREES, _DISAGREES, _BREAK = 2.0, 0.3, 3.0
"""The weights of a reading whose score is the feed's, and is not; and the cost of a new period or a cut."""
_STALE, _LONGEST_ADDED, _BUILD_UP = 30.0, 900.0, 120.0
_FEWEST_READINGS, _SMALL_DOUBT, _REACH = 3, 8.0, 30.0
"""`_REACH` is how many seconds a clock is taken to have run beyond its first and last readings."""
_DEAD_BALL_APART, _DEAD_BALL_LAG = 10.0, 2.0


class _Reading(NamedTuple):
    time: float
    period: int
    played: float
    """Seconds of the period."""
    points: int | None
    """Both sides' together."""
    weight: float


def tie_to_clock(
    timeline: Timeline, seen: Sequence[Observation], kickoffs: Mapping[int, float]
) -> Tie | None:
    """Return where the events and periods lie, or None if no clock was read.

    Args:
        seen: Readings all through the recording, a few seconds apart, timed on its files laid end to end.
        kickoffs: When any period is known to start.
    """
    readings = _live(_candidates(timeline, seen, kickoffs))
    periods = {
        period: [one for one in readings if one.period == period] for period in {r.period for r in readings}
    }
    periods = {p: own for p, own in periods.items() if len({one.played for one in own}) >= _FEWEST_READINGS}
    if not periods:
        return None
    moments = {}
    for event in (event for event in timeline.events if event.period in periods):
        own = periods[event.period]
        first, last = _moment(event.time, own), _moment(event.latest, own)
        if first.is_filmed and timeline.domain.is_a(event.type, *timeline.domain.dead_ball):
            first = last = _in_stoppage(event, first, own, timeline)
        known = [one for one in (first, last) if one.is_filmed]
        moments[event.id] = Moment(known[0].start, known[-1].end) if known else first
    scored = [one.weight for one in readings if one.points is not None]
    disagrees = timeline.on_game_clock and 2 * scored.count(_DISAGREES) > len(scored)
    return Tie(moments, {period: (own[0].time, own[-1].time) for period, own in periods.items()}, disagrees)


def _candidates(
    timeline: Timeline, seen: Sequence[Observation], kickoffs: Mapping[int, float]
) -> list[_Reading]:
    """Each reading once for each period that it could be of."""
    domain, candidates = timeline.domain, []
    totals = [sum(score.points) for score in timeline.scores]
    times = [(event.period, event.time) for event in timeline.events]
    doubt = max(event.precision for event in timeline.events)
    periods = range(1, max(domain.regular_periods, timeline.events[-1].period) + 1)
    for one in sorted((one for one in seen if one.kind == CLOCK), key=lambda one: one.span):
        time, face = one.span.start, float(one.details["seconds"])
        points = int(one.details["points"]) if "points" in one.details else None
        for period in periods:
            if not (length := domain.period_length(period)) or _is_ruled_out(period, time, kickoffs):
                continue
            start = domain.period_start(period)
            if domain.clock_counts == "down":
                played, most = length - face, length
            else:  # Some clocks start again from zero in each period.
                played, most = face - start if face >= start else face, length + _LONGEST_ADDED
            if 0 <= played <= most:
                least = totals[bisect_left(times, (period, played - _STALE - doubt))]
                fits = (
                    points is not None
                    and least <= points <= totals[bisect_right(times, (period, played + 2))]
                )
                weight = 1.0 if points is None else _AGREES if fits else _DISAGREES
                candidates.append(_Reading(time, period, played, points, weight))
    return candidates


def _is_ruled_out(period: int, time: float, kickoffs: Mapping[int, float]) -> bool:
    return any(
        time < start - _BUILD_UP if other <= period else time > start for other, start in kickoffs.items()
    )


def _live(candidates: Sequence[_Reading]) -> list[_Reading]:
    """The readings of the live game, whose clock never runs backwards as replays and misreadings do."""
    times, periods, played, weights = (
        np.array([getattr(one, name) for one in candidates], float)
        for name in ("time", "period", "played", "weight")
    )

    def costs(row: int) -> Floats:
        passed, ran, later = (
            times[row] - times[:row],
            played[row] - played[:row],
            periods[row] - periods[:row],
        )
        within = np.where(ran < 0, np.inf, _BREAK * (ran > passed + 2 * _TICK))
        return np.where((passed <= 0) | (later < 0), np.inf, np.where(later > 0, _BREAK, within))

    # Where nothing tells periods apart, the recording is taken to begin with the first.
    return [candidates[row] for row in best_chain(weights - 1e-3 * periods, costs)]


def _moment(played: float, readings: Sequence[_Reading]) -> Moment:
    """When the clock first reached these seconds."""
    row = next((row for row, one in enumerate(readings) if one.played >= played - _TICK / 2), len(readings))
    if row in (0, len(readings)):
        edge = readings[min(row, len(readings) - 1)]
        if row:  # It ran on from where it was last seen.
            beyond = edge.time + played - edge.played
        else:  # A period's clock stands at its start for some time.
            beyond = [one for one in readings if one.played == edge.played][-1 if not edge.played else 0].time
            beyond += played - edge.played
        is_filmed = abs(played - edge.played) <= _REACH
        time = beyond if is_filmed else np.inf if row else -np.inf
        return Moment(time, time, is_filmed)
    before, after = readings[row - 1 : row + 1]
    since, until = played - before.played, after.played - played
    earliest, latest = before.time + since, after.time - until
    if earliest > latest + 2 * _TICK:  # The clock jumped, so some play was cut out.
        middle = (before.time + after.time) / 2
        if min(since, until) > (after.time - before.time) / 2:
            return Moment(middle, middle, is_filmed=False)
        earliest = latest = earliest if since < until else latest
    was_still = row > 1 and readings[row - 2].played == before.played
    stops_here = until <= _TICK and readings[min(row + 1, len(readings) - 1)].played == after.played
    if was_still != stops_here:
        earliest = latest = latest if was_still else earliest
    elif latest - earliest > _SMALL_DOUBT:
        earliest = latest = earliest if since <= until else latest
    return Moment(min(earliest, latest), max(earliest, latest))


def _in_stoppage(event: Event, stopped: Moment, readings: Sequence[_Reading], timeline: Timeline) -> Moment:
    """A score is found by the scoreboard. Anything else is put just before the restart."""
    still = [row for row, one in enumerate(readings) if abs(one.played - event.time) <= _TICK]
    if not still:
        return stopped
    before, after = (sum(score.points) for score in timeline.scores[event.index : event.index + 2])
    for old, new in zip(readings[still[0] :], readings[still[0] + 1 : still[-1] + 2], strict=False):
        if old.points == before != after == new.points:
            return Moment(old.time - _DEAD_BALL_LAG, min(new.time - 1, old.time + _SMALL_DOUBT))
    rest = (one for one in timeline.events[event.index + 1 :] if one.possible == event.possible)
    following = sum(timeline.domain.is_a(one.type, *timeline.domain.dead_ball) for one in rest)
    time = max(readings[still[-1]].time - _DEAD_BALL_APART * following, stopped.end)
    return Moment(time, time)
