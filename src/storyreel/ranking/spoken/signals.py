"""Numbers about each utterance that mean the same in any meeting: timing, turns, and how its words recur."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.english import NUMBER, masked, subject_words, tokens
from storyreel.core.event import Event
from storyreel.core.speech import TURN, Speech

NEW_TURN = 1.0
"""In a transcript with no speakers, a pause this long counts as a change of speaker."""
FRESH = 180.0
"""A word not heard for this long is new again."""
LONGEST_COUNTED = 1800.0
"""Times are capped here, so that a long meeting looks like those that the models know."""


class Utterances:
    """One meeting's utterances as arrays."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        rows = {event.id: row for row, event in enumerate(events)}
        self.causes = [tuple(rows[cause] for cause in event.causes) for event in events]
        """For each utterance, the rows of those that it answers."""
        self.starts = np.array([event.time for event in events])
        self.ends = np.array([event.latest for event in events])
        self.seconds = self.ends - self.starts
        self.words = np.array([len(tokens(event.text)) for event in events], dtype=float)
        self.subjects = [frozenset(subject_words(event.text)) for event in events]
        self.pauses = self.starts - shifted(np.maximum.accumulate(self.ends), 1, self.starts[0] - 10)
        self.asks = np.array([event.text.endswith("?") for event in events], dtype=float)
        self.voices = self._voices()
        self.turns = np.cumsum(self.voices != shifted(self.voices, 1, -1)) - 1

    @classmethod
    def of(cls, said: Sequence[Speech]) -> Self:
        """Return sentences of which nothing is known yet."""
        return cls(
            [
                Event(
                    "information",
                    one.start,
                    end=one.end,
                    player=one.speaker,
                    text=one.text,
                    details={TURN: "new"} if one.starts_turn else {},
                    id=at,
                    index=at,
                )
                for at, one in enumerate(said)
            ]
        )

    def around(self, values: Floats, before: float, after: float) -> Floats:
        """For each utterance, the sum over those that start from `before` it until `after` it."""
        totals = np.concatenate([[0.0], np.cumsum(values)])
        first = np.searchsorted(self.starts, self.starts - before)
        return totals[np.searchsorted(self.starts, self.starts + after, side="right")] - totals[first]

    @cached_property
    def signals(self) -> Floats:
        return np.column_stack([self._timing(), self._turn_taking(), self._recurrence()])

    def _voices(self) -> Floats:
        if any(event.player for event in self.events):
            numbers: dict[str | None, int] = {}
            return np.array([numbers.setdefault(event.player, len(numbers)) for event in self.events], float)
        if (marked := np.array([TURN in event.details for event in self.events])).any():
            return np.cumsum(marked) % 2.0
        return np.cumsum((self.pauses > NEW_TURN) | (shifted(self.asks, 1) > 0)) % 2.0

    def _timing(self) -> Floats:
        since, until = self.starts - self.starts[0], self.ends.max() - self.ends
        subjects = np.array([len(subjects) for subjects in self.subjects], dtype=float)
        timed = np.maximum(self.seconds, 0.2)
        return np.column_stack(
            [
                self.seconds,
                self.words,
                subjects,
                self.words / timed,
                subjects / timed,
                subjects / np.maximum(self.words, 1),
                [sum(masked(word) == NUMBER for word in tokens(event.text)) for event in self.events],
                self.asks,
                [event.text[:1].islower() for event in self.events],
                since / np.maximum(since + until, 1),
                np.minimum(since, LONGEST_COUNTED),
                np.minimum(until, LONGEST_COUNTED),
                self.pauses,
                shifted(self.pauses, -1),
                *(shifted(values, step) for values in (self.words, subjects) for step in (-2, -1, 1, 2)),
                *(self.around(subjects, *reach) for reach in ((15, 0), (0, 15), (60, 60))),
                *(
                    self.around((self.words < 3).astype(np.float64), *reach)
                    for reach in ((15, 0), (0, 15), (60, 60))
                ),
            ]
        )

    def _turn_taking(self) -> Floats:
        turn_words = np.bincount(self.turns, self.words)
        said_before = np.cumsum(self.words) - self.words - (np.cumsum(turn_words) - turn_words)[self.turns]
        own = np.zeros((len(self.events), 4))
        for voice, _ in Counter(self.voices).most_common(64):
            mine = self.voices == voice
            own[mine, 0] = self.words[mine].sum() / max(self.words.sum(), 1)
            for column, reach in enumerate(((20, 0), (0, 20), (90, 90)), 1):
                share = self.around(self.words * mine, *reach) / (self.around(self.words, *reach) + 1)
                own[mine, column] = share[mine]
        return np.column_stack([turn_words[self.turns], said_before, own])

    def _recurrence(self) -> Floats:
        """Words that a meeting keeps coming back to are what it is about, whatever they are."""
        uses: dict[str, list[int]] = defaultdict(list)
        for index, subjects in enumerate(self.subjects):
            for word in subjects:
                uses[word].append(index)
        rows, facts = [], []
        for word, indices in sorted(uses.items()):
            times = self.starts[indices]
            place = np.arange(len(indices))
            since = np.diff(times, prepend=-math.inf)
            soon = np.searchsorted(times, times + 60) - place - 1
            nearby = np.searchsorted(times, times + LONGEST_COUNTED) - np.searchsorted(
                times, times - LONGEST_COUNTED
            )
            shared = min(len(set(self.voices[indices])), 4)
            constant = np.ones(len(indices))
            rows += indices
            facts.append(
                [
                    np.log(nearby),
                    nearby == 1,
                    place == 0,
                    since > FRESH,
                    since < 15,
                    np.log1p(soon),
                    (since > 60) * np.log1p(soon),
                    (place == 0) * np.log(nearby),
                    constant * shared,
                    constant * min(len(word), 12),
                ]
            )
        columns = np.concatenate(facts, axis=1) if facts else np.zeros((10, 0))
        indexes = np.array(rows, dtype=int)
        sums = np.column_stack([np.bincount(indexes, column, len(self.events)) for column in columns])
        counts = np.maximum([len(subjects) for subjects in self.subjects], 1)[:, None]
        return np.column_stack(
            [sums, sums / counts, sums[:, [0, 3, 8]] / np.maximum(self.seconds, 1)[:, None]]
        )


def shifted(values: Floats, steps: int, fill: float = 0.0) -> Floats:
    """For each utterance, the value of the one `steps` before it."""
    padding = np.full(abs(steps), fill)
    padded = np.concatenate([padding, values, padding])
    return padded[abs(steps) - steps :][: len(values)]
