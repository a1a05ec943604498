"""Looking in the pictures around a feed's events for words that the feed does not have."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.progress import Progress
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.pipeline.options import Options
from storyreel.video.recording import Recording

if TYPE_CHECKING:
    from storyreel.ranking.scenes.ranker import SceneRanker

Range = tuple[float, float]


class PictureSearch:
    def __init__(self, recording: Recording, known: Timeline, options: Options, progress: Progress) -> None:
        self._recording, self._known, self._options, self._progress = recording, known, options, progress
        self._ranker = lru_cache(maxsize=8)(self._make_ranker)

    def weights(
        self, prefer: Sequence[str], avoid: Sequence[str], episodes: Sequence[Episode]
    ) -> tuple[Floats, list[str]]:
        """Return a weight for each episode, and notes on the words that no file shows."""
        usual = [episode.windows[len(episode.windows) // 2].spans[-1] for episode in episodes]
        by_video: dict[str, dict[int, Range]] = {}
        for placement, parts in self._recording.parts(usual):
            by_video.setdefault(placement.video, {}).update(
                {part.row: (part.start, part.end) for part in parts}
            )
        weights, notes = np.ones(len(episodes)), []
        for video, ranges in by_video.items():
            wanted = tuple(ranges.values())
            ranker = self._ranker(video, wanted)
            weights[list(ranges)] = ranker.match(prefer, avoid, wanted)
            notes.append(ranker.notes(prefer, avoid) if prefer else [])
        return weights, [
            note for first in notes[:1] for note in first if all(note in other for other in notes)
        ]

    def _make_ranker(self, video: str, ranges: tuple[Range, ...]) -> "SceneRanker":
        from storyreel.detectors.shots.detector import ShotDetector
        from storyreel.pipeline.valuers.scenes import scene_ranker
        from storyreel.video.scenes.model import SceneModel

        file = Recording([Path(video)], self._recording.audio_track)
        spans = [Span(1, *each) for each in ranges]
        shots = ShotDetector(self._options, self._progress).detect(file, spans, self._known)
        return scene_ranker(list(shots), SceneModel.load(), self._options, self._progress)
