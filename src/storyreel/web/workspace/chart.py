"""The data for the page's timeline: a recording's periods and its score curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile
from storyreel.core.time import Span
from storyreel.pipeline.story import Story
from storyreel.pipeline.valuers.base import Valuation
from storyreel.ranking.windows import tight_span
from storyreel.video.recording import Recording

POINTS = 480


@dataclass(frozen=True)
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
        """Return the value of a second, from 0 to 1, at even steps along the periods."""
        step = sum(period.seconds for period in self.periods) / POINTS
        heights = np.zeros(POINTS)
        worths = _worths(valuation, must_keep)
        reached = 0.0
        for period, first, last in self.periods:
            for span, worth in worths:
                if span.period == period and span.start < last and first < span.end:
                    start, end = max(span.start, first) - first, min(span.end, last) - first
                    part = heights[int((reached + start) / step) : int((reached + end) / step) + 1]
                    np.maximum(part, worth, out=part)
            reached += last - first
        # The root keeps ordinary moments visible beside a favourite's, which are worth many times more.
        heights = np.convolve(np.sqrt(heights), [0.2, 0.6, 0.2], "same")
        return np.round(heights / (heights.max() or 1.0), 3).tolist()


def _worths(valuation: Valuation, must_keep: Domain | None) -> list[tuple[Span, float]]:
    """Return spans with the value of each of their seconds. Must-keep spans get the highest value."""
    worths, needed = [], []
    tiered = {name for name in must_keep.classes if must_keep.tier(name)} if must_keep else set()
    for episode, weight in zip(valuation.candidates.episodes, valuation.weights.tolist(), strict=True):
        needed += [
            tight_span(must_keep, event) for event in episode.events if must_keep and event.type in tiered
        ]
        if not episode.events:
            # A bare video's windows are valued to fill the reel first; its priority is the plain score.
            worths += [(span, weight * episode.priority) for span in episode.windows[-1].spans]
            continue
        for window in episode.windows:
            worth = weight * window.value / max(sum(span.seconds for span in window.spans), 1e-9)
            worths += [(span, worth) for span in window.spans]
    best = max((worth for _, worth in worths), default=1.0)
    return worths + [(span, best) for span in needed]
