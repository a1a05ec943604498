"""x264 and x265, set so that what they write can be joined to a source's packets and to their other runs."""

from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import Any

import av

from storyreel.render import h264, hevc, nal
from storyreel.render.pieces import Unit
from storyreel.render.settings import Settings


class Encoding(Enum):
    """How a piece of picture is made: by copying, or with one of two sets of encoder settings."""

    COPY = "copy"
    EDGE = "edge"
    """A moment beside copied frames: it must look the same and be quick, and its size hardly counts."""
    WHOLE = "whole"


_EDGE = {"preset": "ultrafast", "qp": "19"}
_WHOLE = {"preset": "ultrafast", "crf": "20", "x264-params": "cabac=1:deblock=0,0:8x8dct=1:subme=1"}
"""These few tools code a picture about as well as the `veryfast` preset, in half of its time."""
_RESHAPED = _WHOLE | {"crf": "22"}
"""An enlarged picture is smooth, so it needs fewer bits."""
_DRAFT = {"preset": "ultrafast", "crf": "30"}
_BARRED = {"baseline": "cabac=0:8x8dct=0", "main": "8x8dct=0", "high": ""}
"""Of the tools above, those that each profile lacks."""
_HEVC_EDGE = (
    "qp=20:rd=1:rskip=2:rskip-edge-threshold=50:max-merge=1:temporal-mvp=0:no-deblock=1:rc-lookahead=0"
)
_HEVC_WHOLE = "crf=18"


class Encoder:
    """Encodes one piece of a reel.

    Each kind of encoding has ids of its own, so that one header can hold every parameter set in the reel.
    They declare the profile and level of the copied sets, so that a decoder is asked for just one.
    """

    def __init__(self, settings: Settings, encoding: Encoding, threads: int = 1) -> None:
        self._is_hevc, self._copied = settings.codec == "hevc", settings.copied_sets
        is_edge = encoding is Encoding.EDGE
        self._ids = hevc.free_ids(self._copied)[is_edge] if self._is_hevc and self._copied else None
        self.time_base = Fraction(1, settings.timescale)
        context: Any = av.CodecContext.create("libx265" if self._is_hevc else "libx264", "w")
        context.width, context.height = settings.size
        context.pix_fmt = settings.pixel_format
        context.framerate, context.time_base = settings.rate, self.time_base
        context.sample_aspect_ratio = Fraction(1)
        context.colorspace, context.color_primaries, context.color_trc, full_range = settings.colours
        context.color_range = 2 if full_range else 1
        context.thread_count, context.thread_type = threads, "FRAME"
        context.flags |= av.codec.context.Flags.global_header
        context.options = _x265(settings, is_edge, threads) if self._is_hevc else _x264(settings, is_edge)
        context.open()
        self._context = context

    @property
    def sets(self) -> tuple[bytes, ...]:
        """The parameter sets that its packets name."""
        sets = (hevc if self._is_hevc else h264).header(self._context.extradata).sets
        if self._ids:
            return tuple(hevc.renumbered_set(unit, self._ids, self._copied) for unit in sets)
        return h264.declared_like(sets, self._copied) if self._copied else sets

    def encode(self, frame: av.VideoFrame | None) -> list[Unit]:
        """Add a frame, and return the packets that are now ready. None ends the piece."""
        packets = self._context.encode(frame)
        return [Unit(packet.pts, packet.is_keyframe, self._sample(bytes(packet))) for packet in packets]

    def _sample(self, data: bytes) -> bytes:
        units = nal.split(data, 0)
        if self._ids:
            units = [hevc.renumbered_slice(unit, self._ids) for unit in units]
        return (hevc if self._is_hevc else h264).sample(units)


@lru_cache(maxsize=64)
def parameter_sets(settings: Settings, encoding: Encoding) -> tuple[bytes, ...]:
    """Return the parameter sets that the pieces with this encoding use."""
    return settings.copied_sets if encoding is Encoding.COPY else Encoder(settings, encoding).sets


def _x264(settings: Settings, is_edge: bool) -> dict[str, str]:
    whole = _DRAFT if settings.draft else _RESHAPED if settings.reshaped else _WHOLE
    quality = _EDGE if is_edge else whole
    joinable = f"sps-id={h264.free_ids(settings.copied_sets)[is_edge]}:stitchable=1:bframes=0:force-cfr=1"
    profile = h264.profile_name(settings.copied_sets) if settings.copied_sets else "high"
    parameters = filter(None, (joinable, quality.get("x264-params"), _BARRED[profile]))
    return {**quality, "x264-params": ":".join(parameters)}


def _x265(settings: Settings, is_edge: bool, threads: int) -> dict[str, str]:
    # Pictures are padded as the source's are, or a decoder would have to make new buffers at each join.
    padded = hevc.coded_size(settings.copied_sets) if settings.copied_sets else None
    fits = (n for n in (16, 32, 8) if padded == tuple(side + -side % n for side in settings.size))
    joinable = f"min-cu-size={next(fits, 16)}:bframes=0:open-gop=0:info=0:log-level=none"
    threading = f"frame-threads=1:pools={threads if threads > 1 else 'none'}"
    return {
        "preset": "ultrafast",
        "x265-params": f"{joinable}:{threading}:{_HEVC_EDGE if is_edge else _HEVC_WHOLE}",
    }
