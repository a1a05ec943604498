"""Unsupervised groups (Dolbear 5.2.1): events belong together while their sequence is a common one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import log
from typing import Any, ClassVar, Self

from storyreel.core.episode import Group
from storyreel.core.errors import StoryreelError
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.counts import PRIOR, added, count_runs, followed, states_in
from storyreel.grouping.memo import per_example
from storyreel.grouping.segments import Scores, best_sizes, segmented, sizes_in_turn

LONGEST_GROUP = 32
"""Where one class always follows itself, the joint probability never falls."""


@dataclass
class MarkovGrouper:
    """Extends each group while its joint probability stays at or above a threshold."""

    name: ClassVar[str] = "markov"

    threshold: float = 0.001
    """A group ends before the event that would take its joint probability below this."""

    counts: dict[str, int] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.threshold, int | float) or not 0 < self.threshold <= 1:
            raise StoryreelError(f"threshold cannot be {self.threshold!r}; give a probability such as 0.001")

    def fit(self, examples: Sequence[Example]) -> Self:
        return self._learn(added(per_example(examples, _count)))

    def group(self, timeline: Timeline) -> list[Group]:
        return segmented(timeline, lambda classes: self._sizes(self.scores(classes)))

    def scores(self, classes: Sequence[str]) -> Scores:
        """Return the log of equation 5.7 for each run of classes that stays at or above the threshold."""
        steps = [self._steps.get(pair, self._unseen) for pair in pairwise(classes)]
        least, scores = log(self.threshold), []
        for start, kind in enumerate(classes):
            row = [self._marginals.get(kind, self._unseen)]
            for step in steps[start : start + LONGEST_GROUP - 1]:
                if row[-1] + step < least:
                    break
                row.append(row[-1] + step)
            scores.append(row)
        return scores

    def to_data(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "counts": self.counts}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(data["threshold"])._learn(data["counts"])

    def _sizes(self, scores: Scores) -> list[int]:
        return sizes_in_turn([len(row) for row in scores])

    def _learn(self, counts: dict[str, int]) -> Self:
        """Equations 5.2 to 5.5."""
        self.counts = counts
        states = states_in(counts)
        normaliser, events = 1 + PRIOR * len(states), sum(states.values())
        self._unseen = log(PRIOR / normaliser)
        self._marginals = {kind: log(count / events) for kind, count in states.items()}
        self._steps = {
            (before, after): log((count / total + PRIOR) / normaliser)
            for before, total in followed(counts).items()
            for after in states
            if (count := counts.get(f"{before}>{after}"))
        }
        return self


class BestMarkovGrouper(MarkovGrouper):
    """Finds the likeliest segmentation of a whole period under the same chain (Dolbear 8.2)."""

    name: ClassVar[str] = "markov-best"

    def _sizes(self, scores: Scores) -> list[int]:
        return best_sizes(scores)


def _count(example: Example) -> Counter[str]:
    return count_runs([[event.type for event in example.timeline.events]])
