"""What each style wants beyond an extract: the debate wants the reasons for decisions; minutes, the outcomes alone."""

import re
from itertools import groupby

import numpy as np

from storyreel.core.event import Event
from storyreel.ranking.spoken.english import subject_words, tokens
from storyreel.ranking.spoken.phrasing import Floats
from storyreel.ranking.spoken.signals import Talk

STYLES = ("debate", "minutes")
SURE = 0.8
"""A decision or agenda item that was announced in so many words, or typed by a person."""
DECISION = 1.0
"""Added to the chance that an extract keeps a second of a decision."""
LIKELY = 0.4
LIFT = 1.0
"""Reasons and agenda items go first among what an extract would likely keep; they lift nothing unlikely."""
LEAD_UP = 240.0
MOST_REASONS = 200
HOUSEKEEPING_WORTH = 0.2

_HOUSEKEEPING = re.compile(
    r"\b(?:(?:hear|see) (?:me|you|my screen)|shar(?:e|ing) (?:my |the |your )?(?:screen|link)|(?:on|un) ?muted?"
    r"|(?:in|into) (?:the )?chat|hand (?:is )?up|your hand|live ?stream|(?:start|stop)\w* (?:the )?recording)\b"
)


def debate_worth(talk: Talk, chances: Floats) -> Floats:
    """The worth of a second of each utterance."""
    worth = chances.copy()
    reasons = np.zeros(len(worth), dtype=bool)
    for index, event in enumerate(talk.events):
        if event.type == "decision" and event.confidence >= SURE:
            worth[index] += DECISION
            reasons[_reasons_for(talk, index)] = True
        elif event.type == "agenda_item" and event.confidence >= SURE:
            reasons[index] = True
        elif _is_housekeeping(event):
            worth[index] *= HOUSEKEEPING_WORTH
    return worth + LIFT * reasons * np.maximum(chances - LIKELY, 0)


def minutes_worth(talk: Talk, chances: Floats) -> Floats:
    """Decisions, then topics, then the main point of each topic that decided nothing. The rest is worth 0."""
    worth = np.zeros(len(chances))
    events = talk.events
    for _, run in groupby(range(len(events)), lambda index: events[index].details.get("topic")):
        topic = list(run)
        for index in topic:
            event, sure = events[index], events[index].confidence >= SURE
            if event.type == "decision":
                worth[index] = 100.0 if sure else chances[index]
            elif event.type in ("agenda_item", "meeting_opening", "meeting_closing") and sure:
                worth[index] = 10.0 if event.type == "agenda_item" else 1.0
        points = [
            index
            for index in topic
            if events[index].type in ("information", "proposal")
            and len(talk.subjects[index]) > 2
            and not _is_housekeeping(events[index])
        ]
        if points and not any(events[index].type == "decision" and worth[index] > 1 for index in topic):
            main = max(points, key=lambda index: chances[index])
            worth[main] = 1 + chances[main]
    return worth


def leans_on_its_cause(event: Event) -> bool:
    """ "Let's go with that" means nothing alone."""
    return len(subject_words(event.text)) < 2


def _reasons_for(talk: Talk, decision: int) -> list[int]:
    """What was said about the same things, or for and against, in the minutes before."""
    event = talk.events[decision]
    words = talk.subjects[decision].union(*(talk.subjects[cause] for cause in event.causes))
    first = max(int(np.searchsorted(talk.starts, event.time - LEAD_UP)), decision - MOST_REASONS)
    return [
        index
        for index in range(first, decision)
        if words & talk.subjects[index] or set(event.causes).intersection(talk.events[index].causes)
    ]


def _is_housekeeping(event: Event) -> bool:
    return _HOUSEKEEPING.search(" ".join(tokens(event.text))) is not None
