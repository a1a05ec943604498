"""How cleanly an utterance was said: hesitations, a proper ending, and who talked over it."""

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.english import GENERAL, tokens
from storyreel.core.event import Event
from storyreel.ranking.spoken.signals import Utterances

NEVER = 999.0


def delivery(talk: Utterances) -> Floats:
    count = len(talk.events)
    own = np.array([_surface(event) for event in talk.events])
    sizes = np.column_stack([talk.words, [len(subjects) for subjects in talk.subjects], own[:, 0]])
    # The same speaker's utterances before and after this one.
    by_voice = np.argsort(talk.voices, kind="stable")
    same = talk.voices[by_voice[1:]] == talk.voices[by_voice[:-1]]
    earlier, later = by_voice[:-1][same], by_voice[1:][same]
    before, after = np.full((2, count, 4), NEVER)
    pauses = talk.starts[later] - talk.ends[earlier]
    before[later] = np.column_stack([pauses, sizes[earlier]])
    after[earlier] = np.column_stack([pauses, sizes[later]])
    interruptions = np.searchsorted(talk.starts, talk.ends) - np.arange(count) - 1
    overlap = np.maximum(-talk.pauses, 0) / np.maximum(talk.seconds, 0.1)
    return np.column_stack([own, before, after, interruptions, overlap])


def _surface(event: Event) -> list[float]:
    text = event.text
    written, kept = text.split() or [""], tokens(text) or ("",)
    return [
        text.endswith("."),
        text.endswith(","),
        text[-1:].isalnum(),
        kept[-1] in GENERAL,
        len(written) - len(kept),
        1 - len(kept) / len(written),
        text.count(","),
        sum(word[0].isupper() and word[0] != "I" for word in written[1:]),
        len(text),
        len(text) / len(written),
        len(text) / max(event.latest - event.time, 0.1),
    ]
