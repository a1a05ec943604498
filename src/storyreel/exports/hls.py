"""HLS (RFC 8216): one pool of segments, and a playlist for each viewer that strings them together."""

import os
import warnings
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import NamedTuple

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import Delivery, Exporter
from storyreel.render.composition import Composition
from storyreel.render.effects.base import SoundEffect
from storyreel.render.layout import lay_out
from storyreel.render.picture_pieces import PicturePiece
from storyreel.render.pieces import Damage, describe_damage
from storyreel.render.tasks import digest
from storyreel.render.transport import write_segment
from storyreel.storage.files import write_text
from storyreel.video.workers import Reader

SEGMENTS_FOLDER = "segments"


class Segment(NamedTuple):
    """One MPEG-TS file in the shared pool."""

    pictures: tuple[PicturePiece, ...]
    audio_track: int | None
    effects: tuple[SoundEffect, ...]
    path: Path
    seconds: float

    @property
    def place(self) -> tuple[Path, float]:
        return self.pictures[0].place

    def make(self, reader: Reader) -> list[Damage]:
        return write_segment(self.path, self.pictures, self.audio_track, self.effects, reader)


class HlsExporter(Exporter):
    """Writes a playlist, and any of its segments that are not yet in the pool."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._pool, self._reader = folder / SEGMENTS_FOLDER, Reader()
        self._segment = lru_cache(maxsize=16384)(self._name_segment)

    def write(self, plan: Plan, path: Path, progress: Progress) -> None:
        text, segments, notes = self.deliver(plan, path)
        damage = []
        for done, segment in enumerate(segments):
            progress("Rendering", done / len(segments))
            damage += [] if segment.path.is_file() else segment.make(self._reader)
        write_text(path, str(text))
        for note in (*notes, *describe_damage(damage)):
            warnings.warn(note, stacklevel=2)

    def close(self) -> None:
        self._reader.close()

    def deliver(self, plan: Plan, path: Path) -> Delivery:
        layout = lay_out(Composition.of(plan, with_captions=False), self._reader)
        clips = [
            [self._segment(cell, plan.audio_track, take.sound_effects) for cell in take.cells]
            for take in layout.reel.takes
        ]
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

    def _name_segment(
        self, pictures: tuple[PicturePiece, ...], audio_track: int | None, effects: tuple[SoundEffect, ...]
    ) -> Segment:
        name = digest([piece.identity for piece in pictures], audio_track, *effects)
        seconds = float(pictures[-1].end - pictures[0].start)
        return Segment(pictures, audio_track, effects, self._pool / f"{name}.ts", seconds)
