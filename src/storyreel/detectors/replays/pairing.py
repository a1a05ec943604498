"""Which transitions lead into a replay, and which lead out of it."""

from collections.abc import Sequence
from typing import NamedTuple

from storyreel.detectors.replays.transitions import Transition

_SHORTEST, _LONGEST = 2.0, 75.0
"""Seconds between a replay's two transitions."""
_NEAR = 12.0
"""Seconds by which the scoreboard's going and coming may miss them: it is sampled only at keyframes."""
_HIDDEN_BETWEEN_WIPES, _WIPES_ALONE, _HIDDEN_BETWEEN_DISSOLVES = 0.95, 0.75, 0.7
"""Confidences, by judgement."""


class Replay(NamedTuple):
    start: float
    end: float
    """With both its transitions."""
    confidence: float


def find_replays(transitions: Sequence[Transition], hidden: Sequence[tuple[float, float]]) -> list[Replay]:
    """Return the replays among one file's transitions, in order. `hidden` is when its scoreboard was away.

    Some broadcasters keep the scoreboard up, so two wipes are enough. Dissolves are common in live play,
    and count only where it is hidden.
    """
    replays, left = [], list(transitions)
    for start, end in hidden:
        near = [one for one in left if start - _NEAR <= one.end and one.start <= end + _NEAR]
        wipes = [one for one in near if one.style == "wipe"]
        ends, confidence = (wipes, _HIDDEN_BETWEEN_WIPES) if wipes[1:] else (near, _HIDDEN_BETWEEN_DISSOLVES)
        if ends and _may_pair(ends[0], ends[-1]) and ends[0].start <= end and start <= ends[-1].end:
            replays.append(Replay(ends[0].start, ends[-1].end, confidence))
            left = [one for one in left if not ends[0] <= one <= ends[-1]]
    wipes = [one for one in left if one.style == "wipe"]
    while wipes[1:]:
        first, last = wipes.pop(0), wipes[0]
        if _may_pair(first, last) and not any(first.start < one.start < last.end for one in replays):
            replays.append(Replay(first.start, wipes.pop(0).end, _WIPES_ALONE))
    return sorted(replays)


def _may_pair(first: Transition, last: Transition) -> bool:
    return _SHORTEST <= last.start - first.end <= _LONGEST
