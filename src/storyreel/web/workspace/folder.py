"""The one folder that the app may read and write. Every name from outside goes through `Folder.path`."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import BinaryIO

from storyreel.core.errors import StoryreelError
from storyreel.feeds import is_feed
from storyreel.storage.file_names import safe_name
from storyreel.storage.files import LARGEST_TEXT, atomic

DEMO, EXPORTS, VIEWERS, WORK = "demo", "exports", "viewers", ".storyreel"
LARGEST_VIDEO = 64 * 2**30
SPARE_DISK = 256 * 2**20
MOST_LISTED, MOST_FOLDERS, DEEPEST = 500, 200, 2
_MEDIA = re.compile(
    r"\.(mp4|m4v|mov|mkv|webm|ts|mts|m2ts|mpg|mpeg|avi|flv|wmv|mxf|ogv|3gp|m4a|mp3|wav|flac|ogg|opus|aac)"
)


class Missing(StoryreelError):
    """Nothing of that name is there, or it lies outside the folder. Callers are not told which."""


class TooLarge(StoryreelError):
    """An upload over its limit, or over the room on the disk."""


@dataclass(frozen=True)
class Entry:
    """A video or a feed in the folder."""

    name: str
    """Relative to the folder, with forward slashes."""
    kind: str
    """video or feed."""
    size: int


class Folder:
    """The served folder. Its methods refuse any path that leads outside it."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise StoryreelError(f"{root}: no such folder; name the folder that holds your videos")
        self.root = root.resolve()

    def path(self, *parts: str) -> Path:
        """Return a path that is inside the folder even after links are followed. It need not exist yet."""
        path = self.root.joinpath(*parts)
        if not self._holds(path):
            raise Missing(f"{'/'.join(parts)} is not in the app's folder")
        return path

    def file(self, name: str) -> Path:
        """Return the path of a file that exists and is not hidden, or raise `Missing`."""
        path = self.path(name)
        if not os.path.isfile(path) or any(part.startswith(".") for part in Path(name).parts):
            raise Missing(f"{name} is not in the app's folder")
        return path

    def name_of(self, path: Path) -> str:
        """Return a path's name relative to the folder."""
        return path.relative_to(self.root).as_posix()

    def plain(self, message: str) -> str:
        """Return the message with the folder's own path removed from its file names."""
        return message.replace(f"{self.root}{os.sep}", "")

    def entries(self) -> list[Entry]:
        """Return the folder's videos and feeds."""
        found = (
            Entry(self.name_of(path), kind, path.stat().st_size)
            for path in self._files()
            if (kind := kind_of(path.name)) and self._holds(path) and path.is_file()
        )
        return list(islice(found, MOST_LISTED))

    def unused(self, folder: str, stem: str, suffix: str) -> Path:
        """Return a path with this stem and suffix, changed if needed so that it replaces no file."""
        names = (
            f"{safe_name(stem) or 'untitled'}{f'-{number}' if number > 1 else ''}{suffix}"
            for number in count(1)
        )
        place = self.path(folder)
        return next(place / name for name in names if not os.path.lexists(place / name))

    @contextmanager
    def receiving(self, name: str, size: int) -> Iterator[tuple[BinaryIO, Path]]:
        """Yield a file to write an upload to, and the path that it gets once it is complete."""
        kind = kind_of(name)
        if not kind:
            raise StoryreelError(f"{name} is neither a video nor a feed of events that storyreel can read")
        limit = LARGEST_VIDEO if kind == "video" else LARGEST_TEXT
        if size > limit:
            raise TooLarge(f"{name} is over the limit of {limit / 2**20:,.0f} MB for adding a {kind} here")
        if size > shutil.disk_usage(self.root).free - SPARE_DISK:
            raise TooLarge(
                f"there is no room on the disk for a copy of {name}; move it into the folder instead"
            )
        path = self.unused("", Path(name).stem, Path(name).suffix)
        path.touch(exist_ok=False)  # Holds the name against another upload.
        try:
            with atomic(path) as scratch, scratch.open("wb") as file:
                yield file, path
        except BaseException:
            path.unlink()
            raise

    def _holds(self, path: Path) -> bool:
        try:
            return path.resolve().is_relative_to(self.root)
        except (OSError, RuntimeError, ValueError):
            return False

    def _files(self) -> Iterator[Path]:
        for place, folders, files in islice(os.walk(self.root), MOST_FOLDERS):
            depth = len(Path(place).relative_to(self.root).parts)
            ours = () if depth else (EXPORTS, VIEWERS)
            folders[:] = sorted(
                name for name in folders if depth < DEEPEST and _is_shown(name) and name not in ours
            )
            yield from (Path(place, name) for name in sorted(files, key=str.casefold) if _is_shown(name))


def kind_of(name: str) -> str | None:
    """Return "feed" or "video" according to the file's name, or None if it is neither."""
    return "feed" if is_feed(name) else "video" if _MEDIA.fullmatch(Path(name).suffix.lower()) else None


def _is_shown(name: str) -> bool:
    """Not hidden, and in an encoding that can be sent to a browser."""
    return not name.startswith(".") and not re.search("[\ud800-\udfff]", name)
