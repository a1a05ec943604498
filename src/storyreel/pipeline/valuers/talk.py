"""Valuing a meeting: a topic that the viewer asks for is shown in one piece, before anything else."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from heapq import nlargest

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.english import is_english, subject_words
from storyreel.core.episode import Episode
from storyreel.core.errors import ModelUnavailableError
from storyreel.core.event import Event
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress
from storyreel.core.time import Span
from storyreel.model import Model
from storyreel.pipeline.options import Options
from storyreel.pipeline.valuers.base import Valuation
from storyreel.pipeline.valuers.events import EventValuer
from storyreel.ranking.spoken.passages import passage, remark
from storyreel.ranking.spoken.signals import Utterances
from storyreel.selection import Candidates, Need, Target
from storyreel.taste.discussions import Discussion, Discussions
from storyreel.taste.index import EventIndex
from storyreel.taste.weights import PLAYER_MOMENTS, Wish
from storyreel.video.recording import Recording

WHOLE_REEL, LARGEST_SHARE = 90.0, 0.6
"""Topics may take all of a reel up to this length, and this share of a longer one."""
IN_MINUTES = 45.0
"""The seconds that a topic adds to minutes."""


class TalkValuer(EventValuer):
    def __init__(
        self, index: EventIndex, model: Model, recording: Recording, options: Options, progress: Progress
    ) -> None:
        super().__init__(index, model, recording, options, progress)
        self._progress = progress
        self._found = lru_cache(maxsize=256)(self._find)
        self._valued = lru_cache(maxsize=16)(self._value)
        self._without_encoder = ""

    def valuation(self, profile: Profile, length: float) -> Valuation:
        return self._valued(profile, length)

    def _value(self, profile: Profile, length: float) -> Valuation:
        topics = self._topics(profile)
        by_meaning = {phrase for phrase in topics if not self._index.about(phrase).any()}
        prefer = tuple(phrase for phrase in profile.prefer if phrase not in by_meaning)
        valuation = super().valuation(replace(profile, prefer=prefer), length)
        if self._without_encoder and any(not self._index.about(one).any() for one in profile.prefer):
            valuation = replace(valuation, notes=[*valuation.notes, self._without_encoder], lacks_model=True)
        if self._is_exhaustive:
            valuation = self._as_minutes(valuation, profile)
        return self._with_topics(topics, valuation, length) if topics else valuation

    def reason(self, span: Span, episodes: Sequence[Episode], profile: Profile) -> str:
        asked = [episode for episode in episodes if episode.reason]
        quoted = super().reason(span, asked or episodes, Profile() if asked else profile)
        return "; ".join([*(episode.reason for episode in asked), quoted])

    def _wishes(self, profile: Profile) -> list[Wish]:
        topics = self._topics(profile)
        return [wish for wish in super()._wishes(profile) if wish.name not in topics]

    def _topics(self, profile: Profile) -> tuple[str, ...]:
        """The preferred phrases that were discussed. A passage would bring in those who are not followed."""
        if not self.must_keep or self._options.only:
            return ()
        return tuple(phrase for phrase in profile.prefer if self._found(phrase))

    def _find(self, phrase: str) -> Discussion | None:
        index = self._index
        if index.knows_class(phrase) or index.domain.names.resolve(phrase, index.players, extending=False):
            return None
        named = index.about(phrase)
        return self._discussions.find(phrase, named, None if named.any() else self._vectors(phrase))

    def _vectors(self, phrase: str) -> Floats | None:
        from storyreel.detectors.dialogue.meaning import SentenceEncoder

        paragraphs = self._discussions.paragraphs
        if self._without_encoder or not is_english(paragraphs):
            return None
        encoder = SentenceEncoder(self._progress)
        try:
            return np.concatenate([encoder.encode([phrase]), encoder.encode(paragraphs)])
        except ModelUnavailableError as error:
            self._without_encoder = f"Topics were searched by their words alone: {error}."
            return None

    def _with_topics(self, topics: tuple[str, ...], valuation: Valuation, length: float) -> Valuation:
        allowed = max(min(length, WHOLE_REEL), LARGEST_SHARE * length) / len(topics)
        each = IN_MINUTES if self._is_exhaustive else allowed
        passages = {phrase: self._passage(phrase, each) for phrase in topics}
        notes = [
            f'No sentence about "{phrase}" fits in this length.'
            for phrase, one in passages.items()
            if not one
        ]
        wider, needs = self._widened(valuation, list(filter(None, passages.values())))
        return replace(wider, needs=[*needs, *wider.needs], notes=[*wider.notes, *notes])

    def _passage(self, phrase: str, seconds: float) -> Episode | None:
        found = self._found(phrase)
        if not found:
            return None
        one = passage(self._talk, Span(1, found.start, found.end), found.between, found.mentioned, seconds)
        return replace(one, reason=f'About "{phrase}"') if one else None

    def _as_minutes(self, valuation: Valuation, profile: Profile) -> Valuation:
        """All that minutes hold for anyone is needed, so that what a viewer asks for makes them longer."""
        table = valuation.candidates
        rows = np.flatnonzero((table.values.max(axis=1) > 0) & (valuation.weights > 0)).tolist()
        outline = [
            Need(self._longest_first(table, row))
            for row in sorted(rows, key=lambda row: -table.values[row].max())
        ]
        taken = {event for need in outline for target in need.targets for event in target.events}
        taken |= self._refused(profile).keys()
        remarks = [
            remark(self._talk, event)
            for spoke in map(self._index.by_player, profile.players)
            for event in nlargest(
                PLAYER_MOMENTS,
                (e for e in self._followed.events if spoke[e.index] and e not in taken),
                _substance,
            )
        ]
        wider, needs = self._widened(valuation, remarks)
        return replace(wider, needs=[*wider.needs, *outline, *needs])

    def _widened(self, valuation: Valuation, more: list[Episode]) -> tuple[Valuation, list[Need]]:
        """The valuation with these episodes too, and a need for each."""
        if not more:
            return valuation, []
        episodes = valuation.candidates.episodes
        table = valuation.candidates.with_episodes(more)
        # What they show anyway must not be paid for again.
        shown = {event for episode in more for event in episode.events}
        is_new = [episode.point not in shown for episode in episodes]
        needed_rows, filler = (
            None if mask is None else np.pad(mask, (0, len(more)))
            for mask in (valuation.needed_rows, valuation.filler)
        )
        weights = np.append(valuation.weights * is_new, np.ones(len(more)))
        wider = replace(valuation, candidates=table, weights=weights, needed_rows=needed_rows, filler=filler)
        return wider, [Need(self._longest_first(table, row)) for row in range(len(episodes), len(weights))]

    def _longest_first(self, table: Candidates, row: int) -> list[Target]:
        spans = (table.spans.get((row, column), ()) for column in range(table.exists.shape[1] - 1, 0, -1))
        shown = (tuple(event for span in window for event in self._timeline.within(span)) for window in spans)
        return [Target(row, events) for events in shown if events]

    @cached_property
    def _discussions(self) -> Discussions:
        return Discussions(self._timeline.events)

    @cached_property
    def _talk(self) -> Utterances:
        return Utterances(self._timeline.events)


def _substance(event: Event) -> float:
    return (event.number("salience") or 1.0) * len(subject_words(event.text))
