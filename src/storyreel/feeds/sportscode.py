"""Sportscode XML, which most tagging tools export: coded stretches of one video, with labels."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain
from storyreel.core.time import parse_seconds
from storyreel.core.timeline import Timeline
from storyreel.domains import bundled_names, load_domain
from storyreel.feeds.fixture import date_in, home_and_away, recording_name
from storyreel.feeds.labels import choose_domain
from storyreel.feeds.structured import parse_xml

_GROUPS = {"teams": "team", "side": "team", "players": "player", "athlete": "player", "name": "player"}
_MOST_CODE_WORDS = 12
_NOT_A_TEAM = frozenset({"for", "against", "conceded", "won", "lost"})


def is_sportscode(text: str) -> bool:
    """Return whether the text is Sportscode XML."""
    return "<ALL_INSTANCES" in text


def read_sportscode(path: Path, text: str, domain: Domain | None = None) -> Timeline:
    """Return the timeline of a Sportscode file's text. Without `domain`, one is chosen from its codes."""
    instances = [
        _instance(element, path, number)
        for number, element in enumerate(parse_xml(text, path).iterfind(".//ALL_INSTANCES/instance"), 1)
    ]
    known = [domain] if domain else [load_domain(name) for name in bundled_names()]
    events = [_with_label(event, labels, known) for event, labels in instances]
    domain, notes = choose_domain({event.type for event in events}, domain)
    name = recording_name(path)
    return Timeline.of(
        domain,
        (_classified(event, domain) for event in events),
        home_and_away(name, {event.team for event in events if event.team}, domain.names),
        on_video_clock=True,
        name=name,
        played_on=date_in(name),
        notes=notes,
    )


def _instance(element: Element, path: Path, number: int) -> tuple[Event, list[str]]:
    """The event with its code as its type, and the labels that name no team or player."""
    code = element.findtext("code", "").strip()
    try:
        start, end = (max(parse_seconds(element.findtext(edge, "")), 0.0) for edge in ("start", "end"))
    except StoryreelError as error:
        raise StoryreelError(f"{path}, instance {number}: {error}") from None
    if not snake_case(code) or end < start:
        raise StoryreelError(f"{path}, instance {number}: it needs a code, and an end after its start")
    details: dict[str, str] = {}
    labels = []
    for label in element.iterfind("label"):
        group, value = snake_case(label.findtext("group", "")) or "label", label.findtext("text", "").strip()
        group = _GROUPS.get(group, group)
        if value:
            details.setdefault(group, value)
            labels += [] if group in ("team", "player") else [value]
    team, player = details.pop("team", None), details.pop("player", None)
    text = element.findtext("free_text", "").strip() or (f"{code}: {', '.join(labels)}" if labels else code)
    return Event(code, start, end=end, team=team, player=player, text=text, details=details), labels


def _with_label(event: Event, labels: list[str], domains: list[Domain]) -> Event:
    """The class may be the code (`Goal`), part of it (`Rovers Goal`), or a label under a player's code."""

    def is_class(label: str) -> bool:
        return any(domain.classify(label)[0] in domain.classes for domain in domains)

    def scores(label: str) -> bool:
        return any(domain.classify(label)[0] in domain.scoring for domain in domains)

    if not is_class(event.type):
        split = next(((kind, team) for kind, team in _splits(event.type) if is_class(kind)), None)
        labelled = next(filter(is_class, labels), None)
        if split:
            event = replace(event, type=split[0], team=event.team or split[1])
        elif labelled:
            named = event.player or (None if event.type == event.team else event.type)
            event = replace(event, type=labelled, player=named)
    chance = any(domain.is_a(domain.classify(event.type)[0], *domain.chances) for domain in domains)
    return replace(event, type=next(filter(scores, labels), event.type)) if chance else event


def _splits(code: str) -> list[tuple[str, str | None]]:
    """Each way to read the code as a class and a team, in either order; the longest class first."""
    parts = [word for word in code.replace("_", " ").split() if snake_case(word)][:_MOST_CODE_WORDS]
    pairs = [
        pair
        for size in range(len(parts) - 1, 0, -1)
        for pair in ((parts[-size:], parts[:-size]), (parts[:size], parts[size:]))
    ]
    return [
        (" ".join(kind), None if snake_case(" ".join(rest)) in _NOT_A_TEAM else " ".join(rest).strip("():"))
        for kind, rest in pairs
    ]


def _classified(event: Event, domain: Domain) -> Event:
    kind, variant = domain.classify(event.type)
    return replace(event, type=kind, details=event.details | ({"variant": variant} if variant else {}))
