"""How an utterance stands among its neighbours: whether it is new, is taken up, and says more."""

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.ranking.spoken.signals import Utterances

ROWS_AT_ONCE = 256
REACH = 400
"""Utterances on each side. A fixed reach keeps the work linear in the meeting's length."""
NEAR, FAR = 60.0, 900.0


def standing(talk: Utterances) -> Floats:
    count = len(talk.events)
    return np.concatenate(
        [_block(talk, first, min(first + ROWS_AT_ONCE, count)) for first in range(0, count, ROWS_AT_ONCE)]
    )


def _block(talk: Utterances, first: int, last: int) -> Floats:
    around = slice(max(first - REACH, 0), last + REACH)
    own = slice(first - around.start, last - around.start)
    likeness = _cosines(talk.subjects[around], own)
    later = talk.starts[around] - talk.starts[first:last, None]
    others = talk.voices[around] != talk.voices[first:last, None]
    columns = []
    for low, high, who in (
        (-NEAR, 0, True),
        (0, NEAR, True),
        (-FAR, -NEAR, True),
        (NEAR, FAR, True),
        (0, 90, others),
    ):
        alike = likeness * ((low < later) & (later < high) & who)
        columns += [alike.max(axis=1), alike.sum(axis=1)]
    sizes = np.array([len(subjects) for subjects in talk.subjects[around]])
    for reach in (20, 90):
        near = np.abs(later) < reach
        for amounts in (sizes, talk.seconds[around]):
            rivals = amounts * near
            columns += [(rivals > amounts[own, None]).sum(axis=1), amounts[own] / (1 + rivals.max(axis=1))]
    return np.column_stack(columns)


def _cosines(subjects: list[frozenset[str]], own: slice) -> Floats:
    """Between the `own` utterances and all of them, on subject words weighted by their rarity here."""
    from scipy.sparse import csr_array

    numbers: dict[str, int] = {}
    rows = np.repeat(np.arange(len(subjects)), [len(words) for words in subjects])
    columns = np.array(
        [numbers.setdefault(word, len(numbers)) for words in subjects for word in sorted(words)], dtype=int
    )
    weights = np.log((len(subjects) + 1) / np.bincount(columns)[columns])
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    vectors = csr_array((weights, (rows, columns)), (len(subjects), len(numbers) + 1))
    cosines = (vectors[own] @ vectors.T).toarray()
    cosines[np.arange(len(cosines)), np.arange(own.start, own.stop)] = 0
    return cosines
