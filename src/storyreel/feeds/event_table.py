"""The event table: a CSV or a workbook with a row for each event, under our headings or anyone's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.core.wording import class_name, listed
from storyreel.feeds.fixture import date_in, recording_name
from storyreel.feeds.logs.columns import SIDE, TICK, assign_roles, find_by_content
from storyreel.feeds.logs.entry import US
from storyreel.feeds.logs.matches import matches_in_rows, several_matches
from storyreel.feeds.logs.periods import direction
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.row_times import place_rows
from storyreel.feeds.logs.row_types import RowReader, by_periods, table_domain
from storyreel.feeds.logs.rows import completed, event_rows, spell_alike, split_sides, table_teams
from storyreel.feeds.logs.scoring import settle_score
from storyreel.feeds.logs.time_column import join_clock_columns, restore_times
from storyreel.feeds.logs.untimed import with_results
from storyreel.feeds.play_by_play.scorebook import read_overs
from storyreel.feeds.source import FeedFile
from storyreel.storage.spreadsheet import read_sheets
from storyreel.storage.table import Table, find_table, refuse_grouped_thousands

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
        timeline, table = read_overs(FeedFile(path, domain), text), find_event_table(path, text)
        timeline = timeline or (
            read_event_table(table, domain) if table else read_any_table(path, text, domain)
        )
        if timeline:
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
    domain, guess = given or table_domain(found, rows), list[str]()
    if not (given or domain.signs) and domain.scoring and (other := by_periods(found, rows)):
        guess = [
            f"By its periods, this is {class_name(other.name)}. If not, add {option('domain', domain.name)}."
        ]
        domain = other
    vocabulary = Vocabulary(domain)
    table, notes = assign_roles(found, rows, vocabulary)
    says_what = any(one in ("type", "text") or one.startswith((TICK, SIDE)) for one in table.columns)
    if not says_what or {"time", "minute"}.isdisjoint(table.columns):
        return None
    rows, remarks = event_rows(table, rows if table.columns == found.columns else table)
    if any(one.startswith(SIDE) for one in table.columns):
        rows = split_sides(rows)
    refuse_grouped_thousands(table, rows, ("time", "end"))
    for column in ("team", "player"):
        spell_alike(rows, column)
    name = recording_name(table.path)
    teams, in_order = table_teams(rows, [text for _, text in remarks], name, vocabulary)
    reader = RowReader(vocabulary, teams, table.columns, is_documented=_has_events(found.columns))
    read = [(row, entry) for row in rows for entry in reader.entries(row)]
    reader.settle_conceded(entry for _, entry in read)
    if not _has_events(found.columns) and not reader.found_events(entry for _, entry in read):
        return None
    in_match_clock = not {"minute", "second", "added"}.isdisjoint(table.columns) and join_clock_columns(rows)
    notes += restore_times(rows, domain, any("period" in row.cells for row in rows), _in_seconds(found))
    on_video_clock, placed = place_rows(read, table, domain, in_match_clock)
    placed += (
        several_matches(table.path, matches_in_rows(read, table.columns), on_video_clock)
        if domain.scoring
        else []
    )
    entries = completed(read, table.columns)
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
        notes=(*guess, *notes, *reader.notes(bool(given)), *placed),
    )


def _in_seconds(table: Table) -> bool | None:
    """Return whether plain numbers are said to be seconds, or None if only the documented headings say so."""
    said = [snake_case(heading) for heading in table.headings]
    if "confidence" in said or any(
        re.search(r"(?:time|start)_(?:in_)?(?:s|secs?|seconds)$", one) for one in said
    ):
        return True
    if "minute" not in table.columns and any(
        re.search("(?:^|_)sec(?:ond)?s?$", one) for one in table.columns
    ):
        return True
    return None if _has_events(table.columns) else False
