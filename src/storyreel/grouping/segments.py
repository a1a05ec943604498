"""Cutting a sequence into groups, given a score for each group that could start at each place."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import inf

from storyreel.core.episode import Group
from storyreel.core.timeline import Timeline

Scores = Sequence[Sequence[float]]
"""scores[start][size - 1] is the log probability of that group. A group of one is always on offer."""


def segmented(timeline: Timeline, sizes: Callable[[list[str]], list[int]]) -> list[Group]:
    """Return each period's events split into groups, whose lengths `sizes` gives from their classes."""
    groups = []
    for _, period in groupby(timeline.events, lambda event: event.period):
        events, start = tuple(period), 0
        for size in sizes([event.type for event in events]):
            groups.append(events[start : start + size])
            start += size
    return groups


def sizes_in_turn(choices: Sequence[int]) -> list[int]:
    """Return the group sizes found by starting at the front and taking the size chosen at each start."""
    sizes, start = [], 0
    while start < len(choices):
        sizes.append(choices[start])
        start += choices[start]
    return sizes


def best_sizes(scores: Scores) -> list[int]:
    """Return the group sizes with the highest total score, by dynamic programming (Dolbear 5.2.2, 8.2)."""
    rest = [-inf] * len(scores) + [0.0]
    choices = [1] * len(scores)
    for start in reversed(range(len(scores))):
        for size, score in enumerate(scores[start], 1):
            if score + rest[start + size] > rest[start]:
                rest[start], choices[start] = score + rest[start + size], size
    return sizes_in_turn(choices)
