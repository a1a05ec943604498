"""Joining pieces into an MPEG-TS segment that may follow any other."""

from collections.abc import Sequence
from fractions import Fraction
from heapq import merge
from io import BytesIO
from pathlib import Path
from typing import Any

import av

from storyreel.render import h264, nal
from storyreel.render.continuity import with_whole_cycles
from storyreel.render.effects.base import SoundEffect
from storyreel.render.encoder import parameter_sets
from storyreel.render.gops import LONGEST_LAG
from storyreel.render.mux import add_sound, picture_packets, sound_packets
from storyreel.render.picture_pieces import PicturePiece
from storyreel.render.pieces import Damage, Unit
from storyreel.render.sound_pieces import Stretch, source_sound
from storyreel.storage.files import atomic
from storyreel.video.workers import Reader

CLOCK_AT_ZERO = 10  # Seconds, so that no decoding time is negative.
_OPTIONS = {"mpegts_copyts": "1", "fflags": "+bitexact"}


def write_segment(
    path: Path,
    pictures: Sequence[PicturePiece],
    audio_track: int | None,
    effects: tuple[SoundEffect, ...],
    reader: Reader,
) -> list[Damage]:
    """Write one segment to `path`, and return any damage found in its source.

    Its times are the source's own, so a segment is the same wherever it falls in a reel.
    """
    source, settings = pictures[0].source, pictures[0].settings
    lag = settings.ticks(LONGEST_LAG / settings.rate)
    sets = _parameter_sets(pictures)
    idr_ids = h264.IdrIds(sets)
    damage: list[Damage] = []
    frames: list[Any] = []
    sound: list[Any] = []
    content = BytesIO()
    with av.open(content, "w", "mpegts", container_options=_OPTIONS) as output:
        width, height = settings.size
        time_base = Fraction(1, settings.timescale)
        video = output.add_mux_stream("h264", settings.rate, width=width, height=height, time_base=time_base)
        for piece in pictures:
            coded = piece.make(reader)
            units = [_with_parameter_sets(unit, sets) for unit in map(idr_ids.following, coded.units)]
            at = settings.ticks(piece.start + CLOCK_AT_ZERO)
            frames += picture_packets(video, units, at, piece.ticks, lag, settings)
            damage += coded.damage
        if settings.channels:
            first, last = (
                round(time * settings.sample_rate) for time in (pictures[0].start, pictures[-1].end)
            )
            track = source.track(audio_track) if source.has_audio else None
            at, heard = source_sound(Stretch(source, track, first, last, effects=effects), settings)
            coded, at = heard.make(reader), at + CLOCK_AT_ZERO * settings.sample_rate
            sound += sound_packets(add_sound(output, settings), coded.units, at, settings, at + heard.ticks)
            damage += coded.damage
        output.mux(list(merge(frames, sound, key=lambda packet: packet.dts * float(packet.time_base))))
    source.require_unchanged()
    with atomic(path) as scratch:
        scratch.write_bytes(with_whole_cycles(content.getvalue()))
    return damage


def _parameter_sets(pictures: Sequence[PicturePiece]) -> list[bytes]:
    """hls.js builds a header from the first SPS and the last PPS, so those two must belong together."""
    units = dict.fromkeys(
        unit for piece in pictures for unit in parameter_sets(piece.settings, piece.encoding)
    )
    sequences = [unit for unit in units if h264.kind(unit) == h264.SPS]
    return sequences + [unit for unit in reversed(units) if unit not in sequences]


def _with_parameter_sets(unit: Unit, sets: list[bytes]) -> Unit:
    """Return the packet with parameter sets if it is a keyframe, since a transport stream has no header."""
    return unit._replace(data=nal.with_start_codes([*sets * unit.is_key, *nal.split(unit.data, 4)]))
