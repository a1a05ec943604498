"""Two models in a row: one for events, and one for seconds that is told what the first one thought."""

import random
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.time import total_seconds
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper
from storyreel.ranking.editor.features import FEATURE_FAMILIES, Said, event_rows, second_rows, seconds_near
from storyreel.ranking.editor.lifts import lifted
from storyreel.ranking.editor.log import VAGUE, Classes, Floats, Log, axis, inside, sum_between
from storyreel.ranking.editor.shaping import Shaper
from storyreel.ranking.editor.views import views
from storyreel.ranking.editor.wording import Lesson, Wording
from storyreel.ranking.trees import Trees

FOLDS = 4
LENGTH_BANDS = 3
VIEW_WEIGHTS = (1.0, 0.5, 0.3, 0.3)
MOST_VARIED, MOST_SHAPED = 300, 400
"""Recordings beyond these still teach which events are kept, but add no further views or seconds."""
EVENT_TREES = {
    "learning_rate": 0.03,
    "num_leaves": 20,
    "feature_fraction": 0.35,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "lambda_l2": 10,
    "max_bin": 63,
}
SECOND_TREES = {
    "learning_rate": 0.05,
    "num_leaves": 32,
    "feature_fraction": 0.5,
    "lambda_l2": 30,
    "max_bin": 63,
}

T = TypeVar("T")


class Editor:
    keeps_essentials: ClassVar[bool] = True
    uses_length: ClassVar[bool] = True

    def __init__(self, without: str = "", rounds: int = 350) -> None:
        """`without` names what to leave out, joined by +: families of features, `length`, or `edges` for fixed windows."""
        self.without, self.rounds = without, rounds
        self._left_out = set(filter(None, without.split("+")))
        if unknown := self._left_out - {*FEATURE_FAMILIES, "length", "edges"}:
            raise StoryreelError(
                f"without={min(unknown)} is not known: use {', '.join(FEATURE_FAMILIES)}, length or edges"
            )

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        self._classes = classes = Classes.fit(examples)
        lengths = [total_seconds(example.cut) for example in examples]
        bands = 1 if "length" in self._left_out else max(min(LENGTH_BANDS, len(examples) // 10), 1)
        self._lengths = np.quantile(lengths, (np.arange(bands) + 0.5) / bands).round().tolist()
        chance = random.Random(0)
        logs = [
            [
                Log(view, (), classes)
                for view in (
                    views(example.timeline, classes, chance) if number < MOST_VARIED else [example.timeline]
                )
            ]
            for number, example in enumerate(examples)
        ]
        labels = [_kept(example, own) for example, own in zip(examples, logs, strict=True)]
        lessons = [
            Lesson(example, own[0], kept[0])
            for example, own, kept in zip(examples, logs, labels, strict=True)
        ]
        # Each model learns from scores that the one before it gave to recordings it had not seen, as in use.
        self._wording, held_wordings = _with_held_out(
            len(examples),
            lambda rows: (
                Wording() if "words" in self._left_out else Wording.fit([lessons[row] for row in rows])
            ),
        )
        seen = [
            [(log, Said(log, wording)) for log in own]
            for own, wording in zip(logs, held_wordings, strict=True)
        ]
        tables = [[event_rows(log, said, classes, self._left_out) for log, said in shown] for shown in seen]

        def fit_events(rows: Sequence[int]) -> Trees:
            parts = [
                part for row in rows for part in zip(tables[row], labels[row], VIEW_WEIGHTS, strict=False)
            ]
            return _boost(
                [(x, y, np.full(len(y), weight)) for x, y, weight in parts], self.rounds, EVENT_TREES
            )

        self._events, held_events = _with_held_out(len(examples), fit_events)
        samples = [
            _sampled_seconds(
                example, log, said, trees.predict(table), self.usual_length(lengths[seed]), weight, seed
            )
            for seed, (example, shown, own, trees) in enumerate(
                zip(examples[:MOST_SHAPED], seen, tables, held_events, strict=False)
            )
            for (log, said), table, weight in zip(shown[:2], own, VIEW_WEIGHTS, strict=False)
            if np.any(log.precision <= VAGUE) and "edges" not in self._left_out
        ]
        self._seconds = (
            _boost(samples, self.rounds, SECOND_TREES | {"extra_trees": True}) if samples else None
        )
        return self

    def usual_length(self, length: float) -> float:
        """The nearest of a few lengths that editors cut to. A short reel has another shape than a long one."""
        return min(self._lengths, key=lambda usual: abs(usual - length))

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        log = Log(timeline, (episode.events for episode in episodes), self._classes)
        said = Said(log, self._wording)
        keep = self._events.predict(event_rows(log, said, self._classes, self._left_out))
        keep = lifted(keep, log, self._classes)
        seconds = curve = np.zeros(0)
        if self._seconds and np.any(log.precision <= VAGUE):
            seconds = seconds_near(log)
            curve = np.convolve(
                self._seconds.predict(second_rows(log, said, keep, self.usual_length(length), seconds)),
                [0.25, 0.5, 0.25],
                "same",
            )
        return Shaper(timeline, dict(zip(log.events, keep.tolist(), strict=True)), seconds, curve).shape(
            episodes
        )

    def to_data(self) -> dict[str, Any]:
        return {
            "without": self.without,
            "rounds": self.rounds,
            "lengths": self._lengths,
            "classes": asdict(self._classes),
            "wording": asdict(self._wording),
            "events": self._events.to_data(),
            "seconds": self._seconds and self._seconds.to_data(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        editor = cls(data["without"], data["rounds"])
        editor._classes, editor._wording = Classes(**data["classes"]), Wording(**data["wording"])
        editor._lengths = data["lengths"]
        editor._events = Trees.from_data(data["events"])
        editor._seconds = Trees.from_data(data["seconds"]) if data["seconds"] else None
        return editor


def _with_held_out(count: int, fit: Callable[[Sequence[int]], T]) -> tuple[T, list[T]]:
    """A model of all recordings, and for each recording one that did not see it."""
    whole = fit(range(count))
    folds = min(FOLDS, count)
    held = (
        [fit([row for row in range(count) if row % folds != fold]) for fold in range(folds)]
        if count > 1
        else [whole]
    )
    return whole, [held[row % folds] for row in range(count)]


def _kept(example: Example, logs: Sequence[Log]) -> list[Floats]:
    """How much of the time around each event the editor kept: steadier than its one instant, when clocks differ."""
    events = example.timeline.events
    at = np.array([axis(event.period, event.middle) for event in events])
    shares = inside(example.cut, at[:, None] + np.array([-4, -2, -1, 0, 0, 1, 2])).mean(axis=1)
    for index, event in enumerate(events):
        if event.precision > VAGUE:
            kept = inside(example.cut, axis(event.period, event.time) + np.arange(event.precision)).sum()
            shares[index] = min(kept / VAGUE, 1.0)
    return [shares[[event.id or 0 for event in log.events]] for log in logs]


def _sampled_seconds(
    example: Example, log: Log, said: Said, keep: Floats, length: float, weight: float, seed: int
) -> tuple[Floats, Floats, Floats]:
    """Most seconds are plainly dull, so few of those stand for all."""
    seconds = seconds_near(log)
    labels = inside(example.cut, seconds)
    lively = sum_between(log.at, keep, seconds - 12, seconds + 15) > 0.15
    share = weight * np.where(lively | (labels > 0), 0.8, 0.08)
    taken = np.random.default_rng(seed).random(len(seconds)) < share
    return second_rows(log, said, keep, length, seconds[taken]), labels[taken], weight / share[taken]


def _boost(parts: Sequence[tuple[Floats, Floats, Floats]], rounds: int, settings: dict[str, Any]) -> Trees:
    rows, labels, weights = (np.concatenate(column, dtype=np.float32) for column in zip(*parts, strict=True))
    least = int(np.clip(len(rows) // 200, 1, 60))
    return Trees.fit(rows, labels, rounds, weights, min_data_in_leaf=least, min_data_in_bin=1, **settings)
