"""Multi-ranker over a feed's episodes, with the branches of the domain's ontology as preferences."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from math import log1p
from typing import Any, ClassVar, Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.coverage import inside_cut
from storyreel.core.episode import Episode, Group
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile
from storyreel.core.time import intersect, total_seconds
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper
from storyreel.ranking.multiranker.arrays import sigmoid
from storyreel.ranking.multiranker.ranker import MultiRanker
from storyreel.ranking.settings import settings_of
from storyreel.ranking.windows import episodes_of

MOST_TRAITS = 300
OTHER_BRANCHES = 0.02
"""What is left of an episode's worth when its branch is not chosen: enough to order the filling."""


@dataclass
class EpisodeMultiRanker:
    honours_must_keep: ClassVar[bool] = True
    uses_length: ClassVar[bool] = False
    ranks_by_profile: ClassVar[bool] = True

    balance: float = 0.5
    pairs: int = 2000
    seed: int = 0

    chosen: list[str] = field(init=False, default_factory=list)
    """The branches whose heads are used; all, when empty."""
    rates: dict[str, float] = field(init=False, default_factory=dict)
    """How often editors show each class. An episode's branch is that of its most shown event."""
    traits: list[str] = field(init=False, default_factory=list)
    calibration: list[float] = field(init=False, default_factory=list)
    """Slope and intercept from a score to the log-odds that a second of the episode is shown."""
    ranker: MultiRanker = field(init=False)

    def __post_init__(self) -> None:
        self.ranker = MultiRanker(balance=self.balance, pairs=self.pairs, seed=self.seed)

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        from sklearn.linear_model import LogisticRegression

        examples = [example for example in examples if example.timeline.events]
        happened, included = Counter[str](), Counter[str]()
        for example in examples:
            events = example.timeline.events
            happened.update(event.type for event in events)
            included.update(
                e.type for e, inside in zip(events, inside_cut(events, example.cut), strict=True) if inside
            )
        self.rates = {kind: included[kind] / (count + 1) for kind, count in happened.items()}
        described, shares, branches = [], [], []
        for example in examples:
            timeline = example.timeline
            episodes = episodes_of(timeline, grouper.group(timeline))
            described.append(self._describe(timeline, episodes))
            shares.append([_share_shown(episode, example) for episode in episodes])
            branches.append([self._branch(timeline.domain, episode.events) for episode in episodes])
        seen = Counter(trait for rows in described for row in rows for trait in row)
        self.traits = sorted(trait for trait, _ in seen.most_common(MOST_TRAITS))
        features = [self._matrix(rows) for rows in described]
        self.ranker.fit(features, shares, branches)
        # Each episode counts as shown for its share, and as left out for the rest.
        scores, share = np.concatenate([self.ranker.score(rows) for rows in features]), np.concatenate(shares)
        fitted = LogisticRegression().fit(
            np.tile(scores, 2)[:, None], np.repeat([1, 0], len(scores)), np.append(share, 1 - share)
        )
        self.calibration = [max(float(fitted.coef_[0, 0]), 0.01), float(fitted.intercept_[0])]
        return self

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        features = self._matrix(self._describe(timeline, episodes))
        slope, intercept = self.calibration
        overall, personal = (
            sigmoid(slope * self.ranker.score(features, subset) + intercept) for subset in (None, self.chosen)
        )
        worth = np.maximum(personal, OTHER_BRANCHES * overall) + 1e-9
        return [episode.scaled(value) for episode, value in zip(episodes, worth.tolist(), strict=True)]

    def biased(
        self,
        domain: Domain,
        profile: Profile | None = None,
        plotline: str | None = None,
        teams: Sequence[str] = (),
    ) -> Self:
        """This ranker with only the heads that a profile's events or a plotline name."""
        if plotline and plotline not in domain.plotlines:
            raise StoryreelError(
                f"no plotline {plotline!r}: {domain.name} has {', '.join(domain.plotlines) or 'none'}"
            )
        named = [domain.classify(label)[0] for label in (profile.events if profile else ())]
        named += [domain.plotlines[plotline]] if plotline else []
        leaning = copy(self)
        leaning.chosen = sorted({domain.lineage(kind)[-1] for kind in named} & set(self.ranker.preferences))
        return leaning

    def to_data(self) -> dict[str, Any]:
        learned = {"rates": self.rates, "traits": self.traits, "calibration": self.calibration}
        return {"settings": settings_of(self), **learned, "ranker": self.ranker.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        loaded = cls(**data["settings"])
        loaded.rates, loaded.traits = dict(data["rates"]), list(data["traits"])
        loaded.calibration, loaded.ranker = list(data["calibration"]), MultiRanker.from_data(data["ranker"])
        return loaded

    def _known(self, domain: Domain, kind: str) -> str:
        """A class that training never saw is taken for its nearest relative."""
        return (
            kind if kind in self.rates else next((k for k in domain.relatives(kind) if k in self.rates), kind)
        )

    def _leading(self, domain: Domain, group: Group) -> str:
        return max(
            (event.type for event in group), key=lambda kind: self.rates.get(self._known(domain, kind), 0)
        )

    def _branch(self, domain: Domain, group: Group) -> str:
        return domain.lineage(self._leading(domain, group))[-1]

    def _describe(self, timeline: Timeline, episodes: Sequence[Episode]) -> list[dict[str, float]]:
        domain = timeline.domain
        leading = [self._known(domain, self._leading(domain, episode.events)) for episode in episodes]
        rows = []
        for index, episode in enumerate(episodes):
            events = episode.events
            row = {f"branch {self._branch(domain, events)}": 1.0, f"leading {leading[index]}": 1.0}
            for event in events:
                row[f"has {self._known(domain, event.type)}"] = 1.0
                row[f"has {event.type} {event.details.get('variant', '')}"] = 1.0
            row["events"] = log1p(len(events))
            for side, other in (("before", index - 1), ("after", index + 1)):
                if 0 <= other < len(episodes) and episodes[other].events[0].period == events[0].period:
                    gap = abs(episodes[other].events[0].time - events[0].time)
                    row[f"{side} {leading[other]}"] = 0.5 ** (gap / 30)
                    row[f"gap {side}"] = log1p(gap) / 3
            rows.append(row)
        return rows

    def _matrix(self, rows: Sequence[dict[str, float]]) -> Array:
        return np.array([[row.get(trait, 0.0) for trait in self.traits] for row in rows]).reshape(
            -1, len(self.traits)
        )


def _share_shown(episode: Episode, example: Example) -> float:
    window = episode.windows[len(episode.windows) // 2]
    return min(total_seconds(intersect(window.spans, example.cut)) / window.seconds, 1.0)
