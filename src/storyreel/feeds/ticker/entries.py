"""A ticker's entries, oldest first and once each, from a paste or a CSV export."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.event import MINUTE
from storyreel.feeds.match_clock import MINUTE_PATTERN
from storyreel.storage.table import Row, Table, find_table

MOST_LINES = 20_000
LAST_MINUTE = 150
_WRAPPED_AT = 50
_POSTED = re.compile(r"(?:Posted at )?\d\d?:\d\d,? (\d\d? [A-Z][a-z]{2})[a-z]* (\d{4})")
_APART = r"(?:$|[ ,;|:.–-]+|(?<=['’′])|(?<=\))|(?<=\d)(?=[A-Z]))"
_TO_THE_SECOND = re.compile(
    rf"(\d{{1,3}}):([0-5]\d)(?: ?(?:\(\+?|\+ ?)(\d\d?):([0-5]\d)\)?)?(?![:\d]\d){_APART}"
)
_TO_THE_MINUTE = re.compile(
    rf"(?:Posted at )?{MINUTE_PATTERN}(?: ?min(?:ute)?s?\b(?: plus (\d\d?))?)?(?![:.]\d){_APART}(?![a-z\d])"
)
_BROKEN_STAMP = re.compile(r"\S{0,8}\d\S?(?:['’′]|:\d\d\w?) (?=[A-Z](?:\S+ ){4})")
_MILESTONE = re.compile(
    r"Lineups are|Match ends|(?:\w+ Half|Penalty Shoot-?out)[\w ]{0,12} (?:begins|ends)", re.I
)
_ALIASES = {
    **dict.fromkeys(["commentarytext", "commentary_text", "commentary", "comment", "description"], "text"),
    **dict.fromkeys(["clockdisplayvalue", "clock_display_value", "clock", "minute", "min"], "time"),
    **dict.fromkeys(["commentaryorder", "commentary_order", "sequence"], "order"),
    "eventid": "match_id",
}


class Stamp(NamedTuple):
    """The time that a ticker gives for an entry."""

    clock: float
    """Seconds on the match clock; where the stamp is a minute, the start of that minute."""
    added: float
    precision: float


class Entry(NamedTuple):
    """One entry's text, with its time if it has one."""

    stamp: Stamp | None
    text: str


def read_entries(path: Path, text: str) -> list[Entry]:
    """Return the entries in a ticker's text, oldest first and without repeats."""
    if text.count("\n") > MOST_LINES:
        raise StoryreelError(f"{path}: not a table, and over a typed log's limit of {MOST_LINES:,} lines")
    table = find_table(path, text, lambda columns: {"time", "text"} <= set(columns), _ALIASES)
    entries = _without_strays(_exported(table) if table else _pasted(path, text))
    return list(dict.fromkeys(entries[::-1] if _is_newest_first(entries) else entries))


def posted_on(text: str) -> date | None:
    """Return the date in the BBC's `Posted at 20:45 21 Feb 2015`, or None."""
    posted = _POSTED.search(text)
    try:
        return datetime.strptime(" ".join(posted.groups()), "%d %b %Y").date() if posted else None
    except ValueError:
        return None


def _split_stamp(line: str) -> tuple[Stamp | None, str]:
    if match := _TO_THE_SECOND.match(line):
        minutes, seconds, added_minutes, added_seconds = (int(part or 0) for part in match.groups())
        stamp = Stamp(minutes * MINUTE + seconds, added_minutes * MINUTE + added_seconds, 0.0)
    elif match := _TO_THE_MINUTE.match(line):
        stamp = Stamp(max(int(match[1]) - 1, 0) * MINUTE, int(match[2] or match[3] or 0) * MINUTE, MINUTE)
    else:
        return None, line
    return (stamp, line[match.end() :]) if stamp.clock < LAST_MINUTE * MINUTE else (None, line)


def _pasted(path: Path, text: str) -> list[Entry]:
    """Return the entries of pasted text.

    A stamp applies to the lines under it, up to the next stamp or the start or end of a period.
    """
    entries: list[Entry] = []
    stamp, fresh, running, heading = None, False, False, ""
    for found, line in _stamped_lines(text):
        if (broken := _BROKEN_STAMP.match(line)) and not found and not _split_stamp(line)[0]:
            # Or the entry would silently take the time of the one above.
            raise StoryreelError(
                f"{path}: {broken[0].strip()!r} is not a time of the match: write it like 9', 45+2' or 88:06"
            )
        if found:
            if fresh and heading:
                entries.append(Entry(stamp, heading))  # It headed nothing, so it was a remark.
            stamp, fresh, running, heading = found, True, False, ""
        wrapped = running and len(entries[-1].text) > _WRAPPED_AT and entries[-1].text[-1] not in ".!?"
        if _MILESTONE.match(line):
            entries.append(Entry(stamp if fresh else None, line))
            stamp, fresh, running = stamp if fresh else None, False, False
        elif not line or (_is_heading(line) and not wrapped):
            running, heading = False, line or heading
        elif wrapped or (running and stamp and not stamp.precision):
            entries[-1] = Entry(stamp, f"{entries[-1].text} {line}")
        else:
            entries.append(Entry(stamp, line))
            fresh, running = False, True
    return [*entries, Entry(stamp, heading)] if fresh and heading else entries


def _stamped_lines(text: str) -> list[tuple[Stamp | None, str]]:
    """Return each line with its stamp, if it has one.

    Only the ticker's usual style counts, so among 9' and 12', "20:45" or "2 - 1" is not a stamp.
    """
    tidied = (" ".join(line.split()).strip('"*•#> ') for line in text.splitlines())
    lines = [(line, *_split_stamp(line)) for line in tidied if not _POSTED.fullmatch(line)]
    styles = [stamp and _style(line.removesuffix(rest), stamp) for line, stamp, rest in lines]
    counts = Counter(styles)
    usual = max(("marked", "seconds", "bare"), key=counts.__getitem__)
    return [
        (stamp, rest.lstrip('"*- '))
        if style == usual or (style, usual) == ("marked", "bare")
        else (None, line)
        for (line, stamp, rest), style in zip(lines, styles, strict=True)
    ]


def _style(written: str, stamp: Stamp) -> str:
    if not stamp.precision:
        return "seconds"
    return "bare" if written.rstrip(" ,;|:.–-").isdigit() else "marked"


def _is_heading(line: str) -> bool:
    """Return whether the line is a heading, such as `Post update`, `Yellow Card` or `Goal!`."""
    return (
        line.count(" ") < 5 and not line.endswith(".") and not re.search(r"[(,]|^Goal ?[-–:] ?\w+ \w", line)
    )


def _exported(table: Table) -> list[Entry]:
    rows = [row for row in table if row["text"]]
    if len({row["match_id"] for row in rows} - {""}) > 1:
        raise StoryreelError(f"{table.path}: it holds several matches; keep the rows of one")
    if all(row["order"].isdecimal() for row in rows):
        rows.sort(key=lambda row: int(row["order"][:18]))
    return [Entry(_stamp_of(row), " ".join(row["text"].split())) for row in rows]


def _stamp_of(row: Row) -> Stamp | None:
    stamp, rest = _split_stamp(re.sub(r"(?<=\d)[.,]0+$", "", row["time"]))
    if rest.strip("-–"):
        raise row.error(
            f"{row['time'][:40]!r} is not a time of the match: write it like 9', 45+2' or 88:06 "
            "(or, for an event table, add a type column)"
        )
    return stamp


def _without_strays(entries: Sequence[Entry]) -> list[Entry]:
    """Drop repeated entries that lie outside their minute.

    Repeats inside it are dropped later, once the order of the entries is known.
    """
    first_minute: dict[Entry, int] = {}
    kept: list[Entry] = []
    minute = 0  # Counts the changes of stamp, since 45' comes round twice.
    for entry in entries:
        if entry not in first_minute:
            minute += not (kept and entry.stamp and entry.stamp == kept[-1].stamp)
        if first_minute.setdefault(entry, minute) == minute:
            kept.append(entry)
    return kept


def _is_newest_first(entries: Sequence[Entry]) -> bool:
    stamps = [entry.stamp for entry in entries if entry.stamp]
    return sum((after < before) - (after > before) for before, after in pairwise(stamps)) > 0
