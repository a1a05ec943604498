"""Episodes that a viewer asks for: a discussion in one piece of whole sentences, or one remark."""

from collections.abc import Callable

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.core.episode import Episode, Window
from storyreel.core.event import Event
from storyreel.core.ontology import CLOSE_TO_LENGTH
from storyreel.core.time import Span, merge_spans, total_seconds
from storyreel.ranking.spoken.references import antecedents, points_back
from storyreel.ranking.spoken.signals import Utterances

SHARES = (1.0, 0.5, 0.2)
"""Of the time allowed, for its nested windows."""
CLEAN_START, FILLS = 1.04, 1.08
"""Factors on a piece that starts a thought, and on one that needs no padding to fill its time."""


def passage(
    talk: Utterances,
    extent: Span,
    relevance: Callable[[Floats, Floats], Floats],
    mentioned: Array,
    longest: float,
) -> Episode | None:
    """Return the most relevant run of sentences in the extent that lasts no longer, if one sentence fits.

    A run that holds one of the `mentioned` sentences comes before any that holds none.
    """
    rows = np.flatnonzero((talk.starts >= extent.start) & (talk.ends <= extent.end))
    texts = [talk.events[row].text for row in rows.tolist()]
    is_clean = np.array([not (text[:1].islower() or points_back(text)) for text in texts], bool)
    starts, ends = talk.starts[rows], np.maximum.accumulate(talk.ends[rows])
    mentions = np.concatenate([[0], np.cumsum(mentioned[rows])])
    windows: list[Window] = []
    first, last = 0, len(rows) - 1
    for seconds in (longest * share for share in SHARES):
        firsts = np.arange(first, last + 1)
        lasts = np.minimum(np.searchsorted(ends, starts[firsts] + seconds, side="right") - 1, last)
        firsts, lasts = firsts[lasts >= firsts], lasts[lasts >= firsts]
        if not len(firsts):
            break
        fills = ends[lasts] - starts[firsts] > CLOSE_TO_LENGTH * seconds + 0.1
        worth = relevance(starts[firsts], ends[lasts]) * CLEAN_START ** is_clean[firsts] * FILLS**fills
        worth += worth.max() * (mentions[lasts + 1] > mentions[firsts])
        first, last = int(firsts[worth.argmax()]), int(lasts[worth.argmax()])
        if not windows:
            events = tuple(talk.events[rows[first] : rows[last] + 1])
        span = Span(extent.period, float(starts[first]), float(ends[last]))
        windows.insert(0, Window((span,), span.seconds))
    if not windows:
        return None
    point = max((talk.events[row] for row in rows[first : last + 1]), key=lambda event: len(event.text))
    return Episode(events, tuple(dict.fromkeys(windows)), point=point)


def remark(talk: Utterances, event: Event) -> Episode:
    """Return one sentence, with what it refers to."""
    rows = antecedents(talk, event.index) if points_back(event.text) else []
    events = (*(talk.events[row] for row in rows), event)
    spans = tuple(merge_spans(Span(one.period, one.time, max(one.latest, one.time + 0.1)) for one in events))
    return Episode(events, (Window(spans, total_seconds(spans)),), point=event)
