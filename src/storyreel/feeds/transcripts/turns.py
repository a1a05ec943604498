"""Turns with a start and no end: the text that Zoom, Teams, Meet and Otter export, and lines with a time."""

import re
from collections import Counter
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.names import words
from storyreel.core.remedies import option
from storyreel.core.speech import Speech
from storyreel.core.time import format_seconds, parse_seconds
from storyreel.domains import bundled_names, load_domain
from storyreel.feeds.transcripts.speakers import are_names, is_name, with_speakers
from storyreel.feeds.transcripts.timing import with_ends

_TIME = r"(?P<time>\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,3})?)"
_NAME = r"(?P<name>[^\W\d][^:?!\[\]\t]{0,79}?)"
_ZOOM = re.compile(rf"\[(?P<name>.{{1,80}})\](?P<gap>\s+){_TIME}")
_TIME_FIRST = re.compile(rf"[\[(]?{_TIME}(?:[\])]|\s|$)[\s|–—-]*(?P<text>.*)")
_LAYOUTS = (
    _ZOOM,
    _TIME_FIRST,
    re.compile(rf"(?:{_NAME}(?P<gap>\s+|\s*[-–—|]\s+|\s*[\[(]))?{_TIME}[\])]?:?"),
    re.compile(rf"{_NAME}(?P<gap>\s+|:?\s*[\[(]){_TIME}[\])]?:?\s+(?P<text>.+)"),
)
_MARKDOWN = re.compile(r"^#+ |\*\*|\{#[\d:]+\}|\\(?=[-.!_\[\]])")
_ENDED = re.compile(rf"(?:Meeting|Transcription) ended after {_TIME}", re.IGNORECASE)
_NOT_SAID = re.compile(
    r"Transcribed by \S+|.{1,80} (?:started|stopped) transcription|.{1,80} (?:joined|left) the meeting"
    r"|\W?This editable transcript .*|```\w*",
    re.IGNORECASE,
)
_MATCH_MINUTE = re.compile(r"\b\d{1,3}['’′](?!\w)")
"""A live blog has these, beside the times of day at which it was posted."""
_UNNAMED = re.compile(r"(?:unknown )?speaker(?:[ _]\w{1,2})?", re.IGNORECASE)
_DAY = 24 * 3600.0
_LATEST_START, _LATEST_ZOOM_START = 5 * 3600.0, 600.0
"""A first time that is later than this is a time of day."""
_SPARSE = 20.0
_OPENING_WORDS, _SAMPLE = 12, 60


class Turns(NamedTuple):
    """What was found in a text. Each turn ends when it starts, since the text gives no ends."""

    turns: list[Speech]
    ended: float | None
    time_of_day: bool


class _Stamp(NamedTuple):
    time: float
    name: str | None
    text: str


def find_turns(text: str) -> Turns | None:
    """Return the turns in the text, in the layout that most of its lines have, or None if none has a time."""
    lines = [plain for line in text.split("\n") if (plain := _MARKDOWN.sub("", line.strip()).strip())]
    lines = [line for line in lines if not _NOT_SAID.fullmatch(line)]
    closing = next(((at, found) for at, line in enumerate(lines) if (found := _ENDED.fullmatch(line))), None)
    lines = lines[: closing[0]] if closing else lines
    layout, stamps = max(((one, _stamps(one, lines)) for one in _LAYOUTS), key=lambda pair: len(pair[1]))
    first = min(stamps, default=len(lines))
    # Meet writes no time above the first five minutes.
    title = max((at for at in range(first) if lines[at].lower().endswith("transcript")), default=None)
    if closing and title is not None and title + 1 < first:
        stamps = {title: _Stamp(0.0, None, ""), **stamps}
    if not stamps:
        return None
    turns = [
        group[0]._replace(text=" ".join(one.text for one in group))
        for _, same in groupby(with_speakers(_said(lines, stamps)), key=lambda one: (one.start, one.speaker))
        if (group := [one for one in same if one.text])
    ]
    if not turns:
        return None
    time_of_day = turns[0].start > (_LATEST_ZOOM_START if layout is _ZOOM else _LATEST_START)
    return Turns(turns, _seconds(closing[1]["time"]) if closing else None, time_of_day)


def is_talk(found: Turns) -> bool:
    """Return whether these are turns of talk, and not a match's log or a list of chapters."""
    if found.ended is not None or any(_UNNAMED.fullmatch(turn.speaker or "") for turn in found.turns):
        return True
    turns = found.turns[:_SAMPLE]
    if sum(len(_MATCH_MINUTE.findall(turn.text)) for turn in turns) * 2 > len(turns):
        return False
    named = sum(turn.speaker is not None for turn in turns) * 2 > len(turns)
    spare = [abs(later.start - turn.start) - len(turn.text.split()) for turn, later in pairwise(turns)]
    # With no names to go by, talk is known by its pace, which is over a word a second.
    if not named and (len(spare) < 2 or median(spare) > 0):
        return False
    said = [words(f"{turn.speaker or ''} {turn.text[:200]}") for turn in turns]
    openings = [one[:_OPENING_WORDS] for one in said if not named or len(one) <= _OPENING_WORDS]
    sports = [domain for domain in map(load_domain, bundled_names()) if domain.scoring]
    plays = max(sum(any(map(sport.is_label, opening)) for opening in openings) for sport in sports)
    return plays * 2 <= len(turns)


def read_turns(found: Turns, path: Path) -> tuple[list[Speech], list[str]]:
    """Return the turns with their ends, and notes on times that had to be worked out."""
    turns, notes = found.turns, []
    if found.time_of_day:
        zero = turns[0].start
        turns = [turn._replace(start=_since(zero, turn.start)) for turn in turns]
        notes.append(
            f"{path.name} gives times of day, so they are counted from its first words, at "
            f"{format_seconds(zero)}; with a video, give the time of those words in it as "
            f"{option('kickoff', {1: 'TIME'})}"
        )
    starts = list(dict.fromkeys([*(turn.start for turn in turns), found.ended or turns[-1].start]))
    gap = median([later - start for start, later in pairwise(starts)] or [0])
    if gap > _SPARSE and (found.ended or len(turns) > 1.5 * len(starts)):
        notes.append(
            f"{path.name} gives a time only every {gap:.0f} s or so, and those between are estimates; "
            "for exact clips, use the recording's captions"
        )
    if back := [later for turn, later in pairwise(turns) if later.start < turn.start - _SPARSE]:
        notes.append(f"{path.name}: its times go back at {back[0].text[:40]!r}; they were taken as written")
    return with_ends(turns, found.ended), notes


def _since(zero: float, clock: float) -> float:
    """Seconds from one time of day to a later one, across midnight, or noon on a twelve-hour clock."""
    return (clock - zero) % (_DAY / 2) if clock < zero - 3600 else max(clock - zero, 0.0)


def _seconds(written: str) -> float | None:
    try:
        return parse_seconds(written)
    except StoryreelError:
        return None


def _stamps(layout: re.Pattern[str], lines: list[str]) -> dict[int, _Stamp]:
    """The lines that start a turn, by number. A line of talk that happens to hold a time starts none."""
    found = {at: match.groupdict() for at, line in enumerate(lines) if (match := layout.fullmatch(line))}
    counts = Counter(parts.get("name") for parts in found.values())
    set_off = sum(parts.get("gap") not in (None, " ") for parts in found.values()) * 2 > len(found)
    bare = layout is _TIME_FIRST and sum(not parts["text"] for parts in found.values()) * 2 > len(found)
    stamps = {}
    for at, parts in found.items():
        name, text = parts.get("name"), parts.get("text") or ""
        if name and layout is not _ZOOM:
            fits = parts["gap"] != " " if set_off else is_name(name) or counts[name] > 2
            if not fits:
                continue
        if (time := _seconds(parts["time"])) is not None and not (bare and text):
            stamps[at] = _Stamp(time, name and name.strip(), text)
    return stamps


def _said(lines: list[str], stamps: dict[int, _Stamp]) -> list[Speech]:
    """Each line of talk with the time of its turn. A name may be on the line above or below a bare time."""
    bodies = {at: lines[at + 1 : until] for at, until in pairwise([*stamps, len(lines)])}
    bare = not any(stamp.name or stamp.text for stamp in stamps.values())
    above = bare and 0 not in stamps and are_names([lines[at - 1] for at in stamps])
    below = bare and not above and are_names([body[0] if body[1:] else "" for body in bodies.values()])
    said = []
    for at, (time, name, text) in stamps.items():
        body = bodies[at]
        if above:
            name, body = lines[at - 1], body[:-1] if at + len(body) + 1 in stamps else body
        elif below and body[1:]:
            name, body = body[0], body[1:]
        said += [Speech(time, time, name, line) for line in (text, *body) if line]
    return said
