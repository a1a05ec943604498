"""Dolbear's k-means baseline (5.6): two clusters, one of which holds most of what editors showed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.coverage import inside_cut
from storyreel.core.episode import Episode, Group
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper
from storyreel.grouping.memo import per_example
from storyreel.ranking.event_features import FEATURES, features_of
from storyreel.ranking.settings import require_count, settings_of

LONGEST_GROUP = 8
PADDING = -1.0
MOST_ROUNDS = 100


@dataclass
class KMeansRanker:
    """Ranks groups by their distance to two centroids. A group's vector joins those of its events."""

    honours_must_keep: ClassVar[bool] = False
    uses_length: ClassVar[bool] = False

    seed: int = 0

    classes: list[str] = field(init=False, default_factory=list)
    centroids: Floats = field(init=False, default_factory=lambda: np.zeros((2, len(FEATURES))))
    """The included centroid, then the excluded one."""

    def __post_init__(self) -> None:
        require_count("seed", self.seed, 0)

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        self.classes = sorted({event.type for example in examples for event in example.timeline.events})
        coded = per_example(examples, self._coded, self.classes)
        grouped = per_example(
            examples,
            lambda example: _members(grouper.group(example.timeline)),
            (grouper.name, grouper.to_data()),
        )
        width = max(int((members >= 0).sum(axis=1).max()) for members in grouped)
        pairs = list(zip(coded, grouped, strict=True))
        vectors = np.concatenate([_end_to_end(events, members, width) for (events, _), members in pairs])
        included = np.concatenate(
            [np.append(inside, False)[members].sum(axis=1) for (_, inside), members in pairs]
        )
        centroids, in_second = two_means(vectors, self.seed)
        self.centroids = (
            centroids[::-1] if included[in_second].sum() > included[~in_second].sum() else centroids
        )
        return self

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        members = _members([episode.events for episode in episodes])
        vectors = _end_to_end(self._vectors(timeline), members, self.centroids.shape[1] // len(FEATURES))
        included, excluded = (np.linalg.norm(vectors - centroid, axis=1) for centroid in self.centroids)
        # The difference is bounded by the distance between the centroids; exp keeps its order, above zero.
        apart = float(np.linalg.norm(self.centroids[0] - self.centroids[1])) or 1.0
        priorities = np.exp((excluded - included) / apart).tolist()
        return [episode.scaled(priority) for episode, priority in zip(episodes, priorities, strict=True)]

    def to_data(self) -> dict[str, Any]:
        return {"settings": settings_of(self), "classes": self.classes, "centroids": self.centroids.tolist()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        ranker = cls(**data["settings"])
        ranker.classes = list(data["classes"])
        ranker.centroids = (
            np.array(data["centroids"], dtype=float).reshape(2, -1, len(FEATURES)).reshape(2, -1)
        )
        return ranker

    def _coded(self, example: Example) -> tuple[Floats, list[bool]]:
        return self._vectors(example.timeline), inside_cut(example.timeline.events, example.cut)

    def _vectors(self, timeline: Timeline) -> Floats:
        """Every feature runs from 0 to 1. As in table B.2, a class's code is its place in the alphabet."""
        codes = {kind: code for code, kind in enumerate(self.classes)}
        for kind in {event.type for event in timeline.events}.difference(codes):
            known = (other for other in timeline.domain.relatives(kind) if other in self.classes)
            codes[kind] = codes.get(next(known, ""), len(self.classes))
        rows = [
            [codes[kind] / len(self.classes), *map(_scaled, rest)] for kind, *rest in features_of(timeline)
        ]
        return np.array(rows, dtype=float).reshape(-1, len(FEATURES))


def two_means(vectors: Floats, seed: int) -> tuple[Floats, NDArray[np.bool_]]:
    """Return two centroids, and which rows belong to the second.

    It runs Lloyd's algorithm from a random partition.
    """
    total = vectors.sum(axis=0)
    centroids = np.array([total, total]) / len(vectors)
    in_second = np.random.default_rng(seed).permutation(len(vectors)) % 2 == 1
    for _ in range(MOST_ROUNDS):
        if not 0 < (count := int(in_second.sum())) < len(vectors):
            break
        second = in_second @ vectors
        centroids = np.array([(total - second) / (len(vectors) - count), second / count])
        towards = centroids[1] - centroids[0]
        before, in_second = in_second, vectors @ towards > centroids.mean(axis=0) @ towards
        if np.array_equal(before, in_second):
            break
    return centroids, in_second


def _scaled(value: str) -> float:
    """Steps of time or importance keep their order. A word gets an arbitrary code, as in the thesis."""
    if value.isdecimal() and len(value) < 3:
        return min((int(value) + 1) / 8, 1.0)
    return crc32(value.encode()) / 2**32


def _members(groups: Sequence[Group]) -> NDArray[np.intp]:
    """Return the indices of each group's first events, padded with -1."""
    members = np.full((len(groups), LONGEST_GROUP), -1, dtype=np.intp)
    for row, group in zip(members, groups, strict=True):
        row[: len(group)] = [event.index for event in group[:LONGEST_GROUP]]
    return members


def _end_to_end(events: Floats, members: NDArray[np.intp], width: int) -> Floats:
    padded = np.vstack([events, np.full(len(FEATURES), PADDING)])
    return padded[members[:, :width]].reshape(len(members), width * len(FEATURES))
