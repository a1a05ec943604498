"""From a log's times, as its periods count them, to seconds from the start of each period."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from storyreel.core.event import MINUTE
from storyreel.core.ontology import Domain
from storyreel.core.time import format_seconds
from storyreel.feeds.logs.entry import Entry
from storyreel.feeds.match_clock import LONGEST_ADDED_TIME, parse_minute, running_clock_offsets

_FEWEST_TO_JUDGE = 3


def place_minutes(
    entries: Sequence[Entry], written: Sequence[tuple[int | None, str]], domain: Domain
) -> list[str]:
    """Set each entry's period and time from its (period, minute), and return notes.

    Minutes count from the start of the match, unless some in a named period are too early for that.
    """
    minutes = [int("".join(filter(str.isdecimal, minute.partition("+")[0]))) for _, minute in written]
    restarted = {
        period
        for (period, _), minute in zip(written, minutes, strict=True)
        if period and (minute - 1) * MINUTE < domain.period_start(period) - MINUTE
    }
    regular = domain.regular_periods
    # 93' is added time, unless the match goes on for longer than added time does.
    ends_on_time = max(minutes, default=0) * MINUTE <= domain.period_start(
        regular + 1
    ) + LONGEST_ADDED_TIME and (
        not any(
            "+" in one and minute * MINUTE > domain.period_start(regular + 1)
            for (_, one), minute in zip(written, minutes, strict=True)
        )
    )
    for entry, (period, minute) in zip(entries, written, strict=True):
        if period in restarted:
            entry.period, entry.time = period or 1, parse_minute(minute, domain, 1)[1]
        else:
            entry.period, entry.time = parse_minute(minute, domain, period)
            if not period and regular and entry.period > regular and ends_on_time:
                entry.period, entry.time = parse_minute(minute, domain, regular)
        entry.precision = MINUTE
    if not restarted:
        return []
    return [f"Minutes in period {min(restarted)} count from its own start; they were read that way."]


def place_clock_times(entries: Sequence[Entry], domain: Domain, as_shown: bool = True) -> list[str]:
    """Make the entries' times count up from the start of their periods, and return notes.

    `entries` are in the order of the file, with the times as written. `as_shown` says that they are
    written as a clock shows them, and not as a number of seconds.
    """
    if as_shown and _counts_down(entries, domain):
        for entry in entries:
            entry.time, entry.end = (domain.period_length(entry.period) or 0) - entry.time, None
        return ["The times count down to the end of each period; they were read that way."]
    offsets = running_clock_offsets(((entry.period, entry.time) for entry in entries), domain)
    for entry in entries if offsets else ():
        entry.time -= offsets.get(entry.period, 0.0)
        entry.end = None if entry.end is None else entry.end - offsets.get(entry.period, 0.0)
    if offsets:
        return [f"Times in period {min(offsets)} run on from the first kick-off; they were read that way."]
    return _doubts(entries, domain)


def direction(times: Sequence[tuple[int, float]]) -> int:
    """Return how many more times rise than fall from one line to the next, within their periods."""
    return sum((b > a) - (b < a) for (one, a), (other, b) in pairwise(times) if one == other)


def out_of_order(entries: Sequence[Entry], remedy: str) -> list[str]:
    """Return a note if times in a video go back, as they do where a period's clock starts again."""
    falls = [after for before, after in pairwise(entries) if after.time < before.time - 5 * MINUTE]
    if not falls or direction([(1, entry.time) for entry in entries]) < 0:
        return []
    return [f"The time goes back in line {falls[0].line}. If the clock started again there, {remedy}."]


def _counts_down(entries: Sequence[Entry], domain: Domain) -> bool:
    """Return whether the times are those left on the clock. Sports with one that counts down log both."""
    if domain.clock_counts != "down" or any(
        one.time > (domain.period_length(one.period) or 0) for one in entries
    ):
        return False
    rising = direction([(entry.period, entry.time) for entry in entries])
    forward = entries[-1].period - entries[0].period
    if forward < 0:
        rising = -rising
    return rising <= 0


def _doubts(entries: Sequence[Entry], domain: Domain) -> list[str]:
    """Return a note where a period's times were taken as written, but may run on from the one before."""
    times = defaultdict(list)
    for entry in entries:
        times[entry.period].append(entry.time)
    for period in range(2, len(domain.periods) + 1):
        own, earlier = times[period], times[period - 1]
        all_added = own and min(own) >= domain.period_start(period) >= domain.periods[period - 1]
        all_later = min(len(own), len(earlier)) >= _FEWEST_TO_JUDGE and min(own) > max(earlier) > 10 * MINUTE
        if all_added or all_later:
            return [
                f"Period {period}'s first time, {format_seconds(min(own))}, was counted from that period's "
                "own start. If the clock ran on from the period before, subtract its time at the restart."
            ]
    return []
