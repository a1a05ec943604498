"""A transcript as a CSV with `start`, `end` and `text`, and perhaps `period` and `speaker`."""

from pathlib import Path

from storyreel.core.speech import Speech
from storyreel.core.time import parse_seconds
from storyreel.feeds.match_clock import parse_period
from storyreel.feeds.structured import read_unpacked
from storyreel.storage.table import Table, find_table

TABLE_SUFFIXES = (".csv", ".tsv", ".gz")


def find_phrases(path: Path) -> Table | None:
    """Return the file's table of phrases, if it has one. A table with a `type` is one of events."""
    return find_table(
        path,
        read_unpacked(path),
        lambda columns: {"start", "end", "text"} <= {*columns} and "type" not in columns,
    )


def read_phrases(table: Table) -> list[Speech]:
    """Return the rows that have text. One that ends before it starts, as Whisper's can, takes no time."""
    speech = []
    for row in table:
        if row["text"]:
            start, end = row.parse("start", parse_seconds), row.parse("end", parse_seconds)
            period = row.parse("period", parse_period) if "period" in table.columns else 1
            speech.append(Speech(start, max(start, end), row["speaker"] or None, row["text"], period))
    return speech
