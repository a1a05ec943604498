"""The story of a bare video, told by its pictures and sound."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from storyreel.api.clips import episodes_by_clip
from storyreel.api.footage import Footage
from storyreel.api.scenes import Scenes
from storyreel.api.story import Offer, Story
from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress
from storyreel.core.time import Span, total_seconds
from storyreel.selection import Menu, Selection

if TYPE_CHECKING:
    from storyreel.taste.feedback import Learner

USUAL_SHARE = 0.15
SHORTEST_DEFAULT, LONGEST_DEFAULT = 10.0, 180.0


class VideoStory(Story):
    snaps = False  # Its windows already end at shot changes.

    def __init__(self, scenes: Scenes, footage: Footage, title: str) -> None:
        self.scenes, self.footage = scenes, footage
        self.blank = Plan((), title=title, method="multiranker", on_video_clock=True)
        share = round(USUAL_SHARE * total_seconds(scenes.usable))
        self.default_length = min(max(share, SHORTEST_DEFAULT), LONGEST_DEFAULT)
        self._menu = lru_cache(maxsize=16)(self._make_menu)
        self.learner = lru_cache(maxsize=16)(self._make_learner)

    @classmethod
    def of(
        cls, videos: Sequence[Path], encoder: str | Path | None, model: str | Path | None, progress: Progress
    ) -> Self:
        if len(videos) > 1:
            raise StoryreelError(
                "several videos need a feed of events: add --events FEED, or cut them one at a time"
            )
        footage = Footage.whole(videos)
        scenes = Scenes.analyse(
            videos[0], Path(encoder) if encoder else None, Path(model) if model else None, progress
        )
        return cls(scenes, footage, videos[0].stem)

    def offer(self, profile: Profile, length: float) -> Offer:
        menu = self._menu(
            profile.prefer, profile.avoid, tuple(self.scenes.bounds(profile.prefer, profile.avoid, length))
        )
        weights = (
            self.learner(menu).weights(profile.feedback) if profile.feedback else np.ones(len(menu.episodes))
        )
        return Offer(menu, weights, notes=self.scenes.notes(profile.prefer, profile.avoid))

    def _make_menu(self, prefer: tuple[str, ...], avoid: tuple[str, ...], bounds: tuple[Span, ...]) -> Menu:
        return Menu(self.scenes.episodes(prefer, avoid), bounds)

    def _make_learner(self, menu: Menu) -> "Learner":
        from storyreel.taste.feedback import Learner

        return Learner(menu.episodes)

    def _clips(self, selection: Selection, offer: Offer, profile: Profile) -> list[Clip]:
        behind = episodes_by_clip(selection, offer.menu.episodes, offer.weights)
        return [
            Clip(*span, reason=episodes[0].reason if episodes else "Kept by you")
            for span, episodes in zip(selection.spans, behind, strict=True)
        ]
