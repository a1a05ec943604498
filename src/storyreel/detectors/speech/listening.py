"""From ranges of a file to its words, as a stream, so that memory does not grow with their length."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import chain, islice, pairwise

from storyreel.core.time import Span
from storyreel.detectors.speech import voice
from storyreel.detectors.speech.voice import FRAME, RATE
from storyreel.detectors.speech.whisper import Encoded, Recogniser
from storyreel.detectors.speech.windows import Stretch, Window, packed
from storyreel.detectors.speech.words import Word
from storyreel.video.container import open_media
from storyreel.video.probe import Source, Track
from storyreel.video.sound import read_sound
from storyreel.video.workers import in_order

BATCH = 4
"""Windows that are decoded together."""
SKIPPED = 4.0
"""Seconds of a window without a word, which are listened to once more."""
_BLOCK, _OVERLAP = voice.frames(120), voice.frames(voice.LONGEST_SHOUT + 1)
_MEMORY = 0.7
"""How much of the vote on the language is carried from one batch to the next."""

Batch = tuple[list[Window], list[Encoded], str]


def speech_in(
    source: Source, track: Track, ranges: Iterable[Span], reached: Callable[[float], None]
) -> Generator[Stretch, None, None]:
    """Yield the stretches of these ranges that hold speech. `reached` is told of the times that are read."""
    with open_media(source.path) as container:
        for _, start, end in ranges:
            opening, closing = math.floor(start * RATE / FRAME), math.ceil(end * RATE / FRAME)
            for first in range(opening, closing, _BLOCK):
                last = min(first + _BLOCK, closing)
                # The overlap lets speech be followed across the edge of a block.
                low, high = max(first - _OVERLAP, opening), min(last + voice.frames(1), closing)
                sound = read_sound(container, source, track, low * FRAME, high * FRAME, RATE, 1)[0][0]
                measures = voice.voice_probabilities(sound), voice.levels(sound)
                block = Stretch(low * FRAME / RATE, sound, voice.pauses(*measures))
                for begins, ends in voice.voiced(*measures):
                    begins, ends = max(begins, first - low), min(ends, last - low)
                    if begins < ends:
                        part = block.part(begins, ends)
                        yield part._replace(sound=part.sound.copy())  # A view would keep the whole block.
                reached(last * FRAME / RATE)


def recognised(
    stretches: Iterable[Stretch], load: Callable[[], Recogniser], votes: dict[str, float]
) -> Generator[tuple[float, list[Word]], None, None]:
    """Yield, for each batch, the time up to which everything has been heard, and the new words.

    The model is loaded only if there is speech. `votes` holds the evidence on the language, and is added to.
    """
    windows = packed(stretches)
    if (first := next(windows, None)) is None:
        return
    model = load()

    def encode(window: Window) -> tuple[Window, Encoded]:
        return window, model.encode(window.sound)

    def decode(batch: Batch) -> tuple[float, list[Word]]:
        return batch[0][-1].end, _words(model, *batch)

    with (
        ThreadPoolExecutor(model.workers) as pool,
        closing(in_order(pool, encode, chain([first], windows), BATCH)) as encoded,
    ):
        yield from in_order(pool, decode, _batches(encoded, votes), model.workers - 1)


def _batches(encoded: Iterator[tuple[Window, Encoded]], votes: dict[str, float]) -> Iterator[Batch]:
    """One noisy window may sound like any language, so its neighbours and those before it vote too."""
    while batch := list(islice(encoded, BATCH)):
        for language in votes:
            votes[language] *= _MEMORY
        for _, one in batch:
            for language, share in one.languages.items():
                votes[language] = votes.get(language, 0.0) + share * one.seconds
        yield [window for window, _ in batch], [one for _, one in batch], max(votes, key=votes.__getitem__)


def _words(model: Recogniser, windows: Sequence[Window], encoded: list[Encoded], language: str) -> list[Word]:
    """Whisper may stop early, skip or loop. What it passed over goes into new windows, once."""
    words: list[Word] = []
    skipped: list[Stretch] = []
    for window, heard in zip(windows, model.decode(encoded, language), strict=True):
        words += map(window.placed, heard)
        edges = [(0.0, 0.0), *(word[:2] for word in heard), (window.seconds, window.seconds)]
        for (_, start), (end, _) in pairwise(edges):
            if end - start >= SKIPPED:
                skipped += window.between(start, end)
    if again := list(packed(skipped)):
        second = model.decode([model.encode(window.sound) for window in again], language, attempt=1)
        for window, heard in zip(again, second, strict=True):
            words += map(window.placed, heard)
    return sorted(words, key=lambda word: word.start)
