"""Times as people write them, and spans of event time."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from storyreel.core.errors import StoryreelError

LONGEST_TIME = 100 * 3600.0

_NUMBER = r"(?:\d{1,12}(?:[.,]\d*)?|[.,]\d+)"
_COLONS = re.compile(
    rf"(?:(\d{{1,6}}):(?=[0-5]?\d:))?(?:(\d{{1,6}}):(?=[0-5]?\d(?!\d)))?({_NUMBER}(?:e[+-]?\d{{1,2}})?)"
)
_UNITS = re.compile(
    rf"(?:({_NUMBER})\s*h(?:ours?|rs?)?)?\s*(?:({_NUMBER})\s*m(?:in(?:ute)?s?)?)?\s*(?:({_NUMBER})\s*s(?:ec(?:ond)?s?)?)?"
)


class Span(NamedTuple):
    """A stretch of one period, in seconds from that period's start."""

    period: int
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start


def parse_seconds(written: str | float) -> float:
    """Read `83`, `1:23`, `00:01:23,5`, `3m` or `1h 2m 3s`, with an optional minus sign."""
    text = str(written).strip().lower().replace("\N{MINUS SIGN}", "-")
    digits = text[1:].lstrip() if text[:1] in ("-", "+") else text
    match = _COLONS.fullmatch(digits) or _UNITS.fullmatch(digits)
    if not match or not any(match.groups()):
        raise StoryreelError(f"{text[:40]!r} is not a time: write it like 83, 1:23, 1:02:03.5 or 3m")
    hours, minutes, seconds = (float(part.replace(",", ".")) if part else 0.0 for part in match.groups())
    total = hours * 3600 + minutes * 60 + seconds
    if total > LONGEST_TIME:
        raise StoryreelError(
            f"{text[:40]!r} is past the limit of {LONGEST_TIME / 3600:.0f} hours: check its unit"
        )
    return -total if text.startswith("-") else total


def parse_length(written: str | float) -> float:
    seconds = parse_seconds(written)
    if seconds <= 0:
        raise StoryreelError(f"a length must be above zero, not {written!r}: write it like 90s or 3m")
    return seconds


def format_seconds(seconds: float) -> str:
    """`1:23` or `1:02:03`, to the nearest second."""
    minutes, rest = divmod(round(abs(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if round(seconds) < 0 else ""
    return f"{sign}{hours}:{minutes:02}:{rest:02}" if hours else f"{sign}{minutes}:{rest:02}"


def merge_spans(spans: Iterable[Span], gap: float = 0.0) -> list[Span]:
    """The union in order, joining spans that lie no more than `gap` apart."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and merged[-1].period == span.period and span.start <= merged[-1].end + gap:
            if span.end > merged[-1].end:
                merged[-1] = Span(span.period, merged[-1].start, span.end)
        else:
            merged.append(span)
    return merged


def total_seconds(spans: Iterable[Span]) -> float:
    """Seconds in the union."""
    return sum(span.end - span.start for span in merge_spans(spans))


def intersect(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The time that lies in both."""
    theirs = merge_spans(others)
    return [
        Span(span.period, max(span.start, other.start), min(span.end, other.end))
        for span in merge_spans(spans)
        for other in theirs
        if other.period == span.period and other.start < span.end and span.start < other.end
    ]


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """The time that lies in `spans` and in no hole."""
    gaps = merge_spans(holes)
    left = []
    for span in merge_spans(spans):
        start = span.start
        for hole in intersect([span], gaps):
            left.append(Span(span.period, start, hole.start))
            start = hole.end
        left.append(Span(span.period, start, span.end))
    return [span for span in left if span.seconds > 0]
