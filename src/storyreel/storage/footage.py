"""Naming a cut's videos without the machine's folders, finding them again, and checking them."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePosixPath

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Clip
from storyreel.core.remedies import option
from storyreel.storage.cache import cache_folder
from storyreel.storage.files import write_text
from storyreel.storage.fingerprint import has_content

VIDEO_SUFFIXES = frozenset(
    [
        ".mp4",
        ".m4v",
        ".mov",
        ".qt",
        ".3gp",
        ".3g2",
        ".mkv",
        ".webm",
        ".avi",
        ".mts",
        ".m2ts",
        ".m2t",
        ".ts",
        ".mpg",
        ".mpeg",
        ".vob",
        ".mod",
        ".tod",
        ".dv",
        ".wmv",
        ".asf",
        ".flv",
        ".mxf",
        ".ogv",
    ]
)


def relative_name(file: str | Path, folder: Path) -> str | None:
    """Return the way from `folder` to a file in or below it, or directly in a folder above it.

    The way to any other file would name the machine's folders, and is None.
    """
    home, folder = Path(os.path.realpath(Path(file).parent)), Path(os.path.realpath(folder))
    if home.is_relative_to(folder) or folder.is_relative_to(home):
        return Path(os.path.relpath(home / Path(file).name, folder)).as_posix()
    return None


def distinct_names(files: Iterable[str | Path]) -> dict[str, str]:
    """Return each file's name, with only as many of its folders as tell it from the others."""
    parts = {str(file): Path(os.path.abspath(file)).parts for file in files}
    names = {}
    for file, own in parts.items():
        rivals = [other for other in parts.values() if other[-1] == own[-1] and other != own]
        depth = 1 + max((shared_ending(own, other) for other in rivals), default=0)
        names[file] = str(PurePosixPath(*own[-depth:]))
    return names


def portable_names(files: Collection[str], folder: Path) -> dict[str, str]:
    """Return a name for each file, in a cut that is saved in `folder` and may be passed on."""
    return {file: relative_name(file, folder) or name for file, name in distinct_names(files).items()}


def shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    """Return how many last parts two paths have in common."""
    return sum(takewhile(bool, map(eq, reversed(one), reversed(other))))


def remember(video: Path, fingerprint: str) -> None:
    """Note in this user's cache where a video lies, for a plan that holds only its name."""
    _remember(_note(video.name, fingerprint), video.absolute())


def locate(folder: Path, name: str, fingerprint: str | None) -> Path:
    """Return the video that a plan in `folder` means: the one with its content, or else with its name."""
    if not fingerprint or has_content(folder / name, fingerprint):
        return folder / name
    known = [folder / name]
    with suppress(OSError, ValueError):
        known.append(Path(_note(Path(name).name, fingerprint).read_text("utf-8")))
    same = (file for file in (*known, *_next_door(folder, name)) if has_content(file, fingerprint))
    return next(same, None) or next(filter(os.path.isfile, known), known[0])


def refuse_replaced(clips: Iterable[Clip]) -> None:
    """Raise `StoryreelError` if a clip's video is there, but is not the one that it was cut from."""
    for video, fingerprint in dict.fromkeys((clip.video, clip.fingerprint) for clip in clips):
        if video and fingerprint and os.path.isfile(video) and not has_content(Path(video), fingerprint):
            raise StoryreelError(
                f"{video}: this is not the video that the plan was cut from, as it has been changed or "
                f"replaced; cut it again, or render with the video that you mean as {option('video')}"
            )


def _next_door(folder: Path, name: str) -> Iterator[Path]:
    with suppress(OSError):
        yield from (neighbour / Path(name).name for neighbour in sorted(folder.parent.iterdir()))


def _note(name: str, fingerprint: str) -> Path:
    return cache_folder() / "places" / hashlib.sha256(ascii((name, fingerprint)).encode()).hexdigest()[:32]


@lru_cache(maxsize=8192)  # A batch saves many plans of one video.
def _remember(note: Path, video: Path) -> None:
    with suppress(StoryreelError, UnicodeError):
        write_text(note, str(video))
