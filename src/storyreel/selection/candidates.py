"""Episodes laid out once as a table, from which each viewer's clips are chosen."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.core.coverage import shows
from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.time import LONGEST_TIME, Span, subtract
from storyreel.selection.bounds import Bounds

PLAIN_VIEW = 2.0
"""A plain view of an episode lasts up to this many times its tightest whole window."""
REACH = 10.0
"""Seconds by which a window may grow when it is fitted into bounds."""
PERIODS_APART = 10**4


class Target(NamedTuple):
    """Those windows of one episode that show certain events."""

    row: int
    events: tuple[Event, ...] = ()
    whole: bool = False
    """Only windows that leave no cause out."""


class Candidates:
    """A row for each episode, and a column for each of its windows. Column 0 is the choice of none."""

    def __init__(self, episodes: Sequence[Episode], bounds: Bounds) -> None:
        self.episodes: Sequence[Episode] = ()
        self.exists, self.values, self.seconds = np.zeros((0, 1), bool), np.zeros((0, 1)), np.zeros((0, 1))
        self.spans: dict[tuple[int, int], tuple[Span, ...]] = {}
        self._plain_seconds, self._extents = np.zeros(0), np.zeros((0, 2))
        self._append(episodes, bounds)

    def with_episodes(self, more: Sequence[Episode]) -> "Candidates":
        """Return this table with further rows."""
        table = copy(self)
        table._append(more, self.bounds)
        return table

    def _append(self, more: Sequence[Episode], bounds: Bounds) -> None:
        width = max(self.exists.shape[1], 1 + max((len(episode.windows) for episode in more), default=0))
        padding, first = ((0, len(more)), (0, width - self.exists.shape[1])), len(self.episodes)
        self.episodes, self.spans = [*self.episodes, *more], dict(self.spans)
        self.exists = np.pad(self.exists, padding)
        self.values, self.seconds = np.pad(self.values, padding), np.pad(self.seconds, padding)
        self.exists[:, 0] = True
        wholes = [next((w.seconds for w in episode.windows if w.whole), 0.0) for episode in more]
        self._plain_seconds = np.append(self._plain_seconds, PLAIN_VIEW * np.maximum(wholes, SHORTEST_CLIP))
        extents = [_extent([span for w in episode.windows for span in w.spans]) for episode in more]
        self._extents = np.concatenate([self._extents, np.reshape(extents, (-1, 2))])
        self._fit(bounds, range(first, len(self.episodes)))

    def _fit(self, bounds: Bounds, rows: Iterable[int]) -> None:
        """Fit these rows' windows into new bounds."""
        self.bounds = bounds
        self._most_seconds: float | None = None
        self.without = lru_cache(maxsize=16)(self._without)
        self.columns = lru_cache(maxsize=4096)(self._columns)
        for row in rows:
            episode = self.episodes[row]
            self.exists[row, 1:], self.values[row], self.seconds[row] = False, 0.0, 0.0
            for column, window in enumerate(episode.windows, 1):
                self.spans.pop((row, column), None)
                spans = bounds.fit(window.spans)
                if spans and (not episode.events or any(shows(spans, event) for event in episode.events)):
                    seconds = sum(span.seconds for span in spans)
                    self.spans[row, column], self.seconds[row, column] = spans, seconds
                    self.values[row, column] = window.value * min(seconds / max(window.seconds, 1e-9), 1.0)
                    self.exists[row, column] = True
        plain = self.seconds <= self._plain_seconds[:, None]
        self._plain = np.minimum(self.values, (self.values * plain).max(axis=1, keepdims=True))

    def weighted(self, weights: Floats, needed: Array | None = None) -> Floats:
        """Return each window's value to a viewer who gives each episode this weight.

        With `needed`, the rows that must be kept, a preference decides what is shown more than for how long,
        and never squeezes those rows.
        """
        if needed is None:
            return self.values * weights[:, None]
        least = weights[~needed].max(initial=1.0) * needed
        longer = (self.values - self._plain) * np.where(needed & (weights == 0), 1.0, weights)[
            :, None
        ] ** 0.25
        return self._plain * np.maximum(weights, least)[:, None] + longer

    def windows(self, columns: Array) -> dict[int, tuple[Span, ...]]:
        """Return the spans of the chosen column in each row that has one."""
        return {row: self.spans[row, int(columns[row])] for row in np.flatnonzero(columns).tolist()}

    def clips(self, windows: Iterable[tuple[Span, ...]]) -> list[Span]:
        return self.bounds.join(span for window in windows for span in window)

    @property
    def most_seconds(self) -> float:
        """The length at which everything of any value fits."""
        if self._most_seconds is None:
            valued = (spans for cell, spans in self.spans.items() if self.values[cell] > 0)
            self._most_seconds = sum(span.seconds for span in self.clips(valued))
        return self._most_seconds

    def _without(self, holes: tuple[Span, ...]) -> "Candidates":
        """Only the rows near time that was lost are fitted again."""
        if not holes:
            return self
        bounds, table = self.bounds.without(holes), copy(self)
        table.exists, table.values, table.seconds = (
            self.exists.copy(),
            self.values.copy(),
            self.seconds.copy(),
        )
        table.spans = dict(self.spans)
        lost = np.array([_extent([span]) for span in (*holes, *subtract(self.bounds.spans, bounds.spans))])
        near = (self._extents[:, :1] - REACH < lost[:, 1]) & (lost[:, 0] < self._extents[:, 1:] + REACH)
        table._fit(bounds, np.flatnonzero(near.any(axis=1)).tolist())
        return table

    def _columns(self, target: Target) -> Array:
        met = np.zeros(self.exists.shape[1], bool)
        for column, window in enumerate(self.episodes[target.row].windows, 1):
            spans = self.spans.get((target.row, column))
            if spans and (window.whole or not target.whole):
                met[column] = all(shows(spans, event) for event in target.events)
        return met


class Stack(Candidates):
    """Several recordings' tables as one, with each recording's periods moved past those of the one before."""

    def __init__(self, tables: Sequence[Candidates]) -> None:
        self._tables, self.columns = tables, lru_cache(maxsize=4096)(self._columns)
        self.starts = [0, *accumulate(len(table.episodes) for table in tables)]
        """The first row of each table."""
        self.episodes = [episode for table in tables for episode in table.episodes]
        self.exists = self.stacked([table.exists for table in tables])
        self.seconds = self.stacked([table.seconds for table in tables])
        self.spans = {
            (start + row, column): tuple(_moved(span, number) for span in spans)
            for number, (table, start) in enumerate(zip(tables, self.starts, strict=False))
            for (row, column), spans in table.spans.items()
        }
        spans = (_moved(span, number) for number, table in enumerate(tables) for span in table.bounds.spans)
        self.bounds = Bounds(spans, max(table.bounds.join_gap for table in tables))

    def stacked(self, arrays: Sequence[Array]) -> Array:
        """Return arrays of the tables' shapes as one of this one's."""
        width = max(array.shape[1] for array in arrays)
        return np.concatenate([np.pad(array, ((0, 0), (0, width - array.shape[1]))) for array in arrays])

    def apart(self, spans: Iterable[Span]) -> list[list[Span]]:
        """Return each recording's own spans."""
        parts: list[list[Span]] = [[] for _ in self._tables]
        for span in spans:
            parts[span.period // PERIODS_APART].append(span._replace(period=span.period % PERIODS_APART))
        return parts

    def _columns(self, target: Target) -> Array:
        number = bisect_right(self.starts, target.row) - 1
        own = self._tables[number].columns(target._replace(row=target.row - self.starts[number]))
        return np.pad(own, (0, self.exists.shape[1] - len(own)))


def _extent(spans: Sequence[Span]) -> tuple[float, float]:
    """The first and last times of these spans, on one axis along which the periods lie far apart."""
    times = [span.period * 3 * LONGEST_TIME + time for span in spans for time in (span.start, span.end)]
    return min(times, default=0.0), max(times, default=0.0)


def _moved(span: Span, recordings: int) -> Span:
    return span._replace(period=span.period + recordings * PERIODS_APART)
