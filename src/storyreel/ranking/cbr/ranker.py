"""The cycle: retrieve k cases, adapt each, take the result nearest to the length, and retain new cases."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from storyreel.core.episode import Episode
from storyreel.core.time import total_seconds
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper
from storyreel.grouping.memo import per_example
from storyreel.ranking.cbr.adaptation import Query
from storyreel.ranking.cbr.cases import Case, problem_of
from storyreel.ranking.cbr.coverage import adaptation_table, most_useful, optimal_cases
from storyreel.ranking.cbr.retrieval import (
    CaseIndex,
    cross_category_weights,
    equal_weights,
    inclusion_weights,
)
from storyreel.ranking.filling import usual_spans
from storyreel.ranking.settings import require_choice, require_count, settings_of

_SPARE_WORTH = 0.01
"""At most, for a group outside the solution: it only fills time that the solution leaves."""


@dataclass
class CbrRanker:
    """Ranks groups by adapting similar cases. With the `single` grouping, it adapts event by event."""

    honours_must_keep: ClassVar[bool] = False
    uses_length: ClassVar[bool] = True

    k: int = 25
    retrieval: str = "inclusion"
    """The weights of the distance: `inclusion` (4.12), `cross_category` (4.4) or `unweighted`."""
    prune_to: int = 0
    """Keep only this many cases, the most useful (4.5); 0 keeps all."""
    names: str = "keep"
    """`drop` stores no team or player, and only rough times, so that the model can be passed on."""

    cases: list[Case] = field(init=False, default_factory=list)
    weights: dict[str, float] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        require_count("k", self.k, 1)
        require_choice("retrieval", self.retrieval, ("inclusion", "cross_category", "unweighted"))
        require_count("prune_to", self.prune_to, 0)
        require_choice("names", self.names, ("keep", "drop"))

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        self.cases = cases = self._cases_of(examples, grouper)
        self._reweigh()
        if self.retrieval == "cross_category" or self.prune_to:
            optimal = optimal_cases(adaptation_table(examples, grouper, cases))
            if self.retrieval == "cross_category":
                self.weights = cross_category_weights(cases, optimal)
            if self.prune_to:
                self.cases = [cases[index] for index in most_useful(optimal, self.prune_to)]
        return self

    def retain(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        """Return the ranker with the examples' new cases added (4.1.4).

        Cross-category weights are not refitted, because that needs the old feeds.
        """
        every = [*self.cases, *self._cases_of(examples, grouper)]
        self.cases = list({json.dumps(case.to_data()): case for case in every}.values())
        self._reweigh()
        return self

    def distances(self, timeline: Timeline) -> np.ndarray:
        """Return the distance from this recording to each case."""
        return CaseIndex(self.cases, self.weights).distances(problem_of(timeline))

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        """Return the episodes with priorities, which are above 1 for the groups of the solution.

        The other groups follow, ordered by how many cases chose them.
        """
        if not episodes:
            return []
        query = Query(timeline, [episode.events for episode in episodes])
        nearest = np.argsort(self.distances(timeline), kind="stable")[: self.k]
        adapted = [query.adapt(self.cases[index]) for index in nearest]
        spans = [usual_spans(episode) for episode in episodes]
        solution = min(
            adapted,
            key=lambda chosen: abs(total_seconds(span for group in chosen for span in spans[group]) - length),
        )
        votes = Counter(group for chosen in adapted for group in chosen)
        support = [(votes[group] + 1) / (len(adapted) + 1) for group in range(len(episodes))]
        return [
            episode.scaled(1 + support[group] if group in solution else _SPARE_WORTH * support[group])
            for group, episode in enumerate(episodes)
        ]

    @staticmethod
    def solution(ranked: Sequence[Episode]) -> list[Episode]:
        """Return the episodes of the adapted cut, whatever its length, as the thesis does."""
        return [episode for episode in ranked if episode.priority > 1]

    def to_data(self) -> dict[str, Any]:
        cases = [case.to_data() for case in self.cases]
        return {"settings": settings_of(self), "weights": self.weights, "cases": cases}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        ranker = cls(**data["settings"])
        ranker.weights = {key: float(weight) for key, weight in data["weights"].items()}
        ranker.cases = [Case.from_data(case) for case in data["cases"]]
        require_count("the number of cases", len(ranker.cases), 1)
        return ranker

    def _cases_of(self, examples: Sequence[Example], grouper: Grouper) -> list[Case]:
        return per_example(
            examples,
            lambda example: Case.of(example, grouper.group(example.timeline), self.names == "drop"),
            (grouper.name, grouper.to_data(), self.names),
        )

    def _reweigh(self) -> None:
        if self.retrieval != "cross_category":
            self.weights = (inclusion_weights if self.retrieval == "inclusion" else equal_weights)(self.cases)
