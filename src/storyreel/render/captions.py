"""A clip's captions, one at a time: the minute and the event, or the speaker and a phrase."""

import math
import re
import unicodedata
from bisect import insort
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from storyreel.core.event import Event
from storyreel.core.plan import Clip
from storyreel.core.wording import describe

_SHOWN_FOR, _AT_THE_END, _SHORTEST_EVENT = 5.0, 2.0, 1.5
_SHORTEST_PHRASE, _LINGERS, _SLOWEST_PACE = 0.4, 0.6, 0.25
"""Seconds. The last is for each letter, since a transcript may give a turn all the time until the next."""
PHRASE = 42
"""Letters, of which a wide one counts twice: one line of a subtitle, or two on a phone held upright."""
_WORD = re.compile(r"[\u3000-\u9fff][、。！？」）]*\s*|[^\s\u3000-\u9fff]{1,30}\s*")


class Caption(NamedTuple):
    """Words over a span of a clip, in seconds from its start."""

    start: float
    end: float
    text: str
    heading: str = ""
    """The minute, or the speaker."""
    score: str = ""
    is_speech: bool = False
    is_burned: bool = True
    """It is worth putting on the picture, and not only in the subtitle track."""

    @property
    def subtitle(self) -> str:
        if self.is_speech:
            return f"{self.heading}: {self.text}" if self.heading else self.text
        return "\n".join(filter(None, (" · ".join(filter(None, (self.heading, self.score))), self.text)))


def captions(clip: Clip, spoken: bool = False) -> list[Caption]:
    """Return the clip's captions in order. None overlaps another, or is too brief to read."""
    said = [event for event in clip.events if is_speech(event, spoken)]
    before = dict(zip(clip.events, (clip.score, *(event.score for event in clip.events)), strict=False))
    main, others = [], []
    for event in (event for event in clip.events if not is_speech(event, spoken)):
        scores = bool(before[event]) and event.score != before[event]
        if scores or describe(event) in clip.reason:
            main.append((not scores, _of_event(clip, event)))
        else:
            others.append(_of_event(clip, event))
    wanted = [caption for _, caption in sorted(main, key=lambda pair: (pair[0], -pair[1].start))]
    wanted += [caption._replace(is_burned=not main) for caption in reversed(others)]
    # A long turn keeps its place against a word of agreement from someone else.
    for event in sorted(said, key=lambda event: event.time - event.latest):
        wanted += phrases(event.text, event.time - clip.start, event.latest - clip.start, event.player or "")
    if not wanted and clip.reason:
        return [Caption(0.0, clip.seconds, clip.reason, is_burned=False)]
    return one_at_a_time(wanted, clip.seconds)


def is_speech(event: Event, spoken: bool) -> bool:
    """Return whether an event is something said. `spoken` is whether its plan is of a meeting."""
    return event.end is not None and bool(event.text) and (spoken or bool(event.player and not event.team))


def _of_event(clip: Clip, event: Event) -> Caption:
    start = max(clip.start, min(event.time, clip.end - _AT_THE_END))
    end = max(start + _SHOWN_FOR, event.time + event.precision)
    return Caption(start - clip.start, end - clip.start, describe(event), event.clock, event.score)


def phrases(text: str, start: float, end: float, speaker: str = "") -> Iterator[Caption]:
    """Yield speech in even parts that end at punctuation if they can, each with its share of the time."""
    words = _WORD.findall(" ".join(text.split()))
    letters = [
        0,
        *accumulate(sum(1 + (unicodedata.east_asian_width(c) == "W") for c in word) for word in words),
    ]
    pace = min(max(end - start, _SHORTEST_PHRASE) / max(letters[-1], 1), _SLOWEST_PACE)
    first = 0
    while first < len(words):
        left = letters[-1] - letters[first]
        even = letters[first] + left / math.ceil(left / PHRASE)
        ends = [
            n
            for n in range(first + 1, min(first + PHRASE, len(words)) + 1)
            if letters[n] - letters[first] <= PHRASE + 1
        ]
        last = min(
            ends or [first + 1],
            key=lambda n: (
                abs(letters[n] - even) - 14 * (n == len(words) or words[n - 1].rstrip()[-1] in ",.;:?!、。")
            ),
        )
        since, until = (start + pace * letters[n] for n in (first, last))
        yield Caption(since, until, "".join(words[first:last]).strip(), speaker, is_speech=True)
        first = last


def one_at_a_time(wanted: Iterable[Caption], seconds: float) -> list[Caption]:
    """Give each caption, the most important first, the longest part of its time that is still free."""
    placed: list[Caption] = []
    for caption in wanted:
        least = _SHORTEST_PHRASE if caption.is_speech else min(_SHORTEST_EVENT, seconds)
        start, end = max(caption.start, 0.0), min(max(caption.end, caption.start + least), seconds)
        taken = [edge for other in placed if other.start < end and other.end > start for edge in other[:2]]
        edges = [start, *taken, end]
        start, end = max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
        if end - start >= least - 1e-6:
            insort(placed, caption._replace(start=start, end=end))
    # A caption that vanished for a moment before the next would flicker.
    return [
        caption._replace(end=following.start) if following.start - caption.end < _LINGERS else caption
        for caption, following in pairwise([*placed, Caption(seconds, seconds, "")])
    ]
