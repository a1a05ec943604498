"""Refusing a recording whose clock is reset, in which a time names several frames."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from storyreel.core.arrays import Floats
from storyreel.core.errors import StoryreelError
from storyreel.core.time import format_seconds
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.container import exact, open_media, read_packets

STREAMS = ("mpegts", "mpeg", "flv")
"""Formats with no index, in which the clock may be reset anywhere."""
_REORDERED = 4
_VOTERS = 5
"""Packets on each side of a step, by which damaged or reordered timestamps are outvoted."""
_BACK, _FORWARD = 0.1, 12 * 3600
"""Seconds. FFmpeg reads a long step back as the clock wrapping round, which is a leap of a day."""


def refuse_clock_reset(path: Path, stream: int, format: str) -> None:
    """Raise `StoryreelError` if the stream's time runs backwards anywhere. The whole file is read, once."""
    cache = Cache("clock resets", fingerprint(path), stream)
    if not (found := cache.get("all")):
        cache.put("all", found := {"times": _resets(_packet_times(path, stream))})
    if len(found["times"]):
        # FFmpeg mends the clock of no other format: it would drop footage instead.
        remedy = (
            "remux it first, as with: ffmpeg -i FILE -c copy whole.mkv"
            if format.startswith("mpeg")
            else "give those recordings as separate files"
        )
        when = format_seconds(found["times"][0])
        raise StoryreelError(
            f"{path}: its clock is reset after {when}, as when recordings are joined; {remedy}"
        )


def _packet_times(path: Path, index: int) -> Floats:
    with open_media(path, parse=False) as container:
        stream = container.streams[index]
        ticks = (p.pts if p.dts is None else p.dts for p in read_packets(container, stream))
        return np.fromiter((tick for tick in ticks if tick is not None), float) * float(
            exact(stream.time_base)
        )


def _resets(times: Floats) -> Floats:
    """How long the clock had run before each step back that lasts."""
    if len(times) < 2 * _VOTERS:
        return times[:0]
    steps, usual_step = np.diff(times), np.median(np.diff(np.unique(times), prepend=times.min()))
    drift = times - usual_step * np.arange(len(times))
    level = np.median(sliding_window_view(drift, _VOTERS), axis=1)
    places = np.arange(_VOTERS - 1, len(times) - _VOTERS)
    jumps = np.stack([steps[places], level[_VOTERS:] - level[:-_VOTERS]])
    return (
        times[places[((jumps < -max(_BACK, _REORDERED * usual_step)) | (jumps > _FORWARD)).all(axis=0)]]
        - level[0]
    )
