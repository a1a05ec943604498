"""Training batches: stretches of many matches, laid end to end with silences between them."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from storyreel.training.spotter.descent import Batch
from storyreel.training.spotter.lessons import Lesson

SECONDS = 3072
SHORTEST, LONGEST = 80, 420
"""Seconds in a stretch. The short ones are like the minutes that are transcribed around a ticker's events."""
LONGEST_SILENCE = 30
TERM_DROPOUT = 0.3
AROUND_SCORES = 0.08
"""The share of stretches that are taken around a score, since scores are few."""


def batches(lessons: Sequence[Lesson], terms: int, steps: int, dice: np.random.Generator) -> Iterator[Batch]:
    """Yield so many batches, over a vocabulary of so many terms."""
    ends = np.cumsum([len(lesson.targets) for lesson in lessons])
    scores = [(lesson, second) for lesson in lessons for second in lesson.scores]
    for _ in range(steps):
        targets, weights = np.zeros((2, SECONDS, lessons[0].targets.shape[1]), np.float32)
        rows, columns, filled = [], [], 0
        while filled < SECONDS:
            length = min(int(dice.integers(SHORTEST, LONGEST)), SECONDS - filled)
            if scores and dice.random() < AROUND_SCORES:
                lesson, middle = scores[dice.integers(len(scores))]
                middle += int(length * dice.uniform(-0.35, 0.45))
            else:
                lesson = lessons[np.searchsorted(ends, dice.integers(ends[-1]), side="right")]
                middle = int(dice.integers(len(lesson.targets)))
            start = min(max(middle - length // 2, 0), len(lesson.targets) - 1)
            wanted = lesson.targets[start : start + length]
            targets[filled : filled + len(wanted)] = wanted
            weights[filled : filled + len(wanted)] = lesson.weights
            seconds, said = lesson.hearings[dice.integers(len(lesson.hearings))]
            first, last = np.searchsorted(seconds, np.array([start, start + len(wanted)], np.int32))
            rows.append(seconds[first:last] - start + filled)
            columns.append(said[first:last])
            filled += len(wanted) + int(dice.integers(LONGEST_SILENCE))
        row, column = np.concatenate(rows), np.concatenate(columns)
        values = (dice.random(len(row), np.float32) >= TERM_DROPOUT) / np.float32(1 - TERM_DROPOUT)
        starts = np.searchsorted(row, np.arange(SECONDS + 1))
        yield Batch(csr_array((values, column, starts), shape=(SECONDS, terms)), targets, weights)
