"""The footage in a folder, apart from everything else that a camera or its owner leaves there."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.storage.footage import VIDEO_SUFFIXES
from storyreel.video.container import open_media
from storyreel.video.order import by_number
from storyreel.video.probe import Source, probe

MOST_VIDEOS, MOST_FILES = 2000, 200_000
_HLS_SEGMENT = re.compile(r"[0-9a-f]{24}\.ts")


def videos_in(folder: Path) -> tuple[list[Path], list[str]]:
    """Return the videos in and below a folder in order of name, and why each other one is left out."""
    files = list(islice(_files(folder), MOST_FILES + 1))
    found = [
        file
        for file in files
        if file.suffix.lower() in VIDEO_SUFFIXES and not _HLS_SEGMENT.fullmatch(file.name)
    ]
    if len(found) > MOST_VIDEOS or len(files) > MOST_FILES:
        raise StoryreelError(
            f"{folder}: over the limit of {MOST_VIDEOS:,} videos or {MOST_FILES:,} files; give a smaller one"
        )
    kept: dict[str, Path] = {}
    left_out = []
    for file in sorted(found, key=by_number):
        try:
            source = probe(file)
            if not source.has_video:
                why = "it has no picture"
            elif is_reel(source):
                why = "it is an earlier reel"
            elif (first := kept.setdefault(source.fingerprint, file)) != file:
                why = f"it is a copy of {first.name}"
            else:
                continue
        except StoryreelError as error:
            why = str(error).partition(f"{file.name}: ")[2].partition(";")[0]
        left_out.append(f"{file.relative_to(folder).as_posix()} is left out: {why}.")
    if not kept:
        raise StoryreelError(
            " ".join([f"{folder}: no video to cut in this folder; give another.", *left_out[:1]])
        )
    return list(kept.values()), left_out


def is_reel(source: Source, clips: int = 1) -> bool:
    """Return whether storyreel made this file: it has a chapter for each clip, and no encoder or date."""
    if source.format != "mov":
        return False
    with open_media(source.path) as container:
        return len(container.chapters()) >= clips and {"encoder", "creation_time"}.isdisjoint(
            container.metadata
        )


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "@", "$"))]  # Previews and bins.
        yield from (Path(parent, name) for name in names if not name.startswith("."))
