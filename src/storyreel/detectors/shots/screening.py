"""Ruling out a change of shot from packets and keyframes, for far less than decoding every frame costs."""

from functools import cache
from itertools import pairwise
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from storyreel.core.arrays import Array
from storyreel.detectors.shots.thumbnails import palette
from storyreel.video.container import Packet, packets_from
from storyreel.video.probe import Source

_LONGEST_GOP = 5
"""Seconds. In a longer one, there is time to cut away and come back."""
_SAME_LAYOUT, _SAME_PALETTE = 20.0, 0.33
"""The most by which one shot's keyframes differ: in their cells out of 255, and in their palettes."""
_MAY_BE_NEW, _LIKELY_NEW = 0.3, 0.8
"""A new shot's first frame has nothing to be predicted from, so it is such a share of the next keyframe."""
_COLLAPSE = 0.2
"""Unless it is nearly blank: then frames shrink to this share of their size."""
_NEIGHBOURS = 5


def dots(frame: Any, shrinker: VideoReformatter) -> Array:
    """Return 96 x 54 of a frame's pixels, in RGB."""
    pixels: Array = shrinker.reformat(frame, 96, 54, "rgb24", interpolation="POINT", threads=1).to_ndarray()
    return pixels


def cells(pixels: Array) -> Array:
    """Return `dots` averaged into 32 x 18 cells."""
    means: Array = pixels.reshape(18, 3, 96, 3).sum(1, np.float32).reshape(18, 32, 3, 3).sum(2) / 9
    return means


def suspect_part(
    container: InputContainer, source: Source, first: int, last: int, shrinker: VideoReformatter
) -> tuple[int, int] | None:
    """Return the part of these timestamps in which a shot may begin, or None if they lie in one shot."""
    stream: Any = container.streams[source.video_stream or 0]
    reach, margin = (round(time / source.time_base) for time in (_LONGEST_GOP, _NEIGHBOURS / source.rate))
    keys: list[Packet] = []
    between: list[Packet] = []
    for packet in packets_from(container, stream, first):
        if packet.pts is None or not (keys or packet.is_keyframe):
            return first, last
        if keys and packet.pts > max(keys[-1].pts + reach, last + 2 * margin):
            break
        if packet.is_keyframe:
            keys.append(packet)
            if packet.pts >= last:
                break
        elif first < packet.pts <= last + margin:  # A cut among B-frames shows in the frame after them.
            between.append(packet)
    if not keys:
        return first, last
    shares = [packet.size / keys[-1].size for packet in between]
    weights = {
        packet.pts: share for packet, share in zip(between, shares, strict=True) if share > _MAY_BE_NEW
    }
    weights |= {key.pts: 0.0 for key in keys if first < key.pts < last}
    runs = [sum(shares[at : at + _NEIGHBOURS]) for at in range(len(shares) - _NEIGHBOURS + 1)]
    if not runs or min(runs) < _COLLAPSE * max(runs):
        weights = dict.fromkeys([first + 1, *(p.pts for p in between if p.pts < last), last], 0.0) | weights
    pictures = cache(lambda place: _picture(keys[place], stream.codec_context, shrinker))
    for place, (old, new) in enumerate(pairwise(keys)):
        within = [tick for tick in weights if old.pts < tick <= new.pts]
        doubtful = (
            within and new.pts - old.pts <= reach and max(map(weights.__getitem__, within)) < _LIKELY_NEW
        )
        if doubtful and _look_alike(pictures(place), pictures(place + 1)):
            weights = {tick: weight for tick, weight in weights.items() if tick not in within}
    if not weights:
        return None
    return max(first, min(weights) - margin), min(last, max(weights) + margin)


def _picture(key: Packet, decoder: Any, shrinker: VideoReformatter) -> Array | None:
    try:
        frames = [*decoder.decode(key), *decoder.decode(None)]
    except av.FFmpegError:
        frames = []
    decoder.flush_buffers()
    return dots(frames[-1], shrinker) if frames else None


def _look_alike(old: Array | None, new: Array | None) -> bool:
    return bool(
        old is not None
        and new is not None
        and np.abs(cells(new) - cells(old)).mean() < _SAME_LAYOUT
        and np.linalg.norm(palette(new) - palette(old)) < _SAME_PALETTE
    )
