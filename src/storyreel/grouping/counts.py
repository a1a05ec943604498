"""Counts of states and of neighbouring pairs, from which Dolbear's chains are estimated."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

PRIOR = 0.001
"""The uniform prior of equation 5.5."""

Counts = Mapping[str, int]
"""How often each state came, and under `a>b` how often one followed another."""


def count_runs(runs: Iterable[Sequence[str]]) -> Counter[str]:
    """Return the count of each state, and of each neighbouring pair under the key `first>second`."""
    counts: Counter[str] = Counter()
    for run in runs:
        counts.update(run)
        counts.update(f"{first}>{second}" for first, second in pairwise(run))
    return counts


def added(many: Iterable[Counts]) -> dict[str, int]:
    """Return the sum of the counts, key by key."""
    total: dict[str, int] = {}
    for counts in many:
        for key, count in counts.items():
            total[key] = total.get(key, 0) + count
    return total


def followed(counts: Counts) -> dict[str, int]:
    """Return how often each state had another after it (Dolbear 5.2.1)."""
    return added({key.partition(">")[0]: count} for key, count in counts.items() if ">" in key)


def states_in(counts: Counts) -> dict[str, int]:
    """Return the counts of single states, without those of pairs."""
    return {key: count for key, count in counts.items() if ">" not in key}
