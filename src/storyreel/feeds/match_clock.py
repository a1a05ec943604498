"""Periods and match-clock times as people write them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from storyreel.core.errors import StoryreelError
from storyreel.core.event import MINUTE
from storyreel.core.names import words
from storyreel.core.ontology import Domain

MOST_PERIODS = 999
LONGEST_ADDED_TIME = 15 * MINUTE
_MOST_IN_ADDED_TIME_ALONE = 5
_MARK = "['’′`´]"
MINUTE_PATTERN = rf"(\d{{1,3}}) ?{_MARK}?(?: ?\+ ?(\d{{1,2}}) ?{_MARK}?)?"
_MINUTE = re.compile(MINUTE_PATTERN)
OVERTIME = r"(\d?) ?(?:ot|et|overtime|extra time)(?: ?(\d)(?![\d:.'’]))?"
"""Its groups are the number of the period, written before or after."""
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}
_PERIOD = re.compile(r"(?:h|p|q|half|period|quarter)?(\d+)(?:st|nd|rd|th)?(?:h|half|period|quarter)?")


@lru_cache(maxsize=256)
def parse_period(written: str) -> int:
    """Return the period that is written as `2`, `2.0`, `H2`, `2nd` or `second half`."""
    whole = re.sub(r"[.,]0*$", "", written)
    match = _PERIOD.fullmatch("".join(_ORDINALS.get(word, word) for word in words(whole[:40])))
    if not match or re.search(r"[-.,:/]", whole) or not 1 <= int(match[1]) <= MOST_PERIODS:
        raise StoryreelError(f"{written[:40]!r} is not a period: number them 1, 2, ...")
    return int(match[1])


def is_minute(written: str) -> bool:
    """Return whether the text is a match minute, such as `9'` or `45+2`. A bare number is not."""
    return not written.isdigit() and _MINUTE.fullmatch(written) is not None


def parse_minute(written: str, domain: Domain, period: int | None = None) -> tuple[int, float]:
    """Return the period of `9'` or `45+2'`, and the second of that period at which the minute begins."""
    match = _MINUTE.fullmatch(written)
    if not match:
        raise StoryreelError(f"{written[:40]!r} is not a minute: write it like 9' or 45+2'")
    begins = max(int(match[1]) - 1, 0) * MINUTE
    period = period or period_at(begins, domain)
    start = domain.period_start(period)
    if begins < start - MINUTE:
        raise StoryreelError(
            f"{written!r} comes before period {period}: count minutes from the start of the match"
        )
    return period, max(begins - start + int(match[2] or 0) * MINUTE, 0.0)


def period_at(clock: float, domain: Domain) -> int:
    """Return the period in which the match clock shows these seconds, ignoring added time."""
    later = range(len(domain.periods), 1, -1)
    return next((period for period in later if clock >= domain.period_start(period)), 1)


def running_clock_offsets(times: Iterable[tuple[int, float]], domain: Domain) -> dict[int, float]:
    """Return the seconds to subtract in each period whose times continue from the period before.

    An example is a second half that starts at 2700. A few times within one minute, which could be in the
    period's own added time, are left as they are.
    """
    by_period: dict[int, list[float]] = defaultdict(list)
    for period, time in times:
        by_period[period].append(time)
    offsets = {}
    for period, nominal in enumerate(domain.periods[1:], 2):
        start, own = domain.period_start(period), sorted(by_period[period])
        if own and start - MINUTE <= own[0] and own[-1] <= start + 2 * nominal:
            too_late = own[-1] > nominal + LONGEST_ADDED_TIME
            too_many = len(set(own)) > _MOST_IN_ADDED_TIME_ALONE or own[-1] > max(own[0] + MINUTE, nominal)
            from_kick_off = own[0] == start < own[-1]
            if too_late or too_many or from_kick_off:
                offsets[period] = start
    return offsets
