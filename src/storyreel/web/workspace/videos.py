"""A recording as a browser can show it: stills, the file itself, or a proxy."""

import hashlib
import io
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from storyreel.core.plan import CropPath
from storyreel.core.progress import Progress
from storyreel.storage.files import remove_leftovers
from storyreel.video.frames import picture
from storyreel.video.probe import Source, open_media, probe
from storyreel.web.workspace.folder import WORK, Folder

_BROWSER_PICTURES = frozenset({"", "h264", "hevc", "vp8", "vp9", "av1"})
_BROWSER_SOUNDS = frozenset({"aac", "mp3", "opus", "vorbis", "flac"})
_WHOLE, _ROUNDING = 0.98, 5.0
_CONTAINERS = {"mov": "video/mp4", "matroska": "video/webm", "mp3": "audio/mpeg"}


@dataclass(frozen=True)
class VideoFile:
    """One video of a project."""

    folder: Folder
    source: Source

    @classmethod
    def of(cls, folder: Folder, name: str) -> "VideoFile":
        """Return the video with this name in the folder."""
        return cls(folder, probe(folder.file(name)))

    @property
    def stamp(self) -> str:
        """A value that changes whenever the file does."""
        described = repr((self.folder.name_of(self.source.path), self.source.stamp))
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    @property
    def media_type(self) -> str | None:
        """The MIME type, or None if a browser cannot play all of it or would count its time differently."""
        return _media_type(self.source)

    @property
    def promised(self) -> float | None:
        """The length that its header gives, if much of that is missing, as after a broken download."""
        seconds = _stated_seconds(self.source)
        return seconds if self.source.duration < min(_WHOLE * seconds, seconds - _ROUNDING) else None

    @property
    def proxy(self) -> Path:
        return self.folder.path(WORK, "proxies", f"{self.stamp}.mp4")

    def make_proxy(self, progress: Progress) -> None:
        """Write the preview copy."""
        from storyreel.render.proxy import write_proxy

        if not self.proxy.exists():
            remove_leftovers([self.proxy])
            write_proxy(self.source.path, self.proxy, progress)

    def crop_path(self, start: float, end: float, aspect: float, progress: Progress) -> CropPath:
        """Return the path that an export's crop of this shape follows between two times."""
        from storyreel.render.framing import crop_paths

        start, end = max(start, 0.0), min(end, self.source.duration)
        if not self.source.has_video or start >= end:
            return ()
        return crop_paths([(self.source, start, end)], aspect, progress)[0]

    def still(self, time: float, width: int) -> bytes:
        """Return the frame at this time, as a JPEG of this width."""
        return _still(self.source, time, min(width, self.source.width))


@lru_cache(maxsize=64)
def _media_type(source: Source) -> str | None:
    with open_media(source.path) as container:
        sounds = {
            stream.codec_context.codec.canonical_name
            for stream in container.streams.audio
            if stream.codec_context
        }
    plays = source.codec in _BROWSER_PICTURES and sounds <= _BROWSER_SOUNDS and not source.interlaced
    return _CONTAINERS.get(source.format) if plays and abs(source.origin) < 0.1 else None


@lru_cache(maxsize=64)
def _stated_seconds(source: Source) -> float:
    with open_media(source.path) as container:
        stream = container.streams[source.video_stream] if source.video_stream is not None else None
        if source.format == "mov" and stream and stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        return (container.duration or 0) / 1e6 - float(source.origin) if source.format == "matroska" else 0.0


@lru_cache(maxsize=512)
def _still(source: Source, time: float, width: int) -> bytes:
    from PIL import Image

    content = io.BytesIO()
    Image.fromarray(picture(source, time, width)).save(content, "JPEG", quality=82)
    return content.getvalue()
