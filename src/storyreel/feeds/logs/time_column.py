"""A column of times, as people type them and as spreadsheets change them."""

import re
from collections.abc import Sequence
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.time import format_seconds
from storyreel.storage.table import Row

LAST_MINUTE = 150
_DAY = 86400
_EARLIEST_HOUR_OF_PLAY = 7
_HOURS = re.compile(
    r"(?P<date>\d{1,4}[/.-]\d\d?[/.-]\d{1,4}[ T,]+)?(?P<hours>\d{1,3}):(?P<minutes>\d\d):(?P<seconds>\d\d)"
    r"(?:[.,]\d+)?Z?(?: ?(?P<half>[ap])m)?",
    re.I,
)
_SHORT_TIME_OF_DAY = re.compile(r"\d\d?[:.]\d\d ?[ap]m", re.I)
_TIMECODE = re.compile(r"((?P<hours>\d\d):\d\d:\d\d)[:;]\d\d")
_DOTTED = re.compile(r"(\d{1,3})(?:[.,]([0-5]\d?))?")
_FRACTION = re.compile(r"\d[.,]\d+(?:e-\d+)?|\d", re.I)
_WORDED_MINUTE = re.compile(r"(\d{1,3}(?: ?\+ ?\d\d?)?)(?:(?:st|nd|rd|th)(?: min\w*)?|\.)", re.I)


def restore_times(rows: Sequence[Row], domain: Domain, by_period: bool, in_seconds: bool | None) -> list[str]:
    """Rewrite the `time` and `end` cells that do not mean what they say, and return notes on that.

    `in_seconds` is True where the table says that plain numbers are seconds, and None where only the
    documented headings suggest so.
    """
    cells = [(row, column) for row in rows for column in ("time", "end") if column in row.cells]
    if not cells or not domain.scoring:
        return []
    written = [row.cells[column] for row, column in cells]
    if in_seconds is not False and all(map(str.isdecimal, written)):
        return []
    read = _without_frames(written if in_seconds else _from_day_fractions(written), rows[0].path)
    read = _from_hours(read, domain, by_period)
    refuse_times_of_day(rows[0].path, read, domain)
    if not in_seconds and domain.periods:
        read = [f"{match[1]}'" if (match := _WORDED_MINUTE.fullmatch(one)) else one for one in read]
        if _are_dotted(read, strictly=in_seconds is None):
            if in_seconds is None and len({row["period"] for row in rows}) < 2:
                row, column = cells[0]
                raise row.error(
                    f"{column}: {row[column]!r} may be seconds, or minutes and seconds; write "
                    f"{re.sub('[.,]', ':', row[column])} for minutes, or head it 'time (s)' for seconds"
                )
            read = list(map(_with_colon, read))
        elif in_seconds is False and all(_is_whole_minute(one) for one in read):
            read = [re.sub(r"(?:[.,]0|')?$", "'", one, count=1) for one in read]
    for (row, column), cell in zip(cells, read, strict=True):
        row.cells[column] = cell
    changed = next(((old, new) for old, new in zip(written, read, strict=True) if old != new), None)
    return [f"Times such as {changed[0]} were read as {changed[1]}."] if changed else []


def join_clock_columns(rows: Sequence[Row]) -> bool:
    """Join a minute with its added time or its second, and return whether that gave match-clock times."""
    for row in rows:
        for whole in {"minute", "second"}.intersection(row.cells):
            row.cells[whole] = re.sub(r"(?<=\d)[.,]0$", "", row[whole])
        column = "minute" if "minute" in row.cells else "time"
        if added := int(re.sub(r"[.,].*|\D", "", row["added"]) or 0):
            row.cells[column] = f"{row[column].rstrip(chr(39))}+{added}"
    minutes = [row["minute"] for row in rows]
    if any("time" in row.cells for row in rows) or not all(minutes):
        return False
    if any("second" in row.cells for row in rows):
        times = [f"{row['minute']}:{row['second'] or '0'}" for row in rows]
    elif _are_dotted(minutes, strictly=False):
        times = list(map(_with_colon, minutes))
    elif all(":" in minute for minute in minutes):
        times = minutes
    else:
        return False
    for row, time in zip(rows, times, strict=True):
        row.cells["time"] = time
        del row.cells["minute"]
    return bool(rows)


def refuse_times_of_day(path: Path, written: Sequence[str], domain: Domain) -> None:
    """Raise an error if a match's times are those of a watch, which say nothing of the recording."""
    hours = [_HOURS.fullmatch(one) for one in written]
    late = all(
        one and (one["date"] or one["half"] or int(one["hours"]) >= _EARLIEST_HOUR_OF_PLAY) for one in hours
    )
    if domain.scoring and written and (late or all(map(_SHORT_TIME_OF_DAY.fullmatch, written))):
        raise StoryreelError(
            f"{path}: times such as {written[0][:30]!r} are times of day; subtract the time at which the "
            "recording started, or give match minutes like 12'"
        )


def _from_day_fractions(written: list[str]) -> list[str]:
    """A spreadsheet holds a time as a share of a day, and shows that when the cell loses its format."""
    if not all(map(_FRACTION.fullmatch, written)) or all(len(one) < 7 for one in written):
        return written
    seconds = [float(one.replace(",", ".")) * _DAY for one in written]
    if any(abs(one - round(one)) > 0.45 for one in seconds) or max(seconds) > LAST_MINUTE * 3600:
        return written
    return [f"{round(one) // 3600}:{round(one) // 60 % 60:02}:{round(one) % 60:02}" for one in seconds]


def _without_frames(written: list[str], path: Path) -> list[str]:
    """An editor's timecode ends in a frame, and its timeline may start at a whole hour."""
    codes = [_TIMECODE.fullmatch(one) for one in written]
    if all(code and int(code["hours"]) for code in codes):
        raise StoryreelError(
            f"{path}: timecodes such as {written[0]} may count from a timeline's start at a whole hour; "
            "export them from 00:00:00:00, or write video times such as 12:30"
        )
    return [code[1] if code else one for code, one in zip(codes, written, strict=True)]


def _from_hours(written: list[str], domain: Domain, by_period: bool) -> list[str]:
    """A spreadsheet takes a typed 12:30 for hours and minutes, and saves 12:30:00."""
    parts = [_HOURS.fullmatch(one) for one in written]
    hours = [_hours(match) if match else 0 for match in parts]
    longest = 1 if by_period and domain.periods else 2 if domain.periods else _EARLIEST_HOUR_OF_PLAY
    beyond = [match for match, hour in zip(parts, hours, strict=True) if match and hour > longest]
    if not beyond or any(match["seconds"] != "00" or _is_real_date(match) for match in beyond):
        return written
    # Events at 14:05, 14:40 and 15:30 are an afternoon, and not ninety seconds of a match.
    if (
        len(beyond) == len(written) > 2
        and min(hours) >= _EARLIEST_HOUR_OF_PLAY
        and max(hours) - min(hours) <= 2
    ):
        return written
    return [
        format_seconds(hour * 60 + int(match["minutes"])) if match and match["seconds"] == "00" else one
        for one, match, hour in zip(written, parts, hours, strict=True)
    ]


def _hours(match: re.Match[str]) -> int:
    hours = int(match["hours"])
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"].lower() == "p")
    # 25:10 is shown as ten past one on the first day of 1900.
    days = re.findall(r"\d+", match["date"] or "")
    return hours + 24 * (
        max(int(day) for day in days if day != "1900") if "1900" in days[::2] and len(set(days)) > 1 else 0
    )


def _is_real_date(match: re.Match[str]) -> bool:
    return bool(match["date"]) and not re.search("1899|1900", match["date"])


def _are_dotted(written: list[str], strictly: bool) -> bool:
    """Return whether the cells may be minutes and seconds. A spreadsheet shortens 12.30 to 12.3."""
    parts = [_DOTTED.fullmatch(one) for one in written]
    seconds = [match[2] or "" for match in parts if match and int(match[1]) < LAST_MINUTE]
    if len(seconds) < len(written) or (strictly and any(len(one) < 2 for one in seconds)):
        return False
    return any(len(one) == 2 and one not in (("00", "50", "25") if strictly else ()) for one in seconds)


def _with_colon(written: str) -> str:
    minutes, _, seconds = written.replace(",", ".").partition(".")
    return f"{minutes}:{seconds:0<2}"


def _is_whole_minute(written: str) -> bool:
    match = re.fullmatch(r"(\d{1,3})(?:[.,]0|\+\d\d?)?'?", written)
    return match is not None and int(match[1]) < LAST_MINUTE
