"""Episodes laid out once as a table, from which each viewer's clips are chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode, Window
from storyreel.core.event import Event
from storyreel.core.ontology import SHORTEST_CLIP, Domain
from storyreel.core.time import Span, subtract
from storyreel.selection.bounds import Bounds
from storyreel.selection.knapsack import knapsack

FINEST_STEP = 0.5
MOST_STEPS = 2000
ROUNDS = 6
GIST = 2.0
"""A plain view of an episode lasts up to this many times its tightest whole window."""


@dataclass(frozen=True)
class Selection:
    spans: list[Span]
    chosen: dict[int, tuple[Span, ...]]
    """The window taken from each episode that is in, by the episode's index."""


class Menu:
    def __init__(
        self, episodes: Sequence[Episode], bounds: Iterable[Span], domain: Domain | None = None
    ) -> None:
        """With a domain, its must-keep classes come before every other value."""
        self.episodes, self._domain = episodes, domain
        self.without = lru_cache(maxsize=4)(self._without)
        self.bounds = Bounds(bounds, spoken=bool(domain and domain.spoken))
        shape = (len(episodes), 1 + max((len(episode.windows) for episode in episodes), default=0))
        self._values = np.full(shape, -np.inf)
        self._values[:, 0] = 0.0
        self._seconds = np.zeros(shape)
        self._spans: dict[tuple[int, int], tuple[Span, ...]] = {}
        # Per tier, the cells that show a must-keep event. Tier 0 is for showing one together with its cause.
        self._needs: dict[int, list[tuple[int, int, int]]] = {}
        tiers = _tiers(episodes, domain) if domain else {}
        for row, episode in enumerate(episodes):
            needed = [(tiers[event], event) for event in episode.events if event in tiers]
            for column, window in enumerate(episode.windows, 1):
                self._enter(row, column, window, needed)
        self._exists = np.isfinite(self._values)
        self._values[~self._exists] = 0.0
        self._gist = self._gists() if domain else self._values
        self._is_needed = np.zeros(len(episodes), dtype=bool)
        self._is_needed[[row for cells in self._needs.values() for row, _, _ in cells]] = True

    def _without(self, holes: tuple[Span, ...]) -> "Menu":
        return Menu(self.episodes, subtract(self.bounds.spans, holes), self._domain)

    def _gists(self) -> Floats:
        """Each window's value, up to that of a plain view of its episode."""
        wholes = (
            next((window.seconds for window in episode.windows if window.whole), 0.0)
            for episode in self.episodes
        )
        plain = self._seconds <= GIST * np.maximum(np.fromiter(wholes, dtype=float), SHORTEST_CLIP)[:, None]
        return np.minimum(self._values, (self._values * plain).max(axis=1, keepdims=True))

    def _enter(self, row: int, column: int, window: Window, needed: list[tuple[int, Event]]) -> None:
        spans = self.bounds.fit(window.spans)
        events = self.episodes[row].events
        if not spans or (events and not any(_shows(spans, event) for event in events)):
            return
        seconds = sum(span.seconds for span in spans)
        self._spans[row, column] = spans
        self._seconds[row, column] = seconds
        self._values[row, column] = window.value * min(seconds / max(window.seconds, 1e-9), 1.0)
        shown = [(tier, event) for tier, event in needed if _shows(spans, event)]
        for tier, event in shown + ([(0, shown[0][1])] if shown and window.whole else []):
            self._needs.setdefault(tier, []).append((row, column, event.id or 0))

    @property
    def most_seconds(self) -> float:
        """The length at which everything of any value fits."""
        valued = (spans for cell, spans in self._spans.items() if self._values[cell] > 0)
        return sum(span.seconds for span in self.bounds.join(span for spans in valued for span in spans))

    def choose(
        self,
        length: float,
        weights: Floats | None = None,
        favour: Floats | None = None,
        stretch: bool = True,
    ) -> Selection:
        """The most valuable clips within the length.

        `weights` multiply each episode's value. `favour`, by event id, decides which must-keep events
        stay when they do not all fit.
        """
        values = self._weighted(weights, favour)
        step = max(FINEST_STEP, length / MOST_STEPS)
        costs = np.ceil(self._seconds / step - 1e-9).astype(np.int64)
        best = Selection([], {})
        # Windows that overlap cost less than their sum, and joining neighbours costs more.
        # So the budget moves by the difference until the joined clips have the right length.
        fitting, too_much, budget = -1, np.inf, int(length / step + 1e-9)
        for attempt in range(10 * ROUNDS):
            columns = knapsack(values, costs, budget)
            chosen = {row: self._spans[row, int(columns[row])] for row in np.flatnonzero(columns).tolist()}
            spans = self.bounds.join(span for window in chosen.values() for span in window)
            spare = length - sum(span.seconds for span in spans)
            if spare >= -1e-9:
                best, fitting = Selection(spans, chosen), budget
            else:
                too_much = budget
            move = int(np.floor(spare / step + 1e-9))
            if fitting >= 0 and (move == 0 or attempt >= ROUNDS or too_much - fitting <= 1):
                break
            budget = max(budget + move * (1 + attempt // ROUNDS), 0)
            if not fitting < budget < too_much:
                budget = int(fitting + too_much) // 2
        if stretch and length >= self.bounds.seconds:
            return Selection(list(self.bounds.spans), best.chosen)
        return Selection(self.bounds.stretch(best.spans, length), best.chosen) if stretch else best

    def _weighted(self, weights: Floats | None, favour: Floats | None) -> Floats:
        values = self._values.copy()
        if weights is not None:
            # A liking decides what is shown more than for how long, and never squeezes what must be kept.
            least = weights[~self._is_needed].max(initial=1.0) * self._is_needed
            values = (
                self._gist * np.maximum(weights, least)[:, None]
                + (values - self._gist) * weights[:, None] ** 0.25
            )
        values /= values.max(axis=1).sum() or 1.0
        for tier in sorted(self._needs):
            # One event of a tier outweighs everything below that tier together.
            unit = 1.0 + values.max(axis=1).sum()
            rows, columns, ids = np.array(self._needs[tier]).T
            liked = np.maximum(favour[ids], 1.0) if tier and favour is not None else np.ones(len(ids))
            np.add.at(values, (rows, columns), unit * liked / liked.min())
        return np.where(self._exists, values, -np.inf)


def _tiers(episodes: Sequence[Episode], domain: Domain) -> dict[Event, int]:
    """How badly each must-keep event is needed, from 1 up.

    A shoot-out's many kicks, but for the last, come after all that is needed from open play.
    """
    by_class = {name: domain.tier(name) for name in domain.classes}
    needed = [event for episode in episodes for event in episode.events if by_class.get(event.type)]
    kicks = [event for event in needed if event.period == domain.tally_period]
    last = max((kick.time for kick in kicks), default=0.0)
    in_play = {event: 1 + by_class[event.type] for event in needed}
    return in_play | {kick: 2 if kick.time == last else 1 for kick in kicks}


def _shows(spans: Sequence[Span], event: Event) -> bool:
    middle = event.middle
    return any(span.period == event.period and span.start <= middle <= span.end for span in spans)
