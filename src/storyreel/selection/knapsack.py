"""An exact multiple-choice knapsack."""

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats

Ints = NDArray[np.int64]
CORE = 32


def knapsack(values: Floats, costs: Ints, capacity: int) -> Ints:
    """For each row, the column to take, so that costs fit the capacity and the sum of values is greatest.

    Column 0 is the choice of nothing: no value and no cost. A column that does not exist has value -inf.
    """
    values = np.where(costs <= capacity, values, -np.inf)
    rows = np.arange(len(values))
    price, choice = _clearing_price(values, costs, capacity)
    if price == 0:
        return choice

    # At any price, a column that loses more against its row's best than the unused capacity is worth
    # cannot be in an optimum. That settles most rows, and leaves a small table to fill.
    surplus = values - price * costs
    best = surplus[rows, choice][:, None]
    loss = best - surplus

    def best_within(most_loss: float) -> Ints:
        possible = loss <= most_loss + 1e-12 * np.abs(best)
        is_open, found = possible.sum(axis=1) > 1, choice.copy()
        room = capacity - int(costs[rows, choice][~is_open].sum())
        found[is_open] = _fill_table(np.where(possible, values, -np.inf)[is_open], costs[is_open], room)
        return found

    def shortfall(found: Ints) -> float:
        return float(loss[rows, found].sum() + price * (capacity - costs[rows, found].sum() + 1e-6))

    # The closest calls, settled first, use up the capacity, which tightens that bound for the rest.
    closest = np.sort(np.partition(loss, 1, axis=1)[:, 1])
    is_large = len(closest) > 2 * CORE and closest[2 * CORE] <= shortfall(choice)
    return best_within(shortfall(best_within(closest[CORE]) if is_large else choice))


def _clearing_price(values: Floats, costs: Ints, capacity: int) -> tuple[float, Ints]:
    """About the lowest price per unit of cost at which every row's free choice fits, and those choices."""
    rows = np.arange(len(values))

    def choose(price: float) -> tuple[Ints, bool]:
        choice = (values - price * costs).argmax(axis=1)
        return choice, bool(costs[rows, choice].sum() <= capacity)

    choice, fits = choose(0.0)
    if fits:
        return 0.0, choice
    high = 2 * float(values.max())
    low = high * 1e-60
    choice = np.zeros(len(values), dtype=np.int64)
    for _ in range(16):
        middle = low**0.5 * high**0.5
        tried, fits = choose(middle)
        if fits:
            high, choice = middle, tried
        else:
            low = middle
    return high, choice


def _fill_table(values: Floats, costs: Ints, capacity: int) -> Ints:
    # Each row's least value is set aside, so that a bonus on all its columns drowns no small difference.
    exists = np.isfinite(values)
    values = values - np.where(exists, values, np.inf).min(axis=1, keepdims=True)
    best = np.zeros(capacity + 1)
    taken = np.zeros((len(values), capacity + 1), dtype=np.int16)
    for row in range(len(values)):
        reached = np.full(capacity + 1, -np.inf)
        for column in np.flatnonzero(exists[row] & (costs[row] <= capacity)):
            cost = costs[row, column]
            offer = best[: capacity + 1 - cost] + values[row, column]
            better = offer > reached[cost:]
            np.copyto(reached[cost:], offer, where=better)
            np.copyto(taken[row, cost:], column, where=better)
        best = reached
    choice = np.zeros(len(values), dtype=np.int64)
    for row in reversed(range(len(values))):
        choice[row] = taken[row, capacity]
        capacity -= int(costs[row, choice[row]])
    return choice
