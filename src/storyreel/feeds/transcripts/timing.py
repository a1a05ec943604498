"""Times that a transcript leaves out, or writes in another unit."""

from collections.abc import Sequence
from itertools import groupby
from statistics import median

from storyreel.core.speech import Speech

_LETTERS_A_SECOND = 13.0
"""Unhurried talk, counting the spaces."""
_SLOWEST = 1.5
"""Talk may take this many times as long before the rest is taken for silence."""
_LONGEST_WORD = 30.0


def spoken_seconds(text: str) -> float:
    """Return about how long the text takes to say."""
    return 0.5 + len(text) / _LETTERS_A_SECOND


def shared(cue: Speech, said: Sequence[tuple[str | None, str]]) -> list[Speech]:
    """Return a cue for each speaker and text. They share the time of `cue` in proportion to their text."""
    start, pace = cue.start, (cue.end - cue.start) / max(1, sum(len(text) for _, text in said))
    cues = []
    for name, text in said:
        cues.append(Speech(start, min(cue.end, start + pace * len(text)), name, text))
        start = cues[-1].end
    return cues


def until(turn: Speech, following: float | None) -> Speech:
    """Return the turn with an end: the time `following`, or sooner if there are too few words to fill it."""
    needed = spoken_seconds(turn.text)
    if following is not None and 0 < following - turn.start <= _SLOWEST * needed + 1:
        return turn._replace(end=following)
    return turn._replace(end=round(turn.start + needed, 3))


def with_ends(turns: Sequence[Speech], last: float | None = None) -> list[Speech]:
    """Return turns that have only starts with their ends. Those with one start share the time to the next.

    `last` is when the talk ended, if that is known.
    """
    groups = [list(group) for _, group in groupby(turns, key=lambda turn: turn.start)]
    timed = []
    for group, following in zip(groups, [*(group[0].start for group in groups[1:]), last], strict=False):
        start = group[0].start
        if following is None or following <= start:
            following = start + sum(spoken_seconds(turn.text) for turn in group)
        parts = shared(group[0]._replace(end=following), [(turn.speaker, turn.text) for turn in group])
        timed += [until(part, part.end) for part in parts]
    return timed


def in_milliseconds(rows: Sequence[tuple[float, float, str]]) -> bool:
    """Return whether these starts and ends are milliseconds: whole numbers, too far apart for their words."""
    if not rows or not all(start % 1 == end % 1 == 0 for start, end, _ in rows):
        return False
    return median((end - start) / max(1, len(text.split())) for start, end, text in rows) > _LONGEST_WORD
