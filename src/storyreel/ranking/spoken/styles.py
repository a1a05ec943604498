"""What a sentence is worth in each style: the debate behind the outcomes, or the outcomes alone."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import groupby

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.event import Event
from storyreel.ranking.spoken.signals import Utterances

STYLES = ("debate", "minutes")
SALIENT = 0.06
"""A sentence of this salience is worth as much as one that every extract keeps."""
REPEATED, RECENT, MOST_NEIGHBOURS = 0.7, 60.0, 40
"""What a sentence loses if a better one within those seconds has all its subject words."""
DECISION, TYPED_DECISION = 60.0, 200.0
"""Worth in all, however short: enough to pay for its proposal, and to outweigh a favourite."""
MOST_POINTS, NOTABLE = 2, 0.7
ACTION, TYPED_ITEM = 0.6, 0.15
"""Added to the worth of each second, at full confidence."""


def plain_worth(talk: Utterances, chances: Floats, weight: float) -> Floats:
    """Return what a second of each sentence is worth.

    That is the chance that an extract keeps it, mixed with its salience where that is known, at this weight.
    """
    salience = np.array([event.number("salience") or 0.0 for event in talk.events]).clip(0, 1)
    if not salience.any():
        return chances
    return (1 - weight) * chances + weight * _without_repeats(talk, salience) / SALIENT


def debate_worth(talk: Utterances, plain: Floats) -> Floats:
    """Return what each sentence is worth in all."""
    worth = plain * talk.seconds
    for index, event in enumerate(talk.events):
        if is_outcome(event):
            worth[index] += TYPED_DECISION if event.confidence == 1 else DECISION
        elif event.type == "decision":
            worth[index] += ACTION * event.confidence * talk.seconds[index]
        elif event.type == "agenda_item" and event.confidence == 1:
            worth[index] += TYPED_ITEM * talk.seconds[index]
    return worth


def minutes_worth(talk: Utterances, plain: Floats) -> Floats:
    """Outcomes, then topics, then the main points of each topic that decided nothing; and nothing else."""
    worth = np.zeros(len(plain))
    for index, event in enumerate(talk.events):
        if event.type == "decision":
            worth[index] = 100.0 if is_outcome(event) else 20.0 * event.confidence
        elif event.type == "agenda_item" and not event.is_suspected:
            worth[index] = 10.0 if event.confidence == 1 else 1.0
        elif event.type in ("meeting_opening", "meeting_closing") and event.confidence == 1:
            worth[index] = 1.0
    for topic in _topics(talk):
        if not any(is_outcome(talk.events[index]) for index in topic):
            best = nlargest(
                MOST_POINTS, _points(talk, topic), key=lambda at: plain[at] * len(talk.subjects[at]) ** 0.5
            )
            chosen = [index for place, index in enumerate(best) if place == 0 or plain[index] >= NOTABLE]
            worth[chosen] = 1 + plain[chosen]
    if not worth.any():
        worth[plain.argmax()] = 1.0
    return worth


def is_action(event: Event) -> bool:
    return event.type == "decision" and event.details.get("variant") == "action"


def is_outcome(event: Event) -> bool:
    """A sure decision. An action counts only if a person typed it: the spoken ones are often small."""
    return event.type == "decision" and (
        event.confidence == 1 if is_action(event) else not event.is_suspected
    )


def _without_repeats(talk: Utterances, salience: Floats) -> Floats:
    fresh = salience.copy()
    for index in np.flatnonzero(salience > np.median(salience)).tolist():
        own = talk.subjects[index]
        first, last = np.searchsorted(talk.starts, talk.starts[index] + np.array([-RECENT, RECENT]))
        near = range(max(first, index - MOST_NEIGHBOURS), min(last, index + MOST_NEIGHBOURS))
        said = frozenset[str]().union(*(talk.subjects[at] for at in near if salience[at] > salience[index]))
        fresh[index] *= 1 - REPEATED * len(own & said) / max(len(own), 1)
    return fresh


def _points(talk: Utterances, indices: list[int]) -> list[int]:
    """Statements with something in them."""
    return [
        index
        for index in indices
        if talk.events[index].type in ("information", "proposal", "answer", "oppose", "support")
        and len(talk.subjects[index]) > 2
    ]


def _topics(talk: Utterances) -> Iterator[list[int]]:
    by_topic = groupby(range(len(talk.events)), lambda index: talk.events[index].details.get("topic"))
    return (list(run) for _, run in by_topic)
