"""How much a line of commentary sounds like a moment that editors keep."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np

from storyreel.core.event import Event
from storyreel.core.names import words
from storyreel.core.timeline import Example, Timeline
from storyreel.ranking.editor.log import Floats, axis, inside

LAG = 40.0
"""Commentary is typed up to this long after the play."""
LEAST_RECORDINGS = 8
PENALTY = 2.0
_NAMES = re.compile(r"\([^()]*\)|(?<=[^.!?] )[A-Z][\w'-]*|\b[A-Z][\w'-]*(?= [A-Z(])")


def lines_of(timeline: Timeline) -> list[Event]:
    """Commentary, and events that carry their own words, in order."""
    lines = (*timeline.commentary, *(event for event in timeline.events if event.text))
    return sorted(lines, key=lambda line: (line.period, line.middle))


def terms(text: str) -> set[str]:
    """Words and pairs of words. Names are left out: they would not carry over to other teams."""
    spelled = words(_NAMES.sub(" ", text))
    return {*spelled, *map(" ".join, pairwise(spelled))}


@dataclass(frozen=True)
class Wording:
    weights: dict[str, float] = field(default_factory=dict)

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import Ridge

        recordings = [_labelled_lines(example) for example in examples]
        spread = Counter(term for lines in recordings for term in set().union(*(said for said, _ in lines)))
        least = min(LEAST_RECORDINGS, max(len(examples) // 3, 2))
        rows = [
            {term: len(said) ** -0.5 for term in said if spread[term] >= least}
            for lines in recordings
            for said, _ in lines
        ]
        if not any(rows):
            return cls()
        vectoriser = DictVectorizer()
        labels = [label for lines in recordings for _, label in lines]
        fitted = Ridge(PENALTY, solver="sparse_cg").fit(vectoriser.fit_transform(rows), labels)
        weights = zip(vectoriser.feature_names_, fitted.coef_.round(3).tolist(), strict=True)
        return cls({term: weight for term, weight in weights if abs(weight) >= 0.005})

    def scores(self, lines: Sequence[Event]) -> Floats:
        said = [terms(line.text) for line in lines]
        return np.array(
            [math.fsum(self.weights.get(term, 0.0) for term in one) / max(len(one), 1) ** 0.5 for one in said]
        )


def _labelled_lines(example: Example) -> list[tuple[set[str], float]]:
    """Each line with how much of the play before it was kept.

    Lines about must-keep events are left out: those are kept whatever is said, and their words would drown the rest.
    """
    timeline = example.timeline
    needed = np.array(
        [axis(event.period, event.middle) for event in timeline.events if timeline.domain.tier(event.type)]
    )
    lines = []
    for line in lines_of(timeline):
        at = axis(line.period, line.middle)
        if not np.any((at - needed > -LAG / 2) & (at - needed < 1.5 * LAG)):
            before = (
                np.arange(at - 0.75 * LAG, at) if line.type == "commentary" else np.arange(at - 5, at + 5)
            )
            lines.append((terms(line.text), min(inside(example.cut, before).sum() / 6, 1.0)))
    return lines
