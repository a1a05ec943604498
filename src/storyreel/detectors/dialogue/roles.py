"""Numbers about who speaks and when: whether they chair, and where a sentence lies in its turn and topic."""

import re
from collections.abc import Iterable

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.english import tokens
from storyreel.ranking.spoken.signals import Utterances

_FIGURES, _ACRONYMS = re.compile(r"\d+"), re.compile(r"\w[A-Z]+")
_PERIOD = 300


def roles(talk: Utterances) -> Floats:
    """Return a row for each sentence. A chair is whoever takes many turns and asks much, throughout."""
    voices = talk.voices.astype(int)
    first = np.searchsorted(talk.turns, talk.turns)
    last = np.searchsorted(talk.turns, talk.turns, side="right") - 1
    opens = (first == np.arange(len(voices))).astype(np.float64)
    turns, asks = (np.bincount(voices, of)[voices] / max(of.sum(), 1) for of in (opens, talk.asks))
    heard_in = np.unique(np.column_stack([voices, talk.starts // _PERIOD]), axis=0)
    presence = np.bincount(heard_in[:, 0].astype(int))[voices] / len(np.unique(heard_in[:, 1]))
    chairing = turns / turns.max()
    names = {word for event in talk.events for word in tokens(event.player or "")[:1]}
    named = np.array([len(names.intersection(tokens(event.text))) for event in talk.events], float)
    particulars = np.array(
        [[len(kind.findall(event.text)) for kind in (_FIGURES, _ACRONYMS)] for event in talk.events]
    )
    seconds = talk.seconds.clip(0.1)
    return np.column_stack(
        [
            turns,
            asks,
            presence,
            chairing,
            talk.ends[last] - talk.ends,
            talk.starts - talk.starts[first],
            talk.ends[last] - talk.starts[first],
            *(talk.around(opens, *reach) for reach in ((30, 0), (0, 30), (120, 120))),
            *(talk.around(chairing * seconds, *to) / talk.around(seconds, *to) for to in ((30, 0), (0, 30))),
            *(talk.around(talk.pauses.clip(0, 10), *reach) for reach in ((30, 0), (0, 30), (0, 60))),
            particulars,
            particulars / seconds.clip(3)[:, None],
            named,
            talk.around(named, 0, 30),
        ]
    )


def place_in_topic(talk: Utterances, openers: Iterable[int]) -> Floats:
    """Return, for each sentence, the seconds since its topic began and until it ends."""
    edges = np.array(sorted({0, *openers, len(talk.events)}))
    topic = np.searchsorted(edges, np.arange(len(talk.events)), side="right")
    return np.column_stack(
        [talk.starts - talk.starts[edges[topic - 1]], talk.starts[edges[topic] - 1] - talk.starts]
    )
