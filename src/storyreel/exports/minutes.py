"""A meeting's plan as minutes: the decisions, the actions, and then the topics. Every line is a quotation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.plan import Plan
from storyreel.core.speech import TURN
from storyreel.core.time import format_seconds
from storyreel.ranking.spoken.references import SAME_BREATH, is_bare, is_finished
from storyreel.ranking.spoken.styles import is_action

VERBS = {
    "question": "asks",
    "answer": "answers",
    "proposal": "proposes",
    "support": "agrees",
    "oppose": "objects",
}
SURE_VERB = 0.4
"""A class recognised with less confidence is not put into a speaker's mouth."""
CAUTION = (
    "These are extracts. Decisions, actions and topics were recognised from the words: "
    "check them at the times given."
)


class Line(NamedTuple):
    time: str
    who: str
    text: str
    label: str = ""
    """Decision or Action, or a word of doubt about one."""
    is_sure: bool = False
    is_nested: bool = False
    context: str = ""
    """Who said what the text's "it" or "that" refers to, and their words."""
    terms: tuple[tuple[str, str], ...] = ()
    """An action's owner and date."""


class Section(NamedTuple):
    heading: str
    lines: list[Line]


def sections(plan: Plan) -> list[Section]:
    """Return the minutes of what a plan's clips hold."""
    events = _whole_outcomes(_worth_reading([event for clip in plan.clips for event in clip.events]))
    by_id, is_debate = {event.id: event for event in events}, plan.style != "minutes"
    lists: dict[str, list[Line]] = {"Decisions": [], "Actions": []}
    listed = set()
    for event in sorted((one for one in events if one.type == "decision"), key=lambda one: one.is_suspected):
        causes = [by_id[cause] for cause in event.causes if cause in by_id]
        earlier = [one for one in events if one.details.get("reopened") == format_seconds(event.time)]
        context = context_of(event, by_id)
        behind = [] if is_debate else [one for one in (*earlier, *causes) if one not in context]
        lists["Actions" if is_action(event) else "Decisions"] += [
            _line(event)._replace(context=_quoted(context, event.player)),
            *(_line(one)._replace(is_nested=True) for one in sorted(set(behind), key=lambda one: one.time)),
        ]
        listed |= {event, *context, *behind}
    outcomes = [Section(heading, lines) for heading, lines in lists.items() if lines]
    return [*outcomes, *_topics(events, set() if is_debate else listed)]


def context_of(outcome: Event, by_id: Mapping[int, Event]) -> list[Event]:
    """Return what is quoted beside an outcome that says nothing by itself, such as "let's do that"."""
    is_needed = outcome.confidence < 1 and is_bare(outcome.text)
    return [by_id[cause] for cause in outcome.causes if is_needed and cause in by_id]


def caution(plan: Plan) -> str:
    """Return what a reader must know of minutes that nobody has typed, or nothing."""
    return CAUTION if any(event.confidence < 1 for clip in plan.clips for event in clip.events) else ""


def _worth_reading(shown: Sequence[Event]) -> list[Event]:
    """Return the events without fillers, and without replies to something that the clips do not show."""
    events = sorted(dict.fromkeys(shown), key=lambda event: event.time)
    ids = {event.id for event in events}
    causes = {cause for event in events for cause in event.causes}
    readable = [
        event
        for event in events
        if event.id in causes
        or (
            event.details.get("variant") != "filler" and (event.type != "support" or ids >= set(event.causes))
        )
    ]
    return readable or events


def _whole_outcomes(events: Sequence[Event]) -> list[Event]:
    """Join an outcome that breaks off to the rest of its sentence."""
    joined: list[Event] = []
    for event in events:
        last = joined[-1] if joined else None
        is_open = last and last.type == "decision" and last.confidence < 1 and not is_finished(last.text)
        if last and is_open and _carries_on(last, event) and event.type != "decision":
            joined[-1] = _joined(last, event)
        else:
            joined.append(event)
    return joined


def _topics(events: Sequence[Event], listed: set[Event]) -> Iterator[Section]:
    """Yield each topic, without what is listed already or an agenda item that the heading repeats."""
    for title, run in groupby(events, lambda event: event.details.get("topic", "")):
        topic = list(run)
        rest = [e for e in topic if e not in listed and (e.type != "agenda_item" or e.text != title)]
        lines = [
            _line(event)._replace(
                terms=(),
                is_nested=bool(at and event.causes and event.type in ("answer", "support", "oppose")),
            )
            for at, event in enumerate(_in_paragraphs(rest))
        ]
        if lines or listed.isdisjoint(topic):
            yield Section(f"{format_seconds(topic[0].time)} {title or 'Discussion'}", lines)


def _in_paragraphs(events: Sequence[Event]) -> list[Event]:
    """Join a speaker's consecutive sentences into one line, unless a sentence is a new dialogue act."""
    joined: list[Event] = []
    for event in events:
        last = joined[-1] if joined else None
        is_plain = last and not (_label(last) or _label(event)) and _verb(event) in ("", _verb(last))
        if last and is_plain and _carries_on(last, event):
            joined[-1] = _joined(last, event)
        else:
            joined.append(event)
    return joined


def _carries_on(last: Event, event: Event) -> bool:
    is_same_speaker = last.player == event.player and TURN not in event.details
    return is_same_speaker and event.time - last.latest <= SAME_BREATH


def _joined(last: Event, event: Event) -> Event:
    return replace(last, end=event.latest, text=f"{last.text} {event.text}")


def _verb(event: Event) -> str:
    is_known = event.confidence >= SURE_VERB and event.player and "reopened" not in event.details
    return VERBS.get(event.type, "") if is_known or event.confidence == 1 else ""


def _label(event: Event) -> str:
    if "reopened" in event.details:
        return f"Revisited at {event.details['reopened']}"
    if event.type != "decision":
        return ""
    kind = "action" if is_action(event) else "decision"
    return f"Possible {kind}" if event.is_suspected else kind.capitalize()


def _quoted(events: Sequence[Event], speaker: str | None) -> str:
    """Each speaker is named once, and the line's own is not named first."""
    turns = [(who, " ".join(e.text for e in run)) for who, run in groupby(events, lambda event: event.player)]
    return " ".join(
        f"{who}: {text}" if who and (at or who != speaker) else text for at, (who, text) in enumerate(turns)
    )


def _line(event: Event) -> Line:
    who = " ".join(filter(None, [event.player, _verb(event)]))
    if not event.text and event.type not in (*VERBS, "decision"):
        who = f"{who} ({event.type.replace('_', ' ')})".strip()
    terms = tuple((key.capitalize(), event.details[key]) for key in ("owner", "due") if key in event.details)
    is_sure = event.type == "decision" and not event.is_suspected
    return Line(format_seconds(event.time), who, event.text, _label(event), is_sure, terms=terms)
