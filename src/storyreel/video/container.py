"""Opening a media file safely, and finding a place in it."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from storyreel.core.errors import StoryreelError
from storyreel.storage.files import require_file

Packet = Any

# Formats that hold their own media. Playlists and scripts, which name other files, are left out.
_FORMATS = (
    "mov,matroska,mpegts,mpeg,avi,flv,asf,mxf,ogg,dv,nut,ivf,wtv,rm,gif,yuv4mpegpipe,"
    "mp3,wav,w64,flac,aac,ac3,eac3,aiff,caf,amr,au,wv"
)
_IS_AV_18 = av.__version__.startswith("18.")
# av 18 fails on tags that are not UTF-8 unless told otherwise; av 19 has no such setting.
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if _IS_AV_18 else {}


def open_media(path: str | Path, parse: bool = True) -> InputContainer:
    """Return a container for one local file. No other file or URL that it names is opened.

    Without `parse`, packets come as they are stored, which is quicker but good only for their timestamps.
    """
    file = require_file(Path(path))
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
    options |= {} if parse else {"fflags": "noparse+nofillin"}
    try:
        container = av.open(f"file:{file.absolute()}", "r", container_options=options, **_LENIENT_TAGS)
    except PermissionError:
        raise StoryreelError(f"{path}: cannot be read; check its permissions") from None
    except av.FFmpegError:
        raise StoryreelError(
            f"{path}: not a video or sound file that can be read (a playlist, or a recording that was "
            "never finished?); give the recording itself, as MP4, MOV, MKV, TS or the like"
        ) from None
    # av 18 frees a list of channels twice, and so crashes, unless the decoder has let go of it.
    for decoder in (stream.codec_context for stream in container.streams.audio if _IS_AV_18):
        if decoder and " channels (" in (layout := decoder.layout).name:
            decoder.layout = f"{layout.nb_channels} channels"
    return container


def exact(ratio: Any) -> Fraction:
    """Return a ratio from any release of av as a Fraction, or zero if it is unknown."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio else Fraction(0)


def read_packets(container: InputContainer, stream: Stream) -> Iterator[Packet]:
    """Yield the stream's packets from the current position, for as long as they can be read."""
    _attend_to(container, stream)
    try:
        packets = (packet for packet in container.demux(stream) if packet.size)
        yield from _without_joins(packets) if container.format.name == "mpegts" else packets
    except av.FFmpegError:
        return


def _without_joins(packets: Iterator[Packet]) -> Iterator[Packet]:
    """Where two transport streams were joined, the jump in their counters is no loss of data.

    It is reported two pictures before the keyframe that the second one begins with.
    """
    for packet in packets:
        following = list(islice(packets, 2)) if packet.is_corrupt and packet.stream.type == "video" else []
        if following and following[-1].is_keyframe:
            packet.is_corrupt = False
        yield from (packet, *following)


def packets_from(container: InputContainer, stream: Stream, tick: int) -> Iterator[Packet]:
    """Yield packets in decoding order, from the last keyframe that is shown at or before `tick`.

    A seek can land late, between keyframes or past the readable end, so it is retried from earlier times.
    """
    second = max(1, round(1 / exact(stream.time_base)))
    earliest = (stream.start_time or 0) - second
    back = 0
    while True:
        at_start = tick - back <= earliest
        _seek(container, stream, max(tick - back, earliest))
        packets = read_packets(container, stream)
        held: list[Packet] = []
        for packet in packets:
            late = packet.pts is not None and packet.pts > tick
            if packet.is_keyframe and packet.pts is not None and not late:
                held = []
            elif not held and not at_start:
                if late:
                    break
                continue
            held.append(packet)
            if late:
                break
        if held or at_start:
            yield from held
            yield from packets
            return
        back = back * 2 or second


def _attend_to(container: InputContainer, stream: Stream) -> None:
    for other in container.streams:
        other.discard = av.stream.Discard.default if other is stream else av.stream.Discard.all


def _seek(container: InputContainer, stream: Stream, tick: int) -> None:
    if stream.type == "audio" and container.format.name.startswith("matroska"):
        # Only the picture is indexed: a seek in the sound would read all that comes before.
        stream = next((video for video in container.streams.video if len(video.index_entries)), stream)
    _attend_to(container, stream)
    for backward in (True, False):  # Some formats refuse to go backward from before their first keyframe.
        try:
            container.seek(tick, stream=stream, backward=backward)
            return
        except av.FFmpegError:
            continue
