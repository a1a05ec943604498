"""Valuing the stretches of a timeline that has shots and no events."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.observation import UNREADABLE, Observation
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.plan import Plan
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
from storyreel.selection import Candidates, Need, Target
from storyreel.selection.bounds import Bounds
from storyreel.video.recording import Recording
from storyreel.video.scenes import encoder
from storyreel.video.scenes.model import SceneModel
from storyreel.video.scenes.vocabulary import vocabulary

NAMED_RANGES = 5
MAIN_THEME = 0.125
"""A theme with this share of the video is in any reel that has room for it."""
GLIMPSE = 0.3
MOST_ALTERNATIVES = 12


def scene_ranker(
    shots: Sequence[Observation],
    model: SceneModel,
    options: Options,
    progress: Progress,
    files: Sequence[Span] = (),
) -> SceneRanker:
    """Return a ranker of these shots, with the encoder that the options name."""
    loaded = encoder.load_encoder(options.encoder, progress)
    if model.ranker.appearance and model.encoder != loaded.fingerprint:
        raise StoryreelError(
            f"{options.model}: it learned from another encoder's features; "
            f"train it on videos, or with {option('general')}"
        )
    return SceneRanker(shots, loaded, vocabulary(loaded, progress), model.ranker, files)


class SceneValuer(Valuer):
    def __init__(
        self,
        timeline: Timeline,
        model: SceneModel,
        recording: Recording,
        options: Options,
        progress: Progress,
    ) -> None:
        self._timeline, self._recording, self._is_personal = timeline, recording, bool(options.model)
        self._files = recording.spans if len(recording.sources) > 1 else []
        self.ranker = scene_ranker(timeline.observations, model, options, progress, self._files)
        self._candidates = lru_cache(maxsize=16)(self._make_candidates)

    def valuation(self, profile: Profile, length: float) -> Valuation:
        prefer, avoid = profile.prefer, profile.avoid
        candidates = self._candidates(prefer, avoid, tuple(self.ranker.bounds(prefer, avoid, length)))
        notes = [*self.ranker.notes(prefer, avoid, self._recording.clock), *self._left_out]
        if not (wanted := list(self.ranker.matches(prefer).values())):
            themes = (
                f'"{one.name}" ({one.share:.0%}, at {self._recording.clock(one.time)})'
                for one in self.themes()
            )
            notes.append(f"Themes to pick from with {option('prefer')}: {', '.join(themes)}.")
        # With no wish and no model of the viewer's own, a reel is to stand for the whole video.
        main = (
            [] if prefer or self._is_personal else [one for one in self.themes() if one.share >= MAIN_THEME]
        )
        needs = [self._need(candidates, scores) for scores in wanted]
        extras = [self._need(candidates, self.ranker.theme_samples(theme), by_worth=True) for theme in main]
        if self._files and not prefer:
            # Each file comes before a second clip of any. A default length grows for them, up to its limit.
            each = self._one_of_each_file(candidates)
            most = int(self._timeline.domain.default_length / SHORTEST_CLIP)
            needs, extras = each[:most], each[most:]
        return Valuation(candidates, np.ones(len(candidates.episodes)), notes, needs, extras)

    def appraise(self, plan: Plan, profile: Profile, valuation: Valuation) -> Plan:
        spans = [clip.span for clip in plan.clips]

        def is_shown(scores: Array) -> bool:
            return self.ranker.seconds_of(scores > 0, spans).sum() >= GLIMPSE

        lacking = [
            phrase for phrase, scores in self.ranker.matches(profile.prefer).items() if not is_shown(scores)
        ]
        stayed = [phrase for phrase, scores in self.ranker.matches(profile.avoid).items() if is_shown(scores)]
        notes = [
            f'"{phrase}" is not shown: there is no room for it, or it is also avoided.' for phrase in lacking
        ]
        notes += [
            f'Some of "{phrase}" is shown, as it is also preferred or nothing else is left.'
            for phrase in stayed
        ]
        used = {self._file_of(clip.span) for clip in plan.clips}
        if unused := [name for file, name in enumerate(self._recording.names) if file not in used]:
            notes.append(f"Nothing is shown of {listed(unused, NAMED_RANGES, ', ')}.")
        return replace(plan, notes=(*plan.notes, *notes))

    def _one_of_each_file(self, candidates: Candidates) -> list[Need]:
        """A need for the best episode of each file, the best files first."""
        episodes = candidates.episodes
        rows: dict[int, list[Target]] = {}
        for row in sorted(range(len(episodes)), key=lambda row: -episodes[row].priority):
            rows.setdefault(self._file_of(episodes[row].windows[0].spans[0]), []).append(Target(row))
        return [Need(targets[:MOST_ALTERNATIVES]) for targets in rows.values()]

    def _file_of(self, span: Span) -> int:
        return self._recording.file_at((span.start + span.end) / 2)

    def _need(self, candidates: Candidates, scores: Array, by_worth: bool = False) -> Need:
        """One of the episodes whose shortest window shows the most of these samples."""
        episodes = candidates.episodes
        seconds = self.ranker.seconds_of(scores, [episode.windows[0].spans[0] for episode in episodes])
        rows = np.flatnonzero(seconds >= max(seconds.max(initial=0.0) * 0.8, 1e-6)).tolist()
        rows.sort(key=lambda row: -(episodes[row].priority if by_worth else seconds[row]))
        return Need([Target(row) for row in rows[:MOST_ALTERNATIVES]])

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
        bounds = Bounds(spans, domain.join_gap, domain.length_tolerance, self.ranker.short_files(spans))
        return Candidates(self.ranker.episodes(prefer, avoid), bounds)

    @cached_property
    def _left_out(self) -> list[str]:
        layout = self.ranker.layout
        skipped = {flaw: layout.runs(layout.flaws == flaw) for flaw in np.unique(layout.flaws) if flaw}
        unread = [one.span for one in self._timeline.observations if one.kind == UNREADABLE]
        skipped["unreadable or without frames"] = unread
        return [
            f"Left out as {name}: {listed(list(map(self._range, spans)), NAMED_RANGES, ', ')}."
            for name, spans in skipped.items()
            if spans
        ]

    def _range(self, span: Span) -> str:
        file = self._file_of(span)
        start, end = (round(time - self._recording.starts[file], 6) for time in span[1:])
        where = f" of {self._recording.names[file]}" if self._files else ""
        return f"{format_seconds(start // 1)}-{format_seconds(-(-end // 1))}{where}"
