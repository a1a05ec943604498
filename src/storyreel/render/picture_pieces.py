"""Making a piece of picture: copying a source's packets, or encoding its frames afresh."""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from av import VideoFrame

from storyreel.render import nal
from storyreel.render.effects.base import PictureEffect, Reshaping
from storyreel.render.encoder import Encoder, Encoding
from storyreel.render.gops import gops_between
from storyreel.render.pieces import Coded, Damage, Unit
from storyreel.render.settings import Settings, even
from storyreel.render.syntax import SYNTAXES
from storyreel.video.display import DisplayFilter
from storyreel.video.frames import decode, video_packets
from storyreel.video.probe import Source
from storyreel.video.workers import Reader

_BLACK_RATE = Fraction(5)
_FORGIVEN_FRAMES = 3  # Some codecs store a repeated frame, or half of one, as a packet that shows nothing.


class PicturePiece(NamedTuple):
    """A range of one source's frames, with its encoding and effects."""

    source: Source
    settings: Settings
    start: Fraction
    end: Fraction
    encoding: Encoding
    effects: tuple[PictureEffect, ...] = ()

    @property
    def identity(self) -> tuple[object, ...]:
        file = str(self.source.path), self.source.stamp
        return *file, self.settings, self.start, self.end, self.encoding.value, *self.effects

    @property
    def place(self) -> tuple[Path, float]:
        return self.source.path, float(self.start)

    @property
    def ticks(self) -> int:
        return self.settings.ticks(self.end) - self.settings.ticks(self.start)

    @property
    def _decoded_size(self) -> tuple[int, int]:
        reshapes = any(isinstance(effect, Reshaping) for effect in self.effects)
        return even(self.source.size) if reshapes else self.settings.size

    def make(self, reader: Reader) -> Coded:
        damage: list[Damage] = []
        units = self._copy(reader) if self.encoding is Encoding.COPY else self._encode(reader, damage)
        return Coded(list(units), damage)

    def _copy(self, reader: Reader) -> Iterator[Unit]:
        source = self.source
        first, last = source.tick(self.start), source.tick(self.end)
        syntax = SYNTAXES[source.codec]
        length_size = syntax.header(source.codec_header).length_size
        scale = float(source.time_base * self.settings.timescale)
        packets = video_packets(reader.container(source), source, first, last)
        wanted = (one for one in takewhile(lambda one: one.pts < last, packets) if one.pts >= first)
        for packet in wanted:
            units = nal.split(bytes(packet), length_size)
            # A piece that begins with an open group's leading frames always follows the group before.
            units = syntax.as_entry(units) if packet.pts == first and packet.is_keyframe else units
            yield Unit(round((packet.pts - first) * scale), packet.is_keyframe, syntax.sample(units))

    def _encode(self, reader: Reader, damage: list[Damage]) -> Iterator[Unit]:
        encoder = Encoder(self.settings, self.encoding, reader.threads)
        for time, frame in self._pictures(reader, damage) if self.source.has_video else self._black_frames():
            for effect in self.effects:
                frame = effect.apply(frame, float(time))
            frame.pts, frame.time_base = self.settings.ticks(time - self.start), encoder.time_base
            frame.pict_type = 0  # Or the encoder would repeat the source's choice of frame types.
            yield from encoder.encode(frame)
        yield from encoder.encode(None)

    def _black_frames(self) -> Iterator[tuple[Fraction, Any]]:
        """Sound alone gets a black picture, for its captions to be shown on."""
        frame = _black(self.settings.size, self.settings)
        return ((time, frame) for time in self._even_times(_BLACK_RATE))

    def _even_times(self, rate: Fraction) -> list[Fraction]:
        return [self.start + number / rate for number in range(ceil((self.end - self.start) * rate))]

    def _pictures(self, reader: Reader, damage: list[Damage]) -> Iterator[tuple[Fraction, Any]]:
        """Yield a picture for each of the reel's frames.

        One that cannot be read is replaced by its neighbour.
        """
        source = self.source
        times, wanted = self._frames_wanted(reader, damage)
        failed: list[int] = []
        decoded = self._decoded(reader, wanted, failed)
        upcoming = next(decoded, None)
        frame, lost = upcoming or _black(self._decoded_size, self.settings), []
        reached = None
        for time, tick in zip(times, wanted, strict=True):
            while upcoming is not None and upcoming.pts <= tick:
                frame, reached, upcoming = upcoming, upcoming.pts, next(decoded, None)
            if reached != tick:
                lost.append(tick)
            shown_at = frame.pts
            yield time, frame
            frame.pts = shown_at
        failed += lost if len(lost) > _FORGIVEN_FRAMES else []
        if failed and (since := source.time(min(failed))) < self.end:
            damage.append(Damage(str(source.path), float(max(since, self.start)), float(self.end)))

    def _frames_wanted(self, reader: Reader, damage: list[Damage]) -> tuple[list[Fraction], list[int]]:
        """When each of the reel's frames begins, and the timestamp of the source's frame that it shows."""
        source = self.source
        first, last = source.tick(self.start), source.tick(self.end)
        gops = gops_between(reader, source, first, last)
        for start, end in (span for gop in gops for span in gop.damage if span[0] < last and span[1] > first):
            damage.append(Damage(str(source.path), float(source.time(start)), float(source.time(end))))
        stored = [tick for gop in gops for tick in gop.frames] or [first]
        if self.settings.keeps_timing_of(source):
            times = [self.start, *(source.time(tick) for tick in stored if first < tick < last)]
            nearness = Fraction(0)
        else:
            times = self._even_times(self.settings.rate)
            nearness = 1 / max(source.rate, self.settings.rate) / 2
        ticks = (source.tick(time + nearness) for time in times)
        return times, [stored[max(0, bisect_right(stored, tick) - 1)] for tick in ticks]

    def _decoded(self, reader: Reader, wanted: list[int], failed: list[int]) -> Iterator[Any]:
        source, settings = self.source, self.settings
        container = reader.container(source)
        frames = decode(container, source, wanted[0], wanted[-1] + 1, reader.threads, failed.append)
        display = DisplayFilter(source, self._decoded_size, settings.colours)
        untouched = settings.copies(source)
        needed = set(wanted)
        for frame in frames:
            fits = untouched and (frame.width, frame.height, frame.format.name) == (*settings.size, "yuv420p")
            if fits or settings.as_stored:
                yield frame
            elif frame.pts in needed or source.interlaced:
                yield from display.push(frame)
        yield from display.push(None)


def _black(size: tuple[int, int], settings: Settings) -> VideoFrame:
    frame = VideoFrame(*size, "yuv420p")
    for plane, level in zip(frame.planes, (0 if settings.colours.full_range else 16, 128, 128), strict=True):
        plane.update(bytes([level]) * plane.buffer_size)
    return frame
