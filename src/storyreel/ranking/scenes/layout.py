"""A video's shots as arrays by sample, and the stretches of it in which clips may lie."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple, Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.observation import Observation
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.time import Span

SEAM = 1e-3
"""Left between two takes, so that selection neither joins them nor stretches a clip across."""


class Layout(NamedTuple):
    times: Array
    embeddings: Array
    loudness: Array
    brightness: Array
    contrast: Array
    flaws: Array
    """By sample, in words; empty for a flawless one."""
    extents: Array
    """By sample, the start and end of the time that it stands for."""
    opens_shot: Array
    opens_run: Array
    """By sample, whether it begins a file, or time that was not seen lies before it."""

    @classmethod
    def of(cls, shots: Sequence[Observation]) -> Self:
        counts = [len(shot.samples["times"]) for shot in shots]
        opens_shot = np.isin(np.arange(sum(counts)), np.cumsum(counts))
        flaws = np.repeat([shot.details.get("flaw", "") for shot in shots], counts)
        columns = {name: np.concatenate([shot.samples[name] for shot in shots]) for name in shots[0].samples}
        return cls(flaws=flaws, opens_shot=opens_shot, **columns)

    def runs(self, kept: Array) -> list[Span]:
        """Unbroken stretches of the kept samples, whatever cuts they hold."""
        runs = self._spans(kept, self.opens_run)
        return [
            run._replace(end=run.end - SEAM) if later and later.start - run.end < SEAM else run
            for run, later in zip_longest(runs, runs[1:])
        ]

    def takes(self, kept: Array, wanted: Array) -> list[Span]:
        """Shots that are long enough for a clip, and series of quick ones that are so together.

        A lone quick shot is dropped, unless it is wanted: then it joins the shots beside it.
        """
        takes = self._takes(kept, self.opens_shot)
        edges = np.ravel([take[1:] for take in takes])
        lost = wanted & kept & (np.searchsorted(edges, self.extents.mean(axis=1)) % 2 == 0)
        return self._takes(kept, self.opens_shot & ~lost & ~np.append(False, lost[:-1]))

    def _takes(self, kept: Array, opens_shot: Array) -> list[Span]:
        takes = []
        shots = self._spans(kept, self.opens_run | opens_shot)
        starts = [run.start for run in self.runs(kept)]

        def kind(shot: Span) -> tuple[int, bool]:
            return int(np.searchsorted(starts, shot.start, "right")), shot.seconds < SHORTEST_CLIP + SEAM

        for (_, quick), group in groupby(shots, kind):
            series = list(group)
            takes += [Span(1, series[0].start, series[-1].end)] if quick else series
        return [
            Span(1, take.start, take.end - SEAM) for take in takes if take.seconds >= SHORTEST_CLIP + SEAM
        ]

    def _spans(self, kept: Array, breaks: Array) -> list[Span]:
        opens = kept & (breaks | ~np.append(False, kept[:-1]))
        closes = kept & np.append(opens[1:] | ~kept[1:], True)
        edges = zip(self.extents[opens, 0].tolist(), self.extents[closes, 1].tolist(), strict=True)
        return [Span(1, start, end) for start, end in edges if end > start]


def overlaps(extents: Array, spans: Sequence[tuple[float, float]], values: Array) -> Array:
    """The sum over each span of a value per second, given by sample."""
    totals = np.cumsum(values * (extents[:, 1] - extents[:, 0]))
    running = np.column_stack([np.append(0, totals[:-1]), totals]).ravel()
    return np.diff(np.interp(np.reshape(spans, (-1, 2)), extents.ravel(), running))[:, 0]
