"""What has been heard of one sound track, in the cache."""

import math
from collections.abc import Sequence

import numpy as np

from storyreel.core.time import Span, intersect, merge_spans, subtract
from storyreel.detectors.speech.words import Word
from storyreel.storage.cache import Cache

CHUNK = 120
"""Seconds of the file. A chunk lists the ranges of it that were listened to, and the words in them."""
_LEAST = 0.01


class WordStore:
    """Spans are in the file's own time, as period 1. It also works where the cache cannot be written."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._chunks: dict[int, tuple[list[Span], list[Word]]] = {}

    def missing(self, ranges: Sequence[Span]) -> list[Span]:
        """Return the parts of these ranges that have not been listened to."""
        heard = [span for number in _numbers(ranges) for span in self._chunk(number)[0]]
        return [span for span in subtract(merge_spans(ranges), heard) if span.seconds >= _LEAST]

    def words(self, ranges: Sequence[Span]) -> list[Word]:
        """Return, in order, the words whose middles lie in these ranges."""
        found = (word for number in _numbers(ranges) for word in self._chunk(number)[1])
        return sorted(_within(list(found), ranges), key=lambda word: word.start)

    def add(self, ranges: Sequence[Span], words: Sequence[Word]) -> None:
        """Record that these ranges, which were missing, hold those of the words that lie in them."""
        for number in _numbers(ranges):
            new = intersect(ranges, [Span(1, number * CHUNK, (number + 1) * CHUNK)])
            heard, said = self._chunk(number)
            self._chunks[number] = heard, said = merge_spans([*heard, *new]), said + _within(words, new)
            columns = {name: np.array([getattr(word, name) for word in said]) for name in Word._fields}
            self._cache.put(number, {"heard": np.array([span[1:] for span in heard]), **columns})

    def _chunk(self, number: int) -> tuple[list[Span], list[Word]]:
        if number not in self._chunks:
            self._chunks[number] = [], []
            if stored := self._cache.get(number):
                heard = [Span(1, *edges) for edges in stored["heard"].tolist()]
                self._chunks[number] = (
                    heard,
                    list(map(Word, *(stored[name].tolist() for name in Word._fields))),
                )
        return self._chunks[number]


def _numbers(ranges: Sequence[Span]) -> list[int]:
    return sorted({n for _, start, end in ranges for n in range(int(start // CHUNK), math.ceil(end / CHUNK))})


def _within(words: Sequence[Word], ranges: Sequence[Span]) -> list[Word]:
    return [word for word in words if any(start <= word.middle < end for _, start, end in ranges)]
