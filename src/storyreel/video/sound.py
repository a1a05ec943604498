"""Decoded sound, placed on video time."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import chain
from math import remainder
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from storyreel.video.container import exact, open_media, packets_from
from storyreel.video.probe import Source, Track

Samples = NDArray[np.float32]

_WARM_UP = Fraction(1, 4)  # Decoders need earlier packets before their output is right.
_JITTER = 0.015  # Seconds by which a timestamp may miss its sound before it counts as a jump.
_NOTICEABLE_HOLE = 0.25


def samples(source: Source, start: float, end: float, rate: int = 16000, track: int | None = None) -> Samples:
    """Return mono sound from `start` to `end` in video time, with silence wherever the file has none."""
    first, last = round(start * rate), round(end * rate)
    chosen = source.track(track)
    if chosen is None or last <= first:
        return np.zeros(max(0, last - first), np.float32)
    with open_media(source.path) as container:
        return read_sound(container, source, chosen, first, last, rate, channels=1)[0][0]


def read_sound(
    container: InputContainer, source: Source, track: Track, first: int, last: int, rate: int, channels: int
) -> tuple[Samples, list[tuple[float, float]]]:
    """Return samples `first` up to `last` of video time, a row for each channel, and any gaps in seconds."""
    sound = np.zeros((channels, last - first), np.float32)
    holes = []
    # A track may begin after the picture does, which is no gap.
    stream = container.streams[track.stream]
    reached = max(first, round(((stream.start_time or 0) * exact(stream.time_base) - source.origin) * rate))
    for at, block in _blocks(container, source, track, first, last, rate, channels):
        if at - reached > _NOTICEABLE_HOLE * rate and at > first and reached < last:
            holes.append((max(reached, first) / rate, min(at, last) / rate))
        reached = at + block.shape[1]
        low, high = max(at, first), min(reached, last)
        if low < high:
            sound[:, low - first : high - first] = block[:, low - at : high - at]
    sound[~np.isfinite(sound)] = 0
    return sound, holes


def _blocks(
    container: InputContainer, source: Source, track: Track, first: int, last: int, rate: int, channels: int
) -> Iterator[tuple[int, Any]]:
    """(first sample, samples): blocks follow on from each other until the timestamps jump."""
    resampler: Any = None
    shape: tuple[object, ...] = ()
    expected, at = 0.0, 0
    for time, frame in _frames(container, source, track, Fraction(first, rate) - _WARM_UP):
        new_shape = (frame.format.name, frame.layout.name, frame.sample_rate)
        if new_shape != shape or abs(time - expected) > _JITTER:
            if resampler is not None:
                yield from ((at, rest.to_ndarray()) for rest in resampler.resample(None))
            layout = "mono" if channels == 1 else "stereo"
            # Floating-point mixes are not scaled down by default, so 5.1 would clip.
            options = {"rematrix_maxval": "1"} if frame.layout.nb_channels > channels else None
            resampler = av.AudioResampler("fltp", layout, rate, options=options)
            shape, expected, at = new_shape, time, round(time * rate)
        expected += frame.samples / frame.sample_rate
        frame.pts = None
        for converted in resampler.resample(frame):
            yield at, converted.to_ndarray()
            at += converted.samples
        if at >= last:
            return
    if resampler is not None:
        yield from ((at, rest.to_ndarray()) for rest in resampler.resample(None))


def _decoder(stream: Any) -> Any:
    """These keep state across a seek, such as the seed of their noise, so each reading gets its own."""
    shared = stream.codec_context
    if shared.name not in ("aac", "opus"):
        return shared
    decoder: Any = av.CodecContext.create(shared.name, "r")
    decoder.extradata, decoder.sample_rate, decoder.layout = (
        shared.extradata,
        shared.sample_rate,
        shared.layout,
    )
    decoder.options = {"pkt_timebase": str(exact(stream.time_base))}
    return decoder


def _frames(
    container: InputContainer, source: Source, track: Track, start: Fraction
) -> Iterator[tuple[float, Any]]:
    stream: Any = container.streams[track.stream]
    time_base = exact(stream.time_base)
    unit, origin = float(time_base), float(source.origin)
    # Matroska and FLV round times to a millisecond. Counting whole frames from the first undoes that, so
    # that stretches which are read apart still meet to the sample.
    rounded = time_base * track.rate > 1
    opening = next(packets_from(container, stream, stream.start_time or 0), None) if rounded else None
    decoder = _decoder(stream)
    for packet in chain(packets_from(container, stream, int((start + source.origin) / time_base)), [None]):
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            continue
        for frame in frames:
            if frame.pts is None:
                continue
            time = frame.pts * unit
            if opening is not None and opening.pts is not None:
                error = remainder(time - opening.pts * unit, frame.samples / frame.sample_rate)
                time -= error if abs(error) < 1.5 * unit else 0
            yield time - origin, _mixable(frame)


def _mixable(frame: Any) -> Any:
    """The frame; or its first two channels, if nothing says where its channels belong, as in a DV capture."""
    if _can_mix(frame.layout.name):
        return frame
    rows = frame.to_ndarray()
    rows = rows[:2] if frame.format.is_planar else rows.reshape(-1, frame.layout.nb_channels).T[:2]
    layout = "mono" if len(rows) == 1 else "stereo"
    pair = av.AudioFrame.from_ndarray(np.ascontiguousarray(rows), frame.format.planar.name, layout)
    pair.sample_rate = frame.sample_rate
    return pair


@cache
def _can_mix(layout: str) -> bool:
    try:
        trial = av.AudioFrame("s16", layout, 64)
        trial.sample_rate = 48000
        av.AudioResampler("fltp", "stereo", 44100).resample(trial)
    except (av.FFmpegError, ValueError):
        return False
    return True
