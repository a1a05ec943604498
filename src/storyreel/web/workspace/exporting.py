"""Writing a project's exports, and the list of them that outlives the page."""

import json
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from threading import Lock

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress
from storyreel.exports import format_of
from storyreel.exports.event_table import event_table
from storyreel.storage.files import read_json, remove_leftovers, validated, write_text
from storyreel.web.workspace.folder import EXPORTS, WORK, Folder
from storyreel.web.workspace.outcomes import with_outcomes
from storyreel.web.workspace.session import Work
from storyreel.web.workspace.stopping import Interrupted

EVENT_TABLE = ".events.csv"
_PAGES = (".md", ".html")
_one_at_a_time = Lock()
"""Rendering uses every core, and Python's record of warnings is not a thread's own."""

Writer = Callable[[Path, Progress], object]


@dataclass(frozen=True)
class Export:
    name: str
    time: float
    notes: tuple[str, ...] = ()
    """What the user should know of the file, such as damage in the recording."""
    is_finished: bool = False
    """An export that failed is not listed, so one that is not finished was cut off with the app."""


def writer(work: Work, suffix: str) -> Writer:
    """Return what writes this work in a format. Calling it needs the session no longer."""
    if suffix == EVENT_TABLE:
        table = event_table(work.analysis.timeline)
        return lambda path, progress: write_text(path, table)
    if suffix not in format_of(Path(f"reel{suffix}")).suffixes:
        raise StoryreelError(f"there is no format {suffix!r}")
    if work.reel.problem:
        raise StoryreelError(work.reel.problem)
    plan = work.reel.final()
    return (with_outcomes(plan, work.analysis.timeline) if suffix in _PAGES else plan).save


class Exports:
    """The exports of one project."""

    def __init__(self, folder: Folder, project: str) -> None:
        self._folder, self._project = folder, project

    def listed(self) -> list[Export]:
        """Return the exports, the latest first, without those whose files have been removed."""
        stored = validated(list[Export], read_json(self._path), self._path) if self._path.exists() else []
        return [one for one in stored if not one.is_finished or self._folder.path(EXPORTS, one.name).exists()]

    def make(self, stem: str, suffix: str, write: Writer, progress: Progress) -> Export:
        """Write a file that replaces nothing, and list it."""
        with _turn(progress), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            path = self._folder.unused(EXPORTS, stem, suffix)
            listed = self.listed()
            remove_leftovers(path.with_name(one.name) for one in listed if not one.is_finished)
            earlier = [one for one in listed if one.is_finished]
            export = Export(path.name, time.time())
            self._store([export, *earlier])
            try:
                write(path, progress)
            except BaseException as error:
                if not isinstance(error, Interrupted):
                    self._store(earlier)
                raise
            notes = (self._folder.plain(str(one.message)) for one in caught if one.category is UserWarning)
            export = replace(export, notes=tuple(dict.fromkeys(notes)), is_finished=True)
            self._store([export, *earlier])
        return export

    @property
    def _path(self) -> Path:
        return self._folder.path(WORK, "exports", f"{self._project}.json")

    def _store(self, exports: list[Export]) -> None:
        write_text(self._path, json.dumps(list(map(asdict, exports))))


@contextmanager
def _turn(progress: Progress) -> Iterator[None]:
    while not _one_at_a_time.acquire(timeout=0.2):
        progress("Waiting for an earlier export", 0.0)
    try:
        yield
    finally:
        _one_at_a_time.release()
