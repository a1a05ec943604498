"""Choosing a reel: first what is needed, at its shortest, and then the most value in the time left."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.core.coverage import shows
from storyreel.core.time import Span
from storyreel.selection.candidates import Candidates
from storyreel.selection.knapsack import knapsack
from storyreel.selection.needs import Floor, Need

FINEST_STEP = 0.5
MOST_STEPS = 2000
ROUNDS = 6


@dataclass(frozen=True)
class Selection:
    spans: list[Span]
    chosen: dict[int, tuple[Span, ...]]
    """The window taken from each episode that is in, by the episode's index."""


def select(table: Candidates, values: Floats, length: float, needs: Sequence[Need] = ()) -> Selection:
    """Return the clips within the length that meet the needs, in order, and then have the most value.

    `values` has the table's shape. A window of no value is taken only if a need calls for it.
    """
    firm = [need for need in needs if not need.met_by]
    found = _select(table, values, length, firm)
    if all(any(shows(found.spans, event) for event in need.met_by) for need in needs if need.met_by):
        return found
    return _select(table, values, length, needs)


def _select(table: Candidates, values: Floats, length: float, needs: Sequence[Need]) -> Selection:
    floor = Floor(table, length, needs)
    columns, allowed = floor.columns, floor.allowed
    if floor.lacks_must_keep:
        if not columns.any():
            return Selection([], {})
        # With a must-keep event missing, those that are in get their full views before more is added.
        columns = _fill(table, values * (columns > 0)[:, None], allowed, columns, length)
    chosen = table.windows(_fill(table, values, allowed, columns, length))
    return Selection(table.clips(chosen.values()), chosen)


def _fill(table: Candidates, values: Floats, allowed: Array, least: Array, length: float) -> Array:
    """The best column of each row that is at least as long as the `least` one."""
    rows = np.arange(len(least))
    step = max(FINEST_STEP, length / MOST_STEPS)
    extra = table.seconds - table.seconds[rows, least][:, None]
    costs = np.ceil(extra / step - 1e-9).astype(np.int64).clip(0)
    gains = values - values[rows, least][:, None]
    gains = np.where(allowed & (extra >= 0) & (gains > 0), gains, -np.inf)
    gains[:, 0], costs[:, 0] = 0.0, 0

    def spare(columns: Array) -> float:
        return length - sum(span.seconds for span in table.clips(table.windows(columns).values()))

    # Windows that overlap cost less than their sum, and joining neighbours costs more.
    # So the budget moves by the difference until the joined clips have the right length.
    best, fitting, too_much, budget = least, -1, np.inf, int(max(spare(least), 0) / step + 1e-9)
    for attempt in range(10 * ROUNDS):
        upgrades = knapsack(gains, costs, budget)
        columns = np.where(upgrades > 0, upgrades, least)
        if (left := spare(columns)) >= -1e-9:
            best, fitting = columns, budget
        else:
            too_much = budget
        move = int(np.floor(left / step + 1e-9))
        if too_much - fitting <= 1 or (fitting >= 0 and (move == 0 or attempt >= ROUNDS)):
            break
        budget = max(budget + move * (1 + attempt // ROUNDS), 0)
        if not fitting < budget < too_much:
            budget = int(fitting + too_much) // 2
    return best
