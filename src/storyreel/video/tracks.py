"""A file's sound tracks, and which of them a viewer would expect to hear."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition

from storyreel.video.container import exact, packets_from

_FOR_SOME_LISTENERS = Disposition.visual_impaired | Disposition.descriptions | Disposition.comment
_DESCRIBED = ("nar", "qad")
"""The language codes under which broadcasters send audio description."""
_PLACES, _PACKETS = 16, 50
_SILENT = 3e-4
"""The span of samples, out of 2, that dither alone reaches."""


class Track(NamedTuple):
    """One sound track."""

    stream: int
    rate: int
    channels: int
    is_default: bool
    """It is used unless another is asked for."""


def tracks_of(
    container: InputContainer, sounds: Sequence[Any], start: Fraction, seconds: float
) -> tuple[Track, ...]:
    """Return the tracks of these streams. The default is the file's, unless that is silent or a narration."""
    ranked = sorted(sounds, key=lambda one: (_is_narration(one), not one.disposition & Disposition.default))
    shapes = [(one.index, one.codec_context.sample_rate, one.codec_context.channels) for one in sounds]
    audible = (one for one in ranked if len(ranked) == 1 or _is_audible(container, one, start, seconds))
    chosen = [next(audible, first).index for first in ranked[:1]]
    return tuple(Track(*shape, shape[0] in chosen) for shape in shapes)


def _is_narration(stream: Any) -> bool:
    return bool(stream.disposition & _FOR_SOME_LISTENERS) or stream.metadata.get("language") in _DESCRIBED


def _is_audible(container: InputContainer, stream: Any, start: Fraction, seconds: float) -> bool:
    for place in range(_PLACES):
        tick = int((start + seconds * place / _PLACES) / exact(stream.time_base))
        for packet in islice(packets_from(container, stream, tick), _PACKETS):
            try:
                if any(_span(frame) > _SILENT for frame in stream.codec_context.decode(packet)):
                    return True
            except av.FFmpegError:
                continue
    return False


def _span(frame: Any) -> float:
    samples = frame.to_ndarray()
    full_scale = 1 if samples.dtype.kind == "f" else 2 ** (frame.format.bits - 1)
    return (float(samples.max()) - float(samples.min())) / full_scale
