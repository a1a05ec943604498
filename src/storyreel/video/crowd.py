"""Rises in a crowd's noise."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

LISTENING_STEPS, STEPS = 40, 4
"""Levels a second, of the whole sound and of the crowd."""
BEFORE, AFTER = 8, 4
"""Seconds of sound that a rise is measured against, and that it is measured over."""
CLEAR_RISE, ROAR, FULL_ROAR = 5.0, 7.0, 15.0
"""Decibels. In ordinary play with commentary, a broadcast's crowd wanders by about six."""

_QUIETEST_CROWD = -70.0
_SWELL = 1
"""Seconds that a rise may take."""

Levels = NDArray[np.float64]


class Rise(NamedTuple):
    time: float
    """When it begins, in seconds from the first level."""
    decibels: float


def under_speech(levels: Levels) -> Levels:
    """The crowd's level: what is left between a commentator's syllables, who is usually the louder."""
    seconds = sliding_window_view(np.pad(levels, LISTENING_STEPS // 2, mode="edge"), LISTENING_STEPS)
    return np.percentile(seconds[:: LISTENING_STEPS // STEPS], 10, axis=1)


def lifts(levels: Levels) -> Levels:
    """At each step, by how many decibels the next seconds stay above the last ones.

    The louder part of what went before is set against the middle of what follows, so that neither a
    whistle, a shout nor the end of a lull counts. Steps too near either end, or a silence, have no lift.
    """
    windows = sliding_window_view(levels, (BEFORE + AFTER) * STEPS)
    past, coming = windows[:, : (BEFORE - _SWELL) * STEPS], windows[:, BEFORE * STEPS :]
    lift = np.median(coming, axis=1) - np.percentile(past, 70, axis=1)
    heard = np.median(past, axis=1) > _QUIETEST_CROWD
    return np.pad(np.where(heard, lift, 0.0), (BEFORE * STEPS, AFTER * STEPS - 1))


def rises(levels: Levels, least: float) -> list[Rise]:
    """Every separate rise of at least so many decibels, in order."""
    lift = lifts(levels)
    found = []
    while lift[peak := int(lift.argmax())] >= least:
        first = max(0, peak - AFTER * STEPS)
        found.append(
            Rise((first + _step_up(levels[first : peak + AFTER * STEPS])) / STEPS, float(lift[peak]))
        )
        lift[max(0, peak - BEFORE * STEPS) : peak + BEFORE * STEPS] = 0.0
    return sorted(found)


def _step_up(levels: Levels) -> int:
    """Where these levels are best split into a quiet part and a loud one."""
    return int(np.cumsum(levels - levels.mean()).argmin()) + 1
