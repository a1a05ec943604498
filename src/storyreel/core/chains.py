"""The best series that can be picked, in order, from doubtful readings."""

from collections.abc import Callable

import numpy as np

from storyreel.core.arrays import Floats


def best_chain(weights: Floats, costs: Callable[[int], Floats]) -> list[int]:
    """Return the rising rows whose weights, less the costs of their steps, add up to most.

    `costs(row)` gives the cost of a step to that row from each earlier one, and infinity where there is none.
    """
    totals, links = np.array(weights, float), np.full(len(weights), -1)
    for row in range(1, len(weights)):
        gains = totals[:row] - costs(row)
        if gains[best := int(gains.argmax())] > 0:
            totals[row], links[row] = totals[row] + gains[best], best
    chain = [int(totals.argmax())] if len(weights) else []
    while chain and links[chain[-1]] >= 0:
        chain.append(int(links[chain[-1]]))
    return chain[::-1]
