"""Takes divided into segments of a few seconds, each an episode with nested windows."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.episode import Episode, Window
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.time import Span
from storyreel.ranking.multiranker.arrays import unit
from storyreel.ranking.scenes.layout import Layout, overlaps

LONGEST_SEGMENT = 12.0
"""So that a divided take has segments of two shortest clips or more, and can supply any length."""
GRID = 0.5
FLASH = 0.6
"""A clip in a series of quick shots never begins or ends with less of one than this."""
FILLING = 3.0
"""Added to the worth of every second, so that a reel is filled before its clips are bettered."""
CUT_COST = 0.5
"""The seconds' worth that each further clip costs: of two equal reels, the calmer wins."""
DISTINCT, DUPLICATE = 0.7, 0.95
DUPLICATE_WORTH = 0.3


class Segments:
    def __init__(self, takes: Sequence[Span], layout: Layout) -> None:
        self._extents = extents = layout.extents
        self._cuts = extents[layout.opens_shot, 0]
        self.spans = np.array([segment for take in takes for segment in _divide(take, self._cuts)]).reshape(
            -1, 2
        )
        middles = extents.mean(axis=1)
        first = np.minimum(np.searchsorted(extents[:, 1], self.spans[:, 0], "right"), len(middles) - 1)
        last = np.maximum(np.searchsorted(extents[:, 0], self.spans[:, 1]), first + 1)
        self._rows = [slice(*pair) for pair in zip(first.tolist(), last.tolist(), strict=True)]

    def _means(self, values: Array) -> Array:
        """Of values by sample."""
        return np.array([values[rows].mean(axis=0) for rows in self._rows])

    def peaks(self, worth: Array) -> list[int]:
        """The best sample of each segment."""
        return [rows.start + int(np.argmax(worth[rows])) for rows in self._rows]

    def novelty(self, embeddings: Array, worth: Array) -> Array:
        """1 for a segment unlike every better one but its own neighbours, and less for a near-duplicate."""
        order = np.argsort(-self._means(worth), kind="stable")
        looks = unit(self._means(embeddings))[order]
        starts, ends = self.spans[order].T
        nearest = np.zeros(len(order))
        for block in np.array_split(np.arange(len(order)), len(order) // 512 + 1):
            adjoining = (starts == ends[block, None]) | (ends == starts[block, None])
            better = (np.arange(len(order)) < block[:, None]) & ~adjoining
            nearest[order[block]] = np.where(better, looks[block] @ looks.T, 0).max(axis=1)
        return np.interp(nearest, [DISTINCT, DUPLICATE], [1, DUPLICATE_WORTH])

    def episodes(
        self, liked: Array, extra: Array, novelty: Array, labels: Sequence[tuple[str, str]]
    ) -> list[Episode]:
        """A second is worth `liked` plus `extra` times the novelty. `labels` are (reason, subject)."""
        peaks = self._extents[self.peaks(liked + extra)].mean(axis=1)
        nested = [
            _nest(start, end, peak, self._cuts)
            for (start, end), peak in zip(self.spans.tolist(), peaks, strict=True)
        ]
        flat = [window for windows in nested for window in windows]
        sums = zip(
            *(overlaps(self._extents, flat, values).tolist() for values in (liked, extra)), strict=True
        )
        episodes = []
        for spans, fresh, (reason, subject) in zip(nested, novelty.tolist(), labels, strict=True):
            windows = []
            for (start, end), (first, second) in zip(spans, sums, strict=False):
                own = (first + fresh * second) / (end - start)
                windows.append(
                    Window((Span(1, start, end),), FILLING * (end - start) + own * (end - start - CUT_COST))
                )
            episodes.append(Episode((), tuple(windows), own + 1e-9, reason, subject=subject))
        return episodes


def _divide(take: Span, cuts: Array) -> list[tuple[float, float]]:
    """Into equal segments, but at a cut where there is one close by."""
    count = math.ceil(take.seconds / LONGEST_SEGMENT)
    edges = [take.start]
    for part in range(1, count):
        edge = take.start + GRID * round(take.seconds * part / count / GRID)
        edges.append(float(next(iter(cuts[np.abs(cuts - edge) < SHORTEST_CLIP / 2]), edge)))
    return list(pairwise([*edges, take.end]))


def _nest(start: float, end: float, peak: float, cuts: Array) -> list[tuple[float, float]]:
    """Windows that grow around the peak, up to the whole segment."""
    inner = cuts[(cuts > start) & (cuts < end)].tolist()
    windows = []
    for length in np.arange(SHORTEST_CLIP, end - start - 0.05, GRID).tolist():
        # Where the centred window would flash another shot, the nearest that begins or ends at a cut will do.
        centred = float(min(max(peak - length / 2, start), end - length))
        firsts = [centred, start, end - length, *inner, *(cut - length for cut in inner)]
        for first in sorted(firsts, key=lambda first: abs(first - centred)):
            last = first + length
            flashes = any(0 < cut - first < FLASH or 1e-9 < last - cut < FLASH for cut in inner)
            if start <= first and last <= end + 1e-9 and not flashes:
                windows.append((first, last))
                break
    return [*windows, (start, end)]
