"""What a media file holds, measured from its timestamps rather than taken from its header."""

import struct
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from storyreel.core.errors import StoryreelError
from storyreel.storage.files import require_file
from storyreel.storage.fingerprint import has_content, sized_fingerprint
from storyreel.video import clock_resets
from storyreel.video.container import exact, open_media, packets_from, read_packets
from storyreel.video.tracks import Track, tracks_of

__all__ = ["Colours", "Source", "Track", "open_media", "probe"]

LARGEST_PICTURE = 8192 * 8192
UNSPECIFIED = 2
_PACKETS_TO_REORDER = 64
# An iPhone keeps the first through an export, which resets the second.
_DATE_TAGS = ("com.apple.quicktime.creationdate", "creation_time")
_UNSET_CLOCK = 1980
_HDR_TRANSFERS = (16, 18)
_INTERLACED_FIELD_ORDERS = (2, 3, 4, 5)


class Colours(NamedTuple):
    """Code points of ITU-T H.273."""

    matrix: int = UNSPECIFIED
    primaries: int = UNSPECIFIED
    transfer: int = UNSPECIFIED
    full_range: bool = False

    @property
    def is_hdr(self) -> bool:
        return self.transfer in _HDR_TRANSFERS


@dataclass(frozen=True)
class Source:
    """The description of one media file that `probe` returns."""

    path: Path
    stamp: tuple[int, int]
    """The file's size and modification time, which tell when a cached result is stale."""
    fingerprint: str
    """Of its content, as `storage.fingerprint.sized_fingerprint` gives it."""
    format: str
    duration: float
    """Seconds from the first frame shown to the end of the last one that can be read."""
    origin: Fraction
    """The file's own time at video time zero."""
    time_base: Fraction
    tracks: tuple[Track, ...]
    timecode: str | None
    """Of the first frame, as the file writes it: 10:00:00:00, or 10:00:00;00 for drop-frame."""
    filmed_at: float | None = None
    """When the camera says that it began, in seconds since 1970."""
    video_stream: int | None = None
    codec: str = ""
    rate: Fraction = Fraction(25)
    """Frames a second: the usual rate where it varies, and 25 for sound alone."""
    steady: bool = True
    """Whether the first frames are evenly timed."""
    size: tuple[int, int] = (0, 0)
    """Width and height as shown: upright, in square pixels."""
    stored_size: tuple[int, int] = (0, 0)
    turns: tuple[str, ...] = ()
    """The filters that bring a stored frame upright."""
    pixel_format: str = ""
    colours: Colours = Colours()
    interlaced: bool = False
    codec_header: bytes = b""
    pixel_shape: Fraction = Fraction(1)
    """As the codec gives it for the first frame. The container may overrule it in `size`."""
    stamp_lead: int | None = None
    """Only where timestamps give the order of decoding, not of showing: the ticks by which they are early."""

    def __hash__(self) -> int:
        return hash((self.path, self.stamp))

    @property
    def has_video(self) -> bool:
        return self.video_stream is not None

    @property
    def has_audio(self) -> bool:
        return bool(self.tracks)

    @property
    def width(self) -> int:
        return self.size[0]

    @property
    def height(self) -> int:
        return self.size[1]

    def tick(self, time: float | Fraction) -> int:
        """Return the timestamp nearest to a video time."""
        return round((Fraction(time) + self.origin) / self.time_base)

    def time(self, tick: int) -> Fraction:
        """Return the video time of a timestamp."""
        return tick * self.time_base - self.origin

    def require_unchanged(self) -> None:
        """Raise `StoryreelError` if the file no longer holds what it did. It may have grown."""
        if not has_content(self.path, self.fingerprint):
            raise StoryreelError(
                f"{self.path}: it was changed or removed while it was being read; "
                "run this again once nothing else is writing to it"
            )

    def track(self, number: int | None = None) -> Track | None:
        """Return the sound track with this number, counted from 1, or else the default one."""
        if number is None:
            return max(self.tracks, key=lambda track: track.is_default, default=None)
        if not 1 <= number <= len(self.tracks):
            raise StoryreelError(
                f"{self.path}: there is no sound track {number}; it has {len(self.tracks)}, counted from 1"
            )
        return self.tracks[number - 1]


def probe(path: str | Path) -> Source:
    """Return a description of a file, from its first and last few packets.

    It is cached until the file changes.
    """
    status = require_file(Path(path)).stat()
    return _probe(Path(path).absolute(), (status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=256)
def _probe(path: Path, stamp: tuple[int, int]) -> Source:
    with open_media(path) as container:
        sounds = [s for s in container.streams.audio if s.codec_context and s.codec_context.sample_rate]
        pictures = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
        if not pictures and not sounds:
            raise StoryreelError(f"{path}: it holds no video and no sound; give the recording itself")
        stream = max(pictures or sounds, key=_is_default)
        first = _first_frame(container, stream, path)
        start, lead = _start(container, stream, first.pts) if pictures else (first.pts, None)
        picture = _picture_fields(container, stream, first) if pictures else {}
        time_base = exact(stream.time_base)
        usual_step = round(1 / picture["rate"] / time_base) if pictures else 0
        tags = [stream.metadata, container.metadata, *(other.metadata for other in container.streams)]
        ends = _last_ends(container, stream, start, usual_step)
        # What has been appended to an indexed file comes after its stated end.
        goes_back = any((earlier - later) * time_base > 1 for earlier, later in pairwise(ends))
        if goes_back or container.format.name in clock_resets.STREAMS:
            clock_resets.refuse_clock_reset(path, stream.index, container.format.name)
        duration = float((max(ends, default=start + usual_step) + (lead or 0) - start) * time_base)
        return Source(
            path=path,
            stamp=stamp,
            fingerprint=sized_fingerprint(path),
            stamp_lead=lead,
            format=container.format.name.split(",")[0],
            duration=duration,
            origin=start * time_base,
            time_base=time_base,
            tracks=tracks_of(container, sounds, start * time_base, duration),
            timecode=next((found["timecode"] for found in tags if "timecode" in found), None),
            filmed_at=_filmed_at(tags),
            **picture,
        )


def _start(container: InputContainer, stream: Any, first: int) -> tuple[int, int | None]:
    """The first timestamp that is shown, and `Source.stamp_lead`.

    AVI has no times of showing, and nor has an MP4 that lacks its `ctts` table.
    """
    decoder = stream.codec_context
    if container.format.name == "avi":
        return first, 0 if decoder.codec.canonical_name == "h264" else None
    if not decoder.reorder_depth or not container.format.name.startswith("mov"):
        return first, None
    packets = list(islice(packets_from(container, stream, first), _PACKETS_TO_REORDER))
    stamps = [packet.pts for packet in packets if packet.pts is not None]
    if stamps != sorted(stamps):
        return first, None
    shown: list[int] = []
    with suppress(av.FFmpegError):
        for packet in packets:
            shown += [frame.pts for frame in decoder.decode(packet)]
    if shown == sorted(shown):
        return first, None
    # An edit list that was meant to take up the decoder's delay hides as many packets.
    hidden = min(sum(packet.is_discard for packet in packets), len(stamps) - 1)
    return stamps[hidden], stamps[min(hidden, decoder.reorder_depth)] - stamps[0]


def _filmed_at(tags: Sequence[Mapping[str, str]]) -> float | None:
    for written in (found[name] for name in _DATE_TAGS for found in tags if name in found):
        with suppress(ValueError):
            time = datetime.fromisoformat(written.strip())
            if time.year > _UNSET_CLOCK:
                return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return None


def _is_default(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.default)


def _first_frame(container: InputContainer, stream: Any, path: Path) -> Any:
    decoder = stream.codec_context
    if decoder is None:
        raise StoryreelError(f"{path}: its codec is not one that FFmpeg decodes; convert it to H.264")
    if stream.type == "video" and decoder.width * decoder.height > LARGEST_PICTURE:
        raise StoryreelError(f"{path}: its picture is over the limit of 8192 x 8192; scale it down")
    packets = islice(read_packets(container, stream), 5000)
    while True:
        packet = next(packets, None)
        try:
            frames = [frame for frame in decoder.decode(packet) if frame.pts is not None]
        except av.FFmpegError:
            frames = []
        if frames:
            return frames[0]
        if packet is None:
            raise StoryreelError(f"{path}: nothing at its start can be decoded; it is damaged or encrypted")


def _last_ends(container: InputContainer, stream: Stream, first: int, usual_step: int) -> list[int]:
    """When each packet ends, from the last keyframe before the stated end onwards."""
    claimed = stream.duration or round(Fraction(container.duration or 0, 10**6) / exact(stream.time_base))
    return [
        packet.pts + (packet.duration or usual_step)
        for packet in packets_from(container, stream, first + max(0, claimed - 2 * usual_step - 1))
        if packet.pts is not None and not packet.is_discard
    ]


def _picture_fields(container: InputContainer, stream: Any, first: Any) -> dict[str, Any]:
    turns = _turns(first)
    shown = (round(first.width * (exact(stream.sample_aspect_ratio) or 1)), first.height)
    rate, steady = _rate(container, stream, first.pts)
    return {
        "video_stream": stream.index,
        "codec": stream.codec_context.codec.canonical_name,
        "rate": rate,
        "steady": steady,
        "size": shown[::-1] if turns and turns[0].startswith("transpose") else shown,
        "stored_size": (first.width, first.height),
        "turns": turns,
        "pixel_format": first.format.name,
        "colours": Colours(first.colorspace, first.color_primaries, first.color_trc, first.color_range == 2),
        "interlaced": first.interlaced_frame or stream.codec_context.field_order in _INTERLACED_FIELD_ORDERS,
        "pixel_shape": exact(stream.codec_context.sample_aspect_ratio) or Fraction(1),
        "codec_header": stream.codec_context.extradata or b"",
    }


def _turns(frame: Any) -> tuple[str, ...]:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return ()
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
    if abs(b) > abs(a):
        return ("transpose=cclock_flip", *("hflip",) * (c < 0), *("vflip",) * (b < 0))
    return (*("hflip",) * (a < 0), *("vflip",) * (d < 0))


def _rate(container: InputContainer, stream: Any, first: int) -> tuple[Fraction, bool]:
    """Return the frame rate and whether it is constant.

    The header's rate is used if timestamps confirm it.
    """
    claimed, time_base = exact(stream.guessed_rate), exact(stream.time_base)
    stamps = (packet.pts for packet in packets_from(container, stream, first) if packet.pts is not None)
    ticks = sorted(set(islice(stamps, 96)))[:80]  # The last few may lack neighbours that are stored later.
    steps = sorted(later - earlier for earlier, later in pairwise(ticks))
    if not steps:
        return claimed or Fraction(25), True
    steady = steps[-1] - steps[0] <= min(1, steps[0] // 4)
    step = Fraction(sum(steps), len(steps)) if steady else steps[len(steps) // 2]
    measured = 1 / (step * time_base)
    tolerance = Fraction(1, sum(steps)) if steady and steps[0] != steps[-1] else 0 if steady else 0.05
    agrees = abs(claimed / measured - 1) <= tolerance
    return claimed if agrees else measured.limit_denominator(1001), steady
