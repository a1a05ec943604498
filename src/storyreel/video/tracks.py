"""A file's sound tracks, and which of them a viewer would expect to hear."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, islice
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition

from storyreel.video.container import exact, packets_from

_FOR_SOME_LISTENERS = Disposition.visual_impaired | Disposition.descriptions | Disposition.comment
_DESCRIBED = ("nar", "qad")
"""The language codes under which broadcasters send audio description."""
_DESCRIBED_TITLE = re.compile(
    r"(?!.*\b(?:no|non|without|sans|ohne|sin)\b).*(?:descri[bpcçz]|audiodesk|hörfilm|\b(?:ad|dvs)\W*$)",
    re.IGNORECASE,
)
_PLACES, _PACKETS = 16, 50
_SILENT, _HISS = 3e-4, 6e-3
"""The spans of samples, out of 2, that dither alone reaches, and that an unused input does."""
_LASTING = 3
"""A track that is heard in fewer half-seconds than this holds only a click."""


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
    audible = (
        one
        for alike in (list(group) for _, group in groupby(ranked, _is_narration))
        for level, times in ((_HISS, _LASTING), (_SILENT, 1))
        for one in alike
        if len(ranked) == 1 or _is_audible(_frames(container, one, start, seconds), level, times)
    )
    chosen = [next(audible, first).index for first in ranked[:1]]
    return tuple(Track(*shape, shape[0] in chosen) for shape in shapes)


def _is_narration(stream: Any) -> bool:
    tags = {name.lower(): value for name, value in stream.metadata.items()}
    return bool(
        stream.disposition & _FOR_SOME_LISTENERS
        or tags.get("language") in _DESCRIBED
        or any(_DESCRIBED_TITLE.match(tags.get(name, "")) for name in ("title", "name", "handler_name"))
    )


def _is_audible(frames: Iterable[Any], level: float, times: int) -> bool:
    heard = set()
    for frame in (frame for frame in frames if _span(frame) > level):
        heard.add(int(2 * (frame.time or 0)))
        if len(heard) >= times:
            return True
    return False


def _frames(container: InputContainer, stream: Any, start: Fraction, seconds: float) -> Iterator[Any]:
    """About a second of sound from each of a few places."""
    for place in range(_PLACES):
        tick = int((start + seconds * place / _PLACES) / exact(stream.time_base))
        for packet in islice(packets_from(container, stream, tick), _PACKETS):
            try:
                yield from stream.codec_context.decode(packet)
            except av.FFmpegError:
                continue


def _span(frame: Any) -> float:
    samples = frame.to_ndarray()
    full_scale = 1 if samples.dtype.kind == "f" else 2 ** (frame.format.bits - 1)
    return (float(samples.max()) - float(samples.min())) / full_scale
