"""The recordings of a batch: one, or a CSV of many."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.feeds.fixture import recording_name
from storyreel.storage.files import read_text
from storyreel.storage.table import Row, find_table, read_table

_FILES, _TIMES = {"video", "events"}, {"time", "start", "minute", "type"}
_ALIASES = {
    "videos": "video",
    "input": "video",
    "feed": "events",
    "kickoffs": "kickoff",
    "kick_off": "kickoff",
}


@dataclass(frozen=True)
class Match:
    """One recording: its files in order, its feed, or both."""

    videos: Sequence[Path] = ()
    events: Path | None = None
    kickoff: Sequence[str] = ()
    name: str = ""
    fault: str = ""
    """What is wrong with its row in a manifest."""

    @property
    def files(self) -> list[Path]:
        return [*self.videos, *filter(None, [self.events])]

    @property
    def label(self) -> str:
        return self.name or next(map(recording_name, self.files), "recording")


def is_manifest(path: Path) -> bool:
    """Return whether the file is a CSV that names recordings, and not an event table or a cut table."""
    if path.suffix.lower() not in (".csv", ".tsv"):
        return False
    table = find_table(path, read_text(path), lambda row: not (_FILES | _TIMES).isdisjoint(row), _ALIASES)
    return table is not None and _names_files(table.columns)


def read_manifest(path: str | Path) -> list[Match]:
    """Return the recordings in a CSV of `video`, `events`, `kickoff` and `name`.

    Paths are relative to the manifest's folder.
    """
    path = Path(path)
    table = find_table(path, read_text(path), _names_files, _ALIASES) or read_table(path, ["video"])
    matches = [_match(row) for row in table.unchecked_rows()]
    if not matches:
        raise StoryreelError(f"{path}: no recordings under its headings; add one row for each")
    return matches


def _names_files(columns: Sequence[str]) -> bool:
    return not _FILES.isdisjoint(columns) and _TIMES.isdisjoint(columns)


def _match(row: Row) -> Match:
    folder = row.path.parent
    names = [row["video"]] if (folder / row["video"]).exists() else re.split(r"[;|]", row["video"])
    return Match(
        videos=tuple(folder / name.strip() for name in names if name.strip()),
        events=folder / row["events"] if row["events"] else None,
        kickoff=tuple(re.sub(r"\s*=\s*", "=", re.sub(r"[;|]|,(?=\s*\d+\s*=)", " ", row["kickoff"])).split()),
        name=row["name"],
        fault=str(row.error(row.fault)) if row.fault else "",
    )
