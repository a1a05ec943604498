"""The chance that a sentence is a decision or an action, given its wording, its salience and its setting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.detectors.dialogue.minuted import Minuted
from storyreel.detectors.dialogue.statements import STATEMENTS, USUAL_SENTENCES, brevity
from storyreel.ranking.trees import Trees

FIRST_GUESS = {"decision": (0.8, 0.9, -1.7), "action": (0.95, 0.4, -0.5)}
"""The weights of a sentence's wording and of its log salience beside the meeting's mean, and a bias."""
DOUBT, PLAIN = 0.5, -0.3


@dataclass(frozen=True)
class Marks:
    trees: dict[str, Trees]
    """For each kind of outcome, what the setting adds to the first guess."""

    @classmethod
    def fit(
        cls,
        meetings: Sequence[Minuted],
        tables: Sequence[Floats],
        stated: Sequence[Floats],
        saliences: Sequence[Floats],
    ) -> Self:
        read = [at for at, meeting in enumerate(meetings) if meeting.is_complete]
        labels = np.array([meetings[at].statements.get(row) for at in read for row in range(len(tables[at]))])
        rows = np.concatenate([tables[at] for at in read])

        def fit_one(name: str) -> Trees:
            guesses = np.concatenate([_guess(name, stated[at], saliences[at]) for at in read])
            return Trees.fit(
                rows,
                (labels == name) * 1.0,
                150,
                offsets=guesses,
                learning_rate=0.04,
                num_leaves=8,
                min_data_in_leaf=50,
                feature_fraction=0.25,
                lambda_l2=5,
                extra_trees=True,
                max_bin=31,
            )

        return cls({name: fit_one(name) for name in FIRST_GUESS})

    def odds(self, table: Floats, stated: Floats, salience: Floats) -> dict[str, Floats]:
        """Return the log-odds of each kind of outcome.

        Plain wording suffices, since a meeting may be run quite unlike the calls. In a long meeting it must
        be said where something is at stake.
        """
        size = min(len(table) / USUAL_SENTENCES, 1)
        setting = size * np.log(salience / salience.mean()).clip(max=0) + brevity(len(table)) - DOUBT
        odds = {}
        for name, trees in self.trees.items():
            judged = _guess(name, stated, salience) + trees.logits(table)
            worded = stated[:, STATEMENTS.index(name)] + setting
            odds[name] = np.where(worded > PLAIN, np.maximum(worded, judged), judged)
        return odds

    def to_data(self) -> dict[str, Any]:
        return {name: trees.to_data() for name, trees in self.trees.items()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls({name: Trees.from_data(trees) for name, trees in data.items()})


def _guess(name: str, stated: Floats, salience: Floats) -> Floats:
    by_wording, by_salience, bias = FIRST_GUESS[name]
    standing = np.log(salience / salience.mean())
    return by_wording * stated[:, STATEMENTS.index(name)] + by_salience * standing + bias
