"""What the networks make of one period's speech: for each second, the chance of each class of event."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.detectors.commentary.network import Matrix, Network
from storyreel.detectors.commentary.terms import Entries

AT, NEAR, JUST_AFTER, LATER = HEADS = range(4)
"""The outputs for each class: this second is at such an event, near one, just after one, or later."""


@dataclass(frozen=True)
class Rates:
    start: float
    """The time of the first row. Each row is a second."""
    heads: Matrix
    """By second, class and head."""
    interest: Floats
    """How likely an editor is to keep each second."""
    terms: Floats
    """How much is said in each second."""

    @classmethod
    def of(cls, networks: Sequence[Network], entries: Entries, start: float, length: int) -> "Rates":
        """Return the mean of the networks' probabilities, for so many seconds from `start`."""
        scores = np.array([network.scores(*entries, length) for network in networks])
        outputs = (1 / (1 + np.exp(-scores.clip(-20, 20)))).mean(axis=0)
        heads = outputs[:, :-1].reshape(length, -1, len(HEADS))
        return cls(
            start,
            heads,
            outputs[:, -1].astype(float),
            np.bincount(entries[0], minlength=length).astype(float),
        )

    def between(self, column: int, start: float, seconds: int) -> Floats:
        """Return a class's chance in each of so many seconds. Beyond the rows, it is that at their edge."""
        rows = round(start - self.start) + np.arange(seconds)
        return self.heads[rows.clip(0, len(self.heads) - 1), column, AT].astype(float)
