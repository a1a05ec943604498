"""What a spotter's networks should say of each second of a match."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.time import Span
from storyreel.detectors.commentary.network import Matrix
from storyreel.detectors.commentary.rates import AT, HEADS, JUST_AFTER, LATER, NEAR
from storyreel.detectors.commentary.terms import Entries, Vocabulary, timed_words
from storyreel.ranking.editor.arrays import VAGUE, kind_of
from storyreel.training.spotter.matches import SpokenMatch
from storyreel.training.spotter.mishearing import misheard

FEWEST_EVENTS = 5
FEWEST_WORDS = 50
"""A period with fewer was not transcribed, so its silence says nothing of its events."""
BLUR = 1.5
"""Seconds by which an event's time may be off."""
HEAD_WEIGHTS, INTEREST_WEIGHT = (1.0, 0.15, 0.015, 0.008), 0.3


class Lesson(NamedTuple):
    """One period of a match."""

    period: int
    hearings: list[Entries]
    """Its terms as they were transcribed, and as they might be misheard."""
    targets: Matrix
    """By second and output."""
    weights: Matrix
    """By output."""
    scores: list[int]
    """The seconds at which somebody scored."""


def classes_in(matches: Sequence[SpokenMatch]) -> list[str]:
    """Return the domain's classes that occur often enough to learn, and such variants of its chances."""
    domain = matches[0].timeline.domain
    seen = Counter(
        name for match in matches for event in match.timeline.events for name in _names(event, domain)
    )
    return sorted(name for name, count in seen.items() if count >= FEWEST_EVENTS)


def lessons_from(
    match: SpokenMatch,
    vocabulary: Vocabulary,
    classes: Sequence[str],
    error_rates: Sequence[float],
    seed: int,
) -> Iterator[Lesson]:
    """Yield a lesson for each period that has both events and speech."""
    timeline, domain = match.timeline, match.timeline.domain
    by_class = np.array([_weight(name, domain) for name in classes])
    weights = np.append(np.outer(by_class, HEAD_WEIGHTS), INTEREST_WEIGHT * bool(match.cut)).astype(
        np.float32
    )
    for period in sorted({event.period for event in timeline.events}):
        events = [event for event in timeline.events if event.period == period]
        speech = [said for said in timeline.speech if said.period == period]
        if len(words := timed_words(speech)) < FEWEST_WORDS:
            continue
        length = int(max(events[-1].time + 10, words[-1].time + 1, 1))
        others = (timed_words(misheard(speech, rate, seed + period)) for rate in error_rates)
        hearings = [vocabulary.entries(heard, 0.0, length) for heard in (words, *others)]
        targets = _targets(
            events, [span for span in match.cut if span.period == period], classes, domain, length
        )
        scores = [max(int(event.time), 0) for event in events if domain.points(event.type)]
        yield Lesson(period, hearings, targets, weights, scores)


def _names(event: Event, domain: Domain) -> set[str]:
    if event.type not in domain.classes or event.precision > VAGUE:
        return set()
    return {event.type, kind_of(event)} if domain.is_a(event.type, *domain.chances) else {event.type}


def _weight(name: str, domain: Domain) -> float:
    """Routine events are learned only for what they teach about the others."""
    if "/" in name or domain.is_a(name, *domain.filler):
        return 0.3
    if domain.points(name):
        return 4.0
    is_recalled = any(kind.recalls == name for kind in domain.classes.values())
    return 1.5 if is_recalled or domain.tier(name) or domain.is_a(name, *domain.chances) else 0.6


def _targets(
    events: Sequence[Event], cut: Sequence[Span], classes: Sequence[str], domain: Domain, length: int
) -> Matrix:
    heads = np.zeros((length, len(classes), len(HEADS)), np.float32)
    for event in events:
        seconds = np.arange(max(int(event.middle) - 12, 0), min(int(event.middle) + 60, length))
        since = seconds - event.middle
        for column in (classes.index(name) for name in _names(event, domain) if name in classes):
            heads[seconds, column, AT] += np.exp(-0.5 * (since / BLUR) ** 2) / (BLUR * np.sqrt(2 * np.pi))
            heads[seconds, column, NEAR] += np.clip((11 - np.abs(since)) / 5, 0, 1)
            heads[seconds, column, JUST_AFTER] += (since >= 0) & (since < 15)
            heads[seconds, column, LATER] += since >= 15
    kept = np.zeros((length, 1), np.float32)
    for span in cut:
        kept[max(round(span.start), 0) : max(round(span.end), 0)] = 1
    return np.hstack([np.minimum(heads, 1).reshape(length, -1), kept])
