"""Words with their times: trimming Whisper's loops, and grouping words into phrases."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

PAUSE = 0.7
"""Seconds between two words that end a phrase."""
LONGEST_PHRASE, LONGEST_LINE = 6.0, 84
"""Seconds and letters: what a caption can hold."""
LEAST_PROBABILITY, QUICKEST_WORD = 0.1, 0.04
_STOPS, _COMMAS = tuple(".!?…。！？؟"), tuple(",;:，、،")
_LONGEST_UNIT, _SHORT_UNIT = 60, 5
"""Tokens. A name or a shout is a short unit, which people do repeat."""
_RUN, _FEW = 32, 12
"""So many tokens of real speech hold more different ones than this."""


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
    """Return the indices of the tokens to keep."""
    kept = _without_repeats(tokens)
    return [kept[index] for index in _without_variations([tokens[index] for index in kept])]


def _without_variations(tokens: Sequence[Hashable]) -> list[int]:
    """Where a few tokens are shuffled over and over, each may follow another only once."""
    looping: set[int] = set()
    for at in range(len(tokens) - _RUN + 1):
        if len(set(tokens[at : at + _RUN])) <= _FEW:
            looping.update(range(at + 1, at + _RUN))
    first = {(tokens[at - 1], tokens[at]): at for at in sorted(looping, reverse=True)}
    return sorted(set(range(len(tokens))) - looping | set(first.values()))


def _without_repeats(tokens: Sequence[Hashable]) -> list[int]:
    """A short unit may come three times running; a long one, twice."""
    kept: list[int] = []
    at = 0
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


def is_credible(phrase: Sequence[Word]) -> bool:
    """An improbable phrase is a guess at a roar, and one that takes no time is left over from a loop."""
    takes_time = phrase[-1].end - phrase[0].start >= QUICKEST_WORD * len(phrase)
    return takes_time and fmean(word.probability for word in phrase) >= LEAST_PROBABILITY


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
