"""The event table: a CSV with `time` and `type`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.event import MINUTE, Event
from storyreel.core.names import words
from storyreel.core.ontology import Domain
from storyreel.core.time import parse_seconds
from storyreel.core.timeline import Timeline
from storyreel.feeds.fixture import date_in, home_and_away, recording_name
from storyreel.feeds.labels import choose_domain
from storyreel.feeds.match_clock import is_minute, parse_minute, parse_period, running_clock_offsets
from storyreel.storage.table import Row, Table, find_table, refuse_grouped_thousands

_OWN_COLUMNS = frozenset({"period", "time", "end", "type", "team", "player", "text", "confidence", "group"})
_SECONDS = frozenset({"second", "seconds", "sec"})
_ALIASES = {
    **dict.fromkeys(["time_s", "time_seconds", "timestamp", "start", "start_time"], "time"),
    **dict.fromkeys(["event", "event_type", "label"], "type"),
    **dict.fromkeys(["end_s", "end_time"], "end"),
    **dict.fromkeys(["person", "speaker"], "player"),
    "half": "period",
    "description": "text",
    "min": "minute",
}


def find_event_table(path: Path, text: str) -> Table | None:
    """Return the event table in a file's text, or None if no row has its headings."""

    def fits(columns: Sequence[str]) -> bool:
        return "type" in columns and ("time" in columns or "minute" in columns)

    return find_table(path, text, fits, _ALIASES)


def read_event_table(table: Table, domain: Domain | None = None) -> Timeline:
    """Return the timeline of the table's rows. Without `domain`, one is chosen from their types."""
    if "minute" in table.columns and "time" not in table.columns and not _SECONDS.isdisjoint(table.columns):
        raise StoryreelError(f"{table.path}: join minutes and seconds in one column named time, like 12:34")
    rows = list(table)
    refuse_grouped_thousands(table, rows, ("time", "end"))
    _spell_alike(rows, "team")
    _spell_alike(rows, "player")
    labels = {row["type"] for row in rows}
    domain, notes = choose_domain(labels - {""}, domain)
    kinds = {label: domain.classify(label) for label in labels}
    groups = {group: number for number, group in enumerate(dict.fromkeys(row["group"] for row in rows))}
    on_video_clock = _is_on_video_clock(table, rows)
    events = [_event(row, table, domain, kinds[row["type"]], groups) for row in rows]
    offsets = running_clock_offsets(((event.period, event.time) for event in events), domain)
    if offsets:
        events = [_earlier(event, offsets.get(event.period, 0.0)) for event in events]
        notes += (f"Times in period {min(offsets)} run on from the first kick-off; they were read that way.",)
    name = recording_name(table.path)
    return Timeline.of(
        domain,
        events,
        home_and_away(name, {event.team for event in events if event.team}, domain.names),
        on_video_clock=on_video_clock,
        name=name,
        played_on=date_in(name),
        notes=notes,
    )


def _spell_alike(rows: list[Row], column: str) -> None:
    """Give each name in the column its commonest spelling, so that `ROVERS` and `Rovers.` become `Rovers`."""
    spellings = Counter(row.cells[column] for row in rows if column in row.cells)
    usual = {words(name) or name: name for name, _ in reversed(spellings.most_common())}
    if len(usual) < len(spellings):
        for row in rows:
            if name := row[column]:
                row.cells[column] = usual[words(name) or name]


def _is_on_video_clock(table: Table, rows: list[Row]) -> bool:
    """Return whether the times are video times, which they are if there are no periods or match minutes."""
    if "period" in table.columns or "time" not in table.columns:
        return False
    seconds = [row for row in rows if not is_minute(row["time"])]
    if 0 < len(seconds) < len(rows):
        raise seconds[0].error(
            f"{seconds[0]['time'][:40]!r} is not a match minute like the other times; "
            "write them all one way, or add a period column"
        )
    return bool(seconds)


def _event(
    row: Row, table: Table, domain: Domain, kind: tuple[str, str | None], groups: dict[str, int]
) -> Event:
    cells = row.cells
    if not kind[0]:
        raise row.error("type is empty; name what happened, or delete the row")
    period = row.parse("period", parse_period) if "period" in table.columns else None
    column = "time" if "time" in table.columns else "minute"
    if column == "minute" or is_minute(row["time"]):
        period, time = row.parse(column, partial(parse_minute, domain=domain, period=period))
        precision = MINUTE
    else:
        time, precision = row.parse("time", parse_seconds), 0.0
    end = row.parse("end", parse_seconds) if "end" in cells else None
    if end is not None and end < time:
        raise row.error("it ends before it starts; end is a time, not a duration")
    if period is None and time < 0:
        raise row.error("a video time cannot be negative; add a period column for times before a kick-off")
    details = {name: cells[name] for name in cells if name not in _OWN_COLUMNS and name != column}
    if kind[1]:
        details["variant"] = kind[1]
    return Event(
        kind[0],
        time,
        period or 1,
        precision,
        end,
        cells.get("team"),
        cells.get("player"),
        row["text"],
        details,
        row.parse("confidence", _parse_confidence) if "confidence" in cells else 1.0,
        groups[cells["group"]] if "group" in cells else None,
    )


def _earlier(event: Event, seconds: float) -> Event:
    return replace(event, time=event.time - seconds, end=None if event.end is None else event.end - seconds)


def _parse_confidence(written: str) -> float:
    try:
        value = float(written.removesuffix("%").replace(",", ".")) / (100 if written.endswith("%") else 1)
    except ValueError:
        value = -1.0
    if not 0 <= value <= 1:
        raise StoryreelError(f"{written[:40]!r} is not a number from 0 to 1")
    return value
