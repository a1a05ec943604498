"""Which earlier sentence, by someone else, a sentence responds to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.ranking.spoken.signals import Utterances, shifted
from storyreel.ranking.trees import Trees

Indices = NDArray[np.intp]

REACH = 6
LONGEST_WAIT = 20.0


def fit_links(
    talks: Sequence[Utterances], chances: Sequence[Floats], answers: Sequence[Sequence[int | None]]
) -> Trees:
    rows, labels = [], []
    for talk, chance, answered in zip(talks, chances, answers, strict=True):
        later, earlier = _candidates(talk)
        rows.append(_describe(talk, chance, later, earlier).astype(np.float32))
        labels.append(np.array([-1 if at is None else at for at in answered])[later] == earlier)
    return Trees.fit(
        np.concatenate(rows),
        np.concatenate(labels).astype(float),
        rounds=120,
        learning_rate=0.1,
        num_leaves=24,
        min_data_in_leaf=60,
        feature_fraction=0.5,
        max_bin=63,
    )


def likeliest_links(trees: Trees, talk: Utterances, chances: Floats) -> tuple[Indices, Floats]:
    """For each sentence, the likeliest one for it to answer, and the chance that it does."""
    later, earlier = _candidates(talk)
    table = np.zeros((len(talk.events), REACH + 1))
    table[later, later - earlier] = trees.predict(_describe(talk, chances, later, earlier))
    return np.arange(len(table)) - table.argmax(axis=1), table.max(axis=1)


def _candidates(talk: Utterances) -> tuple[Indices, Indices]:
    later = np.repeat(np.arange(len(talk.events)), REACH)
    earlier = later - np.tile(np.arange(1, REACH + 1), len(talk.events))
    later, earlier = later[earlier >= 0], earlier[earlier >= 0]
    waited = talk.starts[later] - talk.ends[earlier]
    possible = (talk.voices[later] != talk.voices[earlier]) & (waited <= LONGEST_WAIT)
    return later[possible], earlier[possible]


def _describe(talk: Utterances, chances: Floats, later: Indices, earlier: Indices) -> Floats:
    keeps_floor = shifted(talk.turns, -1, -1) == talk.turns
    own = np.column_stack(
        [
            chances,
            talk.words,
            talk.seconds,
            talk.asks,
            talk.pauses,
            keeps_floor,
            shifted(keeps_floor * 1.0, 1),
        ]
    )
    between = np.zeros((len(later), 4))
    for step in range(1, REACH):
        at = np.minimum(earlier + step, later)
        words = talk.words[at] * (at < later)
        by_asker, by_replier = talk.voices[at] == talk.voices[earlier], talk.voices[at] == talk.voices[later]
        between += np.column_stack(
            [words, words * by_asker, words * by_replier, talk.asks[at] * (at < later)]
        )
    echoed = [
        len(talk.subjects[one] & talk.subjects[other]) for one, other in zip(later, earlier, strict=True)
    ]
    return np.column_stack(
        [
            own[later],
            own[earlier],
            between,
            echoed,
            later - earlier,
            talk.starts[later] - talk.ends[earlier],
            talk.starts[later] - talk.starts[earlier],
            talk.ends[later] - talk.ends[earlier],
        ]
    )
