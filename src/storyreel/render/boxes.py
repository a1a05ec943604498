"""The one change to a finished MP4's header that FFmpeg has no option for."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_ENABLED = 1


def switch_off_subtitles(path: Path) -> None:
    """Leave the subtitle track for a viewer to turn on. FFmpeg enables the first track of every kind."""
    with path.open("r+b") as file:
        for track in _boxes(file, (0, path.stat().st_size), b"moov", b"trak"):
            file.seek(next(_boxes(file, track, b"mdia", b"hdlr"))[0] + 8)
            if file.read(4) == b"sbtl":
                flags_at = file.seek(next(_boxes(file, track, b"tkhd"))[0] + 3)
                flags = file.read(1)[0]
                file.seek(flags_at)
                file.write(bytes([flags & ~_ENABLED]))


def _boxes(file: BinaryIO, within: tuple[int, int], name: bytes, *inner: bytes) -> Iterator[tuple[int, int]]:
    """Yield where the content of each box at this path of names begins and ends."""
    at, end = within
    while at + 8 <= end:
        file.seek(at)
        size, found = struct.unpack(">I4s", file.read(8))
        if size < 8:  # Only the media can be so large as to need another form, and it comes last.
            return
        if found == name:
            yield from _boxes(file, (at + 8, at + size), *inner) if inner else [(at + 8, at + size)]
        at += size
