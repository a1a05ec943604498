"""Where a feed's deliveries lie in a cricket broadcast, from the totals and overs that it showed."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.chains import best_chain
from storyreel.core.event import Event
from storyreel.core.innings import OVER, TOTAL, balls_bowled
from storyreel.core.observation import TOTAL_SHOWN, Observation
from storyreel.core.timeline import Timeline
from storyreel.timeline.retiming import Moment, Tie

_AGREES, _DISAGREES = 2.0, 0.3
"""The weights of a total whose overs are the feed's, and are not."""
_SKIP = 0.2
"""The cost of passing over deliveries, which settles which innings a common total belongs to."""
_QUICKEST_BALL = 8.0
"""Seconds. More balls than fit between two totals at this pace were cut out."""
_FEWEST_TOTALS = 3


class _State(NamedTuple):
    """The total at the start of an innings, or after a delivery."""

    period: int
    total: str
    balls: int | None
    events: tuple[Event, ...]


def tie_to_overs(timeline: Timeline, seen: Sequence[Observation]) -> Tie | None:
    """Return where the events and innings lie, or None if the totals that were seen are not the feed's.

    `seen` holds the totals shown, timed on the recording's files laid end to end.
    """
    shown = sorted((one for one in seen if one.kind == TOTAL_SHOWN), key=lambda one: one.span)
    if not any(TOTAL in event.details for event in timeline.events):
        return _by_overs_alone(timeline, shown)
    states = _states(timeline)
    matched = _matched(states, shown)
    if len(matched) < _FEWEST_TOTALS:
        return None
    lag, periods = timeline.domain.scoreboard_lag, {}
    moments: dict[int, Moment] = {}
    for period, run in groupby(matched, lambda pair: states[pair[1]].period):
        own = list(run)
        periods[period] = own[0][0].span.start, own[-1][0].span.end
        places = {row: Moment(-np.inf, -np.inf, False) for row in range(own[0][1] + 1)}
        for (old, first), (new, last) in pairwise(own):
            left, came, count = old.span.end, new.span.start, last - first
            if came - left >= _QUICKEST_BALL * (count - 1):
                changes = np.linspace(left, came, count).tolist()
                places |= {first + 1 + n: Moment(time - lag, time) for n, time in enumerate(changes)}
            else:
                places |= dict.fromkeys(range(first + 1, last + 1), Moment(came, came, False))
        last_seen, following = own[-1][0].span.end, own[-1][1] + 1
        if [state.period for state in states[following : following + 2]].count(period) == 1:
            # An innings' last ball often takes the graphic away with it.
            places[following] = Moment(last_seen - lag, last_seen)
        for row, state in enumerate(states):
            if state.period == period:
                moments |= {
                    event.id: places.get(row, Moment(np.inf, np.inf, False)) for event in state.events
                }
    return Tie(moments, periods, 2 * len(matched) < len(shown))


def _by_overs_alone(timeline: Timeline, shown: Sequence[Observation]) -> Tie | None:
    """For a log of some balls only, each is the change of total at its over that gained as much as it did."""
    domain, events = timeline.domain, timeline.events
    totals = [tuple(map(int, one.details[TOTAL].split("/"))) for one in shown]
    pairs = []
    for at in (at for at in range(1, len(shown)) if "balls" in shown[at].details):
        runs, wickets = np.subtract(totals[at], totals[at - 1])
        for event in events:
            ball = balls_bowled(event.details.get(OVER, ""))
            is_out = domain.is_a(event.type, *domain.dismissals)
            gains = wickets > 0 if is_out else (runs, wickets) == (domain.points_of(event), 0)
            if gains and ball is not None and (apart := abs(int(shown[at].details["balls"]) - ball)) <= 1:
                pairs.append((at, event.index, _AGREES - apart))
    if not pairs:
        return None
    places, rows, weights = np.array(pairs).T

    def costs(row: int) -> Floats:
        return np.where((places[:row] < places[row]) & (rows[:row] < rows[row]), 0.0, np.inf)

    changes = {int(rows[row]): shown[int(places[row]) - 1].span.end for row in best_chain(weights, costs)}
    moments, reached = {}, -np.inf
    periods: dict[int, tuple[float, float]] = {}
    for event in events:
        if (time := changes.get(event.index)) is None:
            moments[event.id] = Moment(reached, reached, is_filmed=False)
        else:
            moments[event.id], reached = Moment(time - domain.scoreboard_lag, time), time + _QUICKEST_BALL
            periods[event.period] = periods.get(event.period, (time - domain.scoreboard_lag,))[0], reached
    return Tie(moments, periods)


def _states(timeline: Timeline) -> list[_State]:
    states: list[_State] = []
    for (period, _), run in groupby(timeline.events, lambda event: (event.period, event.time)):
        events = tuple(run)
        if not states or states[-1].period != period:
            states.append(_State(period, "0/0", 0, ()))
        details = events[-1].details
        if details.get(TOTAL, states[-1].total) == states[-1].total:
            states[-1] = states[-1]._replace(events=states[-1].events + events)
        else:
            states.append(_State(period, details[TOTAL], balls_bowled(details.get(OVER, "")), events))
    return states


def _matched(states: Sequence[_State], shown: Sequence[Observation]) -> list[tuple[Observation, int]]:
    """Totals that were shown, each with the row of its state, both in order."""
    rows: dict[str, list[int]] = {}
    for row, state in enumerate(states):
        rows.setdefault(state.total, []).append(row)
    pairs = [(at, row) for at, one in enumerate(shown) for row in rows.get(one.details[TOTAL], ())]
    places, numbers = np.array(pairs).reshape(-1, 2).T

    def weight(one: Observation, state: _State) -> float:
        if "balls" not in one.details or state.balls is None:
            return 1.0
        return _AGREES if abs(int(one.details["balls"]) - state.balls) <= 1 else _DISAGREES

    def costs(row: int) -> Floats:
        steps = numbers[row] - numbers[:row]
        return np.where((places[:row] < places[row]) & (steps >= 0), _SKIP * (steps > 1), np.inf)

    weights = np.array([weight(shown[at], states[row]) for at, row in pairs])
    return [(shown[pairs[row][0]], pairs[row][1]) for row in best_chain(weights, costs)]
