"""Finding where a meeting discusses something: by its words and, with an encoder, by its meaning."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.core.english import GENERAL, GRAMMAR, stem, tokens
from storyreel.core.event import Event

WORDS_IN_A_PARAGRAPH = 60
REACH, STEPS_IN_REACH = 100.0, 20
"""Seconds over which mentions support one another: a topic is where they are dense."""
CLOSE_UP = 0.35
"""The weight of the same evidence over a quarter of that reach."""
SATURATION, WELL_MATCHED = 1.5, 0.4
ALIKE = 0.3
"""A paragraph whose meaning has this cosine with a phrase's is about it."""
LEAD_IN, RUN_ON = 0.15, 0.45
"""Shares of the reach by which a discussion starts before its first mention and ends after its last."""


class Discussion(NamedTuple):
    start: float
    end: float
    times: Floats
    relevance: Floats
    """The sum of its relevance up to each of `times`."""
    mentioned: Array
    """For each sentence, whether it is one that names the matter."""

    def between(self, starts: Floats, ends: Floats) -> Floats:
        """Return how much of it lies between each start and end."""
        first, last = (np.interp(edge, self.times, self.relevance) for edge in (starts, ends))
        return last - first


class Discussions:
    def __init__(self, events: Sequence[Event]) -> None:
        self._events = events
        self._middles = np.array([event.middle for event in events])
        first, last = events[0].time, max(event.latest for event in events)
        self._reach = float(np.clip((last - first) / 12, 1, REACH))
        step = self._reach / STEPS_IN_REACH
        self._times = np.arange(first, last + 2 * step, step)
        said = np.cumsum([len(tokens(event.text)) for event in events])
        self._paragraph = np.unique(said // WORDS_IN_A_PARAGRAPH, return_inverse=True)[1]

    @cached_property
    def paragraphs(self) -> list[str]:
        """The meeting in pieces that suit an encoder."""
        edges = [0, *(np.flatnonzero(np.diff(self._paragraph)) + 1), len(self._events)]
        return [
            " ".join(word for event in self._events[first:last] for word in tokens(event.text))
            for first, last in pairwise(edges)
        ]

    def find(self, phrase: str, named: Array, vectors: Floats | None = None) -> Discussion | None:
        """Return the discussion that is most about the phrase, if there is any.

        `named` marks the sentences that have all its words, in their text or their heading.
        `vectors` are of unit length: the phrase's, and then one for each of `paragraphs`.
        """
        words = {word for word in tokens(phrase) if word not in GRAMMAR}
        counts = {word: np.array([said[stem(word)] for said in self._stems], float) for word in sorted(words)}
        evidence = [(found, 0.5 if word in GENERAL else 1.0) for word, found in counts.items()]
        mentioned = np.logical_or.reduce([named, *(found > 0 for found, weight in evidence if weight == 1)])
        likeness = None
        if vectors is not None:
            mentioned |= (vectors[1:] @ vectors[0] >= ALIKE)[self._paragraph]
            # What all paragraphs share is the meeting's own subject, and tells none apart.
            own = vectors[1:] - vectors[1:].mean(axis=0)
            likeness = own @ vectors[0] / np.linalg.norm(own, axis=1).clip(1e-6)
        if not (words and mentioned.any()):
            return None
        curve = sum(
            weight * self._relevance(evidence + [(named * 1.0, 1.0)] * bool(named.any()), likeness, reach)
            for weight, reach in ((1.0, self._reach), (CLOSE_UP, self._reach / 4))
        )
        return self._around_peak(np.asarray(curve), mentioned)

    @cached_property
    def _stems(self) -> list[Counter[str]]:
        return [Counter(map(stem, tokens(event.text))) for event in self._events]

    def _relevance(
        self, evidence: Sequence[tuple[Floats, float]], likeness: Floats | None, reach: float
    ) -> Floats:
        """BM25 over a window that slides, beside the window's mean likeness. Both are standard scores.

        The words count for less where even the best window has few of them.
        """
        by_words, most, paragraphs = np.zeros(len(self._times)), 1e-9, self._paragraph[-1] + 1
        for counts, weight in evidence:
            in_paragraph = np.bincount(self._paragraph, counts)
            holders = np.count_nonzero(in_paragraph)
            near = self._spread(counts / np.sqrt(in_paragraph.clip(1))[self._paragraph], reach)
            rarity = np.log(1 + (paragraphs - holders + 0.5) / (holders + 0.5))
            by_words += weight * rarity * near / (near + SATURATION)
            most += weight * rarity
        if likeness is None:
            return _standard(by_words)
        shares = ((likeness - likeness.mean()) / np.bincount(self._paragraph))[self._paragraph]
        return min(by_words.max() / most / WELL_MATCHED, 1) * _standard(by_words) + _standard(
            self._spread(shares, reach)
        )

    def _spread(self, amounts: Floats, reach: float) -> Floats:
        totals = np.bincount(np.searchsorted(self._times, self._middles), amounts, len(self._times))
        steps = reach / (self._times[1] - self._times[0])
        half = int(4 * steps)
        return np.convolve(totals, np.exp(-((np.arange(-half, half + 1) / steps) ** 2) / 2))[
            half:-half
        ].astype(float)

    def _around_peak(self, curve: Floats, mentioned: Array) -> Discussion:
        """It lasts while the curve stays above half its peak, and no further than its mentions reach."""
        at = np.searchsorted(self._times, self._middles[mentioned])
        peak = int(at[curve[at].argmax()])
        low = np.flatnonzero(curve < min(curve[peak] / 2, curve[peak]))
        first, last = low[low < peak].max(initial=0), low[low > peak].min(initial=len(curve))
        inside = [self._events[row] for row in np.flatnonzero(mentioned)[(first <= at) & (at <= last)]]
        start, end = inside[0].time - LEAD_IN * self._reach, inside[-1].latest + RUN_ON * self._reach
        return Discussion(start, end, self._times, np.cumsum(np.maximum(curve, 0.01)), mentioned)


def _standard(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() + 1e-9)
