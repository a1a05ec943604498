"""Dolbear's Markov ranking (5.3): a group's priority is its chance of being shown, given that it happened."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import compress, groupby
from math import exp, log
from statistics import fmean
from typing import Any, ClassVar, Self

from storyreel.core.coverage import inside_cut
from storyreel.core.episode import Episode, Group
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper
from storyreel.grouping.counts import Counts, added, count_runs, states_in
from storyreel.grouping.memo import per_example
from storyreel.ranking.event_features import FEATURES, features_of
from storyreel.ranking.inclusion import Inclusion
from storyreel.ranking.settings import require_choice, settings_of

_LOG_LIMIT = 200.0
"""Keeps the priority of a very long group above zero and finite."""
_LEAST_CONFIDENCE = 1e-9
_TIE_BREAK = 1e-6
"""Many groups have the same classes, and the thesis gives them no order. Their variants decide."""


@dataclass(frozen=True)
class CutCounts:
    """All that the model keeps of one training cut: enough to learn again from any subset of them."""

    teams: list[str]
    events: int
    """How many there were in the recording."""
    included: dict[str, Counts]
    """By feature."""


@dataclass
class MarkovRanker:
    """Ranks groups by their probability of being shown, under Markov chains of the training cuts."""

    honours_must_keep: ClassVar[bool] = False
    uses_length: ClassVar[bool] = False
    ranks_by_profile: ClassVar[bool] = False

    pairs: str = "edited"
    """`adjacent` counts pairs that were neighbours in the recording too (5.10); `edited`, all (5.11)."""
    features: str = "class"
    """One feature by name, `all` sixteen as one state, or each apart and `weighted` by relevance (5.5)."""

    occurred: dict[str, Counts] = field(init=False, default_factory=dict)
    cuts: list[CutCounts] = field(init=False, default_factory=list)
    _chains: dict[str, tuple[float, Inclusion]] = field(init=False, default_factory=dict, repr=False)
    _variants: Inclusion = field(init=False, repr=False)

    def __post_init__(self) -> None:
        require_choice("pairs", self.pairs, ("adjacent", "edited"))
        require_choice("features", self.features, ("all", "weighted", *FEATURES))

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        counted = per_example(examples, self._count, settings_of(self))
        occurred = {name: added(counts[name] for counts, _ in counted) for name in self._views}
        return self._learn(dict(occurred), [cut for _, cut in counted])

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        states = self._states(timeline)
        return [
            episode.scaled(self._priority(episode.events, states, timeline.domain)) for episode in episodes
        ]

    def biased(
        self,
        domain: Domain,
        profile: Profile | None = None,
        plotline: str | None = None,
        teams: Sequence[str] = (),
    ) -> Self:
        """Return a ranker fitted on only the cuts that suit this viewer or plotline (6.2, 6.5)."""
        from storyreel.taste.bias import TrainingCut, biased_set

        cuts = [TrainingCut(cut.teams, states_in(cut.included["class"])) for cut in self.cuts]
        chosen = biased_set(cuts, domain, profile, plotline, teams)
        return replace(self)._learn(self.occurred, [self.cuts[index] for index in chosen])

    def to_data(self) -> dict[str, Any]:
        return {
            "settings": settings_of(self),
            "occurred": self.occurred,
            "cuts": [asdict(cut) for cut in self.cuts],
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data["settings"])._learn(data["occurred"], [CutCounts(**cut) for cut in data["cuts"]])

    @property
    def _ranked_by(self) -> tuple[str, ...]:
        return FEATURES if self.features == "weighted" else (self.features,)

    @property
    def _views(self) -> tuple[str, ...]:
        """Classes are always counted, since a biased set is chosen by them; variants break ties."""
        return tuple(dict.fromkeys(("class", "variant", *self._ranked_by)))

    def _states(self, timeline: Timeline) -> dict[str, list[str]]:
        events = timeline.events
        columns = {
            "class": [event.type for event in events],
            "variant": [f"{event.type}:{snake_case(event.details.get('variant', ''))}" for event in events],
        }
        if self.features != "class":
            rows = features_of(timeline)
            columns |= {name: [row[index] for row in rows] for index, name in enumerate(FEATURES)}
            columns["all"] = ["|".join(row) for row in rows]
        return {name: columns[name] for name in self._views}

    def _count(self, example: Example) -> tuple[dict[str, Counter[str]], CutCounts]:
        timeline = example.timeline
        inside = inside_cut(timeline.events, example.cut)
        states = self._states(timeline)
        included: dict[str, Counts] = {
            name: dict(count_runs(self._shown_runs(sequence, inside))) for name, sequence in states.items()
        }
        occurred = {name: count_runs([sequence]) for name, sequence in states.items()}
        return occurred, CutCounts(list(timeline.teams), len(inside), included)

    def _shown_runs(self, sequence: list[str], inside: list[bool]) -> list[list[str]]:
        if self.pairs == "edited":
            return [list(compress(sequence, inside))]
        runs = groupby(range(len(sequence)), key=inside.__getitem__)
        return [[sequence[index] for index in run] for is_shown, run in runs if is_shown]

    def _learn(self, occurred: dict[str, Counts], cuts: list[CutCounts]) -> Self:
        self.occurred, self.cuts = occurred, cuts
        share = max(sum(cut.events for cut in cuts), 1) / max(sum(states_in(occurred["class"]).values()), 1)
        chains = {
            name: Inclusion(occurred[name], added(cut.included[name] for cut in cuts), share)
            for name in self._views
        }
        relevance = {name: chains[name].relevance() or 1.0 for name in self._ranked_by}
        weights = {name: value / sum(relevance.values()) for name, value in relevance.items()}
        self._chains = {name: (weight, chains[name]) for name, weight in weights.items()}
        self._variants = chains["variant"]
        return self

    def _priority(self, group: Group, states: dict[str, list[str]], domain: Domain) -> float:
        chances = []
        for name, (weight, chain) in self._chains.items():
            sequence = [states[name][event.index] for event in group]
            chance = _class_chance(chain, sequence, domain) if name == "class" else chain.log_chance(sequence)
            chances.append((weight, chance))
        if len(chances) > 1:  # A mean of probabilities: in a product, one noisy feature could veto the rest.
            chance = log(sum(weight * exp(min(max(each, -_LOG_LIMIT), 0.0)) for weight, each in chances))
        chance += sum(log(max(event.confidence, _LEAST_CONFIDENCE)) for event in group)
        variants = [states["variant"][event.index] for event in group]
        chance += _TIE_BREAK * fmean(exp(self._variants.log_chance([variant])) for variant in variants)
        return exp(min(max(chance, -_LOG_LIMIT), _LOG_LIMIT))


def _class_chance(chain: Inclusion, classes: list[str], domain: Domain) -> float:
    """A class with no statistics borrows its nearest relative's chance, but none of its transitions.

    Those would be invented: a save does not follow a shot as one shot follows another.
    """
    known = [kind for kind in classes if kind in chain.states]
    chances = [chain.log_chance(known)] if known else []
    for kind in set(classes).difference(known):
        relative = next((other for other in domain.relatives(kind) if other in chain.states), kind)
        chances.append(chain.log_chance([relative]))
    return max(chances)
