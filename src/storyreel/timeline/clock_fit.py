"""From readings of an on-screen clock to one kick-off for each period, by consensus.

While a clock runs, video time less clock time stays the same. Misreadings, replays and a stopped clock
scatter, so the readings that agree on that difference are a period's.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import median

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.time import format_seconds

Reading = tuple[float, int]
"""A video time, and the whole seconds that the clock shows then."""

_AGREEMENT = 1.5
"""Seconds. A clock shows whole seconds, so true readings already differ by up to one."""
_CORRECTION = 3.0
"""Seconds by which a broadcaster may put its clock right without the readings disagreeing."""
_QUORUM = 3
_LONGEST_STOPPAGE = 8 * 60


@dataclass(frozen=True)
class Run:
    kickoff: float
    first: float
    last: float
    """The video times of its first and last readings."""


def fit_periods(readings: Sequence[Reading], domain: Domain, known: Collection[int] = ()) -> dict[int, Run]:
    """The periods that the clock shows. Those in `known` are anchored already, so they need not agree."""
    groups = _agreeing(readings)
    if not groups:
        raise StoryreelError("no running clock was found on the screen")
    starts = [domain.period_start(period) for period in range(1, max(len(domain.periods), 1) + 1)]
    runs: dict[int, Run] = {}
    for group in groups:
        (first, earliest), (last, latest) = group[0], group[-1]
        zero = _zero(group)
        period = sum(start <= earliest for start in starts)
        kickoff = zero + starts[period - 1]
        if period == 1 and 1 in runs and zero > runs[max(runs)].last and max(runs) < len(starts):
            period = max(runs) + 1  # This clock starts again from zero in each period.
        elif (
            period > 1
            and period - 1 not in {*runs, *known}
            and latest - starts[period - 1] < _LONGEST_STOPPAGE
        ):
            raise StoryreelError(
                f"a clock at {format_seconds(earliest)} may be period {period}, or added time before it"
            )
        if period in runs and abs(kickoff - runs[period].kickoff) <= _CORRECTION:
            kickoff, first = (kickoff + runs[period].kickoff) / 2, runs[period].first
        elif period in runs and period not in known:
            raise StoryreelError(
                f"the on-screen clock jumps between {format_seconds(runs[period].last)} and "
                f"{format_seconds(first)} of the video, as if a part were cut out"
            )
        runs[period] = Run(kickoff, first, last)
    return runs


def _agreeing(readings: Sequence[Reading]) -> list[list[Reading]]:
    """Groups of readings that one running clock explains, in order."""
    left, groups = sorted(readings), []
    while left:
        candidates = (
            [(time, shown) for time, shown in left if 0 <= time - shown - (start - face) <= _AGREEMENT]
            for start, face in left
        )
        group = max(candidates, key=len)
        if len(group) < _QUORUM:
            break
        if len({shown for _, shown in group}) >= _QUORUM:
            groups.append(group)
        left = [reading for reading in left if reading not in group]
    # A digit that is misread in the same way several times makes a small group inside the true one.
    return sorted(
        group
        for group in groups
        if not any(
            len(other) > 2 * len(group) and other[0] < group[0] and group[-1] < other[-1] for other in groups
        )
    )


def _zero(group: Sequence[Reading]) -> float:
    """When the clock showed zero. Each reading puts that within one second, and together they narrow it."""
    gaps = [time - shown for time, shown in group]
    earliest, latest = max(gaps) - 1, min(gaps)
    return round((earliest + latest) / 2 if earliest <= latest else median(gaps) - 0.5, 2)
