"""How often each class follows another, and the coherence of a summary by that (Dolbear, equation 6.2)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

from storyreel.core.event import Event
from storyreel.core.ontology import Domain


@dataclass
class Chain:
    """A first-order Markov chain over classes."""

    pairs: dict[str, dict[str, int]] = field(default_factory=dict)
    """pairs[a][b] is how often b came straight after a."""

    def fit(self, sequences: Iterable[Sequence[Event]]) -> Self:
        """Return the chain of these sequences of classes."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for events in sequences:
            for first, second in pairwise(events):
                counts[first.type][second.type] += 1
        self.pairs = {name: dict(sorted(row.items())) for name, row in sorted(counts.items())}
        self.__dict__.pop("_totals", None)
        return self

    @cached_property
    def _totals(self) -> dict[str, int]:
        return {name: sum(row.values()) for name, row in self.pairs.items()}

    def probability(self, first: str, second: str) -> float:
        """Return P(second | first).

        An unseen pair counts as half an occurrence, so that no product is zero.
        """
        total = self._totals.get(first) or max(len(self.pairs), 1)
        return self.pairs.get(first, {}).get(second, 0.5) / total

    def coherence(self, events: Sequence[Event], domain: Domain) -> float:
        """Return the t-th root of the probability of a summary's t events, given its first."""
        if not events:
            return 0.0
        known = {name: self._stand_in(name, domain) for name in {event.type for event in events}}
        steps = pairwise(known[event.type] for event in events)
        return math.exp(sum(math.log(self.probability(*step)) for step in steps) / len(events))

    def _stand_in(self, name: str, domain: Domain) -> str:
        if name in self.pairs:
            return name
        return next((relative for relative in domain.relatives(name) if relative in self.pairs), name)
