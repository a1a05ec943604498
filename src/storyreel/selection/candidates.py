"""Episodes laid out once as a table, from which each viewer's clips are chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.coverage import shows
from storyreel.core.episode import Episode, Window
from storyreel.core.event import Event
from storyreel.core.must_keep import must_keep_levels
from storyreel.core.ontology import SHORTEST_CLIP, Domain
from storyreel.core.time import Span
from storyreel.selection.bounds import Bounds
from storyreel.selection.knapsack import Ints, knapsack
from storyreel.selection.objective import Objective

ROUNDS = 6
PLAIN_VIEW = 2.0
"""A plain view of an episode lasts up to this many times its tightest whole window."""


@dataclass(frozen=True)
class Selection:
    spans: list[Span]
    chosen: dict[int, tuple[Span, ...]]
    """The window taken from each episode that is in, by the episode's index."""


class Candidates:
    """A row for each episode, and a column for each of its windows. Column 0 is the choice of none."""

    def __init__(self, episodes: Sequence[Episode], bounds: Bounds, domain: Domain | None = None) -> None:
        """With a domain, its must-keep classes come before every other value."""
        self.episodes, self.bounds, self._domain = episodes, bounds, domain
        self.without = lru_cache(maxsize=4)(self._without)
        shape = (len(episodes), 1 + max((len(episode.windows) for episode in episodes), default=0))
        self._values = np.full(shape, -np.inf)
        self._values[:, 0] = 0.0
        self._seconds = np.zeros(shape)
        self._spans: dict[tuple[int, int], tuple[Span, ...]] = {}
        # Per level, the cells that show a must-keep event. Level 0 is for showing one with its cause.
        self._needs: dict[int, list[tuple[int, int, int]]] = {}
        levels = (
            must_keep_levels(domain, (e for episode in episodes for e in episode.events)) if domain else {}
        )
        for row, episode in enumerate(episodes):
            needed = [(levels[event], event) for event in episode.events if event in levels]
            for column, window in enumerate(episode.windows, 1):
                self._enter(row, column, window, needed)
        self._exists = np.isfinite(self._values)
        self._values[~self._exists] = 0.0
        self._plain = self._plain_values() if domain else self._values
        self._is_needed = np.zeros(len(episodes), dtype=bool)
        self._is_needed[[row for cells in self._needs.values() for row, _, _ in cells]] = True

    def with_rules(self, domain: Domain) -> "Candidates":
        """Return the same table with the domain's must-keep classes first, whatever the method."""
        return (
            self if self._domain or not domain.must_keep else Candidates(self.episodes, self.bounds, domain)
        )

    def _without(self, holes: tuple[Span, ...]) -> "Candidates":
        return Candidates(self.episodes, self.bounds.without(holes), self._domain)

    def _plain_values(self) -> Floats:
        """Each window's value, up to that of a plain view of its episode."""
        wholes = (
            next((window.seconds for window in episode.windows if window.whole), 0.0)
            for episode in self.episodes
        )
        plain = (
            self._seconds <= PLAIN_VIEW * np.maximum(np.fromiter(wholes, dtype=float), SHORTEST_CLIP)[:, None]
        )
        return np.minimum(self._values, (self._values * plain).max(axis=1, keepdims=True))

    def _enter(self, row: int, column: int, window: Window, needed: list[tuple[int, Event]]) -> None:
        spans = self.bounds.fit(window.spans)
        events = self.episodes[row].events
        if not spans or (events and not any(shows(spans, event) for event in events)):
            return
        seconds = sum(span.seconds for span in spans)
        self._spans[row, column] = spans
        self._seconds[row, column] = seconds
        self._values[row, column] = window.value * min(seconds / max(window.seconds, 1e-9), 1.0)
        shown = [(level, event) for level, event in needed if shows(spans, event)]
        for level, event in shown + ([(0, shown[0][1])] if shown and window.whole else []):
            self._needs.setdefault(level, []).append((row, column, event.index))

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
        """Return the most valuable clips within the length.

        `weights` multiply each episode's value. `favour`, by event index, decides which must-keep events
        stay when they do not all fit.
        """
        objective = self.objective(weights, favour)
        values, (costs, step) = objective.ranked(), objective.costs(length)
        best = Selection([], {})
        # Windows that overlap cost less than their sum, and joining neighbours costs more.
        # So the budget moves by the difference until the joined clips have the right length.
        fitting, too_much, budget = -1, np.inf, int(length / step + 1e-9)
        for attempt in range(10 * ROUNDS):
            chosen = self.windows(knapsack(values, costs, budget))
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

    def objective(self, weights: Floats | None = None, favour: Floats | None = None) -> Objective:
        """Return what each cell is worth to one viewer. The arguments are those of `choose`."""
        values = self._values
        if weights is not None:
            # A preference decides what is shown more than for how long, and never squeezes what must be kept.
            least = weights[~self._is_needed].max(initial=1.0) * self._is_needed
            values = (
                self._plain * np.maximum(weights, least)[:, None]
                + (values - self._plain) * weights[:, None] ** 0.25
            )
        levels = {}
        for level, cells in self._needs.items():
            rows, columns, indices = np.array(cells).T
            liked = np.maximum(favour[indices], 1.0) if level and favour is not None else np.ones(len(rows))
            levels[level] = np.zeros(values.shape)
            np.add.at(levels[level], (rows, columns), liked / liked.min())
        return Objective(values, levels, self._exists, self._seconds)

    def windows(self, columns: Ints) -> dict[int, tuple[Span, ...]]:
        """Return the spans of the chosen column in each row that has one."""
        return {row: self._spans[row, int(columns[row])] for row in np.flatnonzero(columns).tolist()}
