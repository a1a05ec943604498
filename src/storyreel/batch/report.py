"""The report of a batch, with a row for each viewer that is written as the run goes."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

from storyreel.core.errors import StoryreelError
from storyreel.exports.cut_table import as_text

REPORT_NAME, REGISTER_NAME = "report.csv", ".viewers.jsonl"
SERVED_FORMAT = "hls"
MOST_KEPT = 20


class Entry(NamedTuple):
    """One row of the report."""

    recording: str
    viewer: str
    status: str
    """written, unchanged or failed."""
    file: str = ""
    message: str = ""


@dataclass
class Report:
    """The totals of a batch, and the path of its full report."""

    path: Path
    """A CSV with a row for every viewer of every recording."""
    counts: Counter[str] = field(default_factory=Counter)
    """Rows by status."""
    shared_files_made: int = 0
    failures: list[Entry] = field(default_factory=list)
    """The first few."""
    notes: list[str] = field(default_factory=list)
    """What is true of a recording, whoever watches it."""


def private_folder(output: Path, format: str) -> Path:
    """Return where the files that name viewers go: in the output, or beside one that is to be served.

    Raises `StoryreelError` if a viewer's name would lie in a folder that is served.
    """
    output = output.resolve()
    above = (folder for folder in reversed([output, *output.parents]) if folder.name and folder.is_dir())
    served = next((folder for folder in above if (_beside(folder) / REGISTER_NAME).exists()), None)
    if format != SERVED_FORMAT:
        if served:
            raise StoryreelError(
                f"{output}: {served.name} holds playlists to be served, and these files name their viewers; "
                "choose another folder"
            )
        return output
    named = chain(output.rglob(REGISTER_NAME), filter(is_report, output.rglob(REPORT_NAME)))
    if found := next(named, None):
        raise StoryreelError(
            f"{output}: it holds an earlier batch's {found.relative_to(output)}, which names every viewer; "
            "give a folder of its own to what will be served"
        )
    return _beside(served) / output.relative_to(served) if served else _beside(output)


def _beside(served: Path) -> Path:
    return served.with_name(f"{served.name}.private")


def refuse_other_report(path: Path) -> None:
    """Raise `StoryreelError` if something that no batch wrote is where the report will go."""
    if path.exists() and not is_report(path):
        raise StoryreelError(f"{path}: this is not a batch's report; move it, or choose another folder")


def is_report(path: Path) -> bool:
    """Return whether the file has a report's headings, even if a spreadsheet has saved it again."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.findall(r"[a-z]+", file.readline(200).decode("latin-1")) == list(Entry._fields)


class ReportWriter:
    """Writes entries to the report's CSV file."""

    def __init__(self, report: Report, file: TextIO) -> None:
        self._report, self._rows = report, csv.writer(file)
        self._rows.writerow(Entry._fields)

    def add(self, entry: Entry) -> None:
        """Write the entry, and count it in the report."""
        self._rows.writerow(map(as_text, entry))
        self._report.counts[entry.status] += 1
        if entry.status == "failed" and len(self._report.failures) < MOST_KEPT:
            self._report.failures.append(entry)
