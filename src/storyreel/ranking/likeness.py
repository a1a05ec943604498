"""A mapping found from the likeness of two domains' transitions, which Dolbear 8.2 leaves open.

The thesis borrows P(b | a) from the images of a and b, and normalises it (7.2). The best mapping is taken
to be the one under which those borrowed transitions best predict the domain's own.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyreel.core.errors import StoryreelError
from storyreel.ranking.chain import Chain

RESTARTS = 40
MOST_CLASSES = 80
SMOOTHING = 5.0
"""Each class's followers are blended with this many typical events, so that none is impossible."""


@dataclass(frozen=True)
class Proposal:
    """A proposed mapping from class to class, with its likeness."""

    mapping: dict[str, str]
    likeness: float
    """1 if borrowed transitions predict as well as the domain's own, 0 if no better than a guess."""


class Likeness:
    """Scores mappings from the classes of the `source` chain to those of the `target` chain."""

    def __init__(self, source: Chain, target: Chain) -> None:
        self.sources, self._counts = _table(source)
        self.targets, counts = _table(target)
        if not self.sources or not self.targets or max(len(self.sources), len(self.targets)) > MOST_CLASSES:
            raise StoryreelError(
                f"a mapping needs two events or more, and at most {MOST_CLASSES} types; check the feeds"
            )
        typical = (counts.sum(axis=0) + 1) / (counts.sum() + len(counts))
        self._follows = counts + SMOOTHING * typical

    def of(self, mapping: dict[str, str]) -> float:
        """Return a mapping's likeness, as `Proposal` defines it."""
        images = np.array([self.targets.index(mapping[name]) for name in self.sources])
        own = self._counts / np.maximum(self._counts.sum(axis=1, keepdims=True), 1)
        best = float((self._counts * np.log(np.maximum(own, 1e-12))).sum())
        guess = float(-self._counts.sum() * np.log(len(self.sources)))
        return (self._fit(images) - guess) / max(best - guess, 1e-9)

    def propose(self, pinned: dict[str, str]) -> Proposal:
        """Return the best mapping that coordinate ascent finds from random starts.

        `pinned` fixes the targets of some classes, and no other class may map to those targets.
        """
        random = np.random.default_rng(0)
        free = [row for row, name in enumerate(self.sources) if name not in pinned]
        offered = [column for column, name in enumerate(self.targets) if name not in pinned.values()] or [0]
        climbs = []
        for _ in range(RESTARTS):
            images = random.choice(offered, size=len(self.sources))
            for row, name in enumerate(self.sources):
                if name in pinned:
                    images[row] = self.targets.index(pinned[name])
            climbs.append(self._climb(images, free, offered))
        best = max(climbs, key=self._fit)
        mapping = {name: self.targets[image] for name, image in zip(self.sources, best, strict=True)}
        return Proposal(mapping, self.of(mapping))

    def _climb(self, images: NDArray[np.int64], free: list[int], offered: list[int]) -> NDArray[np.int64]:
        reached = -np.inf
        while (fit := self._fit(images)) > reached + 1e-9:
            reached = fit
            for row in free:
                trials = np.tile(images, (len(offered), 1))
                trials[:, row] = offered
                images = max(trials, key=self._fit)
        return images

    def _fit(self, images: NDArray[np.int64]) -> float:
        borrowed = self._follows[np.ix_(images, images)]
        return float((self._counts * np.log(borrowed / borrowed.sum(axis=1, keepdims=True))).sum())


def _table(chain: Chain) -> tuple[list[str], NDArray[np.float64]]:
    names = sorted({*chain.pairs, *(name for row in chain.pairs.values() for name in row)})
    return names, np.array([[chain.pairs.get(a, {}).get(b, 0) for b in names] for a in names], dtype=float)
