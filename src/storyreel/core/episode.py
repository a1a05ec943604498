"""What selection chooses among."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.time import Span, total_seconds

Group = tuple[Event, ...]
"""A context group: causally linked events, in order."""


@dataclass(frozen=True, slots=True)
class Window:
    """One way to show an episode. It has several spans where a cause lies far from its effect."""

    spans: tuple[Span, ...]
    value: float
    """What showing it is worth in all, never below zero: about its seconds times their worth."""
    whole: bool = True
    """False for a last resort that leaves a cause out, so that a must-keep event still fits."""

    @property
    def seconds(self) -> float:
        return total_seconds(self.spans)


@dataclass(frozen=True, slots=True)
class Episode:
    """A context group, or a stretch of video. A reel takes at most one of its windows."""

    events: Group
    windows: tuple[Window, ...]
    """Nested, the tightest first."""
    priority: float = 1.0
    """The ranker's own score, above zero; the thesis fills a summary in this order."""
    reason: str = ""
    """Why it would be shown; when empty, its events are described."""
    point: Event | None = None
    """The event that it is about, where the ranker knows."""
    subject: str = ""
    """What its pictures show, in a few words, where it has no events."""

    @property
    def worth(self) -> float:
        """The value of a second of it, at best."""
        return max((window.value / max(window.seconds, 1.0) for window in self.windows), default=0.0)

    def scaled(self, factor: float) -> Self:
        windows = tuple(Window(window.spans, window.value * factor, window.whole) for window in self.windows)
        return replace(self, windows=windows, priority=self.priority * factor)


def key_event(domain: Domain, events: Sequence[Event]) -> Event:
    """What a group is about, by the domain alone: its most needed event, else a chance, else its first."""
    chances = domain.chances

    def standing(event: Event) -> tuple[int, int, bool]:
        chance = next(
            (len(chances) - rank for rank, name in enumerate(chances) if domain.is_a(event.type, name)), 0
        )
        return domain.need(event), chance, domain.is_a(event.type, *domain.negative)

    return max(events, key=standing)
