"""The data for the page's timeline: a recording's periods and its score curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile
from storyreel.core.time import Span
from storyreel.pipeline.story import Story
from storyreel.pipeline.valuers.base import Valuation
from storyreel.ranking.windows import tight_span
from storyreel.selection import Candidates
from storyreel.video.recording import Recording

POINTS = 480


@dataclass(frozen=True, eq=False)
class Chart:
    """The periods of a recording, as the page's timeline shows them."""

    periods: list[Span]

    @classmethod
    def of(cls, story: Story | None, recording: Recording) -> "Chart":
        """Return the chart of a recording or, where there is no video, of its story."""
        spans: Sequence[Span] = recording.spans
        if story and not spans:
            spans = story.valuation(Profile(), story.default_length).candidates.bounds.spans
        by_period = [list(group) for _, group in groupby(sorted(spans), lambda span: span.period)]
        return cls([Span(parts[0].period, parts[0].start, parts[-1].end) for parts in by_period])

    def curve(self, valuation: Valuation, must_keep: Domain | None) -> list[float]:
        """Return the value of a second, from 0 to 1, at even steps along the periods.

        Must-keep events get the highest value.
        """
        rows, points, worths = _worth_at_points(self, valuation.candidates)
        heights = np.zeros(POINTS)
        np.maximum.at(heights, points, worths * valuation.weights[rows])
        if must_keep:
            tiered = {name for name in must_keep.classes if must_keep.tier(name)}
            events = (event for episode in valuation.candidates.episodes for event in episode.events)
            needed = [tight_span(must_keep, event) for event in events if event.type in tiered]
            heights[self.points_of(needed)[1]] = heights.max() or 1.0
        # The root keeps ordinary moments visible beside a favourite's, which are worth many times more.
        heights = np.convolve(np.sqrt(heights), [0.2, 0.6, 0.2], "same")
        return np.round(heights / (heights.max() or 1.0), 3).tolist()

    def points_of(self, spans: Sequence[Span]) -> tuple[Array, Array]:
        """Return each point of the curve that a span covers, as the span's index and the point's."""
        step = sum(period.seconds for period in self.periods) / POINTS
        periods, starts, ends = np.fromiter(chain.from_iterable(spans), float).reshape(-1, 3).T
        firsts, counts = np.zeros((2, len(spans)), np.intp)
        reached = 0.0
        for period, first, last in self.periods:
            inside = (periods == period) & (starts < last) & (first < ends)
            low, high = (
                ((reached + times[inside].clip(first, last) - first) / step)
                .astype(np.intp)
                .clip(max=POINTS - 1)
                for times in (starts, ends)
            )
            firsts[inside], counts[inside] = low, high - low + 1
            reached += last - first
        owners = np.repeat(np.arange(len(spans)), counts)
        return owners, np.arange(len(owners)) + (firsts - np.cumsum(counts) + counts)[owners]


@lru_cache(maxsize=4)
def _worth_at_points(chart: Chart, table: Candidates) -> tuple[Array, Array, Floats]:
    """For each point that each window covers: the episode's row, the point, and the value of a second."""
    owners, points = chart.points_of([span for spans in table.spans.values() for span in spans])
    cells = np.array([cell for cell, spans in table.spans.items() for _ in spans], np.intp).reshape(-1, 2)
    rows, columns = cells[owners].T
    # A bare video's windows are valued to fill the reel first; its priority is the plain score.
    plain = np.array([np.nan if episode.events else episode.priority for episode in table.episodes])[rows]
    by_second = table.values[rows, columns] / table.seconds[rows, columns].clip(1e-9)
    return rows, points, np.where(np.isnan(plain), by_second, plain)
