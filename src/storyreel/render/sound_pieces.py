"""A reel's sound as pieces of AAC that join without a seam.

Each AAC packet overlaps the next by half. A piece is therefore encoded with the sound on either side of it,
and the packets that belong to its neighbours are thrown away.
"""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np

from storyreel.render.effects.base import SoundEffect
from storyreel.render.pieces import Coded, Damage, Unit
from storyreel.render.settings import Settings
from storyreel.video.probe import Source, Track
from storyreel.video.sound import Samples, read_sound
from storyreel.video.workers import Reader

PACKET = 1024
_CONTEXT = 3 * PACKET
_FADE = 144  # 3 ms.
_PIECE = 256 * PACKET


class Stretch(NamedTuple):
    """Samples `first` up to `last` of a source's video time. With no track, it is silence."""

    source: Source
    track: Track | None
    first: int
    last: int
    begins: int | None = None
    ends: int | None = None
    """Where its clip begins and ends, if near enough for the fades there to touch it."""
    effects: tuple[SoundEffect, ...] = ()

    def part(self, first: int, last: int) -> "Stretch":
        """Return samples `first` up to `last` of this stretch, with any fade that reaches them."""
        begins = self.begins if self.begins is not None and first < self.begins + _FADE else None
        ends = self.ends if self.ends is not None and last > self.ends - _FADE else None
        return Stretch(self.source, self.track, first, last, begins, ends, self.effects)


class SoundPiece(NamedTuple):
    """A run of AAC packets, described by the sound that it is encoded from."""

    stretches: tuple[Stretch, ...]
    """What its packets hold, with the context on both sides."""
    sample_rate: int
    channels: int

    @property
    def identity(self) -> tuple[object, ...]:
        stretches = [(str(part.source.path), part.source.stamp, *part[1:]) for part in self.stretches]
        return *stretches, self.sample_rate, self.channels

    @property
    def place(self) -> tuple[Path, float]:
        return self.stretches[0].source.path, self.stretches[0].first / self.sample_rate

    @property
    def ticks(self) -> int:
        return sum(part.last - part.first for part in self.stretches) - 2 * _CONTEXT

    def make(self, reader: Reader) -> Coded:
        damage: list[Damage] = []
        sound = np.concatenate([self._read(reader, part, damage) for part in self.stretches], axis=1)
        encoder: Any = av.CodecContext.create("aac", "w")
        set_up_aac(encoder, self.sample_rate, self.channels)
        frame = av.AudioFrame.from_ndarray(sound, "fltp", encoder.layout.name)
        frame.sample_rate, frame.time_base, frame.pts = self.sample_rate, encoder.time_base, 0
        kept = range(_CONTEXT, _CONTEXT + self.ticks)
        packets = [*encoder.encode(frame), *encoder.encode(None)]
        return Coded([Unit(p.pts - _CONTEXT, True, bytes(p)) for p in packets if p.pts in kept], damage)

    def _read(self, reader: Reader, part: Stretch, damage: list[Damage]) -> Samples:
        sound: Samples = np.zeros((self.channels, part.last - part.first), np.float32)
        if part.track is not None:
            container = reader.container(part.source)
            sound, holes = read_sound(
                container, part.source, part.track, part.first, part.last, self.sample_rate, self.channels
            )
            damage += [Damage(str(part.source.path), *hole) for hole in holes]
        sound = self._changed(sound, part, across_joins=False)
        for edge, sign in ((part.begins, 1), (part.ends, -1)):
            if edge is not None:
                sound *= np.clip(sign * (np.arange(part.first, part.last) + 0.5 - edge) / _FADE, 0, 1)
        return self._changed(sound, part, across_joins=True)

    def _changed(self, sound: Samples, part: Stretch, across_joins: bool) -> Samples:
        for effect in part.effects:
            if effect.runs_across_joins == across_joins and sound.size:
                times = np.arange(part.first, part.last) / self.sample_rate
                sound = effect.apply(sound, times).astype(np.float32)
        return sound


def set_up_aac(encoder: Any, sample_rate: int, channels: int) -> None:
    """Configure an AAC encoder for this sample rate and number of channels."""
    encoder.sample_rate, encoder.time_base = sample_rate, Fraction(1, sample_rate)
    encoder.format, encoder.layout = "fltp", "mono" if channels == 1 else "stereo"
    encoder.bit_rate = 32000 + 64000 * channels
    encoder.options = {"aac_coder": "fast", "aac_pns": "0", "aac_is": "0", "aac_tns": "0"}


def reel_sound(clips: Sequence[Stretch], settings: Settings, slip: int = 0) -> list[SoundPiece]:
    """Return the pieces that play these stretches in turn, from the priming packet before time zero.

    With `slip`, each stretch may be taken up to that many samples early or late. That lines its packets up
    with those of other reels, so that all but the joins can be shared.
    """
    joined = _without_needless_joins(clips)
    if any(effect.runs_across_joins for clip in clips for effect in clip.effects):
        slip = 0
    starts = [0, *accumulate(clip.last - clip.first for clip in joined)]
    parts, cuts = [], {-PACKET, _round_up(starts[-1])}
    for clip, at in zip(joined, starts, strict=False):
        shift = round((clip.first - at) / (2 * slip)) * 2 * slip if slip else clip.first - at
        first, last = at + shift, at + shift + clip.last - clip.first
        parts.append(Stretch(clip.source, clip.track, first, last, first, last, clip.effects))
        # Cuts are tied to the source's time, not the reel's, and leave room for any slip at the ends.
        margin = _CONTEXT + _FADE + slip
        low, high = clip.first + margin, clip.last - margin - PACKET
        inside = [low, *range(low - low % _PIECE + _PIECE, high, _PIECE), high] if low < high else []
        cuts.update(_round_up(sample - shift) for sample in inside)
    lead_in, lead_out = PACKET + _CONTEXT, PACKET + _CONTEXT
    parts = [
        Stretch(joined[0].source, None, 0, lead_in),
        *parts,
        Stretch(joined[-1].source, None, 0, lead_out),
    ]
    starts = [-lead_in, *starts, starts[-1] + lead_out]
    return [
        SoundPiece(
            _window(parts, starts, first - _CONTEXT, last + _CONTEXT), settings.sample_rate, settings.channels
        )
        for first, last in pairwise(sorted(cuts))
    ]


def source_sound(part: Stretch, settings: Settings) -> tuple[int, SoundPiece]:
    """Return the first packet's position, and a piece with the packets that begin within a stretch.

    Packets are counted from the source's time zero.
    """
    first, last = _round_up(part.first), _round_up(part.last)
    wider = Stretch(part.source, part.track, first - _CONTEXT, last + _CONTEXT, effects=part.effects)
    return first, SoundPiece((wider,), settings.sample_rate, settings.channels)


def _without_needless_joins(clips: Sequence[Stretch]) -> list[Stretch]:
    joined = [clips[0]]
    for clip in clips[1:]:
        before = joined[-1]
        if (before.source.path, before.effects) == (clip.source.path, clip.effects) and abs(
            before.last - clip.first
        ) <= 1:
            joined[-1] = before._replace(last=before.last + clip.last - clip.first)
        else:
            joined.append(clip)
    return joined


def _window(parts: list[Stretch], starts: list[int], first: int, last: int) -> tuple[Stretch, ...]:
    found = []
    place = bisect_right(starts, first) - 1
    while starts[place] < last:
        shift = parts[place].first - starts[place]
        found.append(
            parts[place].part(max(first, starts[place]) + shift, min(last, starts[place + 1]) + shift)
        )
        place += 1
    return tuple(found)


def _round_up(sample: int) -> int:
    return -(-sample // PACKET) * PACKET
