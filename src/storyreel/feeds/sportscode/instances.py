"""The instances in Sportscode XML, with the teams and players that their labels name."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.names import snake_case, words
from storyreel.core.time import parse_seconds
from storyreel.feeds.structured import parse_xml

_GROUPS = {
    **dict.fromkeys(["teams", "team_name", "club"], "team"),
    **dict.fromkeys(["players", "player_name", "athlete", "name", "scorer"], "player"),
}
_DIRECTIONS = frozenset({"left", "right", "centre", "center", "middle", "central"})
_NOTHING = frozenset({"", "none", "null", "n/a", "-"})
_SHIRT = r"(?:#\d{1,3}\.?|\d{1,3}\.|\(\d{1,3}\)|\d{1,3} -) ?(?=[^\W\d])"
_ID = re.compile(r" ?\(\d+\)")
_PLAYER_FIRST = re.compile(rf"{_SHIRT}(.+?)(?: [-–] (.+))?")
_LONGEST_CODE = 200


@dataclass(frozen=True)
class Instance:
    """One coded stretch of the video."""

    start: float
    end: float
    code: str
    """Without a player's number and name, so it may be empty."""
    team: str | None
    player: str | None
    labels: tuple[tuple[str, str], ...]
    """The group, in snake_case, and the text of each other label."""
    note: str


def read_instances(text: str, path: Path) -> list[Instance]:
    """Return the instances in the file's text."""
    limits.EVENTS.check(text.count("<instance"), path)
    elements = parse_xml(text, path).iterfind(".//ALL_INSTANCES/instance")
    return [_instance(element, f"{path}, instance {number}") for number, element in enumerate(elements, 1)]


def _instance(element: Element, place: str) -> Instance:
    code = _ID.sub("", " ".join(element.findtext("code", "")[:_LONGEST_CODE].split()))
    try:
        start, end = (max(parse_seconds(element.findtext(edge, "")), 0.0) for edge in ("start", "end"))
    except StoryreelError as error:
        raise StoryreelError(f"{place}: {error}") from None
    if not snake_case(code) or end < start:
        raise StoryreelError(f"{place}: it needs a code, and an end after its start")
    names, labels = {}, []
    for label in element.iterfind("label"):
        group = snake_case(label.findtext("group", "")) or "label"
        value = " ".join(label.findtext("text", "")[:_LONGEST_CODE].split())
        group = (
            "team" if group == "side" and _DIRECTIONS.isdisjoint(words(value)) else _GROUPS.get(group, group)
        )
        if value.lower() in _NOTHING:
            continue
        if group in ("team", "player") and group not in names:
            name = _ID.sub("", value)
            names[group] = re.sub(f"^{_SHIRT}", "", name) if group == "player" else name
        else:
            labels.append((group, value))
    team = names.get("team")
    # A club's name may start like a shirt number, as 1. FC Köln does.
    numbered = None if team and code.startswith(team) else _PLAYER_FIRST.fullmatch(code)
    if numbered and (numbered[2] or labels):
        code = numbered[2] or ""
        names.setdefault("player", numbered[1])
    note = element.findtext("free_text", "").strip()
    return Instance(start, end, code, team, names.get("player"), tuple(labels), note)
