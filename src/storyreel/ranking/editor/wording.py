"""What the commentary's words say about whether the play before them is kept."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.event import COMMENTARY
from storyreel.core.names import words
from storyreel.core.timeline import Example
from storyreel.ranking.editor.arrays import EventArrays, axis, inside

LAG = 40.0
"""Commentary is mostly typed within this long of the play."""
USUAL_LAG, LAG_SPREAD = 15.0, 20.0
LEAST_RECORDINGS = 8
LINE_PENALTY, EVENT_PENALTY = 2.0, 4.0
_NAMES = re.compile(r"\([^()]*\)|(?<=[^.!?] )[A-Z][\w'-]*|\b[A-Z][\w'-]*(?= [A-Z(])")


def terms(text: str) -> set[str]:
    """Words and pairs of words. Names are left out: they would not carry over to other teams."""
    spelled = words(_NAMES.sub(" ", text))
    return {*spelled, *map(" ".join, pairwise(spelled))}


class Lines:
    """A log's commentary, then its events' own words, and how surely each line is about each event."""

    def __init__(self, log: EventArrays, silent: bool = False) -> None:
        typed = sorted(() if silent else log.timeline.commentary, key=lambda line: (line.period, line.middle))
        worded = [index for index, event in enumerate(log.events) if event.text and not silent]
        self.lines = [*typed, *(log.events[index] for index in worded)]
        self.typed_at = np.array([axis(line.period, line.middle) for line in typed])
        first, last = (
            np.searchsorted(self.typed_at, log.at + reach) for reach in (-USUAL_LAG, 1.5 * LAG + 1)
        )
        pairs = [
            (row, line)
            for row, event in enumerate(log.events)
            if not event.text
            for line in range(first[row], last[row])
        ]
        events, lines = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        sureness = np.exp(-(((self.typed_at[lines] - log.at[events] - USUAL_LAG) / LAG_SPREAD) ** 2))
        self.event_of = np.concatenate([events, worded]).astype(np.intp)
        self.line_of = np.concatenate([lines, len(typed) + np.arange(len(worded))])
        self.sureness = np.concatenate([sureness, np.ones(len(worded))])

    @cached_property
    def terms(self) -> list[set[str]]:
        return [terms(line.text) for line in self.lines]

    def scores(self, weights: dict[str, float]) -> Floats:
        return np.array(
            [
                math.fsum(weights.get(term, 0.0) for term in said) / max(len(said), 1) ** 0.5
                for said in self.terms
            ]
        )


@dataclass(frozen=True)
class Wording:
    """Two linear models on words. Neither learns near must-keep events, which are kept whatever is said."""

    lively: dict[str, float] = field(default_factory=dict)
    """Whether anything just before a line is kept: it also finds chances that the log missed."""
    telling: dict[str, float] = field(default_factory=dict)
    """Which of a recording's chances are kept, from all the lines that may be about each."""

    @classmethod
    def fit(cls, lessons: Sequence["TrainingText"]) -> Self:
        from scipy import sparse
        from sklearn.feature_extraction import DictVectorizer

        spread = Counter(term for lesson in lessons for term in set().union(*lesson.lines.terms))
        least = min(LEAST_RECORDINGS, max(len(lessons) // 3, 2))
        rows = [
            {term: len(said) ** -0.5 for term in said if spread[term] >= least}
            for lesson in lessons
            for said in lesson.lines.terms
        ]
        if not any(rows):
            return cls()
        vectoriser = DictVectorizer()
        by_line = vectoriser.fit_transform(rows)
        by_event = sparse.block_diag([lesson.about for lesson in lessons], format="csr") @ by_line
        names = vectoriser.feature_names_
        return cls(
            _ridge(by_line, np.concatenate([lesson.line_labels for lesson in lessons]), LINE_PENALTY, names),
            _ridge(
                by_event, np.concatenate([lesson.event_labels for lesson in lessons]), EVENT_PENALTY, names
            ),
        )


class TrainingText:
    """What one edited recording teaches about words. A label of NaN teaches nothing."""

    def __init__(self, example: Example, log: EventArrays, kept: Floats) -> None:
        from scipy import sparse

        self.lines = lines = Lines(log)
        self.about = sparse.csr_matrix(
            (lines.sureness, (lines.event_of, lines.line_of)), (len(log.at), len(lines.lines))
        )
        needed = log.at[[bool(log.timeline.domain.tier(event.type)) for event in log.events]]

        def is_free(moments: Floats, before: float, after: float) -> Any:
            return np.searchsorted(needed, moments - before) == np.searchsorted(needed, moments + after)

        at = np.array(
            [axis(line.period, line.middle) + (5 if line.type != COMMENTARY else 0) for line in lines.lines]
        )
        seconds = inside(example.cut, at[:, None] - np.arange(0.75 * LAG)).sum(axis=1)
        self.line_labels = np.where(is_free(at, 1.5 * LAG, LAG / 2), np.minimum(seconds / 6, 1.0), np.nan)
        rivals = (log.chances | (not log.chances.any())) & is_free(log.at, 3, 5)
        self.event_labels = np.where(rivals, kept - kept[rivals].sum() / max(rivals.sum(), 1), np.nan)


def _ridge(rows: Any, labels: Floats, penalty: float, names: Sequence[str]) -> dict[str, float]:
    from sklearn.linear_model import Ridge

    known = ~np.isnan(labels)
    if known.sum() < 2:
        return {}
    weights = Ridge(penalty, solver="sparse_cg").fit(rows[known], labels[known]).coef_.round(3).tolist()
    return {term: weight for term, weight in zip(names, weights, strict=True) if abs(weight) >= 0.005}
