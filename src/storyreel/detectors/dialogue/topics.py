"""Where the topic changes: old words stop recurring, new ones begin, and someone says "next"."""

import re
from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.english import tokens
from storyreel.ranking.spoken.phrasing import Phrasing, terms
from storyreel.ranking.spoken.signals import Utterances, shifted
from storyreel.ranking.trees import Trees

SURE = 0.2
SHORTEST_TOPIC = 150.0
SHORTEST_ANNOUNCED = 30.0
FEWEST_WORDS = 4

_ITEM = r"(?:agenda (?:item|point|topic)|topic|item|point on the agenda)"
_ANNOUNCES = re.compile(
    r"\b(?:next up|up next|(?<!before )moving on|(?:let's|can|should|we'll|will) (?:\w+ )?move on"
    rf"|(?:next|first|second|third|last|final) (?:{_ITEM}|(?:\w+ )?on (?:the|our) (?:agenda|list))"
    r"|brings us to|any other business|next we have|first of all let's"
    r"|let's (?:start with|begin with|move to)|to start with an?)\b"
)


@dataclass(frozen=True)
class TopicFinder:
    phrasing: Phrasing
    trees: Trees

    @classmethod
    def fit(cls, talks: Sequence[Utterances], opens: Sequence[Sequence[bool]]) -> Self:
        from sklearn.linear_model import LogisticRegression

        said = [terms(event.text) for talk in talks for event in talk.events]
        labels = np.concatenate(opens).astype(float)
        phrasing = Phrasing.fit(LogisticRegression(C=1, max_iter=200), said, list(labels), rarest=40)
        rows = np.concatenate([_describe(talk, phrasing) for talk in talks])
        settings: dict[str, Any] = {
            "learning_rate": 0.08,
            "min_data_in_leaf": 100,
            "feature_fraction": 0.4,
            "max_bin": 63,
        }
        return cls(phrasing, Trees.fit(rows, labels, 80, num_leaves=10, **settings))

    def find(self, talk: Utterances) -> dict[int, float]:
        """The sentences that open a topic, each with its chance."""
        chances = self.trees.predict(_describe(talk, self.phrasing))
        announced = np.array([bool(_ANNOUNCES.search(" ".join(tokens(e.text)))) for e in talk.events])
        chances = np.where(announced, 0.8 + chances / 5, chances * (talk.words >= FEWEST_WORDS))
        taken: list[float] = []
        openers = {}
        for index in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= SURE)]:
            room = SHORTEST_ANNOUNCED if announced[index] else SHORTEST_TOPIC
            time = talk.starts[index]
            if bisect_left(taken, time - room) == bisect_left(taken, time + room):
                insort(taken, time)
                openers[int(index)] = float(chances[index])
        return openers

    def to_data(self) -> dict[str, Any]:
        return {"phrasing": self.phrasing.to_data(), "trees": self.trees.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(Phrasing.from_data(data["phrasing"]), Trees.from_data(data["trees"]))


def _describe(talk: Utterances, phrasing: Phrasing) -> Floats:
    wording = phrasing.scores([terms(event.text) for event in talk.events])[:, 0]
    nearby = [shifted(values, step) for values in (wording, talk.pauses) for step in (-2, -1, 1, 2)]
    return np.column_stack([talk.signals, wording, *nearby, *_chains(talk)])


def _chains(talk: Utterances) -> list[Floats]:
    """How many words are said both just before and just after each sentence's start, against the usual."""
    latest: dict[str, int] = {}
    repeats = []
    for index, subjects in enumerate(talk.subjects):
        repeats += [(latest[word], index) for word in subjects if word in latest]
        latest.update(dict.fromkeys(subjects, index))
    first, second = np.array(repeats, dtype=int).reshape(-1, 2).T
    count = len(talk.events)
    columns = []
    for reach in (30, 120):
        near = talk.starts[second] - talk.starts[first] <= reach
        begun, ended = np.bincount(first[near], None, count) * 1.0, np.bincount(second[near], None, count)
        crossing = shifted(np.cumsum(begun - ended), 1)
        usual = talk.around(crossing, 120, 120) / talk.around(np.ones(count), 120, 120)
        change = [talk.around(begun - ended, *side) for side in ((30, 0), (0, 30))]
        columns += [crossing, crossing / (usual + 1), *change]
    return columns
