"""A timeline as the editor method sees it: arrays on one time axis, in the classes that it was fitted on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.episode import Group, key_event
from storyreel.core.event import Event
from storyreel.core.time import Span, merge_spans
from storyreel.core.timeline import Example, Timeline

PERIOD_STRIDE = 1e6
"""Periods lie this far apart on the axis, so that no event is another period's neighbour."""
FAR = 300.0
VAGUE = 10.0
"""An event known no better than this is shown whole, since no clip can be shaped around it."""
TRACKED_CLASSES = 14


def axis(period: int, time: float) -> float:
    return period * PERIOD_STRIDE + time


def inside(spans: Iterable[Span], moments: Floats) -> Floats:
    edges = [axis(span.period, edge) for span in merge_spans(spans) for edge in (span.start, span.end)]
    return (np.searchsorted(edges, moments, side="right") % 2).astype(float)


def kind_of(event: Event) -> str:
    return f"{event.type}/{event.details['variant']}" if "variant" in event.details else event.type


@dataclass(frozen=True)
class Classes:
    """What training saw of each class."""

    rates: dict[str, float]
    """How often editors kept it, by class and by class/variant."""
    tracked: list[str]
    """The classes whose nearness is a feature: those that fill most of the cuts."""

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        seen: Counter[str] = Counter()
        kept: Counter[str] = Counter()
        for example in examples:
            events = example.timeline.events
            labels = inside(example.cut, np.array([axis(event.period, event.middle) for event in events]))
            for event, label in zip(events, labels, strict=True):
                for name in {event.type, kind_of(event)}:
                    seen[name] += 1
                    kept[name] += int(label)
        usual = kept.total() / seen.total()
        rates = {name: round((kept[name] + usual) / (seen[name] + 1), 5) for name in sorted(seen)}
        plain = sorted((name for name in rates if "/" not in name), key=lambda name: -kept[name])
        return cls(rates, plain[:TRACKED_CLASSES])


class EventArrays:
    def __init__(self, timeline: Timeline, groups: Iterable[Group], classes: Classes) -> None:
        """Events of classes that training never saw are left out, unless a group is about one of them.

        Otherwise a provider's passes would flood every feature, and a save would count as a second shot.
        """
        domain, rates = timeline.domain, classes.rates
        points = {key_event(domain, group) for group in groups}
        taking_part = (event for event in timeline.events if event.type in rates or event in points)
        self.timeline = timeline
        self.events = sorted(taking_part, key=lambda event: (event.period, event.middle))
        stand_ins = {
            name: next((known for known in (name, *domain.relatives(name)) if known in rates), name)
            for name in {event.type for event in self.events}
        }
        unknown = float(np.median(list(rates.values())))
        self.types = np.array([stand_ins[event.type] for event in self.events])
        self.at = np.array([axis(event.period, event.middle) for event in self.events])
        self.periods = np.array([event.period for event in self.events])
        self.precision = np.array([event.precision for event in self.events])
        self.rate = np.array(
            [rates.get(kind_of(event), rates.get(stand_ins[event.type], unknown)) for event in self.events]
        )
        self.scores = self.of(domain.scoring)
        self.points = np.array([domain.points(name) for name in self.types.tolist()])
        self.chances = self.of(domain.chances)
        self.side = np.array(
            [timeline.teams.index(e.team) if e.team in timeline.teams else -1 for e in self.events]
        )

    def of(self, names: Sequence[str]) -> NDArray[np.bool_]:
        domain = self.timeline.domain
        return np.isin(self.types, [name for name in set(self.types) if domain.is_a(name, *names)])


def neighbours(marks: Floats, moments: Floats, step: int, *values: Floats) -> list[Floats]:
    """Seconds to the nearest mark before (step -1, -2, ...) or after (1, 2, ...), and that mark's values."""
    return at_index(
        marks, moments, np.searchsorted(marks, moments, side="right") + step - (step > 0), *values
    )


def at_index(marks: Floats, moments: Floats, index: NDArray[np.intp], *values: Floats) -> list[Floats]:
    """Seconds to the indexed marks, and their values: FAR and -1 where there is none that near."""
    if not len(marks):
        return [np.full(len(moments), FAR), *(np.full(len(moments), -1.0) for _ in values)]
    safe = np.clip(index, 0, len(marks) - 1)
    distance = np.where(safe == index, np.minimum(np.abs(marks[safe] - moments), FAR), FAR)
    return [distance, *(np.where(distance < FAR, column[safe], -1.0) for column in values)]


def sum_between(marks: Floats, weights: Floats, starts: Floats, ends: Floats) -> Floats:
    running = np.concatenate([[0.0], np.cumsum(weights)])
    return running[np.searchsorted(marks, ends, side="right")] - running[np.searchsorted(marks, starts)]
