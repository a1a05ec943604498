"""The cut table: a CSV of the ranges that make up a reel."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span, parse_seconds
from storyreel.cuts.matching import files_named
from storyreel.feeds.match_clock import parse_period
from storyreel.storage.footage import VIDEO_SUFFIXES
from storyreel.storage.table import Row, read_table, refuse_grouped_thousands

_ROUNDING = 0.25
_ALIASES = {
    **dict.fromkeys(["start_s", "start_time", "in", "from"], "start"),
    **dict.fromkeys(["end_s", "end_time", "out", "to", "stop"], "end"),
    "half": "period",
}


class Filmed(NamedTuple):
    """Where a range is in the footage."""

    video: str
    start: float
    end: float
    fingerprint: str | None


@dataclass(frozen=True)
class CutTable:
    """The ranges of a cut, as read from a cut table or an edit list."""

    spans: tuple[Span, ...]
    """In the file's order."""
    on_video_clock: bool
    filmed: tuple[Filmed, ...] = ()
    """One for each span, if the table names its videos."""


def read_cut(path: str | Path, videos: Sequence[Path] = (), may_assume: bool = False) -> CutTable:
    """Return the ranges in a cut table, or in an editor's edit list of `videos`. See `read_edit_list`."""
    path = Path(path)
    if path.suffix.lower() in (".edl", ".otio"):
        from storyreel.cuts.edit_lists import read_edit_list

        return CutTable(tuple(read_edit_list(path, videos, may_assume)), on_video_clock=True)
    table = read_table(path, ("start", "end"), _ALIASES)
    limits.CLIPS.check(table.text.count("\n") - table.header_line, path)
    rows = list(table)
    refuse_grouped_thousands(table, rows, ("start", "end"))
    on_video_clock = "period" not in table.columns
    ranges = [(span, row) for row in rows if (span := _span(row, on_video_clock)).seconds > 0]
    if not ranges:
        raise StoryreelError(f"{path}: no ranges in it; add a row with a start and a later end")
    spans, shown = zip(*ranges, strict=True)
    if on_video_clock:
        located = any(_names_a_file(row["video"], videos) for row in shown)
    else:
        located = all(row[column] for row in shown for column in ("video", "video_start", "video_end"))
    return CutTable(spans, on_video_clock, tuple(map(_filmed, shown, spans)) if located else ())


def _names_a_file(cell: str, videos: Sequence[Path]) -> bool:
    """A column of that name may also hold a description or a link."""
    return "://" not in cell and (
        Path(cell).suffix.lower() in VIDEO_SUFFIXES or bool(files_named(cell, videos))
    )


def _filmed(row: Row, span: Span) -> Filmed:
    if not row["video"]:
        raise row.error("it names no video, as the other rows do; fill that in")
    start, end = span.start, span.end
    if row["video_start"] or row["video_end"]:
        start, end = row.parse("video_start", parse_seconds), row.parse("video_end", parse_seconds)
    if abs(end - start - span.seconds) > _ROUNDING:
        raise row.error("start and end no longer fit video_start and video_end; change both pairs alike")
    # An apostrophe keeps a spreadsheet from running a name as a formula.
    return Filmed(re.sub(r"^'(?=[=+@-])", "", row["video"]), start, end, row["fingerprint"] or None)


def _span(row: Row, on_video_clock: bool) -> Span:
    start, end = row.parse("start", parse_seconds), row.parse("end", parse_seconds)
    if end < start:
        raise row.error("it ends before it starts; end is a time, not a duration")
    if on_video_clock and start < 0:
        raise row.error("a video time cannot be negative; add a period column for times before a kick-off")
    return Span(1 if on_video_clock else row.parse("period", parse_period), start, end)
