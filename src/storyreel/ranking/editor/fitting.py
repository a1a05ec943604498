"""Fitting the editor's three steps. Each learns from what the one before said of unseen recordings."""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.timeline import Example
from storyreel.ranking.editor.arrays import VAGUE, Classes, EventArrays, axis, inside, sum_between
from storyreel.ranking.editor.features import CommentaryScores, event_rows, second_rows, seconds_near
from storyreel.ranking.editor.views import views
from storyreel.ranking.editor.wording import TrainingText, Wording
from storyreel.ranking.trees import Trees

FOLDS = 4
VIEW_WEIGHTS = (1.0, 0.5, 0.3, 0.3)
MOST_VARIED, MOST_SHAPED = 300, 400
"""Recordings beyond these still teach which events are kept, but add no further views or seconds."""
_TREES = {"max_bin": 63, "min_data_in_bin": 1}
EVENT_TREES = _TREES | {"learning_rate": 0.03, "num_leaves": 20, "feature_fraction": 0.35, "lambda_l2": 10}
EVENT_TREES |= {"bagging_fraction": 0.7, "bagging_freq": 1}
SECOND_TREES = _TREES | {"learning_rate": 0.05, "num_leaves": 32, "feature_fraction": 0.5, "lambda_l2": 30}
SECOND_TREES |= {"extra_trees": True}

T = TypeVar("T")
Sample = tuple[Floats, Floats, Floats]
"""Rows, their labels and their weights."""


@dataclass
class _Recording:
    """One example, and what each step has made of each of its views."""

    example: Example
    logs: list[EventArrays]
    labels: list[Floats]
    commentary: list[CommentaryScores] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)
    keep: list[Floats] = field(default_factory=list)


class Fitting:
    """Call the three steps in order."""

    def __init__(
        self, examples: Sequence[Example], classes: Classes, left_out: Collection[str], rounds: int
    ) -> None:
        self._classes, self._left_out, self._rounds = classes, left_out, rounds
        chance = random.Random(0)
        self._recordings = []
        for number, example in enumerate(examples):
            shown = views(example.timeline, classes, chance) if number < MOST_VARIED else [example.timeline]
            logs = [EventArrays(view, (), classes) for view in shown]
            self._recordings.append(_Recording(example, logs, _kept(example, logs)))

    def words(self) -> Wording:
        if "words" in self._left_out:
            whole, held = Wording(), [Wording()] * len(self._recordings)
        else:
            lessons = [TrainingText(one.example, one.logs[0], one.labels[0]) for one in self._recordings]
            whole, held = _with_held_out(lessons, Wording.fit)
        for one, wording in zip(self._recordings, held, strict=True):
            one.commentary = [CommentaryScores(log, wording) for log in one.logs]
            one.rows = [
                event_rows(*seen, self._classes, self._left_out)
                for seen in zip(one.logs, one.commentary, strict=True)
            ]
        return whole

    def events(self) -> Trees:
        def fit(recordings: Sequence[_Recording]) -> Trees:
            parts = (
                part for one in recordings for part in zip(one.rows, one.labels, VIEW_WEIGHTS, strict=False)
            )
            return self._boost(
                [(rows, kept, np.full(len(kept), weight)) for rows, kept, weight in parts], EVENT_TREES
            )

        whole, held = _with_held_out(self._recordings, fit)
        for one, trees in zip(self._recordings[:MOST_SHAPED], held, strict=False):
            one.keep = [trees.predict(rows) for rows in one.rows[:2]]
        return whole

    def seconds(self, lengths: Sequence[float]) -> Trees | None:
        """Nothing, where no recording has times that a clip could be shaped around."""
        shaped = self._recordings[:MOST_SHAPED]
        # A cut that misses what editors surely keep has a wrong clock, and would blur the edges.
        agreement = np.array([one.labels[0] @ one.keep[0] / (one.keep[0] @ one.keep[0]) for one in shaped])
        trust = np.clip(agreement / (np.median(agreement) + 1e-9), 0.2, 1.0) ** 2
        samples = [
            _sample_seconds(one, view, lengths[number], trust[number], number)
            for number, one in enumerate(shaped)
            for view in range(len(one.keep))
            if np.any(one.logs[view].precision <= VAGUE)
        ]
        return self._boost(samples, SECOND_TREES) if samples else None

    def _boost(self, samples: Sequence[Sample], settings: dict[str, Any]) -> Trees:
        rows, labels, weights = (
            np.concatenate(part, dtype=np.float32) for part in zip(*samples, strict=True)
        )
        least = int(np.clip(len(rows) // 200, 1, 60))
        return Trees.fit(rows, labels, self._rounds, weights, min_data_in_leaf=least, **settings)


def _with_held_out(items: Sequence[Any], fit: Callable[[Sequence[Any]], T]) -> tuple[T, list[T]]:
    """A model of all the items, and for each item one that did not see it."""
    whole = fit(items)
    if len(items) == 1:
        return whole, [whole]
    folds = min(FOLDS, len(items))
    held = [fit([item for at, item in enumerate(items) if at % folds != fold]) for fold in range(folds)]
    return whole, [held[at % folds] for at in range(len(items))]


def _kept(example: Example, logs: Sequence[EventArrays]) -> list[Floats]:
    """How much of the time around each event was kept: steadier than its one instant, when clocks differ."""
    events = example.timeline.events
    at = np.array([axis(event.period, event.middle) for event in events])
    shares = inside(example.cut, at[:, None] + np.array([-4, -2, -1, 0, 0, 1, 2])).mean(axis=1)
    for index, event in enumerate(events):
        if event.precision > VAGUE:
            kept = inside(example.cut, axis(event.period, event.time) + np.arange(event.precision)).sum()
            shares[index] = min(kept / VAGUE, 1.0)
    return [shares[[event.index for event in log.events]] for log in logs]


def _sample_seconds(one: _Recording, view: int, length: float, trust: float, seed: int) -> Sample:
    """Most seconds are plainly dull, so few of those stand for all."""
    log, keep, weight = one.logs[view], one.keep[view], VIEW_WEIGHTS[view]
    seconds = seconds_near(log)
    labels = inside(one.example.cut, seconds[:, None] + np.arange(-2, 3)) @ np.array([1, 2, 3, 2, 1]) / 9
    lively = sum_between(log.at, keep, seconds - 12, seconds + 15) > 0.15
    share = weight * np.where(lively | (labels > 0), 0.8, 0.08)
    taken = np.random.default_rng([seed, view]).random(len(seconds)) < share
    rows = second_rows(log, one.commentary[view], keep, length, seconds[taken])
    return rows, labels[taken], trust * weight / share[taken]
