"""Where the ball and the players are, in metres from the centre spot. The home side attacks towards +x."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyreel.demo.script import HOME, Moment

STEPS = 25
"""Positions a second."""
GOAL_LINE, TOUCHLINE = 52.5, 34.0
KEEPER, STRIKER, REFEREE = 0, 10, 22

_SECONDS_A_PASS = 1.5
_FORMATION = np.array(
    [(-50.5, 0), (-24, -21), (-27, -7), (-27, 7), (-24, 21), (-9, -13), (-12, 0), (-9, 13), (7, -20), (7, 20),
     (11, 0)]
)  # fmt: skip
_LINE_UP = np.concatenate([_FORMATION, -_FORMATION, [(0, -9)]])


class Touch(NamedTuple):
    """The ball is here at this time, at the feet of `player`, and flies on `loft` metres high."""

    time: float
    x: float
    y: float
    player: int | None = None
    loft: float = 0.0


class Play(NamedTuple):
    """The positions of the ball, the players and the camera at each step of one half."""

    ball: NDArray[np.float64]
    """Steps x (x, y, height)."""
    players: NDArray[np.float64]
    """Steps x 23 x (x, y): the home side, the visitors and the referee."""
    camera: NDArray[np.float64]
    """The x that the camera looks at."""


def play_half(moments: Sequence[Moment], seconds: float, seed: int) -> Play:
    """Return a seeded half of this many seconds, in which the given moments happen."""
    rng = np.random.default_rng(seed)
    touches = _touches(moments, seconds, rng)
    times = np.arange(int(seconds * STEPS) + 1) / STEPS
    at, xs, ys, lofts = np.array([(t.time, t.x, t.y, t.loft) for t in touches]).T
    leg, part = np.divmod(np.interp(times, at, np.arange(len(at))), 1)
    slowing = leg + 1 - (1 - part) ** 1.5
    x, y = (np.interp(slowing, np.arange(len(at)), axis) for axis in (xs, ys))
    ball = np.stack([x, y, lofts[leg.astype(int)] * 4 * part * (1 - part)], axis=1)

    focus = np.stack([_smoothed(x, 3.0), _smoothed(y, 3.0)], axis=1)
    pace, phase = rng.uniform(0.3, 0.8, _LINE_UP.shape), rng.uniform(0, 2 * np.pi, _LINE_UP.shape)
    drift = focus[:, None] * (0.5, 0.3) + 2.5 * np.sin(times[:, None, None] * pace + phase)
    drift[:, [KEEPER, 11 + KEEPER]] *= (0.03, 0.25)
    players = _LINE_UP + drift
    for touch in touches:
        if touch.player is not None:
            near = slice(max(0, int((touch.time - 4) * STEPS)), int((touch.time + 4) * STEPS))
            pull = np.exp(-(((times[near] - touch.time) / 1.3) ** 2))[:, None]
            path = players[near, touch.player]
            path += pull * ((touch.x - 0.7, touch.y) - path)
    return Play(ball, players, _smoothed(x, 2.0))


def _touches(moments: Sequence[Moment], seconds: float, rng: np.random.Generator) -> list[Touch]:
    touches = [Touch(0.0, 0.0, 0.0, STRIKER)]
    for moment in moments:
        move = _move(moment, rng)
        attackers = moment.side if moment.is_shot else 1 - moment.side
        touches += _passes(touches[-1], move[0], attackers, rng) + move
    last = Touch(max(seconds, touches[-1].time) + 1, 0.0, 5.0)
    return [*touches, *_passes(touches[-1], last, HOME, rng), last]


def _move(moment: Moment, rng: np.random.Generator) -> list[Touch]:
    time, ours, theirs = moment.time, 11 * moment.side, 11 * (1 - moment.side)
    forward, wing = 1 - 2 * moment.side, int(rng.choice((-1, 1)))
    if not moment.is_shot:
        x, y = -22.0 * forward, 6.0 * wing
        return [
            Touch(time - 1.5, x + 8 * forward, y, theirs + STRIKER),
            Touch(time - 0.1, x, y, theirs + STRIKER),
            Touch(time, x - forward, y, ours + 2),
            Touch(time + 2, x - 2 * forward, y + 1, REFEREE),
            Touch(time + 4, x - 2 * forward, y + 1, theirs + 6),
        ]
    winger = ours + (9 if wing * forward > 0 else 8)
    build_up = [
        Touch(time - 3.6, 27.0 * forward, 22.0 * wing, winger),
        Touch(time - 2.0, 39.0 * forward, 21.0 * wing, winger, loft=3.0),
        Touch(time - 0.6, 39.0 * forward, 2.0 * wing, ours + STRIKER, loft=0.8),
    ]
    if moment.kind == "goal":
        net = ((GOAL_LINE + 1.4) * forward, -2.6 * wing)
        return [*build_up, Touch(time, *net), Touch(time + 4, *net), Touch(time + 7, 0, 0, theirs + STRIKER)]
    keeper = Touch(time + 3, 50.0 * forward, 0.0, theirs + KEEPER, loft=6.0)
    if moment.kind == "save":
        return [*build_up, Touch(time, 51.0 * forward, -2.4 * wing, theirs + KEEPER), keeper]
    return [*build_up, Touch(time + 0.2, 57.0 * forward, -8.0 * wing), keeper]


def _passes(start: Touch, end: Touch, side: int, rng: np.random.Generator) -> list[Touch]:
    """Passes that work the ball from one place to another, each to the player who stands nearest."""
    count = int((end.time - start.time) / _SECONDS_A_PASS)
    passes = []
    for step in range(1, count):
        time, x, y = np.add(start[:3], np.subtract(end[:3], start[:3]) * step / count)
        x, y = np.clip(x + rng.normal(0, 5), -40, 40), np.clip(y + rng.normal(0, 11), -28, 28)
        outfield = _LINE_UP[11 * side + 1 : 11 * side + 11]
        nearest = int(np.hypot(*(outfield - (0.5 * x, 0.7 * y)).T).argmin())
        passes.append(Touch(time, x, y, 11 * side + 1 + nearest, loft=float(rng.choice((0.0, 0.0, 2.0)))))
    return passes


def _smoothed(values: NDArray[np.float64], seconds: float) -> NDArray[np.float64]:
    reach = int(seconds * STEPS)
    window = np.hanning(2 * reach + 1)
    return np.convolve(np.pad(values, reach, mode="edge"), window / window.sum(), mode="valid")
