"""A video judged by its pictures and sound alone, and by preferences in plain words."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.names import words
from storyreel.core.observation import SHOT, Observation
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.theme import Theme
from storyreel.core.time import Span, format_seconds, total_seconds
from storyreel.ranking.multiranker import MultiRanker
from storyreel.ranking.multiranker.arrays import ranks
from storyreel.ranking.scenes.layout import SEAM, Layout, overlaps
from storyreel.ranking.scenes.phrases import Head, TextEncoder, Vocabulary, WordHeads
from storyreel.ranking.scenes.segments import Segments
from storyreel.ranking.scenes.themes import find_themes

MOST_PHRASES = 100
SHORTEST_FILE = 0.9
"""Seconds. Anything shorter is a slip of the finger."""
SOUND_SHARE = 0.25
LOUD = 10.0
"""Decibels above the video's usual level."""
MATCH, CLOSE_MATCH = 0.5, 0.8
IMPORTANCE_BESIDE_WORDS = 0.15
MATCH_WEIGHT = 4.0
MATCH_WORTH = 20.0
"""A second that matches the viewer's words outweighs several that would only fill the length."""
LEANS, ALIKE = 1 / 3, 0.6
"""A frame that leans so far towards avoided words, and has this cosine with an avoided one, goes too."""
AKIN_STEPS = 3
FADED = 0.5
FULL_CONTRAST, DIM = 0.85, 60.0
"""Below this share of its shot's usual contrast, or this brightness out of 255, a frame is worth less."""

Phrases = Sequence[str]


class SceneRanker:
    """Ranks one video's shots. Once its words are embedded, a preference takes milliseconds."""

    def __init__(
        self,
        observations: Sequence[Observation],
        encoder: TextEncoder,
        names: Vocabulary,
        model: MultiRanker,
        files: Sequence[Span] = (),
    ) -> None:
        """`files` are where each of several videos lies, if they were laid end to end."""
        self._files = files
        self._encoder, self._vocabulary, self._model = encoder, names, model
        self.layout = Layout.of([shot for shot in observations if shot.kind == SHOT])
        self._flawless = self.layout.flaws == ""
        self._words = WordHeads(self.layout.embeddings, self._flawless, encoder, names)
        self.usable: list[Span] = self.layout.runs(self._flawless)
        """Everything but the black, blurred, frozen and unreadable stretches."""

    def bounds(self, prefer: Phrases = (), avoid: Phrases = (), length: float = 0.0) -> list[Span]:
        """Where clips may lie: inside shots, or across them if the shots alone cannot fill the length."""
        kept = self._kept(prefer, avoid)
        takes, runs = self.layout.takes(kept, self._best(prefer) >= MATCH), self.layout.runs(kept)
        # A file that is too short to hold a take is still shown, in its longest unbroken stretch.
        for file in self._files:
            if not _starting_in(file, takes):
                longest = max(_starting_in(file, runs), key=lambda run: run.seconds, default=None)
                takes = sorted([*takes, longest]) if longest and longest.seconds >= SHORTEST_FILE else takes
        return takes if total_seconds(takes) > length else runs

    def short_files(self, spans: Sequence[Span]) -> list[Span]:
        """Return those of these bounds that are under the shortest clip, but are all that a file offers."""
        offered = (_starting_in(file, spans) for file in self._files)
        longest = (max(own, key=lambda span: span.seconds) for own in offered if own)
        return [span for span in longest if SHORTEST_FILE <= span.seconds < SHORTEST_CLIP]

    def episodes(self, prefer: Phrases = (), avoid: Phrases = ()) -> list[Episode]:
        segments = Segments(self.bounds(prefer, avoid), self.layout)
        if not len(segments.spans):
            return []
        liked, extra = self._worth(prefer, avoid)
        novelty = segments.novelty(self.layout.embeddings, liked + extra)
        wanted = _meant(prefer)
        matches = [self._head(phrase).scores for phrase in wanted]
        labels = [self._label(row, wanted, matches) for row in segments.peaks(liked + extra)]
        return segments.episodes(liked, extra, novelty, labels)

    def matches(self, phrases: Phrases) -> dict[str, Array]:
        """Return, for each phrase that the video shows, how well each sample matches it, or else 0."""
        return {phrase: self._matching([phrase]) for phrase in _meant(phrases) if self._head(phrase).found}

    def theme_samples(self, theme: Theme) -> Array:
        return self._themes[1] == theme.name

    def seconds_of(self, scores: Array, spans: Sequence[Span]) -> Array:
        """Return the seconds in each span, each counted by its sample's score."""
        return overlaps(self.layout.extents, [span[1:] for span in spans], scores)

    def curve(self, prefer: Phrases = (), avoid: Phrases = ()) -> tuple[Array, Array]:
        """The time and the worth of each frame that was looked at."""
        return self.layout.times, np.add(*self._worth(prefer, avoid)) * self._kept(prefer, avoid)

    def similarity(self, phrase: str, times: Array) -> Array:
        """The encoder's own, uncalibrated cosine between a phrase and what is on screen at each time."""
        extents = self.layout.extents
        rows = np.searchsorted((extents[:-1, 1] + extents[1:, 0]) / 2, times)
        return (self.layout.embeddings @ self._encoder.phrase(phrase))[rows]

    def match(self, prefer: Phrases, avoid: Phrases, ranges: Sequence[tuple[float, float]]) -> Array:
        """A multiplier for each range: up to 5 where it is preferred, near 0 where it is avoided."""
        extents = self.layout.extents
        seen = np.maximum(overlaps(extents, ranges, np.ones(len(extents))), 1e-9)
        liked, disliked = (
            overlaps(extents, ranges, scores) / seen
            for scores in (self._best(prefer, True), self._disliked(avoid))
        )
        return (1 + MATCH_WEIGHT * liked) * (1 - disliked) ** 2

    def themes(self) -> list[Theme]:
        return self._themes[0]

    def notes(
        self, prefer: Phrases = (), avoid: Phrases = (), clock: Callable[[float], str] = format_seconds
    ) -> list[str]:
        notes = [
            f'Nothing in the video clearly matches "{phrase}"; '
            f"the nearest is at {clock(self._nearest(phrase))}."
            for phrase in _meant(prefer)
            if not self._head(phrase).found
        ]
        notes += [
            f'Nothing in the video clearly matches "{phrase}", so there was none of it to avoid.'
            for phrase in _meant(avoid)
            if not self._head(phrase, True).found
        ]
        return notes

    @cached_property
    def _learned(self) -> Array:
        """The model's score for each sample and each of its heads, as a rank from 0 to 1."""
        scores = self._model.head_scores(self.layout.embeddings[self._flawless])
        learned = np.zeros((len(self._flawless), scores.shape[1]))
        learned[self._flawless] = np.interp(
            scores, np.sort(scores.max(axis=1)), np.sort(ranks(scores.max(axis=1)))
        )
        return learned

    @cached_property
    def _loud(self) -> Array:
        """Against the usual level of its own file, since cameras differ."""
        files = np.split(
            self.layout.loudness, np.searchsorted(self.layout.times, [file.start for file in self._files])
        )
        return (np.concatenate([levels - np.median(levels) for levels in files if len(levels)]) / LOUD).clip(
            -1, 1
        )

    @cached_property
    def _themes(self) -> tuple[list[Theme], Array]:
        seconds = np.diff(self.layout.extents)[:, 0] + 1e-6
        themes, names = find_themes(
            self.layout.embeddings[self._flawless],
            self.layout.times[self._flawless],
            seconds[self._flawless],
            self._vocabulary,
        )
        by_sample = np.full(len(self._flawless), "", names.dtype)
        by_sample[self._flawless] = names
        return themes, by_sample

    def _head(self, phrase: str, avoided: bool = False) -> Head:
        """A theme's name brings in all of that theme, and a model's head of that name orders it."""
        scores, found, leaning = self._words.head(phrase, avoided)
        name = next((name for name in self._vocabulary.names if words(name) == words(phrase)), None)
        if name and (members := self._themes[1] == name).any():
            scores, found = np.maximum(scores, members * (0.6 + 0.4 * scores)), True
        if name in (taught := self._model.preferences):
            scores = scores * (0.6 + 0.4 * self._learned[:, taught.index(name)])
        return Head(scores, found, leaning)

    def _best(self, phrases: Phrases, only_found: bool = False) -> Array:
        """A set of preferences scores by its maximum."""
        heads = [self._head(phrase) for phrase in _meant(phrases)]
        scores = [head.scores for head in heads if head.found or not only_found]
        return np.max([np.zeros(len(self._flawless)), *scores], axis=0)

    def _avoided(self, avoid: Phrases) -> list[Head]:
        return [head for phrase in _meant(avoid) if (head := self._head(phrase, True)).found]

    def _disliked(self, avoid: Phrases) -> Array:
        return np.max(
            [np.zeros(len(self._flawless)), *(head.scores for head in self._avoided(avoid))], axis=0
        )

    def _worth(self, prefer: Phrases, avoid: Phrases) -> tuple[Array, Array]:
        """By sample: what the words make it worth, and what it is worth besides unless it repeats another."""
        spared = (1 - self._disliked(avoid)) ** 2
        importance = (1 - SOUND_SHARE) * self._learned.max(axis=1) + SOUND_SHARE * (1 + self._loud) / 2
        importance *= self._clarity
        return spared * (self._best(prefer) + MATCH_WORTH * self._matching(prefer)), spared * importance * (
            IMPORTANCE_BESIDE_WORDS if _meant(prefer) else 1
        )

    def _kept(self, prefer: Phrases, avoid: Phrases) -> Array:
        """A loose match with avoided words is spared if preferred ones match better, or nothing is left."""
        disliked = np.maximum(self._disliked(avoid), MATCH * self._akin(avoid))
        kept = self._flawless & (disliked < self._best(prefer).clip(MATCH, CLOSE_MATCH))
        return (
            kept
            if total_seconds(self.layout.runs(kept)) >= SHORTEST_CLIP
            else self._flawless & (disliked < CLOSE_MATCH)
        )

    def _matching(self, phrases: Phrases) -> Array:
        best = self._best(phrases, True)
        return best * (best >= MATCH)

    def _akin(self, phrases: Phrases) -> Array:
        """The rest of an avoided scene: loose matches and fades that look like a good match."""
        embeddings, akin = self.layout.embeddings, np.zeros(len(self._flawless), bool)
        for head in self._avoided(phrases):
            found, loose = (
                head.scores >= MATCH,
                np.flatnonzero((head.leaning >= LEANS) | (self._clarity < FADED)),
            )
            for _ in range(AKIN_STEPS):
                some = embeddings[found][:: found.sum() // 512 + 1]
                found[loose] |= (embeddings[loose] @ some.T).max(axis=1, initial=0) >= ALIKE
            akin |= found
        return akin

    @cached_property
    def _clarity(self) -> Array:
        """1 for a clear picture, and less in a fade or in the dark."""
        layout = self.layout
        shots = np.split(layout.contrast, np.flatnonzero(layout.opens_shot))
        faded = np.concatenate([shot / (FULL_CONTRAST * np.quantile(shot, 0.75) + 1e-9) for shot in shots])
        return (np.minimum(faded, 1) * np.minimum(layout.brightness / DIM, 1)) ** 2

    def _nearest(self, phrase: str) -> float:
        return float(self.layout.times[np.argmax(self._head(phrase).scores * self._flawless)])

    def _label(self, row: int, prefer: Phrases, matches: Sequence[Array]) -> tuple[str, str]:
        """Why a sample would be shown, and what it shows."""
        scores = [match[row] for match in matches]
        if max(scores, default=0.0) >= MATCH:
            phrase = prefer[int(np.argmax(scores))]
            return f'Matches "{phrase}"', phrase
        usual = "it stands out" if self._learned[row].max() > 0.5 else "for variety"
        subject = self._vocabulary.nearest(self.layout.embeddings[row])
        return f"Looks like {subject}: {'a loud moment' if self._loud[row] > 0.5 else usual}", subject


def _starting_in(file: Span, spans: Sequence[Span]) -> Sequence[Span]:
    """`spans` are in order."""
    first, last = (bisect_left(spans, edge - SEAM / 2, key=lambda span: span.start) for edge in file[1:])
    return spans[first:last]


def _meant(phrases: Phrases) -> list[str]:
    """Each phrase once, without the blank ones."""
    if len(phrases) > MOST_PHRASES:
        raise StoryreelError(
            f"{len(phrases)} preferences in words are over the limit of {MOST_PHRASES}; give fewer"
        )
    return list(dict.fromkeys(" ".join(phrase.split()) for phrase in phrases if phrase.strip()))
