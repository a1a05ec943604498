"""A clip's captions: the minute, the score and the event, or the speaker and the words."""

import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.plan import Clip
from storyreel.core.wording import describe

_SHOWN_FOR, _SHORTEST = 5.0, 2.0
_MOST_LINES = 3
_LONGEST_SPEECH = 120


class _Line(NamedTuple):
    start: float
    end: float
    text: str
    matters: bool = False
    state: str = ""
    """The minute and the score."""


def captions(clip: Clip, spoken: bool = False) -> Iterator[tuple[float, float, str]]:
    """Yield (start, end, text), in seconds from the clip's start. Lines that overlap are shown together."""
    lines = [line for event in clip.events for line in _lines(clip, event, spoken) if line.end > line.start]
    if not lines and clip.reason:
        lines = [_Line(clip.start, clip.end, clip.reason)]
    for start, end in pairwise(sorted({edge for line in lines for edge in line[:2]})):
        current = [line for line in lines if line.start <= start < line.end]
        kept = sorted(current, key=lambda line: line.matters)[-_MOST_LINES:]
        if kept:
            yield start - clip.start, end - clip.start, _together([line for line in current if line in kept])


def _together(lines: list[_Line]) -> str:
    """A minute and a score that several lines share are given once."""
    distinct = list(dict.fromkeys((line.state, line.text) for line in lines))
    before = ["", *(state for state, _ in distinct)]
    return "\n".join(
        f"{state} · {text}" if state not in ("", said) else text
        for (state, text), said in zip(distinct, before, strict=False)
    )


def _lines(clip: Clip, event: Event, spoken: bool) -> Iterator[_Line]:
    if event.end is not None and event.text and (spoken or (event.player and not event.team)):
        yield from _speech(clip, event, event.end)
        return
    what = describe(event)
    start = max(clip.start, min(event.time, clip.end - _SHORTEST))
    end = min(clip.end, max(start + _SHOWN_FOR, event.time + event.precision))
    yield _Line(start, end, what, what in clip.reason, " · ".join(filter(None, (event.clock, event.score))))


def _speech(clip: Clip, event: Event, end: float) -> Iterator[_Line]:
    """A long turn is shown a part at a time, each for its share of the letters."""
    parts = textwrap.wrap(event.text, _LONGEST_SPEECH)
    pace = max(end - event.time, 0.5) / (sum(map(len, parts)) or 1)
    at = event.time
    for part in parts:
        until = at + pace * len(part)
        yield _Line(
            max(at, clip.start), min(until, clip.end), f"{event.player}: {part}" if event.player else part
        )
        at = until
