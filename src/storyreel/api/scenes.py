"""A video judged by its pictures and sound alone, and by preferences in plain words."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from storyreel.api.scene_training import holds_bare_videos, train_on_videos
from storyreel.core.arrays import Array
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.names import words
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span, format_seconds, total_seconds
from storyreel.ranking.multiranker.arrays import ranks
from storyreel.video.probe import Source, probe
from storyreel.video.scenes.analysis import Samples, look_through
from storyreel.video.scenes.encoder import Encoder, load_encoder
from storyreel.video.scenes.glance import FLAWS, SOUND
from storyreel.video.scenes.heads import Head, WordHeads
from storyreel.video.scenes.model import BUNDLED, SceneModel
from storyreel.video.scenes.pieces import Pieces
from storyreel.video.scenes.shots import lay_out, overlaps
from storyreel.video.scenes.themes import Theme, find_themes
from storyreel.video.scenes.vocabulary import Vocabulary, vocabulary

__all__ = ["Scenes", "Theme", "holds_bare_videos", "train_on_videos"]

MOST_PHRASES = 100
SOUND_SHARE = 0.25
LOUD = 10.0
"""Decibels above the video's usual level."""
MATCH, CLOSE_MATCH = 0.5, 0.8
IMPORTANCE_BESIDE_WORDS = 0.15
MATCH_WEIGHT = 4.0

Phrases = Sequence[str]


class Scenes:
    """All that is the same for every viewer. Once its words are embedded, a preference takes milliseconds."""

    def __init__(
        self,
        source: Source,
        samples: Samples,
        encoder: Encoder,
        names: Vocabulary,
        model: SceneModel,
        whole: bool,
    ) -> None:
        self.source, self.samples, self._encoder = source, samples, encoder
        self._vocabulary, self._model, self._whole = names, model, whole
        self._layout = lay_out(samples, source.duration)
        self._sound = self._layout.flaws == SOUND
        self._words = WordHeads(samples.embeddings, self._sound, encoder, names)
        self.usable: list[Span] = self._layout.runs(self._sound)
        """Everything but the black, blurred, frozen and unreadable stretches."""

    @classmethod
    def analyse(
        cls,
        video: Path,
        encoder: Path | Encoder | None = None,
        model: Path | None = None,
        progress: Progress = silent,
        ranges: Sequence[tuple[float, float]] | None = None,
    ) -> Self:
        """Look through a video, or only around some ranges of it. What was seen before is not seen again."""
        source, ranker = probe(video), SceneModel.load(model or BUNDLED)
        if not source.has_video:
            raise StoryreelError(f"{video}: it has sound but no picture; add a transcript with --events")
        encoder = load_encoder(encoder, progress)
        if ranker.ranker.appearance and ranker.encoder != encoder.fingerprint:
            raise StoryreelError(
                f"{model}: it learned from another encoder's features; train it on videos, or with --general"
            )
        samples = look_through(source, encoder, progress, ranges)
        return cls(source, samples, encoder, vocabulary(encoder, progress), ranker, ranges is None)

    def bounds(self, prefer: Phrases = (), avoid: Phrases = (), length: float = 0.0) -> list[Span]:
        """Where clips may lie: inside shots, or across them if the shots alone cannot fill the length."""
        kept = self._kept(prefer, avoid)
        takes = self._layout.takes(kept, self._best(prefer) >= MATCH)
        return takes if total_seconds(takes) > length else self._layout.runs(kept)

    def episodes(self, prefer: Phrases = (), avoid: Phrases = ()) -> list[Episode]:
        pieces = Pieces(self.bounds(prefer, avoid), self._layout)
        if not len(pieces.spans):
            return []
        liked, extra = self._worth(prefer, avoid)
        novelty = pieces.novelty(self.samples.embeddings, liked + extra)
        return pieces.episodes(
            liked, extra, novelty, self._reasons(pieces.peaks(liked + extra), _meant(prefer))
        )

    def curve(self, prefer: Phrases = (), avoid: Phrases = ()) -> tuple[Array, Array]:
        """The time and the worth of each frame that was looked at."""
        return self.samples.times, np.add(*self._worth(prefer, avoid)) * self._kept(prefer, avoid)

    def similarity(self, phrase: str, times: Array) -> Array:
        """The encoder's own, uncalibrated cosine between a phrase and what is on screen at each time."""
        extents = self._layout.extents
        rows = np.searchsorted((extents[:-1, 1] + extents[1:, 0]) / 2, times)
        return (self.samples.embeddings @ self._encoder.phrase(phrase))[rows]

    def match(self, prefer: Phrases, avoid: Phrases, ranges: Sequence[tuple[float, float]]) -> Array:
        """A multiplier for each range: up to 5 where it is preferred, near 0 where it is avoided."""
        extents = self._layout.extents
        seen = np.maximum(overlaps(extents, ranges, np.ones(len(extents))), 1e-9)
        liked, disliked = (
            overlaps(extents, ranges, self._best(each, True)) / seen for each in (prefer, avoid)
        )
        return (1 + MATCH_WEIGHT * liked) * (1 - disliked) ** 2

    def themes(self) -> list[Theme]:
        return self._themes[0]

    def save_themes(self, path: Path) -> None:
        """One picture with a thumbnail of each theme."""
        from storyreel.video.scenes.sheet import write_sheet

        write_sheet(self.source, self.themes(), path)

    def notes(self, prefer: Phrases = (), avoid: Phrases = ()) -> list[str]:
        notes = [
            f'Nothing in the video clearly matches "{phrase}"; the nearest is at {self._nearest(phrase)}.'
            for phrase in _meant(prefer)
            if not self._head(phrase).found
        ]
        notes += [
            f'Nothing in the video clearly matches "{phrase}", so there was none of it to avoid.'
            for phrase in _meant(avoid)
            if not self._head(phrase).found
        ]
        if not self._whole:
            return notes
        skipped = {name: self._layout.runs(self._layout.flaws == flaw) for flaw, name in FLAWS.items()}
        skipped["unreadable or without frames"] = self._layout.unseen(self.source.duration)
        notes += [f"Left out as {name}: {_ranges(spans)}." for name, spans in skipped.items() if spans]
        if not any(self._head(phrase).found for phrase in _meant(prefer)):
            listed = (
                f'"{theme.name}" ({theme.share:.0%}, at {format_seconds(theme.time)})'
                for theme in self.themes()
            )
            notes.append(f"Themes to pick from with --prefer: {', '.join(listed)}.")
        return notes

    @cached_property
    def _learned(self) -> Array:
        """The model's score for each sample and each of its heads, as a rank from 0 to 1."""
        scores = self._model.ranker.head_scores(self.samples.embeddings[self._sound])
        learned = np.zeros((len(self._sound), scores.shape[1]))
        learned[self._sound] = np.interp(
            scores, np.sort(scores.max(axis=1)), np.sort(ranks(scores.max(axis=1)))
        )
        return learned

    @cached_property
    def _loud(self) -> Array:
        return ((self.samples.loudness - np.median(self.samples.loudness)) / LOUD).clip(-1, 1)

    @cached_property
    def _themes(self) -> tuple[list[Theme], Array]:
        seconds = np.diff(self._layout.extents)[:, 0] + 1e-6
        themes, names = find_themes(
            self.samples.embeddings[self._sound],
            self.samples.times[self._sound],
            seconds[self._sound],
            self._vocabulary,
        )
        by_sample = np.full(len(self._sound), "", names.dtype)
        by_sample[self._sound] = names
        return themes, by_sample

    def _head(self, phrase: str) -> Head:
        """A theme's name brings in all of that theme, and a model's head of that name orders it."""
        scores, found = self._words.head(phrase)
        name = next((name for name in self._vocabulary.names if words(name) == words(phrase)), None)
        if name and (members := self._themes[1] == name).any():
            scores, found = np.maximum(scores, members * (0.6 + 0.4 * scores)), True
        if name in (taught := self._model.ranker.preferences):
            scores = scores * (0.6 + 0.4 * self._learned[:, taught.index(name)])
        return Head(scores, found)

    def _best(self, phrases: Phrases, only_found: bool = False) -> Array:
        """A set of preferences scores by its maximum."""
        heads = [self._head(phrase) for phrase in _meant(phrases)]
        scores = [head.scores for head in heads if head.found or not only_found]
        return np.max([np.zeros(len(self._sound)), *scores], axis=0)

    def _worth(self, prefer: Phrases, avoid: Phrases) -> tuple[Array, Array]:
        """By sample: what the words make it worth, and what it is worth besides unless it repeats another."""
        spared = (1 - self._best(avoid, True)) ** 2
        importance = (1 - SOUND_SHARE) * self._learned.max(axis=1) + SOUND_SHARE * (1 + self._loud) / 2
        return spared * self._best(prefer), spared * importance * (
            IMPORTANCE_BESIDE_WORDS if _meant(prefer) else 1
        )

    def _kept(self, prefer: Phrases, avoid: Phrases) -> Array:
        """A loose match with avoided words is spared if preferred ones match better, or nothing is left."""
        disliked = self._best(avoid, True)
        kept = self._sound & (disliked < self._best(prefer).clip(MATCH, CLOSE_MATCH))
        return (
            kept
            if total_seconds(self._layout.runs(kept)) >= SHORTEST_CLIP
            else self._sound & (disliked < CLOSE_MATCH)
        )

    def _nearest(self, phrase: str) -> str:
        return format_seconds(self.samples.times[np.argmax(self._head(phrase).scores * self._sound)])

    def _reasons(self, samples: Sequence[int], prefer: Phrases) -> list[str]:
        matches = {phrase: self._head(phrase).scores for phrase in prefer}
        reasons = []
        for row in samples:
            phrase = max(matches, key=lambda phrase: matches[phrase][row], default=None)
            if phrase and matches[phrase][row] >= MATCH:
                reasons.append(f'Matches "{phrase}"')
                continue
            usual = "it stands out" if self._learned[row].max() > 0.5 else "it fills the reel"
            why = "a loud moment" if self._loud[row] > 0.5 else usual
            reasons.append(f"Looks like {self._vocabulary.nearest(self.samples.embeddings[row])}: {why}")
        return reasons


def _meant(phrases: Phrases) -> list[str]:
    """Each phrase once, without the blank ones."""
    if len(phrases) > MOST_PHRASES:
        raise StoryreelError(
            f"{len(phrases)} preferences in words are over the limit of {MOST_PHRASES}; give fewer"
        )
    return list(dict.fromkeys(" ".join(phrase.split()) for phrase in phrases if phrase.strip()))


def _ranges(spans: Sequence[Span]) -> str:
    named = ", ".join(
        f"{format_seconds(start // 1)}-{format_seconds(-(-end // 1))}" for _, start, end in spans[:5]
    )
    return named + (f" and {len(spans) - 5} more" if len(spans) > 5 else "")
