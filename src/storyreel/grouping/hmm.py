"""Supervised groups (Dolbear 5.2.2): a nine-state, left-to-right HMM of a group and its end symbol."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.episode import Group
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.causes import CauseGrouper
from storyreel.grouping.counts import PRIOR, added
from storyreel.grouping.given import GivenGrouper
from storyreel.grouping.memo import per_example
from storyreel.grouping.segments import Scores, best_sizes, segmented, sizes_in_turn

LONGEST_GROUP = 8
END = LONGEST_GROUP
"""The ninth state, which alone emits the end symbol."""
ROUNDS = 20


class HmmGrouper:
    """Fits an HMM to the feed's own groups, or to the default grouping if the feed has none."""

    name: ClassVar[str] = "hmm"

    classes: list[str]
    transitions: Floats
    """From each of the eight event states to each later state."""
    emissions: Floats
    """By event state and class. A last column stands for every class that training did not see."""

    def fit(self, examples: Sequence[Example]) -> Self:
        counted = added(per_example(examples, _count_groups))
        groups = [key.split(">") for key in counted]
        self.classes = sorted({kind for group in groups for kind in group})
        end_symbol = len(self.classes)
        symbols = np.full((len(groups), LONGEST_GROUP + 1), end_symbol)
        for row, group in zip(symbols, groups, strict=True):
            row[: len(group)] = self._codes(group)
        transitions, emissions = baum_welch(
            symbols, np.array(list(counted.values()), dtype=float), end_symbol
        )
        self.transitions = _normalised(np.triu(transitions[:END] + PRIOR, 1))
        self.emissions = _normalised(emissions[:END] + PRIOR)
        return self

    def group(self, timeline: Timeline) -> list[Group]:
        return segmented(timeline, lambda classes: self._sizes(self.scores(classes)))

    def scores(self, classes: Sequence[str]) -> Scores:
        """Return the Viterbi probability (B.1.2) of each run of these classes, followed by the end symbol."""
        with np.errstate(divide="ignore"):
            steps, emitted = np.log(self.transitions), np.log(self.emissions[:, self._codes(classes)]).T
        count = len(classes)
        scores = np.full((count, LONGEST_GROUP), -np.inf)
        paths = np.where(np.arange(END) == 0, emitted, -np.inf)
        for size in range(1, min(LONGEST_GROUP, count) + 1):
            moved = (paths[:, :, None] + steps).max(axis=1)
            scores[: len(moved), size - 1] = moved[:, END]
            paths = moved[:-1, :END] + emitted[size:]
        return [row[: count - start] for start, row in enumerate(scores.tolist())]

    def to_data(self) -> dict[str, Any]:
        return {
            "classes": self.classes,
            "transitions": self.transitions.tolist(),
            "emissions": self.emissions.tolist(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        grouper = cls()
        grouper.classes = list(data["classes"])
        grouper.transitions = np.array(data["transitions"], dtype=float).reshape(END, END + 1)
        grouper.emissions = np.array(data["emissions"], dtype=float).reshape(END, len(grouper.classes) + 1)
        return grouper

    def _sizes(self, scores: Scores) -> list[int]:
        return sizes_in_turn([row.index(max(row)) + 1 for row in scores])

    def _codes(self, classes: Sequence[str]) -> list[int]:
        codes = {kind: code for code, kind in enumerate(self.classes)}
        return [codes.get(kind, len(codes)) for kind in classes]


class BestHmmGrouper(HmmGrouper):
    """Finds the likeliest segmentation of a whole period. The thesis ends one group at a time."""

    name: ClassVar[str] = "hmm-best"

    def _sizes(self, scores: Scores) -> list[int]:
        return best_sizes(scores)


def baum_welch(
    symbols: NDArray[np.int64], repeats: Floats, end_symbol: int, rounds: int = ROUNDS
) -> tuple[Floats, Floats]:
    """Return the fitted transition and emission matrices (B.1.3).

    `symbols` has a row for each distinct group, padded with `end_symbol`, and `repeats` says how often each
    occurred. The end state repeats the padding at no cost. Thousands of groups have only a few hundred forms,
    so this is far less work than a library that takes each sequence in turn.
    """
    transitions = _normalised(np.triu(np.ones((END + 1, END + 1)), 1))
    transitions[END] = np.arange(END + 1) == END
    emissions = np.zeros((END + 1, end_symbol + 1))
    emissions[:END, :end_symbol], emissions[END, end_symbol] = 1 / end_symbol, 1.0
    observed = np.eye(end_symbol + 1)[symbols.T]
    for _ in range(rounds):
        likely = emissions.T[symbols.T]
        forward, backward = np.zeros_like(likely), np.ones_like(likely)
        forward[0, :, 0] = likely[0, :, 0]
        for step in range(1, END + 1):
            forward[step] = forward[step - 1] @ transitions * likely[step]
            backward[END - step] = (backward[END - step + 1] * likely[END - step + 1]) @ transitions.T
        forward *= (repeats / forward[END].sum(axis=1))[:, None]
        moves = np.tensordot(forward[:-1], (backward * likely)[1:], ([0, 1], [0, 1]))
        transitions = _normalised(transitions * moves)
        emissions = _normalised(np.tensordot(forward * backward, observed, ([0, 1], [0, 1])))
    return transitions, emissions


def _normalised(rows: Floats) -> Floats:
    return rows / np.maximum(rows.sum(axis=1, keepdims=True), np.finfo(float).tiny)


def _count_groups(example: Example) -> Counter[str]:
    timeline = example.timeline
    teacher = GivenGrouper() if any(event.group is not None for event in timeline.events) else CauseGrouper()
    return Counter(
        ">".join(event.type for event in group[start : start + LONGEST_GROUP])
        for group in teacher.group(timeline)
        for start in range(0, len(group), LONGEST_GROUP)
    )
