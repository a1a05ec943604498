"""When each row of a table happened: its period, and its time in that or in the video."""

import re
from functools import cache, lru_cache, partial

from storyreel.core.ontology import Domain
from storyreel.core.time import parse_seconds
from storyreel.feeds.logs.entry import Entry
from storyreel.feeds.logs.periods import out_of_order, place_clock_times, place_minutes
from storyreel.feeds.match_clock import OVERTIME, is_minute, parse_minute, parse_period, period_at
from storyreel.storage.table import Row, Table

_parse_seconds = lru_cache(maxsize=8192)(parse_seconds)


def place_rows(
    read: list[tuple[Row, Entry]], table: Table, domain: Domain, in_match_clock: bool
) -> tuple[bool, list[str]]:
    """Set each entry's period and time. Return whether they are video times, and notes."""
    has_periods = "period" in table.columns or any("period" in row.cells for row, _ in read[:1])
    parse_period_of_sport = cache(partial(_parse_period, domain=domain))
    minutes, written, seconds = [], [], []
    for row, entry in read:
        cells, entry.line = row.cells, row.line
        period = row.parse("period", parse_period_of_sport) if has_periods else None
        column = "time" if "time" in cells or "time" in table.columns else "minute"
        if column == "minute" or is_minute(cells.get("time", "")):
            row.parse(column, partial(parse_minute, domain=domain))
            minutes.append(entry)
            written.append((period, row[column]))
        else:
            entry.period, entry.time = period or 1, row.parse("time", _parse_seconds)
            seconds.append((row, entry))
            if not has_periods and in_match_clock:
                entry.period = period_at(entry.time, domain)
                entry.time -= domain.period_start(entry.period)
        entry.end = row.parse("end", parse_seconds) if "end" in cells else None
    on_video_clock = bool(seconds) and not has_periods and not in_match_clock
    if on_video_clock and minutes:
        raise seconds[0][0].error(
            f"{seconds[0][0]['time'][:40]!r} is not a match minute like the other times; "
            "write them all one way, or add a period column"
        )
    notes = place_minutes(minutes, written, domain)
    for row, entry in read:
        if entry.end is not None and entry.end < entry.time:
            raise row.error("it ends before it starts; end is a time, not a duration")
        if not has_periods and entry.time < 0:
            raise row.error(
                "a video time cannot be negative; add a period column for times before a kick-off"
            )
    if on_video_clock and domain.periods:
        notes += out_of_order([entry for _, entry in seconds], "give each row its period")
    if seconds and has_periods:
        as_shown = all(":" in row["time"] for row, _ in seconds)
        notes += place_clock_times([entry for _, entry in seconds], domain, as_shown)
    return on_video_clock, notes


def _parse_period(written: str, domain: Domain) -> int:
    if extra := re.fullmatch(OVERTIME, written, re.I):
        return domain.regular_periods + int(extra[1] or extra[2] or 1)
    return parse_period(written)
