from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyreel.selection.knapsack import _fill_table, knapsack

option = st.tuples(st.integers(1, 15), st.floats(0, 1), st.sampled_from([1e-9, 1, 1, 1, 1e4]))


@settings(max_examples=300)
@given(st.lists(st.lists(option, min_size=1, max_size=3), min_size=1, max_size=5), st.integers(0, 40))
def test_no_other_choice_is_worth_more(rows, capacity):
    values, costs = np.full((len(rows), 4), -np.inf), np.zeros((len(rows), 4), dtype=np.int64)
    values[:, 0] = 0
    for row, options in enumerate(rows):
        for column, (cost, value, scale) in enumerate(options, 1):
            values[row, column], costs[row, column] = value * scale, cost
    index = np.arange(len(rows))
    every = product(*(range(len(options) + 1) for options in rows))
    best = max(values[index, choice].sum() for choice in every if costs[index, choice].sum() <= capacity)

    choice = knapsack(values, costs, capacity)

    assert costs[index, choice].sum() <= capacity
    assert values[index, choice].sum() == pytest.approx(best, rel=1e-9, abs=1e-30)


def test_beats_the_greedy_choice():
    values, costs = np.array([[0, 7.0], [0, 5.0], [0, 5.0]]), np.array([[0, 6], [0, 5], [0, 5]])
    assert knapsack(values, costs, 10).tolist() == [0, 1, 1]


@pytest.mark.parametrize("seed", range(10))
def test_settling_the_closest_calls_first_loses_nothing(seed):
    draw = np.random.default_rng(seed)
    costs = np.cumsum(draw.integers(1, 30, (300, 4)), axis=1) * [0, 1, 1, 1]
    values, rows = costs * draw.uniform(0.9, 1.1, costs.shape), np.arange(300)
    values[0, 1], costs[0, 1] = 700, 450
    found, exact = knapsack(values, costs, 400 + 20 * seed), _fill_table(values, costs, 400 + 20 * seed)
    assert costs[rows, found].sum() <= 400 + 20 * seed
    assert values[rows, found].sum() == pytest.approx(values[rows, exact].sum())
