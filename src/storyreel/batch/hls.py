"""HLS (RFC 8216): one pool of segments, and a playlist for each viewer that strings them together."""

import os
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import NamedTuple

from storyreel.batch.deliveries import Delivery
from storyreel.batch.tasks import digest
from storyreel.core.plan import Plan
from storyreel.exports.mp4 import lay_out
from storyreel.video.picture_pieces import PicturePiece
from storyreel.video.pieces import Damage
from storyreel.video.transport import write_segment
from storyreel.video.workers import Reader

SEGMENTS_FOLDER = "segments"


class Segment(NamedTuple):
    pictures: tuple[PicturePiece, ...]
    audio_track: int | None
    path: Path
    seconds: float

    @property
    def place(self) -> tuple[Path, float]:
        return self.pictures[0].place

    def make(self, reader: Reader) -> list[Damage]:
        return write_segment(self.path, self.pictures, self.audio_track, reader)


class Playlists:
    suffix = ".m3u8"

    def __init__(self, folder: Path, reader: Reader) -> None:
        self._pool, self._reader = folder / SEGMENTS_FOLDER, reader
        self._segment = lru_cache(maxsize=16384)(self._name_segment)

    def deliver(self, plan: Plan, path: Path) -> Delivery:
        layout = lay_out(plan, self._reader)
        clips = [[self._segment(cell, plan.audio_track) for cell in take.cells] for take in layout.reel.takes]
        segments = [segment for clip in clips for segment in clip]
        pool = Path(os.path.relpath(self._pool, path.parent)).as_posix()
        listed = (
            "".join(f"#EXTINF:{segment.seconds:.6f},\n{pool}/{segment.path.name}\n" for segment in clip)
            for clip in clips
        )
        text = (
            "#EXTM3U\n#EXT-X-VERSION:3\n#EXT-X-PLAYLIST-TYPE:VOD\n"
            f"#EXT-X-TARGETDURATION:{ceil(max(segment.seconds for segment in segments))}\n"
            + "#EXT-X-DISCONTINUITY\n".join(listed)
            + "#EXT-X-ENDLIST\n"
        )
        return Delivery(text, segments, layout.notes)

    def _name_segment(self, pictures: tuple[PicturePiece, ...], audio_track: int | None) -> Segment:
        name = digest([piece.identity for piece in pictures], audio_track)
        seconds = float(pictures[-1].end - pictures[0].start)
        return Segment(pictures, audio_track, self._pool / f"{name}.ts", seconds)
