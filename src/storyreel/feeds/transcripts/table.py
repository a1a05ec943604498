"""A transcript as a CSV with `start`, `end` and `text`, and perhaps `period` and `speaker`."""

import re
from pathlib import Path

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.speech import Speech
from storyreel.core.time import parse_seconds
from storyreel.feeds.match_clock import parse_period
from storyreel.feeds.structured import read_unpacked
from storyreel.feeds.transcripts.timing import in_milliseconds
from storyreel.storage.table import Table, find_table

TABLE_SUFFIXES = (".csv", ".tsv", ".gz")
_WHOLE = re.compile(r"\d{1,12}(?:\.0{1,2})?|\d(?:\.\d{1,12})?[eE]\+?\d\d?")
_RAW_QUOTE = re.compile(r'^(\d+\t\d+\t)(?!"(?:[^"\n]|"")*"$)(".*)$(?=\n\d+\t\d+\t|\s*\Z)', re.MULTILINE)
"""Whisper's TSV does not escape a quotation mark that opens a row's text."""


def find_phrases(path: Path) -> Table | None:
    """Return the file's table of phrases, if it has one. A table with a `type` is one of events."""
    return find_table(
        path,
        _RAW_QUOTE.sub(lambda row: '{}"{}"'.format(row[1], row[2].replace('"', '""')), read_unpacked(path)),
        lambda columns: {"start", "end", "text"} <= {*columns} and "type" not in columns,
    )


def read_phrases(table: Table) -> list[Speech]:
    """Return the rows that have text. One that ends before it starts, as Whisper's can, takes no time.

    Times are seconds, or the whole milliseconds of Whisper's TSV and whisper.cpp's CSV.
    """
    limits.CUES.check(table.text.count("\n"), table.path)
    rows = [row for row in table if row["text"]]
    whole = [row for row in rows if _WHOLE.fullmatch(row["start"]) and _WHOLE.fullmatch(row["end"])]
    milliseconds = len(whole) * 2 > len(rows) and in_milliseconds(
        [(float(row["start"]), float(row["end"]), row["text"]) for row in whole]
    )
    parse = _parse_milliseconds if milliseconds else parse_seconds
    speech = []
    for row in rows:
        start, end = row.parse("start", parse), row.parse("end", parse)
        period = row.parse("period", parse_period) if "period" in table.columns else 1
        speech.append(Speech(start, max(start, end), row["speaker"] or None, row["text"], period))
    return speech


def _parse_milliseconds(written: str) -> float:
    if not _WHOLE.fullmatch(written):
        raise StoryreelError(f"{written[:40]!r} is not whole milliseconds like the other times")
    return parse_seconds(float(written) / 1000)
