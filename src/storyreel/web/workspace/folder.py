"""The one folder that the app may read and write. Every name from outside goes through `Folder.path`."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.feeds import UNREAD_SUFFIXES, is_feed
from storyreel.storage.file_names import safe_name

DEMO, EXPORTS, VIEWERS, WORK = "demo", "exports", "viewers", ".storyreel"
MOST_LISTED, MOST_FOLDERS, DEEPEST = 500, 200, 2
_MEDIA = re.compile(
    r"\.(mp4|m4v|mov|mkv|webm|ts|mts|m2ts|mpg|mpeg|avi|flv|wmv|mxf|ogv|3gp|m4a|mp3|wav|flac|ogg|opus|aac)"
)
_OTHER_KINDS = dict.fromkeys((".png", ".jpg", ".jpeg", ".webp"), "picture") | dict.fromkeys(
    (".toml", ".owl"), "settings"
)


class Missing(StoryreelError):
    """Nothing of that name is there, or it lies outside the folder. Callers are not told which."""


@dataclass(frozen=True)
class Entry:
    """A file in the folder that the app can use."""

    name: str
    """Relative to the folder, with forward slashes."""
    kind: str
    """As `kind_of` gives it."""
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
        """Return the files that the app can use. Pictures and settings come last, and crowd none out."""
        found = (
            Entry(self.name_of(path), kind, path.stat().st_size)
            for path in self._files()
            if (kind := kind_of(path.name)) and self._holds(path) and path.is_file()
        )
        return sorted(found, key=lambda entry: entry.kind not in ("video", "feed"))[:MOST_LISTED]

    def unused(self, folder: str, stem: str, suffix: str) -> Path:
        """Return a path with this stem and suffix, changed if needed so that it replaces no file."""
        names = (
            f"{safe_name(stem) or 'untitled'}{f'-{number}' if number > 1 else ''}{suffix}"
            for number in count(1)
        )
        place = self.path(folder)
        return next(place / name for name in names if not os.path.lexists(place / name))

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
    """Return "feed", "video", "picture" or "settings" according to the file's name, or None."""
    suffix = Path(name).suffix.lower()
    if is_feed(name):
        return None if suffix in UNREAD_SUFFIXES else "feed"
    return "video" if _MEDIA.fullmatch(suffix) else _OTHER_KINDS.get(suffix)


def _is_shown(name: str) -> bool:
    """Not hidden, and in an encoding that can be sent to a browser."""
    return not name.startswith(".") and not re.search("[\ud800-\udfff]", name)
