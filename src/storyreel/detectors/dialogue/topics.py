"""Where the topic changes: old words stop recurring, new ones begin, and the chair says what is next."""

from bisect import bisect_left, insort
from collections.abc import Sequence

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.detectors.dialogue.statements import brevity
from storyreel.ranking.spoken.signals import Utterances, shifted
from storyreel.ranking.trees import Trees

LIKELY, ANNOUNCED = 0.15, 0.5
SHORTEST_TOPIC, SHORTEST_ANNOUNCED = 120.0, 25.0
PLAINLY_WORDED = 0.7
"""Wording that is this sure opens a topic, however unlike the training meetings the rest may be."""


def fit_topics(tables: Sequence[Floats], opens: Sequence[Floats], weights: Sequence[Floats]) -> Trees:
    """Return trees over the tables of `describe`, given whether each sentence opens a topic."""
    return Trees.fit(
        np.concatenate(tables),
        np.concatenate(opens),
        150,
        np.concatenate(weights),
        learning_rate=0.06,
        num_leaves=10,
        min_data_in_leaf=100,
        feature_fraction=0.3,
        max_bin=63,
    )


def find_openers(trees: Trees, talk: Utterances, table: Floats) -> dict[int, float]:
    """Return the sentences that open a topic, each with its chance."""
    worded = 1 / (1 + np.exp(-table[:, 0] - brevity(len(table))))
    chances = np.maximum(trees.predict(table), worded * (worded >= PLAINLY_WORDED))
    taken: list[float] = []
    openers = {}
    for index in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= LIKELY)]:
        room = SHORTEST_ANNOUNCED if chances[index] >= ANNOUNCED else SHORTEST_TOPIC
        time = talk.starts[index]
        has_room = chances[index] >= ANNOUNCED or talk.ends[-1] - time >= SHORTEST_TOPIC
        if has_room and bisect_left(taken, time - room) == bisect_left(taken, time + room):
            insort(taken, time)
            openers[int(index)] = float(chances[index])
    return openers


def describe(talk: Utterances, wording: Floats, roles: Floats) -> Floats:
    """Return a row for each sentence. `wording` is the log-odds that its words open a topic."""
    nearby = [shifted(values, step) for values in (wording, talk.pauses) for step in (-2, -1, 1, 2)]
    return np.column_stack([wording, talk.signals, roles, *nearby, *_chains(talk)]).astype(np.float32)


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
