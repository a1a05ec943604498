"""Valuing the stretches of a timeline that has shots and no events."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.observation import UNREADABLE, Observation
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress
from storyreel.core.remedies import option
from storyreel.core.theme import Theme
from storyreel.core.time import Span, format_seconds, total_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import listed
from storyreel.pipeline.options import Options
from storyreel.pipeline.valuers.base import Valuation, Valuer
from storyreel.ranking.scenes.ranker import SceneRanker
from storyreel.selection import Candidates
from storyreel.selection.bounds import Bounds
from storyreel.video.scenes import encoder
from storyreel.video.scenes.model import SceneModel
from storyreel.video.scenes.vocabulary import vocabulary

NAMED_RANGES = 5


def scene_ranker(
    shots: Sequence[Observation], model: SceneModel, options: Options, progress: Progress
) -> SceneRanker:
    """Return a ranker of these shots, with the encoder that the options name."""
    loaded = encoder.load_encoder(options.encoder, progress)
    if model.ranker.appearance and model.encoder != loaded.fingerprint:
        raise StoryreelError(
            f"{options.model}: it learned from another encoder's features; "
            f"train it on videos, or with {option('general')}"
        )
    return SceneRanker(shots, loaded, vocabulary(loaded, progress), model.ranker)


class SceneValuer(Valuer):
    def __init__(self, timeline: Timeline, model: SceneModel, options: Options, progress: Progress) -> None:
        self._timeline = timeline
        self.ranker = scene_ranker(timeline.observations, model, options, progress)
        self._candidates = lru_cache(maxsize=16)(self._make_candidates)

    def valuation(self, profile: Profile, length: float) -> Valuation:
        prefer, avoid = profile.prefer, profile.avoid
        candidates = self._candidates(prefer, avoid, tuple(self.ranker.bounds(prefer, avoid, length)))
        notes = [*self.ranker.notes(prefer, avoid), *self._left_out]
        if not self.ranker.finds_any(prefer):
            themes = (
                f'"{one.name}" ({one.share:.0%}, at {format_seconds(one.time)})' for one in self.themes()
            )
            notes.append(f"Themes to pick from with {option('prefer')}: {', '.join(themes)}.")
        return Valuation(candidates, np.ones(len(candidates.episodes)), notes=notes)

    def reason(self, span: Span, episodes: Sequence[Episode], profile: Profile) -> str:
        return episodes[0].reason if episodes else "Kept by you"

    def themes(self) -> list[Theme]:
        return self.ranker.themes()

    def usable_seconds(self) -> float:
        return total_seconds(self.ranker.usable)

    def _make_candidates(
        self, prefer: tuple[str, ...], avoid: tuple[str, ...], spans: tuple[Span, ...]
    ) -> Candidates:
        domain = self._timeline.domain
        return Candidates(
            self.ranker.episodes(prefer, avoid), Bounds(spans, domain.join_gap, domain.length_tolerance)
        )

    @cached_property
    def _left_out(self) -> list[str]:
        layout = self.ranker.layout
        skipped = {flaw: layout.runs(layout.flaws == flaw) for flaw in np.unique(layout.flaws) if flaw}
        unread = [one.span for one in self._timeline.observations if one.kind == UNREADABLE]
        skipped["unreadable or without frames"] = unread
        return [f"Left out as {name}: {_ranges(spans)}." for name, spans in skipped.items() if spans]


def _ranges(spans: Sequence[Span]) -> str:
    named = [f"{format_seconds(start // 1)}-{format_seconds(-(-end // 1))}" for _, start, end in spans]
    return listed(named, NAMED_RANGES, ", ")
