"""When in their minutes a ticker's events happened.

The events form a chain. Each second of a minute is weighed by what was said, and by how soon events of
these classes follow one another. Forward-backward then gives each event's time as a distribution.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.event import LATE

EARLIEST_GAP, LATEST_GAP = -4, 30
"""The gaps between two events, in seconds, whose frequencies are learned."""
OUT_OF_ORDER = 0.05
"""The odds of two events having happened in the other order than the ticker's."""
EARLY = 0.1
"""The odds of an event lying just before its minute, against inside it. They fall to none at `LATE`."""


class Link(NamedTuple):
    """One event of the chain, or several that happened at once."""

    start: int
    """The first second at which it may have happened."""
    odds: Floats
    """Of each second from `start`."""
    kind: str


def allowed(seconds: int) -> Floats:
    """Return the odds of each second from `LATE` before a ticker's time to the end of its `seconds`."""
    return np.concatenate([np.linspace(0, EARLY, int(LATE) + 1)[1:], np.ones(seconds)])


def distributions(links: Sequence[Link], gaps: Callable[[str, str], Sequence[float] | None]) -> list[Floats]:
    """Return each link's probability of each of its seconds.

    `gaps` gives, for two classes, how much likelier than chance each gap from `EARLIEST_GAP` is.
    """
    steps = [_step(one, other, gaps(one.kind, other.kind)) for one, other in pairwise(links)]
    forward = [_normal(link.odds) for link in links[:1]]
    for link, step in zip(links[1:], steps, strict=True):
        forward.append(_normal((forward[-1] @ step) * link.odds))
    backward: list[Floats] = [np.ones(len(link.odds)) for link in links[-1:]]
    for link, step in zip(links[:0:-1], steps[::-1], strict=True):
        backward.append(_normal(step @ (backward[-1] * link.odds)))
    return [_normal(one * other) for one, other in zip(forward, backward[::-1], strict=True)]


def shortest_window(odds: Floats, share: float) -> tuple[int, int]:
    """Return the first row and the number of rows of the shortest run that holds this share of the odds."""
    running = np.concatenate([[0.0], np.cumsum(_normal(odds))])
    for length in range(1, len(odds)):
        held = running[length:] - running[:-length]
        if held.max() >= share:
            return int(held.argmax()), length
    return 0, len(odds)


def _step(one: Link, other: Link, learned: Sequence[float] | None) -> Floats:
    gaps = other.start + np.arange(len(other.odds)) - one.start - np.arange(len(one.odds))[:, None]
    odds = np.array([1.0, *(learned or np.ones(LATEST_GAP - EARLIEST_GAP + 1)), 1.0])
    return odds[(gaps - EARLIEST_GAP + 1).clip(0, len(odds) - 1)] * np.where(gaps < 0, OUT_OF_ORDER, 1.0)


def _normal(odds: Floats) -> Floats:
    return odds / odds.sum()
