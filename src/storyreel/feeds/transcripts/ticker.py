"""The ticker of Dolbear's appendix C: class, speaker, start, seconds, "topic". A paragraph is a group."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.time import parse_seconds
from storyreel.domains import load_domain

_CLASSES = (
    "Meeting ?(?:Opening|Closing)|Agenda ?Item|Information|Question|Answer|Proposal|Support|Oppose|Decision"
)
_START = rf"(?:^[ \t]*|(?<=[.\"])\s{{1,8}})((?i:{_CLASSES}))\s+"
_ENTRY = re.compile(
    rf"{_START}((?:[^\W\d][\w'’-]*\s+){{0,3}}?)(\d{{1,4}}(?::\d\d){{1,2}})(?![\d:])(?:\s+(\d{{1,5}}(?:\.\d+)?)(?:\s*sec\b\.?)?)?",
    re.MULTILINE,
)
_UNTIMED = re.compile(rf"(?:^|\"\.)\s?(?:{_CLASSES}) [^\"\n]{{1,40}}\"", re.MULTILINE)
_OWNERS = re.compile(r"\"\s+((?:[A-Z][\w-]*,?\s+){0,40}[A-Z][\w-]*)(?:\s+\"|$)")
_ANSWERS = {"answer": "question", "support": "proposal", "oppose": "proposal", "decision": "proposal"}
_STRAIGHT = str.maketrans("“”", '""')


def looks_like_ticker(text: str) -> bool:
    """Return whether the text is a typed meeting ticker."""
    head = text[:2000].translate(_STRAIGHT)
    return len(_ENTRY.findall(head)) >= max(1, min(2, head.strip().count("\n")))


def read_ticker(text: str, path: Path) -> tuple[list[Event], list[str]]:
    """Return the events in a typed ticker's text, and notes for the user."""
    events: list[Event] = []
    topic = ""
    waiting: dict[str, list[int]] = {}
    text = text.translate(_STRAIGHT)
    for event in _entries(text, path):
        if not events or event.group != events[-1].group:
            waiting = {}
        topic = event.text if event.type == "agenda_item" else topic
        causes = tuple(waiting.get(_ANSWERS.get(event.type, ""), ()))
        asked_together = events and events[-1].type == event.type == "question"
        earlier = waiting.get(event.type, [])[-3:] if asked_together else []
        waiting[event.type] = [*earlier, len(events)]
        events.append(replace(event, id=len(events), causes=causes, details=event.details | {"topic": topic}))
    lost = sum(not _ENTRY.search(entry[0]) for entry in _UNTIMED.finditer(text))
    return events, [f"{path.name}: {lost} entries have no time like 12:30 and were not read as events"] * (
        lost > 0
    )


def _entries(text: str, path: Path) -> Iterator[Event]:
    domain = load_domain("meeting")
    found = list(_ENTRY.finditer(text))
    new_paragraph = re.compile(r"\n[ \t]*\n\s*$" if re.search(r"\n[ \t]*\n", text.strip()) else r"\n\s*$")
    group = 0
    for entry, following in zip(found, [*found[1:], None], strict=True):
        name, speaker, clock, seconds = entry.groups()
        try:
            time = parse_seconds(clock)
        except StoryreelError as error:
            raise StoryreelError(f"{path}: line {text.count(chr(10), 0, entry.end()) + 1}: {error}") from None
        group += new_paragraph.search(text[max(0, entry.start(1) - 40) : entry.start(1)]) is not None
        said = " ".join(text[entry.end() : following.start() if following else None].split()).strip(". ")
        said, owners = _OWNERS.subn(r" (\1); ", said)
        kind, _ = domain.classify(name)
        yield Event(
            kind,
            time,
            end=time + float(seconds) if seconds else None,
            player=" ".join(speaker.split()) or None,
            text=said.strip('"; '),
            details={"variant": "action"} if owners and kind == "decision" else {},
            group=group,
        )
