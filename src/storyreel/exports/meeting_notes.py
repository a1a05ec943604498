"""A meeting's plan as text: the debate behind each decision, or short minutes. Every line is a quotation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from storyreel.core.event import Event
from storyreel.core.plan import Plan
from storyreel.core.time import format_seconds
from storyreel.exports.summary import escape_markdown, headline
from storyreel.ranking.spoken.styles import SURE, is_outcome

VERBS = {
    "question": "asks",
    "answer": "answers",
    "proposal": "proposes",
    "support": "agrees",
    "oppose": "objects",
}
SURE_VERB = 0.4
"""A class recognised with less confidence is not put into a speaker's mouth."""
SAME_BREATH = 3.0


def markdown(plan: Plan) -> str:
    """Return the plan as Markdown."""
    events = _worth_reading([event for clip in plan.clips for event in clip.events])
    lines = _minutes(events) if plan.style == "minutes" else _debate(events)
    if any(event.confidence < 1 for event in events):
        lines += [
            "",
            "Topics, decisions and actions were recognised from the words: check them at the times given.",
        ]
    return "\n".join([f"# {escape_markdown(headline(plan))}", *lines]) + "\n"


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


def _debate(events: Sequence[Event]) -> list[str]:
    sure = list(filter(is_outcome, events))
    lines = ["", "## Decided", "", *map(_line, sure)] if sure else []
    for heading, topic in _topics(events):
        lines += ["", heading, ""]
        for event in _in_paragraphs(topic):
            is_reply = event.type in ("answer", "support", "oppose") and event.causes and lines[-1]
            lines.append("  " * bool(is_reply) + _line(event))
    return _tidy(lines)


def _minutes(events: Sequence[Event]) -> list[str]:
    by_id = {event.id: event for event in events}
    lines = []
    for heading, topic in _topics(events):
        decisions = [event for event in topic if event.type == "decision"]
        settled = [by_id[cause] for event in decisions for cause in event.causes if cause in by_id]
        frame = [
            event for event in topic if event.type in ("agenda_item", "meeting_opening", "meeting_closing")
        ]
        others = sorted(set(topic) - {*frame, *decisions}, key=lambda event: (-len(event.text), event.time))
        noted = [] if any(map(is_outcome, decisions)) else others[:1]
        chosen = sorted({*frame, *settled, *decisions, *noted}, key=lambda event: (event.time, event.id))
        lines += ["", heading, "", *map(_line, chosen)]
    return _tidy(lines)


def _topics(events: Sequence[Event]) -> Iterator[tuple[str, list[Event]]]:
    """Yield each topic's heading and events, leaving out an agenda item that the heading repeats."""
    for title, run in groupby(events, lambda event: event.details.get("topic", "")):
        topic = list(run)
        heading = f"## {format_seconds(topic[0].time)} {escape_markdown(title)}".rstrip()
        yield heading, [event for event in topic if event.type != "agenda_item" or event.text != title]


def _in_paragraphs(events: Sequence[Event]) -> list[Event]:
    """Join a speaker's consecutive sentences into one line, unless a sentence is a new dialogue act."""
    joined: list[Event] = []
    for event in events:
        last = joined[-1] if joined else None
        if (
            last
            and last.player == event.player
            and event.time - last.latest <= SAME_BREATH
            and "decision" not in (last.type, event.type)
            and _verb(event) in ("", _verb(last))
        ):
            joined[-1] = replace(last, end=event.latest, text=f"{last.text} {event.text}")
        else:
            joined.append(event)
    return joined


def _verb(event: Event) -> str:
    return VERBS.get(event.type, "") if event.confidence >= SURE_VERB else ""


def _line(event: Event) -> str:
    who = " ".join(filter(None, [escape_markdown(event.player or ""), _verb(event)]))
    if event.type == "decision":
        kind = event.details.get("variant", "decision")
        label = f"**{kind.capitalize()}**" if event.confidence >= SURE else f"Possible {kind}"
        who = f"{label}, {who}" if who else label
    elif not event.text and event.type not in VERBS:
        who = f"{who} ({event.type.replace('_', ' ')})".strip()
    said = ": ".join(filter(None, [who, escape_markdown(event.text)]))
    return f"- {format_seconds(event.time)} {said}"


def _tidy(lines: list[str]) -> list[str]:
    """Remove the extra blank line that an empty topic leaves."""
    return [line for line, following in zip(lines, [*lines[1:], ""], strict=False) if line or following]
