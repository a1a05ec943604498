"""Fitting a spotter's networks. Each lacks one fold of the matches, on which it can be calibrated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.detectors.commentary.network import Network
from storyreel.detectors.commentary.terms import Vocabulary, timed_words
from storyreel.training.spotter.batches import SECONDS, batches
from storyreel.training.spotter.descent import Batch, descend, untrained
from storyreel.training.spotter.lessons import Lesson, classes_in, lessons_from
from storyreel.training.spotter.matches import SpokenMatch

MOST_TERMS, DEPTH, WIDTH = 50_000, 24, 48
PASSES, FEWEST_STEPS = 8, 300
ERROR_RATES = (0.3,)


@dataclass(frozen=True)
class Folds:
    """Network k has not heard the matches whose number leaves the remainder k."""

    vocabulary: Vocabulary
    classes: list[str]
    lessons: list[list[Lesson]]
    """By match."""
    networks: list[Network]


def fit_networks(matches: Sequence[SpokenMatch], folds: int, progress: Progress = silent) -> Folds:
    """Return a network for each of so many folds."""
    progress("Reading the words", 0.0)
    vocabulary = Vocabulary.fit((timed_words(match.timeline.speech) for match in matches), MOST_TERMS)
    classes = classes_in(matches)
    lessons = [
        list(lessons_from(match, vocabulary, classes, ERROR_RATES, 10 * number))
        for number, match in enumerate(matches)
    ]
    networks = []
    for fold in range(folds):
        taught = [lesson for number, own in enumerate(lessons) if number % folds != fold for lesson in own]
        if not (taught and classes and vocabulary.terms):
            raise StoryreelError(
                "there is too little to learn from: give more matches, with events timed to the second"
            )
        steps = max(PASSES * sum(len(lesson.targets) for lesson in taught) // SECONDS, FEWEST_STEPS)
        dice = np.random.default_rng(fold)
        usual = np.mean([lesson.targets.mean(axis=0) for lesson in taught], axis=0).clip(1e-6, 0.5)
        networks.append(untrained(len(vocabulary.terms), DEPTH, WIDTH, usual, dice))

        def reported(drawn: Iterator[Batch], fold: int = fold, steps: int = steps) -> Iterator[Batch]:
            for step, batch in enumerate(drawn):
                progress("Training", (fold + step / steps) / folds)
                yield batch

        descend(networks[-1], reported(batches(taught, len(vocabulary.terms), steps, dice)), steps, dice)
    return Folds(vocabulary, classes, lessons, networks)
