"""Calibrating a spotter on speech that its networks have not heard, and counting the gaps between events."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.speech import Speech
from storyreel.core.timeline import Timeline
from storyreel.detectors.commentary.placing import EARLIEST_GAP, LATEST_GAP
from storyreel.detectors.commentary.rates import Rates
from storyreel.detectors.commentary.spotting import TOLERANCE, Check, peaks_of
from storyreel.detectors.commentary.terms import timed_words
from storyreel.ranking.editor.arrays import VAGUE
from storyreel.training.spotter.fitting import Folds
from storyreel.training.spotter.matches import SpokenMatch

APART_IF_NEEDED, APART = 30, 10
MISHEARD_EVERY = 3
"""One match in so many is also checked as it might be misheard."""
RECAP = (12, 75)
"""Seconds after a score in which the commentators go over it again, as a studio would."""
STRENGTH = 0.05
USUAL_PAIRS = 3.0
"""Pairs that are imagined at each gap, so that a rare pair of classes is taken to be unrelated."""


def fit_checks(matches: Sequence[SpokenMatch], folds: Folds) -> dict[str, Check]:
    """Return a check for each class that is worth reporting, and that had both true and false peaks."""
    domain = matches[0].timeline.domain
    wanted = (name for name in folds.classes if "/" not in name and not domain.is_a(name, *domain.filler))
    apart = {name: APART_IF_NEEDED if domain.tier(name) else APART for name in wanted}
    samples: dict[str, list[tuple[Floats, list[bool]]]] = {name: [] for name in apart}
    for number, match in enumerate(matches):
        for period, rates in _unheard(match.timeline, number, folds):
            for name in apart:
                peaks = peaks_of(rates, folds.classes.index(name), apart[name])
                times = [e.middle for e in match.timeline.events if (e.period, e.type) == (period, name)]
                samples[name].append((peaks.features, _are_true(peaks.rows, peaks.features[:, 0], times)))
    checks = {name: _fit_check(samples[name], apart[name]) for name in apart}
    return {name: check for name, check in checks.items() if check}


def studio_talk(timeline: Timeline, seed: int = 0) -> list[Speech]:
    """Return a stand-in for a break: what was said after each score, without the live call, from time 0."""
    scores = [event for event in timeline.events if timeline.domain.points(event.type)]
    Random(seed).shuffle(scores)
    talk: list[Speech] = []
    for score in scores:
        shift = (talk[-1].end if talk else 0.0) - score.time - RECAP[0]
        talk += [
            Speech(said.start + shift, said.end + shift, None, said.text)
            for said in timeline.speech
            if said.period == score.period and RECAP[0] <= said.start - score.time <= RECAP[1]
        ]
    return talk


def _unheard(timeline: Timeline, number: int, folds: Folds) -> Iterator[tuple[int | None, Rates]]:
    """Each period under the network that lacks this match, and then a break, which is no period."""
    network = [folds.networks[number % len(folds.networks)]]
    for lesson in folds.lessons[number]:
        for entries in lesson.hearings[: 1 if number % MISHEARD_EVERY else None]:
            yield lesson.period, Rates.of(network, entries, 0.0, len(lesson.targets))
    if words := timed_words(studio_talk(timeline, number)):
        length = int(words[-1].time) + 2
        yield None, Rates.of(network, folds.vocabulary.entries(words, 0.0, length), 0.0, length)


def _are_true(rows: Sequence[int], heights: Floats, times: list[float]) -> list[bool]:
    """Each event makes one peak true: the highest that is near it."""
    true = [False] * len(rows)
    for peak in np.argsort(-heights):
        if near := [time for time in times if abs(time - rows[peak]) <= TOLERANCE]:
            times.remove(near[0])
            true[peak] = True
    return true


def _fit_check(samples: Sequence[tuple[Floats, list[bool]]], apart: int) -> Check | None:
    from sklearn.linear_model import LogisticRegression

    labels = [label for _, some in samples for label in some]
    if len(set(labels)) < 2:
        return None
    rows = np.vstack([features for features, _ in samples])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    # The peak's own height is held back least, so that few matches give a plain calibration of it.
    spread[:2] /= 4
    fitted = LogisticRegression(C=STRENGTH, solver="newton-cholesky").fit((rows - mean) / spread, labels)
    weights = (fitted.coef_[0] / spread).round(4)
    return Check(weights.tolist(), round(float(fitted.intercept_[0] - weights @ mean), 4), apart)


def count_gaps(matches: Sequence[SpokenMatch], classes: Sequence[str]) -> dict[str, list[float]]:
    """Return, for two classes, how much oftener than by chance the second follows the first at each gap."""
    names = [name for name in classes if "/" not in name]
    pairs = np.zeros((len(names), len(names), LATEST_GAP - EARLIEST_GAP + 1))
    expected = np.zeros(pairs.shape[:2])
    for match in matches:
        for period in {event.period for event in match.timeline.events}:
            events = [
                event
                for event in match.timeline.events
                if event.period == period and event.type in names and event.precision <= VAGUE
            ]
            kinds = np.array([names.index(event.type) for event in events], dtype=int)
            times = np.array([round(event.middle) for event in events], dtype=int)
            gaps = times - times[:, None]
            first, second = np.nonzero(
                (gaps >= EARLIEST_GAP) & (gaps <= LATEST_GAP) & ~np.eye(len(events), dtype=bool)
            )
            np.add.at(pairs, (kinds[first], kinds[second], gaps[first, second] - EARLIEST_GAP), 1)
            counts = np.bincount(kinds, minlength=len(names))
            expected += np.outer(counts, counts) / times.max(initial=1)
    odds = (pairs + USUAL_PAIRS) / (expected[:, :, None] + USUAL_PAIRS)
    return {
        f"{one} {other}": odds[row, column].round(2).clip(0.01).tolist()
        for row, one in enumerate(names)
        for column, other in enumerate(names)
    }
