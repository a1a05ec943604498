"""What each style wants beyond an extract: the reasons for decisions, or the outcomes alone."""

import re
from collections.abc import Iterator
from heapq import nlargest
from itertools import groupby

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.english import subject_words, tokens
from storyreel.core.event import Event
from storyreel.ranking.spoken.signals import Utterances

STYLES = ("debate", "minutes")
SURE = 0.8
"""A decision or agenda item that was announced in so many words, or typed by a person."""

# Added to the chance that an extract keeps a second. A long extract has room for these anyway.
ACTION, AGENDA_ITEM = 0.4, 0.15
REASONS = (0.4, 0.3)
MAIN_POINTS = (0.35, 0.15)
LONGEST_LIFTED = 15.0
SHORT, LONG = 0.12, 0.24
"""Shares of the meeting's length, between which the lifts fade."""
DECISION, TYPED_DECISION = 60.0, 200.0
"""Worth in all, however short: enough to pay for its proposal, and to outweigh a favourite."""

LEAD_UP = 180.0
MOST_IN_A_LEAD_UP = 200
LONGEST_STRETCH = 300.0
HOUSEKEEPING_WORTH = 0.2
UNANSWERED_WORTH = 0.8

_HOUSEKEEPING = re.compile(
    r"\b(?:(?:hear|see) (?:me|you|my screen)|shar(?:e|ing) (?:my |the |your )?(?:screen|link)|on mute"
    r"|(?:un)?muted|(?:in|into) (?:the )?chat|hand (?:is )?up|on the call|live ?stream"
    r"|(?:start|stop)\w* (?:the )?recording|any (?:\S+ ){0,3}(?:comments|questions|updates)|anyone else)\b"
)


def debate_worth(talk: Utterances, chances: Floats, length: float) -> Floats:
    """What each utterance is worth in all."""
    plain = _without_noise(talk, chances)
    lifts, outcomes = np.zeros((2, len(plain)))

    def lift_best(candidates: list[int], amounts: tuple[float, ...]) -> None:
        for index, amount in zip(
            nlargest(len(amounts), candidates, plain.__getitem__), amounts, strict=False
        ):
            lifts[index] = max(lifts[index], amount)

    for stretch in _stretches(talk):
        lift_best(_points(talk, stretch), MAIN_POINTS)
    for index, event in enumerate(talk.events):
        if event.confidence >= SURE and event.type == "agenda_item":
            lifts[index] = AGENDA_ITEM
        elif is_outcome(event):
            outcomes[index] = TYPED_DECISION if event.confidence == 1 else DECISION
            lift_best(_points(talk, _lead_up(talk, index)), REASONS)
        elif event.confidence >= SURE and event.type == "decision":
            lifts[index] = ACTION
    lifts *= np.interp(length / max(talk.ends.max() - talk.starts[0], 1), (SHORT, LONG), (1, 0))
    return (plain + lifts * np.minimum(LONGEST_LIFTED / talk.seconds.clip(1), 1)) * talk.seconds + outcomes


def minutes_worth(talk: Utterances, chances: Floats) -> Floats:
    """Decisions, then topics, then the main point of each topic that decided nothing; and nothing else."""
    plain = _without_noise(talk, chances)
    worth = np.zeros(len(plain))
    for index, event in enumerate(talk.events):
        if event.type == "decision":
            worth[index] = 100.0 if event.confidence >= SURE else plain[index]
        elif event.type == "agenda_item" and event.confidence >= SURE:
            worth[index] = 10.0
        elif event.type in ("meeting_opening", "meeting_closing") and event.confidence == 1:
            worth[index] = 1.0
    for topic in _topics(talk):
        if (points := _points(talk, topic)) and not any(is_outcome(talk.events[index]) for index in topic):
            main = max(points, key=plain.__getitem__)
            worth[main] = 1 + plain[main]
    if not worth.any():
        worth[plain.argmax()] = 1.0
    return worth


def is_outcome(event: Event) -> bool:
    """A sure decision. An action counts only if a person typed it: the spoken ones are often small."""
    is_action = event.details.get("variant") == "action"
    return event.type == "decision" and event.confidence >= (1 if is_action else SURE)


def leans_on_its_cause(event: Event) -> bool:
    """Whether it means nothing alone, like "let's go with that"."""
    return len(subject_words(event.text)) < 2


def _without_noise(talk: Utterances, chances: Floats) -> Floats:
    """A call is full of talk about the call itself, which meetings in a room do not teach."""
    answered = {cause for causes in talk.causes for cause in causes}
    plain = chances.copy()
    for index, event in enumerate(talk.events):
        if event.type != "decision" and _HOUSEKEEPING.search(" ".join(tokens(event.text))):
            plain[index] *= HOUSEKEEPING_WORTH
        elif event.type == "question" and index not in answered:
            plain[index] *= UNANSWERED_WORTH
    return plain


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


def _stretches(talk: Utterances) -> Iterator[list[int]]:
    """Topics, the long ones in equal parts."""
    for topic in _topics(talk):
        parts = int((talk.starts[topic[-1]] - talk.starts[topic[0]]) // LONGEST_STRETCH) + 1
        yield from (part.tolist() for part in np.array_split(topic, parts))


def _lead_up(talk: Utterances, decision: int) -> list[int]:
    """What was said about the same things in the minutes before, within the topic."""
    event = talk.events[decision]
    words = talk.subjects[decision].union(*(talk.subjects[cause] for cause in talk.causes[decision]))
    first = max(int(np.searchsorted(talk.starts, event.time - LEAD_UP)), decision - MOST_IN_A_LEAD_UP)
    before = [
        at
        for at in range(first, decision)
        if talk.events[at].details.get("topic") == event.details.get("topic")
    ]
    related = [
        at for at in before if words & talk.subjects[at] or talk.events[at].causes == event.causes != ()
    ]
    return related if len(related) >= len(REASONS) else before[-8:]
