"""x264, set so that what it writes can be joined to a source's own packets and to its other runs."""

from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import Any

import av

from storyreel.render import h264
from storyreel.render.settings import Settings


class Encoding(Enum):
    """How a piece of picture is made: by copying, or with one of two sets of encoder settings."""

    COPY = "copy"
    EDGE = "edge"
    """A moment beside copied frames: it must look the same and be quick, and its size hardly counts."""
    WHOLE = "whole"


_EDGE = {"preset": "ultrafast", "qp": "19"}
_WHOLE = {"preset": "veryfast", "crf": "18"}
_RESHAPED = {"preset": "ultrafast", "crf": "22", "x264-params": "cabac=1:deblock=0,0:8x8dct=1:subme=1"}
"""An enlarged picture is smooth, and these few tools code it as well as `_WHOLE` in a third of the time."""
_DRAFT = {"preset": "ultrafast", "crf": "30"}


def open_encoder(settings: Settings, encoding: Encoding, threads: int = 1) -> Any:
    """Return an open x264 encoder for a reel with these settings."""
    encoder: Any = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height = settings.size
    encoder.pix_fmt = "yuv420p"
    encoder.framerate, encoder.time_base = settings.rate, Fraction(1, settings.timescale)
    encoder.sample_aspect_ratio = Fraction(1)
    encoder.colorspace, encoder.color_primaries, encoder.color_trc, full_range = settings.colours
    encoder.color_range = 2 if full_range else 1
    encoder.thread_count, encoder.thread_type = threads, "FRAME"
    encoder.flags |= av.codec.context.Flags.global_header
    # Each kind of encoding has an id of its own, so that one header can hold every parameter set in the reel.
    own_id = h264.free_ids(settings.copied_sets)[encoding is Encoding.EDGE]
    whole = _DRAFT if settings.draft else _RESHAPED if settings.reshaped else _WHOLE
    quality = _EDGE if encoding is Encoding.EDGE else whole
    joinable = f"sps-id={own_id}:stitchable=1:bframes=0:force-cfr=1"
    encoder.options = {**quality, "x264-params": f"{joinable}:{quality.get('x264-params', '')}"}
    encoder.open()
    return encoder


@lru_cache(maxsize=64)
def parameter_sets(settings: Settings, encoding: Encoding) -> tuple[bytes, ...]:
    """Return the H.264 parameter sets that the pieces with this encoding use."""
    if encoding is Encoding.COPY:
        return settings.copied_sets
    return h264.Header.parse(open_encoder(settings, encoding).extradata).sets
