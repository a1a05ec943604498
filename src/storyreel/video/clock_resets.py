"""Refusing a transport or program stream whose clock is reset, in which a time names several frames."""

from itertools import islice, pairwise
from pathlib import Path
from statistics import median_low

import av
from av.container import InputContainer
from av.stream import Stream

from storyreel.core.errors import StoryreelError
from storyreel.video.container import exact, read_packets

_FORMATS = ("mpegts", "mpeg")
_EVEN_PLACES, _FIRST_PLACE, _GROWTH = 64, 2**15, 1.25
_PACKETS = 3
"""Read at each place, so that one damaged timestamp is outvoted."""
_BACK, _FORWARD = 0.5, 12 * 3600
"""Seconds. FFmpeg reads a long step back as the clock wrapping round, which is a leap of a day."""


def refuse_clock_reset(container: InputContainer, stream: Stream, path: Path, size: int) -> None:
    """Raise `StoryreelError` if the stream's time runs backwards between any two of a hundred places."""
    if container.format.name not in _FORMATS:
        return
    # Places that grow by a quarter find a clock that starts again, however soon it does so.
    places = {size * part // _EVEN_PLACES for part in range(_EVEN_PLACES)}
    place = float(_FIRST_PLACE)
    while place < size:
        places |= {int(place), size - int(place)}
        place *= _GROWTH
    times = [time for place in sorted(places) if (time := _time_at(container, stream, place)) is not None]
    if any(not -_BACK < later - earlier < _FORWARD for earlier, later in pairwise(times)):
        raise StoryreelError(
            f"{path}: its clock is reset part-way, as when recordings are joined; remux it first, "
            "as with: ffmpeg -i FILE -c copy whole.mkv"
        )


def _time_at(container: InputContainer, stream: Stream, place: int) -> float | None:
    try:
        container.seek(place, unsupported_byte_offset=True)
    except av.FFmpegError:
        return None
    stamps = (packet.dts for packet in read_packets(container, stream) if packet.dts is not None)
    ticks = list(islice(stamps, _PACKETS))
    return float(median_low(ticks) * exact(stream.time_base)) if len(ticks) == _PACKETS else None
