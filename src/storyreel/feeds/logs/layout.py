"""Typed text as timed and untimed lines, however it is laid out."""

import re
from dataclasses import dataclass
from itertools import pairwise

from storyreel.feeds.logs.score_lines import FINAL, HALF_TIME, INTERVAL, find_fixture, find_score
from storyreel.feeds.logs.scorer_lists import find_lists
from storyreel.feeds.logs.stamps import (
    TIME_OF_DAY,
    Stamp,
    Style,
    find_stamps,
    minute_by_scorer,
    minute_stamp,
    split_overtime,
    split_period,
    without,
)

LONGEST_LINE = 2000
"""Characters that are read of one line."""
_LONGEST_WITH_INNER_TIME = 25
_TRUST: dict[Style, float] = {"minute": 1, "clock": 1, "dotted": 1, "over": 0.95, "bare": 0.45}
"""How much a time of each style counts when the styles compete. The first wins a tie."""
_NUMBERED = re.compile(r"^\d{1,3}[.)] (?=.*\d)")


@dataclass(slots=True)
class Line:
    """What the log says at one time, or between two."""

    number: int
    text: str
    stamp: Stamp | None = None
    period: int | None = None
    """The period that the line or a heading above it names."""
    listed: bool = False
    """It is an item of a list of names and times, such as `Rovers: Lee 12', 67'`."""
    overtime: int = 0
    """The period of overtime that the line or a heading above it names."""


def read_lines(text: str) -> list[Line]:
    """Return the lines that say something. A time on a line of its own goes with the text under it."""
    tidied = [" ".join(line[:LONGEST_LINE].replace("**", "").split()) for line in text.split("\n")]
    lists = find_lists(tidied)
    others = (line for at, line in enumerate(tidied) if at not in lists)
    style = _usual_style([split_period(TIME_OF_DAY.sub("", line))[1] for line in others])
    overtimes: dict[int, int] = {}
    lines: list[Line] = []
    period: int | None = None
    open_line: Line | None = None
    for number, written in enumerate(tidied, 1):
        if number - 1 in lists:
            stated, items = lists[number - 1]
            lines.append(Line(number, stated))
            lines += (Line(number, one.text, minute_stamp(one.minute), period, True) for one in items)
            open_line = None
            continue
        line = TIME_OF_DAY.sub("", written).strip()
        overtime, rest = split_overtime(line)
        if overtime and (not rest or find_stamps(rest, style)):
            overtimes[number], line = overtime, rest
            lines.append(Line(number, ""))
        named, rest = split_period(line)
        stamps = _stamps(rest if style == "bare" else (rest := _NUMBERED.sub("", rest)), style)
        if named and (stamps or len(rest.split()) <= 3):
            period, line = named, rest
        elif named:
            stamps = []
        elif period == 1 and not stamps and HALF_TIME.match(line):
            period = 2
        if stamps:
            lines += _timed(number, rest, stamps, period)
            open_line = None if lines[-1].text else lines[-1]
            if open_line and _has_headline(lines, tidied):
                open_line.text = lines.pop(-2).text
        elif open_line and line and not (open_line.text and is_result(line)):
            joint = " " if open_line.text.endswith((".", "!", ",")) or line[0].islower() else ". "
            open_line.text = f"{open_line.text}{joint}{line}"[:LONGEST_LINE] if open_line.text else line
        else:
            if written or (open_line and open_line.text):
                open_line = None
            if line:
                lines.append(Line(number, line.strip("#*•>-=_ "), None, period))
    current = 0
    for one in lines:
        one.overtime = current = overtimes.get(one.number, current)
    return [line for line in lines if line.text]


def is_result(line: str) -> bool:
    """Return whether a line without a time marks a break or the end, or states the score and no more."""
    if len(line.split()) > 14:
        return False
    if FINAL.search(line) or INTERVAL.search(line):
        return bool(find_score(line)) or len(line.split()) <= 2
    score = find_score(line)
    return score is not None and (bool(score.names or score.leader) or len(line.split()) <= 3)


def _has_headline(lines: list[Line], written: list[str]) -> bool:
    """Return whether the last line, a time alone, stands under the first line of its own paragraph."""
    if len(lines) < 2 or (above := lines[-2]).stamp or above.number != lines[-1].number - 1:
        return False
    is_break = FINAL.search(above.text) or INTERVAL.search(above.text) or find_fixture(above.text)
    return above.number > 1 and not written[above.number - 2] and not is_break


def _usual_style(lines: list[str]) -> Style:
    # A blog has the time of day over each entry, and then the minute.
    stacked = sum(
        bool(re.fullmatch(r"\d\d?:\d\d", above) and any(one.leads for one in find_stamps(line, "minute")))
        for above, line in pairwise(filter(None, lines))
    )
    if stacked > 1:
        return "minute"

    def count(style: Style) -> float:
        stamped = [(line, stamps[0]) for line in lines if (stamps := find_stamps(line, style))]
        if style == "bare" and _is_numbering([stamp for _, stamp in stamped]):
            return 0
        leading = sum(stamp.leads and bool(without(line, stamp)) for line, stamp in stamped)
        return (len(stamped) + leading) * _TRUST[style]

    return max(_TRUST, key=count)


def _is_numbering(stamps: list[Stamp]) -> bool:
    return [stamp.written for stamp in stamps] == [str(number + 1) for number in range(len(stamps))]


def _stamps(line: str, style: Style) -> list[Stamp]:
    stamps = find_stamps(line, style)
    if not stamps or not stamps[0].leads:
        others: dict[Style, tuple[Style, ...]] = {
            "clock": ("dotted", "minute"),
            "dotted": ("clock", "minute"),
            "minute": ("bare",),
            "bare": ("minute",),
            "over": (),
        }
        for other in others[style]:
            found = [stamp for stamp in find_stamps(line, other)[:1] if stamp.leads]
            if found and (other != "bare" or not re.match(r" [a-z]", line[found[0].span[1] :])):
                return found
    if (
        not stamps
        and style in ("minute", "bare")
        and find_score(line)
        and (headline := minute_by_scorer(line))
    ):
        return [headline]
    is_short = len(line.split()) <= _LONGEST_WITH_INNER_TIME * max(len(stamps), 1)
    return stamps if stamps and (stamps[0].leads or is_short) else []


def _timed(number: int, line: str, stamps: list[Stamp], period: int | None) -> list[Line]:
    """Return a line for each item, where commas part items that each have a time, or else the one line."""
    heading, colon, rest = line.partition(": ")
    if not colon or heading != line[: min(len(heading), stamps[0].span[0])]:
        heading, rest = "", line
    pieces: list[str] = []
    for piece in re.split(r"(?:[,;] ?|(?<=\w\w)[.!] )(?![^()]*\))| and ", rest):
        if pieces and not (find_stamps(piece, stamps[0].style) and find_stamps(pieces[-1], stamps[0].style)):
            pieces[-1] += f", {piece}"
        else:
            pieces.append(piece)
    found = [(piece, find_stamps(piece, stamps[0].style)) for piece in pieces]
    # A blog's entry may recall other minutes: "80' Lee, on since 60 mins, scores".
    recalls = (
        stamps[0].leads and stamps[0].style != "clock" and not all(own and own[0].leads for _, own in found)
    )
    if recalls or not all(own for _, own in found) or (len(pieces) == 1 and not heading):
        return [Line(number, without(line, stamps[0]), stamps[0], period)]
    lines, said = [], ""
    for piece, own in found:
        text = without(piece, own[0])
        said = re.sub(r" ?\(.*", "", text) or said
        text = text if text.startswith(said) else f"{said} {text}"
        lines.append(Line(number, f"{heading}: {text}".strip(": "), own[0], period, listed=bool(heading)))
    return lines
