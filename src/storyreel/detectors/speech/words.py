"""Words with their times: trimming Whisper's loops, and grouping words into phrases."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

PAUSE = 0.7
"""Seconds between two words that end a phrase."""
LONGEST_PHRASE, LONGEST_LINE = 6.0, 84
"""Seconds and letters: what a caption can hold."""
_STOPS, _COMMAS = tuple(".!?…。！？؟"), tuple(",;:，、،")
_LONGEST_UNIT, _SHORT_UNIT = 60, 5
"""Tokens. A name or a shout is a short unit, which people do repeat."""


class Word(NamedTuple):
    start: float
    end: float
    text: str
    """With the space before it, in languages that have one."""
    probability: float
    language: str

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


def without_loops(tokens: Sequence[Hashable]) -> list[int]:
    """Return the indices to keep. A short unit may come three times running; a long one, twice."""
    kept, at = [], 0
    while at < len(tokens):
        for size in range(1, min(_LONGEST_UNIT, (len(tokens) - at) // 3) + 1):
            end = at + size
            while end < len(tokens) and tokens[end] == tokens[end - size]:
                end += 1
            is_short, repeats = size <= _SHORT_UNIT, (end - at) // size
            if repeats > (3 if is_short else 2):
                kept += range(at, at + size * (3 if is_short else 1))
                at = end if end == len(tokens) else at + size * repeats
                break
        else:
            kept.append(at)
            at += 1
    return kept


def phrases(words: Iterable[Word]) -> Iterator[list[Word]]:
    """Yield runs of words that end at a full stop or a pause, and are short enough for a caption."""
    run: list[Word] = []
    for word in words:
        if run and (run[-1].text.endswith(_STOPS) or word.start - run[-1].end >= PAUSE):
            yield from _divided(run)
            run = []
        run.append(word)
    if run:
        yield from _divided(run)


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


def _divided(run: list[Word]) -> Iterator[list[Word]]:
    """A long run is split at commas and short pauses, into parts that are not too uneven."""
    if len(run) == 1 or (run[-1].end - run[0].start <= LONGEST_PHRASE and len(text_of(run)) <= LONGEST_LINE):
        yield run
        return

    def merit(at: int) -> float:
        pause = run[at].start - run[at - 1].end
        return pause + 0.4 * run[at - 1].text.endswith(_COMMAS) - 2 * abs(at / len(run) - 0.5)

    at = max(range(1, len(run)), key=merit)
    yield from _divided(run[:at])
    yield from _divided(run[at:])
