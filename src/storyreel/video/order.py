"""The order in which files were filmed."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storyreel.video.probe import Source

_GOPRO = re.compile(r"(?<![a-z])g(?:opr|[hxp](\d\d))(\d{4})(?!\d)", re.IGNORECASE)
_HEXADECIMAL = re.compile(r"mov([0-9a-f]{3})\.[mt]od", re.IGNORECASE)
_COUNTER = re.compile(r"[a-z_](\d{4})$", re.IGNORECASE)
_WRAPPED = 500
_NAMED_TIME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:\D{0,4}(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)|(?!\d))"
)


def chunks_in_order(videos: Sequence[Path], filmed_at: Callable[[Path], float | None]) -> list[Path]:
    """Return a recording's files as given, unless they are in alphabetical order: then by their numbers.

    That is how a shell lists `p*.mp4`: p1, p10, p2. Any other order was chosen, and is kept.
    """
    if not videos or not is_listing(videos):
        return list(videos)
    if not _is_series(videos):
        return [video for run in _numbered_runs(videos) for video in sorted(run, key=by_number)]
    ordered = sorted(videos, key=by_number)
    counts = [int(found[1]) for video in videos if video.is_file() and (found := _COUNTER.search(video.stem))]
    # Dates may be those of an export, so they count only where a camera's counter may have wrapped round.
    if len(counts) == len(videos) and max(counts) - min(counts) > _WRAPPED and all(map(filmed_at, videos)):
        ordered.sort(key=lambda video: filmed_at(video) or 0.0)
    return ordered


def is_listing(videos: Sequence[Path]) -> bool:
    """Return whether the files are in an order in which a shell lists them."""
    return any(
        list(videos) == sorted(videos, key=lambda video: form(str(video)))
        for form in (str, str.lower, _letters)
    )


def _numbered_runs(videos: Sequence[Path]) -> list[list[Path]]:
    """The neighbours whose names begin alike, and first differ in a number."""
    runs = [[videos[0]]]
    for earlier, later in pairwise(videos):
        one, other = (by_number(Path(video.name)) for video in (earlier, later))
        first = next((a for a, b in zip(one, other, strict=False) if a != b), "")
        if isinstance(first, int) and earlier.parent == later.parent and (one[0] or len(videos) > 2):
            runs[-1].append(later)
        else:
            runs.append([later])
    return runs


def filming_order(sources: Sequence["Source"]) -> list[int]:
    """Return the indexes of these files from the first filmed to the last.

    The evidence is the camera's own tag, then a date in the name, and then the file's date. A file with none
    stays behind the one that it follows now.
    """
    times = [source.filmed_at or _named_time(source.path) for source in sources]
    if not _is_series([source.path for source in sources]) and _dated_as_filmed(sources):
        times = [
            time or _modified(source) - source.duration for time, source in zip(times, sources, strict=True)
        ]
    latest, known = 0.0, []
    for time in times:
        known.append(latest := time or latest)
    return sorted(range(len(sources)), key=known.__getitem__)


def by_number(video: Path) -> list[str | int]:
    """Return a key that sorts names by the numbers in them. A GoPro names the chunk before the recording."""
    stem = _GOPRO.sub(lambda gopro: f"gopro{gopro[2]}-{gopro[1] or 0}", video.stem)
    if camcorder := _HEXADECIMAL.fullmatch(video.name):
        stem = f"mov{int(camcorder[1], 16)}"
    parts = re.split(r"([0-9]+)", str(video.parent / stem).casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _is_series(videos: Sequence[Path]) -> bool:
    """Whether the names differ only in their numbers. The first of a series may have none."""
    return len({"".join(filter(str.isalpha, "".join(map(str, by_number(one)[::2])))) for one in videos}) == 1


def _letters(name: str) -> str:
    """A name as most locales compare it."""
    return "".join(filter(str.isalnum, name.lower()))


def _named_time(path: Path) -> float | None:
    found = _NAMED_TIME.search(path.stem)
    if not found:
        return None
    year, month, day, hour, minute, second = map(int, found.groups("12"))
    try:
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()
    except ValueError:
        return None


def _modified(source: "Source") -> float:
    return source.stamp[1] / 1e9


def _dated_as_filmed(sources: Sequence["Source"]) -> bool:
    """Copies are dated one straight after another, but a camera needs a file's length in which to make it."""
    ordered = sorted(sources, key=_modified)
    return all(
        _modified(later) - _modified(earlier) >= max(later.duration, 1)
        for earlier, later in pairwise(ordered)
    )
