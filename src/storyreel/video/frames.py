"""Decoding frames, and the packets that they need."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import av
from av import VideoFrame
from av.container import InputContainer

from storyreel.core.errors import StoryreelError
from storyreel.video.container import Packet, open_media, packets_from
from storyreel.video.display import SDR, DisplayFilter
from storyreel.video.pixel_shape import ShapeKeeper
from storyreel.video.probe import Source

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_FRAMES_REORDERED = 4
_KEYFRAMES_BACK = 2


def video_packets(container: InputContainer, source: Source, start: int, end: int) -> Iterator[Packet]:
    """Yield the packets needed to show the timestamps from `start` up to `end`, in decoding order."""
    if source.video_stream is None:
        raise StoryreelError(f"{source.path}: it has sound but no picture; give a video")
    # Apple's files may show a frame before its decoding time, so the search runs on a little.
    last = end + _margin(source)
    later: list[Packet] = []
    for packet in packets_from(container, container.streams[source.video_stream], start):
        if packet.dts is not None and packet.dts >= last:
            return
        later.append(packet)
        if packet.pts is None or packet.pts < end:
            yield from later
            later = []


def decode(
    container: InputContainer,
    source: Source,
    start: int,
    end: int,
    threads: int = 1,
    on_damage: Callable[[int], None] = lambda tick: None,
) -> Iterator[VideoFrame]:
    """Yield the stored frames with timestamps from `start` up to `end`, skipping any that are damaged."""
    decoder: Any = container.streams[source.video_stream or 0].codec_context
    if not decoder.is_open:
        decoder.thread_count, decoder.thread_type = threads, "AUTO"
    shape = ShapeKeeper(source, decoder)
    for frame in _recovered(container, source, start, end, on_damage):
        wanted = start <= frame.pts < end
        if frame.is_corrupt:
            on_damage(frame.pts)
        if wanted or frame.key_frame:
            frame = shape.fitted(frame)
        if wanted:
            yield frame


def _recovered(
    container: InputContainer, source: Source, start: int, end: int, on_damage: Callable[[int], None]
) -> Iterator[Any]:
    """Frames from the latest keyframe that gives a whole picture by `start`.

    A stream that refreshes gradually shows nothing for a while after the keyframe that decoding begins at.
    """
    since = start - (source.stamp_lead or 0)
    for earlier in range(_KEYFRAMES_BACK, -1, -1):
        packets = video_packets(
            container, source, since, end + _margin(source) * (source.stamp_lead is not None)
        )
        if (key := next(packets, None)) is None:
            return
        frames = _decoded(source, chain([key], packets), key.stream.codec_context, start, end, on_damage)
        first = list(islice(frames, 1))
        at_start = key.pts is None or key.pts <= source.tick(0)
        if (
            at_start
            or not earlier
            or (first and first[0].pts <= max(start, key.pts + (source.stamp_lead or 0)))
        ):
            yield from chain(first, frames)
            return
        since = key.pts - 1


def _decoded(
    source: Source,
    packets: Iterable[Packet],
    decoder: Any,
    start: int,
    end: int,
    on_damage: Callable[[int], None],
) -> Iterator[Any]:
    stamps: list[int] = []
    skips = _can_skip(source)
    for packet in chain(packets, [None]):
        tick = start if packet is None or packet.pts is None else packet.pts
        if source.stamp_lead is not None and packet is not None:
            # The stamps are dealt out again in rising order, so the decoder must hide no frame.
            heappush(stamps, tick + source.stamp_lead)
            packet = av.Packet(bytes(packet)) if packet.is_discard else packet
        elif skips:
            decoder.skip_frame = "DEFAULT" if start <= tick < end else "NONREF"
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            frames = []
            on_damage(tick)
        for frame in frames:
            if stamps:
                frame.pts = heappop(stamps)
            if frame.pts is not None:
                yield frame


def _can_skip(source: Source) -> bool:
    """Whether a frame that is marked as no reference is needed by none. A higher HEVC layer may need it."""
    record = source.codec_header
    has_one_layer = len(record) > 21 and record[0] == 1 and record[21] >> 3 & 7 == 1
    return source.codec == "h264" or (source.codec == "hevc" and has_one_layer)


def _margin(source: Source) -> int:
    """Ticks by which the order of decoding may differ from that of showing."""
    return round(_FRAMES_REORDERED / source.rate / source.time_base)


def frames_between(
    source: Source, start: float = 0.0, end: float | None = None
) -> Iterator[tuple[float, VideoFrame]]:
    """Yield (video time, stored frame) for each frame that begins from `start` up to `end`. See `upright`."""
    with open_media(source.path) as container:
        for frame in decode(container, source, *_ticks(source, start, end), threads=0):
            yield float(source.time(frame.pts or 0)), frame


def upright(source: Source, width: int | None = None) -> Callable[[VideoFrame], "NDArray[np.uint8]"]:
    """Return a function from stored frames to RGB arrays: upright, in square pixels, and tone-mapped."""
    size = (width, max(1, round(width * source.height / source.width))) if width else source.size
    display = DisplayFilter(source, size, SDR, pixel_format="rgb24", moving=False)

    def convert(frame: VideoFrame) -> Any:
        return display.push(frame)[0].to_ndarray()

    return convert


def picture(source: Source, time: float, width: int | None = None, slack: float = 0.0) -> "NDArray[np.uint8]":
    """Return the frame that is on screen at `time`, as an upright RGB array.

    A keyframe up to `slack` seconds earlier is taken in its place, which is far quicker.
    """
    tick = source.tick(max(0.0, min(time, source.duration)))
    with open_media(source.path) as container:
        begun = [t for t in _shown(video_packets(container, source, tick, tick + 1)) if t <= tick]
        is_near = slack and begun and begun[0] >= source.tick(time - slack)
        first = begun[0] if is_near else max(begun, default=tick)
        frame = next(decode(container, source, first, source.tick(source.duration), threads=0), None)
    if frame is None:
        raise StoryreelError(f"{source.path}: no frame can be read at {time:.1f} s; it is damaged there")
    return upright(source, width)(frame)


def _ticks(source: Source, start: float, end: float | None) -> tuple[int, int]:
    last = source.duration if end is None else min(end, source.duration)
    return source.tick(max(0.0, start)), source.tick(last)


def _shown(packets: Iterator[Packet]) -> Iterator[int]:
    return (packet.pts for packet in packets if packet.pts is not None and not packet.is_discard)
