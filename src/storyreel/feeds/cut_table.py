"""The cut table: a CSV of the ranges that make up a reel."""

from dataclasses import dataclass
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span, parse_seconds
from storyreel.feeds.match_clock import parse_period
from storyreel.feeds.table import Row, read_table, refuse_grouped_thousands

_ALIASES = {
    **dict.fromkeys(["start_s", "start_time", "in", "from"], "start"),
    **dict.fromkeys(["end_s", "end_time", "out", "to", "stop"], "end"),
    "half": "period",
}


@dataclass(frozen=True)
class CutTable:
    spans: tuple[Span, ...]
    """In the file's order."""
    on_video_clock: bool


def read_cut(path: str | Path) -> CutTable:
    """A cut table, or an editor's edit list."""
    path = Path(path)
    if path.suffix.lower() in (".edl", ".otio"):
        from storyreel.feeds.edit_lists import read_edit_list

        return CutTable(tuple(read_edit_list(path)), on_video_clock=True)
    table = read_table(path, ("start", "end"), _ALIASES)
    rows = list(table)
    refuse_grouped_thousands(table, rows, ("start", "end"))
    on_video_clock = "period" not in table.columns
    spans = tuple(span for row in rows if (span := _span(row, on_video_clock)).seconds > 0)
    if not spans:
        raise StoryreelError(f"{path}: no ranges in it; add a row with a start and a later end")
    return CutTable(spans, on_video_clock)


def _span(row: Row, on_video_clock: bool) -> Span:
    start, end = row.parse("start", parse_seconds), row.parse("end", parse_seconds)
    if end < start:
        raise row.error("it ends before it starts; end is a time, not a duration")
    if on_video_clock and start < 0:
        raise row.error("a video time cannot be negative; add a period column for times before a kick-off")
    return Span(1 if on_video_clock else row.parse("period", parse_period), start, end)
