"""A result's lists of names and minutes: `Scorers: Lee 10, 55 (pen)` and `Rovers 2 (Lee 18, Cole 71)`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from storyreel.domains import bundled_names, load_domain
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.score_lines import FINAL, INTERVAL, NAME, StatedScore, find_score

_PART = re.compile(
    r"(?P<minute>\d{1,3}(?:['’′]? ?\+ ?\d\d?)?)"
    r"(?P<mark>['’′]|\.(?=[,)])|(?:st|nd|rd|th)\b(?: min\w*)?| ?min\w*)?"
    r"|(?P<remark>(?i:pen(?:alty)?|p|o\.?g|own goal)\b\.?(?! [A-Z]))"
    rf"|(?P<name>{NAME})|(?P<gap>[ ()]+|[x×]\d\b)|(?P<comma>[,&.]|and\b)|(?P<side>;)|(?P<other>.)"
)
_HEADED = re.compile(r"(?P<heading>[^\W\d][^:()]{0,40}?)(?::| [-–—]) (?P<items>.+)")
_SIDE = re.compile(rf"({NAME}) (\d{{1,3}})(?: ?\(((?:[^()]|\([^()]*\))+)\)|(?::| [-–—]) (\D.+))?[ ,–-]*")
_SUBHEADING = re.compile(r"\b([A-Za-z]+(?: [a-z]+)?): ")
_SCORERS = re.compile(r"(?i)\b(?:(?:goal ?)?scorers?|goals)\b")
_MOST_BY_ONE = 6
"""Bare numbers up to this may as well count each player's goals."""
_LONGEST = 400


class Item(NamedTuple):
    """One minute of a list."""

    heading: str
    """A team, a class, or nothing."""
    name: str
    minute: str
    is_marked: bool
    remark: str = ""

    @property
    def text(self) -> str:
        return f"{self.heading}: {self.name}".lstrip(": ") + f" ({self.remark})" * bool(self.remark)


def find_lists(lines: Sequence[str]) -> dict[int, tuple[str, list[Item]]]:
    """Return, by index, each line that lists names and minutes: any score that it states, and its items."""
    short = {at: line for at, line in enumerate(lines) if len(line) <= _LONGEST and line[:1].isalpha()}
    found = _under_sides(short)
    stated = (found[at][0] if at in found else line for at, line in list(short.items())[:5])
    # "Scorers: Lee 10, Cole 55" has the shape of a score too.
    score = next(filter(None, (find_score(line) for line in stated if not _SCORERS.search(line))), None)
    for at, line in short.items():
        if at not in found and (listed := _listed(line, score)):
            found[at] = listed
    # Names and numbers with no heading are scorers only where the log says little else.
    if sum(bool(re.search(r"\d", line)) for at, line in enumerate(lines) if at not in found) > 3:
        return {at: one for at, one in found.items() if all(item.heading for item in one[1])}
    return found


def _under_sides(lines: dict[int, str]) -> dict[int, tuple[str, list[Item]]]:
    """Read a result that gives each side with its points and its scorers, in one line or two."""
    sides = [
        (at, side[1], side[2], _items(side[1], side[3] or side[4] or ""))
        for at, line in lines.items()
        if _SIDE.match(line) and not _SIDE.sub("", line).strip(". ")
        for side in _SIDE.finditer(line)
    ]
    groups = [[item for group in side[3] for item in group] for side in sides]
    if len(sides) != 2 or not _are_minutes(groups[0] + groups[1]):
        return {}
    (first, home, ours, _), (second, away, theirs, _) = sides
    score = f"{home} {ours}-{theirs} {away}"
    if first == second:
        return {first: (score, groups[0] + groups[1])}
    return {first: (score, groups[0]), second: ("", groups[1])}


def _listed(line: str, score: StatedScore | None) -> tuple[str, list[Item]] | None:
    stated, heading, rest = "", "", line
    before, _, inside = line.partition(" (")
    if inside and ":" not in before and (own := find_score(before)) and own.names:
        stated, score, rest = before, own, inside
    elif find_score(line) and (FINAL.search(line) or INTERVAL.search(line)):
        return None
    elif headed := _HEADED.fullmatch(line):
        heading, rest = headed["heading"], headed["items"]
    sides = score.names if score and score.names else ()
    says_scorers = not heading or _SCORERS.search(heading)
    # A side's list may be in parts: "Tries: Lee 12. Pens: Cole 30, 70".
    first, *parts = _SUBHEADING.split(rest)
    groups = _items(heading, first)
    for kind, part in zip(parts[::2], parts[1::2], strict=True) if not first and heading in sides else ():
        groups += _items(f"{heading} {kind}", part)
    items = [item for group in groups for item in group]
    if not _are_minutes(items) or any(item.name in sides for item in items) or (first and parts):
        return None
    if not (score or heading) or not (says_scorers or heading in sides or _names_class(heading)):
        return None
    # By custom, a semicolon parts the home side's scorers from the away side's.
    if says_scorers and sides and score and tuple(map(len, groups)) == score.points:
        items = [one._replace(heading=side) for side, own in zip(sides, groups, strict=True) for one in own]
    return stated, items


def _names_class(heading: str) -> bool:
    """Return whether a heading names a score or a card. `Corners: Lee 7` is a count."""
    sports = [domain for domain in map(load_domain, bundled_names()) if domain.periods]
    kinds = ((domain, one.kind) for domain in sports for one in Vocabulary(domain).find(heading))
    return any(domain.points(kind) or domain.tier(kind) or kind in domain.announced for domain, kind in kinds)


def _are_minutes(items: Sequence[Item]) -> bool:
    return any(item.is_marked or int(item.minute.partition("+")[0]) > _MOST_BY_ONE for item in items)


def _items(heading: str, text: str) -> list[list[Item]]:
    """Return the items between semicolons, or nothing if the text holds anything else."""
    groups: list[list[Item]] = [[]]
    parts = [part for part in _PART.finditer(text) if not part["gap"]]
    name, remark, is_waiting = "", "", False
    for part, after in zip(parts, [*parts[1:], None], strict=False):
        if part["other"] or (part["name"] and is_waiting) or (part["minute"] and not name):
            return []
        if part["name"]:
            name, is_waiting = part["name"], True
        elif part["minute"]:
            minute = re.sub(r"[^\d+]", "", part["minute"])
            groups[-1].append(Item(heading, name, minute, bool(part["mark"]) or "+" in minute, remark))
            remark, is_waiting = "", False
        elif part["remark"]:
            written = "pen" if part["remark"].lower().startswith("p") else "og"
            if is_waiting or not groups[-1] or (after and after["minute"]):
                remark = written
            else:
                groups[-1][-1] = groups[-1][-1]._replace(remark=written)
        elif part["side"]:
            groups.append([])
    return [] if is_waiting else groups
