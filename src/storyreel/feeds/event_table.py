"""The event table: a CSV or a workbook with a row for each event, under our headings or anyone's."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.event import COMMENTARY
from storyreel.core.names import snake_case, words
from storyreel.core.ontology import Domain
from storyreel.core.time import parse_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import listed
from storyreel.feeds.fixture import date_in, recording_name, sides_in_name, spelled_as
from storyreel.feeds.logs.columns import OUTCOME, TICK, assign_roles, find_by_content
from storyreel.feeds.logs.entry import THEM, US, Entry
from storyreel.feeds.logs.names import AWAY, HOME, likely_teams, side_word
from storyreel.feeds.logs.periods import direction, place_clock_times, place_minutes
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.row_types import RowReader, table_domain
from storyreel.feeds.logs.score_lines import HALF_TIME, StatedScore, find_score
from storyreel.feeds.logs.scoring import settle_score
from storyreel.feeds.logs.stamps import split_period
from storyreel.feeds.logs.time_column import join_clock_columns, restore_times
from storyreel.feeds.logs.untimed import stated_fixture, with_results
from storyreel.feeds.match_clock import is_minute, parse_minute, parse_period, period_at
from storyreel.storage.spreadsheet import read_sheets
from storyreel.storage.table import Row, Table, find_table, refuse_grouped_thousands

_NOT_DETAILS = frozenset(
    {"period", "time", "end", "type", "team", "player", "text", "confidence", "group", "added", "second"}
    | {"home_team", "away_team", "home_points", "away_points"}
)
_RESULT = re.compile(r"(?:[hf][./]?t|half.?time|full.?time|final|result|total)\b", re.I)
_IN_SECONDS = ("time_s", "time_seconds")
_ALIASES = {
    **dict.fromkeys([*_IN_SECONDS, "timestamp", "start", "start_time"], "time"),
    **dict.fromkeys(["event", "event_type", "label"], "type"),
    **dict.fromkeys(["end_s", "end_time"], "end"),
    **dict.fromkeys(["person", "speaker"], "player"),
    "half": "period",
    "description": "text",
    "min": "minute",
}


def find_event_table(path: Path, text: str) -> Table | None:
    """Return the table in a file's text that has the documented headings, or None."""
    return find_table(path, text, _has_events, _ALIASES)


def read_any_table(path: Path, text: str, domain: Domain | None = None) -> Timeline | None:
    """Return the timeline of a table under other headings or none, or None if the text holds none."""
    table = find_by_content(path, text, _ALIASES)
    is_csv = path.suffix.lower() in (".csv", ".tsv")
    # Typed notes may have commas too, but not the same number in each line.
    if not table or (not is_csv and any(row.fault for row in table.unchecked_rows())):
        return None
    timeline = _read(table, domain)
    if not timeline and table.has_headings and is_csv:
        headings = listed([repr(heading[:20]) for heading in table.headings if heading], 6, ", ")
        raise StoryreelError(
            f"{path}: no events in it: it needs the columns time and type, or others that hold times and "
            f"a sport's events, but has {headings}; rename two of them"
        )
    return timeline


def read_event_table(table: Table, domain: Domain | None = None) -> Timeline:
    """Return the timeline of a table that `find_event_table` found. Without `domain`, its types choose."""
    return _read(table, domain) or Timeline(domain or Domain("generic"), ())


def read_workbook(path: Path, domain: Domain | None = None) -> Timeline:
    """Return the timeline in the first sheet that has events."""
    sheets = read_sheets(path)
    for name, text in sheets.items():
        table = find_event_table(path, text)
        if timeline := read_event_table(table, domain) if table else read_any_table(path, text, domain):
            others = ", ".join(repr(other) for other in sheets if other != name)
            note = (f"The sheet {name!r} was read, and not {others}.",) if others else ()
            return replace(timeline, notes=(*note, *timeline.notes))
    raise StoryreelError(
        f"{path}: no sheet has a column of times beside one that says what happened; add them"
    )


def _has_events(columns: Sequence[str]) -> bool:
    return "type" in columns and ("time" in columns or "minute" in columns)


def _read(found: Table, given: Domain | None) -> Timeline | None:
    limits.EVENTS.check(found.text.count("\n") - found.header_line, found.path)
    rows = list(found)
    domain = given or table_domain(found, rows)
    vocabulary = Vocabulary(domain)
    table, notes = assign_roles(found, rows, vocabulary)
    says_what = any(one in ("type", "text") or one.startswith(TICK) for one in table.columns)
    if not says_what or {"time", "minute"}.isdisjoint(table.columns):
        return None
    rows, remarks = _rows(table, rows if table.columns == found.columns else table)
    refuse_grouped_thousands(table, rows, ("time", "end"))
    for column in ("team", "player"):
        _spell_alike(rows, column)
    name = recording_name(table.path)
    teams, in_order = _teams(rows, [text for _, text in remarks], name, vocabulary)
    reader = RowReader(vocabulary, teams, is_documented=_has_events(found.columns))
    read = [(row, entry) for row in rows for entry in reader.entries(row)]
    if not _has_events(found.columns) and not reader.found_events(entry for _, entry in read):
        return None
    in_match_clock = join_clock_columns(rows)
    notes += restore_times(rows, domain, any("period" in row.cells for row in rows), _in_seconds(found))
    on_video_clock, placed = _place(read, table, domain, in_match_clock)
    entries = _completed(read)
    # A table that states no score and gives each a side has nothing to work out.
    scores = {kind for kind in {entry.type for entry in entries} if domain.points(kind)}
    is_open = any(
        one.score or one.against or (one.team not in teams and (one.team or one.type in scores))
        for one in entries
    )
    if entries and domain.scoring and (is_open or remarks):
        forward = direction([(entry.period, entry.time) for entry in entries]) >= 0
        ordered = with_results(entries if forward else entries[::-1], remarks)
        teams, scored = settle_score(ordered, teams, in_order, vocabulary)
        placed += scored
    if scores and len(teams) > 2:
        placed.append(f"No score is kept, as there are over two teams: {listed(teams, 4, ', ')}.")
    return Timeline.of(
        domain,
        (entry.event() for entry in entries),
        teams
        if in_order or (len(teams) == 2 and any(entry.score for entry in entries)) or US in teams
        else (),
        on_video_clock=on_video_clock,
        name=name,
        played_on=date_in(name),
        notes=(*notes, *reader.notes(bool(given)), *placed),
    )


def _in_seconds(table: Table) -> bool | None:
    """Return whether plain numbers are said to be seconds, or None if only the documented headings say so."""
    said = [snake_case(heading) for heading in table.headings]
    if "confidence" in said or any(
        re.search(r"(?:time|start)_(?:in_)?(?:s|secs?|seconds)$", one) for one in said
    ):
        return True
    if "minute" not in table.columns and any(re.fullmatch("seconds?|secs?", one) for one in said):
        return True
    return None if _has_events(table.columns) else False


def _rows(table: Table, every: Iterable[Row]) -> tuple[list[Row], list[tuple[int, str]]]:
    """Return the rows of events, and the (line, text) of titles, results and other remarks around them.

    A remark such as `2nd half` gives the period of the rows under it.
    """
    rows, remarks, period = [], table.titles(), None
    for row in every:
        if remark := _remark(row):
            period = split_period(remark)[0] or (2 if period == 1 and HALF_TIME.match(remark) else period)
            remarks.append((row.line, remark))
        else:
            rows.append(row)
            if period and "period" not in table.columns:
                row.cells["period"] = str(period)
    if period and "period" not in table.columns:
        for row in rows:
            row.cells.setdefault("period", "1")
    return rows, remarks


def _remark(row: Row) -> str | None:
    """Return the text of a row that is no event: a lone cell, a period's heading or a result."""
    if len(row.cells) > 1 and (row["time"] or row["minute"])[:1].isdigit():
        return None
    text = " ".join(row.cells.values())
    period, rest = split_period(text)
    is_lone = len(row.cells) == 1 and "type" not in row.cells and not re.fullmatch(r"[\d\W]+", text)
    return text if is_lone or _RESULT.match(text) or (period and not rest) else None


def _spell_alike(rows: list[Row], column: str) -> None:
    """Give each name in the column its commonest spelling, so that `ROVERS` and `Rovers.` become `Rovers`."""
    spellings = Counter(row.cells[column] for row in rows if column in row.cells)
    usual = {words(name) or name: name for name, _ in reversed(spellings.most_common())}
    if len(usual) < len(spellings):
        for row in rows:
            if name := row[column]:
                row.cells[column] = usual[words(name) or name]


def _teams(
    rows: list[Row], remarks: list[str], name: str, vocabulary: Vocabulary
) -> tuple[tuple[str, ...], bool]:
    """Return the teams, and whether the first is known to be at home. `Us` and `Home` become those names."""
    named = list(dict.fromkeys(row["team"] for row in rows if row["team"]))
    meant = {
        team: word for team in named if (word := side_word(team)) and (len(team) > 1 or "B" not in named)
    }
    for row in rows if meant else ():
        if row["team"] in meant:
            row.cells["team"] = meant[row["team"]]
    named = [team for team in named if team not in meant]
    first = next((row for row in rows if row["home_team"] and row["away_team"]), None)
    texts = [] if named or meant else [row["type"] or row["text"] for row in rows]
    stated = (first["home_team"], first["away_team"]) if first else stated_fixture(remarks, texts, named)
    for fixture in (stated, sides_in_name(name) if named or meant else ()):
        if sides := spelled_as(fixture, named, vocabulary.domain.names):
            return sides, True
    if {HOME, AWAY} & set(meant.values()) and not named:
        return (HOME, AWAY), True
    if texts and vocabulary.domain.scoring:
        return likely_teams(
            [text for text in dict.fromkeys(texts) if not vocabulary.label(text)], vocabulary
        ), False
    return tuple(team for team in named if team not in (US, THEM)), False


def _place(
    read: list[tuple[Row, Entry]], table: Table, domain: Domain, in_match_clock: bool
) -> tuple[bool, list[str]]:
    """Set each entry's period and time. Return whether they are video times, and notes."""
    has_periods = "period" in table.columns or any("period" in row.cells for row, _ in read[:1])
    parse_period_of_sport = cache(partial(_parse_period, domain=domain))
    minutes, written, seconds = [], [], []
    for row, entry in read:
        period = row.parse("period", parse_period_of_sport) if has_periods else None
        column = "time" if "time" in table.columns or "time" in row.cells else "minute"
        if column == "minute" or is_minute(row["time"]):
            row.parse(column, partial(parse_minute, domain=domain))
            minutes.append(entry)
            written.append((period, row[column]))
        else:
            entry.period, entry.time = period or 1, row.parse("time", parse_seconds)
            seconds.append((row, entry))
            if not has_periods and in_match_clock:
                entry.period = period_at(entry.time, domain)
                entry.time -= domain.period_start(entry.period)
        entry.end = row.parse("end", parse_seconds) if "end" in row.cells else None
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
    if seconds and has_periods:
        as_shown = all(":" in row["time"] for row, _ in seconds)
        notes += place_clock_times([entry for _, entry in seconds], domain, as_shown)
    return on_video_clock, notes


def _parse_period(written: str, domain: Domain) -> int:
    if extra := re.fullmatch(r"(?i)(\d?)\s?(?:ot|et|overtime|extra time)\s?(\d?)", written):
        return domain.regular_periods + int(extra[1] or extra[2] or 1)
    return parse_period(written)


def _completed(read: list[tuple[Row, Entry]]) -> list[Entry]:
    """Return the entries with what their rows' other cells say."""
    groups = {group: number for number, group in enumerate(dict.fromkeys(row["group"] for row, _ in read))}
    previous = None
    for row, entry in read:
        cells = row.cells
        kept = {
            name.removeprefix(OUTCOME): cell
            for name, cell in cells.items()
            if name not in _NOT_DETAILS
            and not name.startswith(TICK)
            and (name != "minute" or "time" in cells)
        }
        entry.line, entry.details = row.line, kept | entry.details
        entry.confidence = row.parse("confidence", _parse_confidence) if "confidence" in cells else 1.0
        entry.group = groups[cells["group"]] if "group" in cells else None
        if row is not previous:
            entry.score = _score(row) or entry.score
        previous = row
    return [entry for _, entry in read if entry.type != COMMENTARY or entry.text or entry.score]


def _score(row: Row) -> StatedScore | None:
    if row["home_points"].isdecimal() and row["away_points"].isdecimal():
        return StatedScore((int(row["home_points"][:3]), int(row["away_points"][:3])))
    return find_score(row["score"]) if row["score"] else None


def _parse_confidence(written: str) -> float:
    try:
        value = float(written.removesuffix("%").replace(",", ".")) / (100 if written.endswith("%") else 1)
    except ValueError:
        value = -1.0
    if not 0 <= value <= 1:
        raise StoryreelError(f"{written[:40]!r} is not a number from 0 to 1")
    return value
