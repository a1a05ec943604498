"""The chance that editors show a sequence of events, given that it happened (Dolbear 5.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import log

from storyreel.grouping.counts import PRIOR, Counts, followed, states_in


@dataclass(frozen=True)
class Inclusion:
    """Counts of the states and pairs that occurred, and of those that editors included."""

    occurred: Counts
    included: Counts
    share: float = 1.0
    """The part of the training set that `included` was counted in: under 1 for a biased set."""

    @cached_property
    def states(self) -> dict[str, int]:
        return states_in(self.occurred)

    @cached_property
    def _followed(self) -> dict[str, int]:
        return followed(self.occurred)

    @cached_property
    def base_rate(self) -> float:
        """The chance that any one event is shown."""
        return (sum(states_in(self.included).values()) / self.share + PRIOR) / (
            sum(self.states.values()) + PRIOR
        )

    def log_chance(self, group: Sequence[str]) -> float:
        """Return the log of equation 5.8 for a group's states.

        It is the chain over included events (5.9) divided by the chain over all events (5.7). Both have the
        same normaliser (5.5), so it cancels. A first state that was never seen has the base rate.
        """
        first = group[0]
        happened = self.occurred.get(first)
        chance = log(
            (self.included.get(first, 0) / self.share + PRIOR) / happened if happened else self.base_rate
        )
        for before, after in pairwise(group):
            pair = f"{before}>{after}"
            chance += log(self.included.get(pair, 0) / self.included.get(before, 1) + PRIOR)
            chance -= log(self.occurred.get(pair, 0) / self._followed.get(before, 1) + PRIOR)
        return chance

    def relevance(self) -> float:
        """The F1 of showing the likeliest states first, until as many events are in as the editors showed."""
        wanted = room = sum(states_in(self.included).values())
        right = 0.0
        rates = {state: self.included.get(state, 0) / count for state, count in self.states.items()}
        for state in sorted(rates, key=lambda state: -rates[state]):
            taken = min(self.states[state], room)
            right, room = right + taken * rates[state], room - taken
        return right / wanted if wanted else 0.0
