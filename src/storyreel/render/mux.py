"""Joining pieces into an MP4 file."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import av

from storyreel.render import h264, hevc
from storyreel.render.boxes import switch_off_subtitles
from storyreel.render.encoder import Encoding, parameter_sets
from storyreel.render.pieces import Coded, Damage, Unit
from storyreel.render.reel import Placed, Reel
from storyreel.render.settings import TEN_BITS, Settings
from storyreel.render.sound_pieces import PACKET, SoundPiece, set_up_aac
from storyreel.storage.files import atomic
from storyreel.video.container import open_media, read_packets
from storyreel.video.probe import Source

_MILLISECOND = Fraction(1, 1000)
_LONGEST_TEXT = 1000
_CAPTION_STYLE = (
    "[Script Info]\nScriptType: v4.00+\nPlayResX: 384\nPlayResY: 288\n\n[V4+ Styles]\n"
    "Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment\n"
    "Style: Default,Arial,16,&Hffffff,&H0,2\n"
)


class Cue(NamedTuple):
    """Text over a span of reel time, in milliseconds."""

    start: int
    end: int
    text: str


class Labels(NamedTuple):
    """A reel's title, chapters and captions."""

    title: str = ""
    chapters: Sequence[Cue] = ()
    captions: Sequence[Cue] = ()
    """In order, and none overlapping another."""
    language: str = "und"
    """Of the captions, by ISO 639-2."""


def write_mp4(path: Path, reel: Reel, labels: Labels, made: Iterable[tuple[Placed, Coded]]) -> list[Damage]:
    """Write the pieces that `made` yields, in the order of `reel.pieces()`, and return any damage found."""
    with atomic(path) as scratch:
        damage = _mux(scratch, reel, labels, made, "M4A " if path.suffix.lower() == ".m4a" else "")
        switch_off_subtitles(scratch)
    return damage


def _mux(
    path: Path, reel: Reel, labels: Labels, made: Iterable[tuple[Placed, Coded]], brand: str
) -> list[Damage]:
    settings, damage = reel.settings, []
    samples = round(reel.starts()[-1] * settings.sample_rate)
    lag = settings.ticks(max(take.lag for take in reel.takes)) + any(take.lag for take in reel.takes)
    options = {"movflags": "+faststart", "fflags": "+bitexact"}
    if brand:
        options["brand"] = brand
    with av.open(f"file:{path}", "w", "mp4", container_options=options) as output:
        sets = _parameter_sets(reel)
        video = _add_picture(output, settings, sets, reel.takes[0].source) if reel.with_picture else None
        idr_ids = h264.IdrIds(sets) if settings.codec == "h264" else None
        audio = add_sound(output, settings) if settings.channels else None
        captions = (
            list(_caption_packets(_add_captions(output, labels.language), labels.captions))[::-1]
            if labels.captions
            else []
        )
        _label(output, labels)
        for placed, coded in made:
            while captions and captions[-1].pts <= 1000 * reel.seconds(placed):
                output.mux_one(captions.pop())
            if isinstance(placed.piece, SoundPiece):
                packets = sound_packets(audio, coded.units, placed.at, settings, samples)
            else:
                own = parameter_sets(settings, placed.piece.encoding)
                units = [
                    idr_ids.following(one) if idr_ids else hevc.with_sets(one, own) for one in coded.units
                ]
                packets = picture_packets(video, units, placed.at, placed.piece.ticks, lag, settings)
            output.mux(list(packets))
            damage += coded.damage
        output.mux(captions[::-1])
        for source in {take.source for take in reel.takes}:
            source.require_unchanged()
    return damage


def picture_packets(
    stream: Any, units: Sequence[Unit], at: int, ticks: int, lag: int, settings: Settings
) -> Iterator[Any]:
    """Yield a picture piece's packets, starting at tick `at`.

    Each is decoded `lag` ticks before it is shown, whichever encoder made it.
    """
    time_base = Fraction(1, settings.timescale)
    slots = pairwise([*sorted(unit.tick for unit in units), ticks])
    for unit, (slot, following) in zip(units, slots, strict=True):
        yield _packet(stream, unit, time_base, at + unit.tick, at + slot - lag, following - slot)


def sound_packets(stream: Any, units: Sequence[Unit], at: int, settings: Settings, end: int) -> Iterator[Any]:
    """Yield a sound piece's packets, starting at sample `at`. The last is shortened to stop at `end`."""
    time_base = Fraction(1, settings.sample_rate)
    for unit in units:
        tick = at + unit.tick
        yield _packet(stream, unit, time_base, tick, tick, min(PACKET, end - tick))


def add_sound(output: Any, settings: Settings) -> Any:
    """Add an AAC stream to the output container, and return it."""
    stream = output.add_stream("aac")
    set_up_aac(stream.codec_context, settings.sample_rate, settings.channels)
    return stream


def _packet(stream: Any, unit: Unit, time_base: Fraction, pts: int, dts: int, duration: int) -> Any:
    packet: Any = av.Packet(unit.data)
    packet.stream, packet.time_base, packet.is_keyframe = stream, time_base, unit.is_key
    packet.pts, packet.dts, packet.duration = pts, dts, duration
    return packet


def _parameter_sets(reel: Reel) -> list[bytes]:
    used = {piece.encoding for piece in reel.pictures}
    return [unit for one in Encoding if one in used for unit in parameter_sets(reel.settings, one)]


def _add_picture(output: Any, settings: Settings, sets: list[bytes], source: Source) -> Any:
    # av opens no encoder for a stream made from a template, so the header that we set is the one written.
    if settings.as_stored:  # The source's own stream brings its turn, and what it says of HDR.
        with open_media(source.path) as container:
            template = container.streams[source.video_stream or 0]
            stream = output.add_stream_from_template(template, opaque=True)
            keyframe = bytes(next(read_packets(container, template), b""))
    else:
        with av.open(BytesIO(), "w", "mp4") as unused:
            stream = output.add_stream_from_template(unused.add_stream("libx264", settings.rate), opaque=True)
        encoded = stream.codec_context
        encoded.time_base, encoded.framerate = Fraction(1, settings.timescale), settings.rate
        encoded.width, encoded.height = settings.size
        encoded.colorspace, encoded.color_primaries, encoded.color_trc, full_range = settings.colours
        encoded.color_range = 2 if full_range else 1
    stream.time_base, described = Fraction(1, settings.timescale), stream.codec_context
    if settings.codec == "hevc":
        units = [*sets, *hevc.light_messages(source.codec_header, keyframe)]
        described.extradata = hevc.configuration(units, 10 if settings.pixel_format == TEN_BITS else 8)
        described.codec_tag = "hvc1"
    else:
        described.extradata = h264.configuration(sets)
    return stream


def _add_captions(output: Any, language: str) -> Any:
    stream = output.add_stream("mov_text", time_base=_MILLISECOND)
    stream.codec_context.subtitle_header = _CAPTION_STYLE.encode()
    stream.metadata["language"] = language
    return stream


def _caption_packets(stream: Any, cues: Sequence[Cue]) -> Iterator[Any]:
    """Yield the subtitle packets. The track may have no gaps, so each gap gets an empty text."""
    reached = 0
    for cue in cues:
        for start, end, text in (Cue(reached, cue.start, ""), cue):
            if end > start:
                data = _storable(text).encode()
                unit = Unit(start, True, len(data).to_bytes(2) + data)
                yield _packet(stream, unit, _MILLISECOND, start, start, end - start)
        reached = cue.end


def _label(output: Any, labels: Labels) -> None:
    if labels.title:
        output.metadata["title"] = _storable(labels.title)
    output.set_chapters(
        [
            {
                "id": number,
                "start": start,
                "end": end,
                "time_base": _MILLISECOND,
                "metadata": {"title": _storable(text)},
            }
            for number, (start, end, text) in enumerate(labels.chapters)
        ]
    )


def _storable(text: str) -> str:
    return text[:_LONGEST_TEXT].replace("\0", "").encode(errors="replace").decode()
