"""Preferences in words for a recording that has a feed: what the feed cannot answer, the pictures do."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from storyreel.api.clips import place
from storyreel.api.footage import Footage
from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.plan import Clip
from storyreel.core.progress import Progress

if TYPE_CHECKING:
    from storyreel.api.scenes import Scenes


class PictureLooker:
    def __init__(self, footage: Footage, encoder: str | Path | None, progress: Progress) -> None:
        self.footage, self.progress = footage, progress
        self._encoder = Path(encoder) if encoder else None
        self._scenes = lru_cache(maxsize=8)(self._analyse)

    def _analyse(self, video: str, ranges: tuple[tuple[float, float], ...]) -> "Scenes":
        from storyreel.api.scenes import Scenes

        return Scenes.analyse(Path(video), self._encoder, progress=self.progress, ranges=ranges)

    def __call__(
        self, prefer: Sequence[str], avoid: Sequence[str], episodes: Sequence[Episode]
    ) -> tuple[Floats, list[str]]:
        by_video: dict[str, dict[int, tuple[float, float]]] = {}
        for row, episode in enumerate(episodes):
            usual = episode.windows[len(episode.windows) // 2].spans[-1]
            for clip in place([Clip(*usual)], self.footage.placements)[:1]:
                by_video.setdefault(clip.video or "", {})[row] = (
                    clip.video_start or 0.0,
                    clip.video_end or 0.0,
                )
        weights, notes = np.ones(len(episodes)), []
        for video, ranges in by_video.items():
            wanted = list(ranges.values())
            scenes = self._scenes(video, tuple(wanted))
            weights[list(ranges)] = scenes.match(prefer, avoid, wanted)
            notes.append(scenes.notes(prefer, avoid) if prefer else [])
        return weights, [
            note for note in notes[0] if all(note in others for others in notes)
        ] if notes else []
