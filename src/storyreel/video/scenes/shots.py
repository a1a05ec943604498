"""From samples to the stretches that may be shown, and the shots inside them."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.time import Span, subtract
from storyreel.video.scenes.analysis import SAME_SHOT, UNSEEN, Samples
from storyreel.video.scenes.glance import FROZEN, SOUND
from storyreel.video.scenes.sampling import SPIKE, STEP, SURE_CUT

FROZEN_CHANGE = 3
SAME_PICTURE, OTHER_SHOT = 0.96, 0.6
"""Cosines between neighbours: above the first there is no cut, and below the second there is one."""
LEAST_SOUND_SHARE = 0.1
SEAM = 1e-3
"""Left between two takes, so that selection neither joins them nor stretches a clip across."""


class Layout(NamedTuple):
    flaws: Array
    """By sample."""
    extents: Array
    """By sample, the start and end of the time that it stands for."""
    opens_shot: Array
    opens_run: Array
    """By sample, whether time that was not seen lies before it."""

    def runs(self, kept: Array) -> list[Span]:
        """Unbroken stretches of the kept samples, whatever cuts they hold."""
        return self._spans(kept, self.opens_run)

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

    def unseen(self, duration: float) -> list[Span]:
        return subtract([Span(1, 0.0, duration)], self.runs(np.ones(len(self.flaws), bool)))

    def _spans(self, kept: Array, breaks: Array) -> list[Span]:
        opens = kept & (breaks | ~np.append(False, kept[:-1]))
        closes = kept & np.append(opens[1:] | ~kept[1:], True)
        edges = zip(self.extents[opens, 0].tolist(), self.extents[closes, 1].tolist(), strict=True)
        return [Span(1, start, end) for start, end in edges if end > start]


def lay_out(samples: Samples, duration: float) -> Layout:
    times, flaws = samples.times, _flaws(samples)
    alike = np.sum(samples.embeddings[1:] * samples.embeddings[:-1], axis=1)
    unseen = np.diff(times) > UNSEEN
    cuts = samples.cuts.reshape(-1, 3)
    first, last = (np.searchsorted(cuts[:, 1], side, "right") for side in (times[:-1], times[1:]))
    ends, starts = (times[:-1] + times[1:]) / 2, (times[:-1] + times[1:]) / 2
    opens_shot = np.zeros(len(times), bool)
    for gap in range(len(alike)):
        between, flaw_changes = cuts[first[gap] : last[gap]], flaws[gap] != flaws[gap + 1]
        strongest = between[:, 2].max(initial=0)
        differs = flaw_changes or alike[gap] < (SAME_PICTURE if strongest >= SURE_CUT else SAME_SHOT)
        # A freeze or a loss of focus sets in without a cut, so there only a sure one is believed.
        if differs and strongest >= (SURE_CUT if flaw_changes else SPIKE) and not unseen[gap]:
            # With several likely cuts, the time between them belongs to neither shot.
            between = between[between[:, 2] >= min(0.7 * strongest, SURE_CUT)]
            ends[gap], starts[gap] = max(between[0, 0], times[gap]), between[-1, 1]
        elif alike[gap] < OTHER_SHOT or flaw_changes or unseen[gap]:
            ends[gap], starts[gap] = times[gap], times[gap + 1]
        else:
            continue
        opens_shot[gap + 1] = True
    begin = 0.0 if times[0] <= STEP else times[0]
    finish = duration if duration - times[-1] <= 1.5 * STEP else times[-1]
    extents = np.column_stack([np.append(begin, starts), np.append(ends, finish)])
    return Layout(flaws, extents, opens_shot, np.append(False, unseen))


def overlaps(extents: Array, spans: Sequence[tuple[float, float]], values: Array) -> Array:
    """The sum over each span of a value per second, given by sample."""
    totals = np.cumsum(values * (extents[:, 1] - extents[:, 0]))
    running = np.column_stack([np.append(0, totals[:-1]), totals]).ravel()
    return np.diff(np.interp(np.reshape(spans, (-1, 2)), extents.ravel(), running))[:, 0]


def _flaws(samples: Samples) -> Array:
    still = np.abs(np.diff(samples.cells.astype(np.int16), axis=0)).max(axis=(1, 2, 3)) <= FROZEN_CHANGE
    frozen = np.append(still, False) | np.append(False, still)
    flaws = np.where(frozen & (samples.flaws == SOUND), FROZEN, samples.flaws)
    # Slides are frozen by nature, and some footage is soft or dark throughout: then that is no flaw.
    for pardoned in (flaws, samples.flaws):
        if np.mean(pardoned == SOUND) >= LEAST_SOUND_SHARE:
            return pardoned
    return np.full(len(flaws), SOUND)
