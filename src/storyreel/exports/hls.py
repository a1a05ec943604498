"""HLS (RFC 8216): one pool of segments, and a playlist for each viewer that strings them together."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import NamedTuple

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import Delivery, Exporter
from storyreel.render.composition import Composition
from storyreel.render.effects.base import SoundEffect
from storyreel.render.layout import labels_of, lay_out
from storyreel.render.mux import Cue
from storyreel.render.picture_pieces import PicturePiece
from storyreel.render.pieces import Damage, describe_damage
from storyreel.render.reel import Reel
from storyreel.render.tasks import Product, digest
from storyreel.render.transport import CLOCK_AT_ZERO, write_segment
from storyreel.storage.files import write_text
from storyreel.video.workers import Reader

SEGMENTS_FOLDER = "segments"
_SHORTEST_SEGMENT = 0.5
"""Seconds. One of a frame or two may hold no sound, and then a player sets itself up for none."""
_BITS_A_PIXEL, _SOUND_BITS = 0.3, 200_000

Cell = tuple[PicturePiece, ...]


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


class PooledText(NamedTuple):
    """A media playlist, or a clip's captions, in the shared pool."""

    path: Path
    text: str
    seconds: float

    @property
    def place(self) -> tuple[Path, float]:
        return self.path, 0.0

    def make(self, reader: Reader) -> list[Damage]:
        write_text(self.path, self.text)
        return []


class HlsExporter(Exporter):
    """Writes a master playlist, and whatever it leads to that is not yet in the pool."""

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
        layout = lay_out(Composition.of(plan), self._reader, streamed=True)
        clips = [
            [
                self._segment(cell, plan.audio_track, take.sound_effects)
                for cell in _without_slivers(take.cells)
            ]
            for take in layout.reel.takes
        ]
        pictures = self._pooled(_playlist(clips), ".m3u8")
        needs: list[Product] = [*(segment for clip in clips for segment in clip), pictures]
        pool = Path(os.path.relpath(self._pool, path.parent)).as_posix()
        text, stream = "#EXTM3U\n#EXT-X-VERSION:3\n", f"BANDWIDTH={_peak_bit_rate(layout.reel)}"
        if cues := labels_of(plan.title, layout).captions:
            captions = [self._pooled(vtt, ".vtt", seconds) for vtt, seconds in _captions(layout.reel, cues)]
            listed = self._pooled(_playlist([[clip] for clip in captions]), ".m3u8")
            needs += [*captions, listed]
            text += '#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID="text",NAME="Captions",'
            text += f'URI="{pool}/{listed.path.name}"\n'
            stream += ',SUBTITLES="text"'
        return Delivery(
            f"{text}#EXT-X-STREAM-INF:{stream}\n{pool}/{pictures.path.name}\n", needs, layout.notes
        )

    def _pooled(self, text: str, suffix: str, seconds: float = 0.0) -> PooledText:
        return PooledText(self._pool / f"{digest(text)}{suffix}", text, seconds)

    def _name_segment(
        self, pictures: tuple[PicturePiece, ...], audio_track: int | None, effects: tuple[SoundEffect, ...]
    ) -> Segment:
        name = digest([piece.identity for piece in pictures], audio_track, *effects)
        seconds = float(pictures[-1].end - pictures[0].start)
        return Segment(pictures, audio_track, effects, self._pool / f"{name}.ts", seconds)


def _without_slivers(cells: Sequence[Cell]) -> list[Cell]:
    """A clip's cells, with a very short one at either end joined to its neighbour."""
    joined = list(cells)
    if len(joined) > 1 and joined[0][-1].end - joined[0][0].start < _SHORTEST_SEGMENT:
        joined[:2] = [joined[0] + joined[1]]
    if len(joined) > 1 and joined[-1][-1].end - joined[-1][0].start < _SHORTEST_SEGMENT:
        joined[-2:] = [joined[-2] + joined[-1]]
    return joined


def _playlist(clips: Sequence[Sequence[Segment | PooledText]]) -> str:
    listed = ("".join(f"#EXTINF:{one.seconds:.6f},\n{one.path.name}\n" for one in clip) for clip in clips)
    return (
        "#EXTM3U\n#EXT-X-VERSION:3\n#EXT-X-PLAYLIST-TYPE:VOD\n"
        f"#EXT-X-TARGETDURATION:{ceil(max(one.seconds for clip in clips for one in clip))}\n"
        + "#EXT-X-DISCONTINUITY\n".join(listed)
        + "#EXT-X-ENDLIST\n"
    )


def _captions(reel: Reel, cues: Sequence[Cue]) -> Iterator[tuple[str, float]]:
    """Yield each clip's WebVTT file and length. Its times are the clip's own, so that reels can share it."""
    for take, (start, end) in zip(reel.takes, pairwise(reel.starts()), strict=True):
        first, last = round(start * 1000), round(end * 1000)
        clock = round((take.start + CLOCK_AT_ZERO) * 90000) % 2**33
        blocks = [f"WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{clock},LOCAL:00:00:00.000"]
        for cue in cues:
            if cue.start < last and cue.end > first:
                times = (_stamp(time - first) for time in (max(cue.start, first), min(cue.end, last)))
                lines = filter(str.strip, escape(cue.text, quote=False).splitlines())
                blocks.append("\n".join([" --> ".join(times), *lines]))
        yield "\n\n".join(blocks).encode(errors="replace").decode() + "\n", float(end - start)


def _stamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"


def _peak_bit_rate(reel: Reel) -> int:
    """An estimate, since a playlist is made before its segments. A player has no other variant to choose."""
    width, height = reel.settings.size
    copied = max(2 * 8 * take.source.stamp[0] / take.source.duration for take in reel.takes)
    return round(max(copied, _BITS_A_PIXEL * width * height * reel.settings.rate) + _SOUND_BITS)
