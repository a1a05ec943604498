"""Files that are copied into the folder from the page. The app removes no others."""

import filecmp
import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import BinaryIO

from storyreel.core.errors import StoryreelError
from storyreel.storage.file_names import safe_name
from storyreel.storage.files import LARGEST_TEXT, atomic, read_json, validated, write_text
from storyreel.web.workspace.folder import EXPORTS, VIEWERS, WORK, Folder, kind_of
from storyreel.web.workspace.history import new_id

LARGEST_VIDEO = 64 * 2**30
SPARE_DISK = 256 * 2**20
_ABANDONED = 600.0
"""Seconds without a write, after which an upload must have been cut off with the app."""


class TooLarge(StoryreelError):
    """An upload over its limit, or over the room on the disk."""


@dataclass
class Upload:
    file: BinaryIO
    name: str = ""
    """Its name in the folder, once it is complete."""


class Uploads:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, Lock()

    @contextmanager
    def receiving(self, name: str, size: int, place: str = "") -> Iterator[Upload]:
        """Yield an upload to write to. If the folder holds its content already, it gets that file's name.

        `place` names a folder to put it in.
        """
        self._check(name, size)
        received = self._folder.path(WORK, "uploads", new_id())
        self._remove_leftovers(received.parent)
        with atomic(received) as scratch, scratch.open("wb") as file:
            upload = Upload(file)
            yield upload
        try:
            with self._lock:
                upload.name = self._same_as(received, name) or self._keep(received, name, place)
        finally:
            received.unlink(missing_ok=True)

    def names(self) -> list[str]:
        """Return the files that were copied in, and have not been replaced or edited since."""
        stored = validated(dict[str, int], read_json(self._path), self._path) if self._path.exists() else {}
        paths = {name: self._folder.root / name for name in stored}
        return [name for name, path in paths.items() if path.is_file() and _stamp(path) == stored[name]]

    def remove(self, name: str) -> None:
        """Delete the folder's copy of a file that was added from the page."""
        path = self._folder.file(name)
        if name not in self.names():
            raise StoryreelError(f"{name} may be your only copy, so the app does not remove it")
        path.unlink()

    def _check(self, name: str, size: int) -> None:
        if not (kind := kind_of(name)):
            raise StoryreelError(f"{name} is neither a video nor a feed of events that storyreel can read")
        if not size:
            raise StoryreelError(f"{name} is empty")
        limit = LARGEST_VIDEO if kind == "video" else LARGEST_TEXT
        if size > limit:
            raise TooLarge(f"{name} is over the limit of {limit / 2**20:,.0f} MB for adding a {kind} here")
        if size > shutil.disk_usage(self._folder.root).free - SPARE_DISK:
            raise TooLarge(
                f"there is no room on the disk for a copy of {name}; move it into the folder instead"
            )

    def _same_as(self, received: Path, name: str) -> str | None:
        size, suffix = received.stat().st_size, Path(name).suffix.lower()
        alike = (one.name for one in self._folder.entries() if one.size == size)
        alike = (other for other in alike if Path(other).suffix.lower() == suffix)
        return next(
            (other for other in alike if filecmp.cmp(received, self._folder.file(other), False)), None
        )

    def _keep(self, received: Path, name: str, place: str) -> str:
        place = safe_name(place)
        place = f"{place} (added)" if place.casefold() in (EXPORTS, VIEWERS) else place
        path = self._folder.unused(place, Path(name).stem, Path(name).suffix)
        path.parent.mkdir(exist_ok=True)
        received.rename(path)
        names = [*self.names(), self._folder.name_of(path)]
        write_text(self._path, json.dumps({name: _stamp(self._folder.root / name) for name in names}))
        return names[-1]

    def _remove_leftovers(self, place: Path) -> None:
        for path in place.glob(".*.part"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _ABANDONED:
                    path.unlink()

    @property
    def _path(self) -> Path:
        return self._folder.path(WORK, "added.json")


def _stamp(path: Path) -> int:
    return path.stat().st_mtime_ns
