"""How much of a meeting's outcomes each sentence holds, as those who write its notes would see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.detectors.dialogue.minuted import Minuted
from storyreel.ranking.spoken.phrasing import Phrasing, Terms
from storyreel.ranking.spoken.signals import Utterances, shifted
from storyreel.ranking.trees import Trees

USUAL_SECONDS = 5.0
"""Salience is the share of an outcome that is expected in this many seconds of a sentence."""
NEAR_OUTCOME = 20.0
_REACHES = ((15, 0), (0, 15), (45, 0), (0, 45), (120, 120))


@dataclass(frozen=True)
class Salience:
    phrasing: Phrasing
    """Scores a sentence's wording twice: as part of an outcome, and as talk that is heard near one."""
    trees: Trees

    @classmethod
    def fit(
        cls,
        meetings: Sequence[Minuted],
        talks: Sequence[Utterances],
        said: Sequence[Sequence[Terms]],
        statements: Sequence[Floats],
        others: Sequence[Floats],
    ) -> tuple[Self, list[Floats]]:
        """Return the model, and each meeting's table as `describe` would give it for a new meeting.

        `statements` are cross-fitted log-odds for each sentence, and `others` any further features.
        """
        from sklearn.linear_model import Ridge

        pairs = list(zip(meetings, talks, strict=True))
        rates = [
            (USUAL_SECONDS * one.shares / talk.seconds.clip(SHORTEST_CLIP)).clip(0, 1) for one, talk in pairs
        ]
        targets = [
            np.column_stack([30 * np.sqrt(rate), 10 * _nearness(*pair)])
            for rate, pair in zip(rates, pairs, strict=True)
        ]
        weights = [one.weight * talk.seconds.clip(1, 15) for one, talk in pairs]

        def fit_phrasing(chosen: list[int]) -> Phrasing:
            rows = [terms for index in chosen for terms in said[index]]
            wanted, weight = (np.concatenate([part[i] for i in chosen]) for part in (targets, weights))
            return Phrasing.fit(Ridge(200, tol=1e-2), rows, list(wanted), weight, rarest=25)

        phrasing, wordings = Phrasing.cross_fit(fit_phrasing, said, [one.fold for one in meetings])
        tables = list(map(_describe, talks, wordings, statements, others))
        trees = Trees.fit(
            np.concatenate(tables),
            np.concatenate(rates),
            600,
            np.concatenate(weights) / USUAL_SECONDS,
            learning_rate=0.03,
            num_leaves=16,
            min_data_in_leaf=150,
            lambda_l2=10,
            feature_fraction=0.2,
            extra_trees=True,
            max_bin=31,
        )
        return cls(phrasing, trees), tables

    def describe(self, talk: Utterances, said: Sequence[Terms], statements: Floats, others: Floats) -> Floats:
        """Return the table from which `trees` predict each sentence's salience."""
        return _describe(talk, self.phrasing.scores(said), statements, others)

    def to_data(self) -> dict[str, Any]:
        return {"phrasing": self.phrasing.to_data(), "trees": self.trees.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(Phrasing.from_data(data["phrasing"]), Trees.from_data(data["trees"]))


def _nearness(meeting: Minuted, talk: Utterances) -> Floats:
    apart = (talk.starts + talk.ends)[:, None] / 2 - np.array(meeting.outcome_times)
    return np.exp(-((apart / NEAR_OUTCOME) ** 2) / 2).max(axis=1, initial=0)


def _describe(talk: Utterances, wording: Floats, statements: Floats, others: Floats) -> Floats:
    weights = talk.seconds.clip(0.1, 15)
    columns = [talk.signals, others]
    for scores in (*wording.T, *(1 / (1 + np.exp(-statements.T[:3])))):
        columns += [
            scores,
            scores - np.average(scores, weights=weights),
            *(shifted(scores, step) for step in (-2, -1, 1, 2)),
            *(talk.around(scores * weights, *reach) / talk.around(weights, *reach) for reach in _REACHES),
        ]
    return np.column_stack(columns).astype(np.float32)
