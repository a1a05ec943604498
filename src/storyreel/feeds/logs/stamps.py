"""Times and periods in a typed line, wherever they stand in it."""

import re
from typing import Literal, NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.time import parse_seconds
from storyreel.feeds.match_clock import OVERTIME, parse_period

Style = Literal["clock", "minute", "dotted", "over", "bare"]

_MARK = "['’′`´]"
_MINUTES = r" ?(?:(?:st|nd|rd|th) )?min(?:ute)?s?\b\.?"
_CLOCK = r"\d{1,3}(?::[0-5]\d){1,2}(?:[.,]\d{1,3})?"
_UNITS = r"(?:\d ?h ?)?\d{1,3} ?m(?:ins?)? ?[0-5]?\d ?s(?:ecs?)?\b|\dh ?\d\d?m?\b|\d{1,3}m[0-5]\d\b"
_ALONE = r"(?<![\w:.+/#])"
_PATTERNS: dict[Style, re.Pattern[str]] = {
    "clock": re.compile(
        rf"{_ALONE}(?P<time>{_CLOCK}|{_UNITS}|\d{{1,3}}{_MARK} ?[0-5]\d(?:\"|”|''))"
        rf"(?: ?(?:[-–—]+>?|to) ?(?P<end>{_CLOCK}))?(?!:?\d)(?! ?[ap]\.?m\b)",
        re.I,
    ),
    "minute": re.compile(
        rf"{_ALONE}(?<!\d[-–])(?:min(?:ute)?\.? (?=\d)(?P<told>))?(?P<time>\d{{1,3}})"
        rf"(?:(?:{_MARK}|{_MINUTES})? ?\+ ?(?P<added>\d\d?)(?:{_MARK}|{_MINUTES})?"
        rf"|{_MARK}(?!s\b|\d)|{_MINUTES}|m\b|(?(told)\b|(?!)))",
        re.I,
    ),
    "dotted": re.compile(
        rf"{_ALONE}(?P<time>\d{{1,3}}(?:\.[0-5]\d){{1,2}})(?![.\d]\d|\d)(?! ?[ap]\.?m\b)", re.I
    ),
    "over": re.compile(
        r"^\W*(?P<told>ov(?:er)?\.? ?)?(?P<time>\d{1,3}(?:\.[0-6]|(?(told)(?= ?[:,–-])|(?!))))"
        r"(?!\.?\d)(?: ?ov(?:ers?)?\b)?",
        re.I,
    ),
    "bare": re.compile(r"^\W*(?P<time>\d{1,3})(?:st|nd|rd|th)?(?=[.:)]? |$)(?! ?[-–:] ?\d)"),
}
_SCORER_AND_MINUTE = re.compile(r"\((?:[^()\d]+ )?(?P<time>\d{1,3})(?: ?\+ ?(?P<added>\d\d?))?[^()\d]*\)")
TIME_OF_DAY = re.compile(
    r"^\W*(?:\d\d?(?:[.:]\d\d){0,2} ?[ap]\.?m\b\.?(?: [A-Z]{3,4}\b(?<=T))?|\d+ ?\w+ ago\b|"
    r"\[?\d\d?[/.]\d\d?[/.]\d{2,4},? \d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?\]?(?: -)?(?: [^:]{1,30}:)?)",
    re.I,
)
"""When a blog's entry or a chat's message was posted."""
_PERIOD = re.compile(
    r"\W*(?P<period>[QPH] ?\d|\d[QH]|(?:half|period|quarter) \d|"
    r"(?:first|second|third|fourth|\d(?:st|nd|rd|th)) (?:half|period|quarter)|"
    r"[1-4](?:st|nd|rd|th)(?=\W*$))\b(?![:.]\d)[\s,:;)\]–-]*",
    re.I,
)
_LEAD_IN = re.compile(r"(?:\b(?:at|in the|on|around|about)|[@~])? ?[(\[]?$", re.I)


class Stamp(NamedTuple):
    """A time in a line."""

    style: Style
    written: str
    """`45+2` for a minute, and otherwise what `parse_seconds` reads."""
    end: str | None
    span: tuple[int, int]
    leads: bool
    """Whether no word stands before it."""

    @property
    def is_minute(self) -> bool:
        return self.style in ("minute", "bare")

    def seconds(self) -> float:
        """Return it as a time in a recording, where minute 12 is 12:00."""
        if self.is_minute:
            return 60.0 * sum(map(int, self.written.split("+")))
        return parse_seconds(self.written)


def find_stamps(line: str, style: Style) -> list[Stamp]:
    """Return the times of this style in a line."""
    stamps = []
    for match in _PATTERNS[style].finditer(line):
        parts = match.groupdict()
        written = parts["time"] + (f"+{parts['added']}" if parts.get("added") else "")
        if style == "dotted":
            written = written.replace(".", ":")
        elif style == "clock":
            written = re.sub(r"(m\d\d)$", r"\1s", re.sub(r"(h ?\d+)$", r"\1m", written))
            written = re.sub(rf"{_MARK} ?(\d\d).+", r":\1", written)
        leads = not re.search(r"[^\W\d]", line[: match.start()])
        stamps.append(Stamp(style, written, parts.get("end"), match.span(), leads))
    return stamps


def minute_by_scorer(line: str) -> Stamp | None:
    """Return the minute of a headline that ends like `(Lee 84)`."""
    if not (match := _SCORER_AND_MINUTE.search(line)):
        return None
    last = "added" if match["added"] else "time"
    written = line[match.start("time") : match.end(last)].replace(" ", "")
    return Stamp("minute", written, None, (match.start("time"), match.end(last)), True)


def minute_stamp(written: str) -> Stamp:
    """Return the stamp of a minute that has been taken out of its line."""
    return Stamp("minute", written, None, (0, 0), False)


def without(line: str, stamp: Stamp) -> str:
    """Return the line without the stamp and the punctuation that set it apart."""
    before, after = _LEAD_IN.sub("", line[: stamp.span[0]]), line[stamp.span[1] :]
    if line[: stamp.span[0]].endswith(("(", "[")):
        after = after[1:] if after.startswith((")", "]")) else f"({after.lstrip(' ,.')}"
    rest = f"{before.rstrip()} {after.lstrip()}".replace(" )", ")").replace("()", "")
    return re.sub(r"^[\s,;:.|)\]*•>–—-]+|[\s,;:|*–—-]+$", "", rest)


def split_period(line: str) -> tuple[int | None, str]:
    """Return the period with which a line starts, such as `Q2` or `Second half`, and the rest of it."""
    if match := _PERIOD.match(line):
        try:
            return parse_period(re.sub(r"(?i)(?<=\d)q", "", match["period"])), line[match.end() :]
        except StoryreelError:
            pass
    return None, line


def split_overtime(line: str) -> tuple[int, str]:
    """Return the period of overtime with which a line starts, such as `OT` or `2OT`, and the rest of it."""
    if match := re.match(rf"\W*{OVERTIME}\b(?![:.]\d)[\s,:;)\]*=–-]*", line, re.I):
        return int(match[1] or match[2] or 1), line[match.end() :]
    return 0, line
