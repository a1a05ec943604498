"""What kind of video this is, as a vector. Videos with like vectors are ranked by like weights."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.arrays import unit

COMMON_WEIGHT = 0.4
STYLE_WEIGHT = 0.4
STYLES = 3


class Kinds(NamedTuple):
    """A Nyström basis for a kernel between videos: on their mean features, and on their style."""

    subjects: Array
    styles: Array
    style_scale: Array
    whitening: Array

    @classmethod
    def fit(cls, videos: Sequence[Array], most: int, rng: np.random.Generator) -> Self:
        """`videos` hold standardised features. Up to `most` of them anchor the basis."""
        anchors = [videos[index] for index in rng.permutation(len(videos))[:most]]
        subjects = np.array([unit(video.mean(axis=0)) for video in anchors]).reshape(
            len(anchors), videos[0].shape[1]
        )
        styles = np.array([_style(video) for video in anchors]).reshape(-1, STYLES)
        blank = cls(
            subjects, styles, styles.std(axis=0) + 0.01 if anchors else np.ones(STYLES), np.zeros((0, 0))
        )
        if not anchors:
            return blank
        values, vectors = np.linalg.eigh([blank._resemblance(video) for video in anchors])
        return blank._replace(whitening=vectors / np.sqrt(np.maximum(values, 0.1)))

    def of(self, video: Array) -> Array:
        return np.append(COMMON_WEIGHT, self._resemblance(video) @ self.whitening)

    def _resemblance(self, video: Array) -> Array:
        apart = np.mean(((self.styles - _style(video)) / self.style_scale) ** 2, axis=1)
        return self.subjects @ unit(video.mean(axis=0)) + STYLE_WEIGHT * np.exp(-apart / 2)


def _style(video: Array) -> Array:
    """How long it is, how much alike its segments are, and how much alike its neighbouring ones."""
    directions = unit(video)
    steady = np.sum(directions[1:] * directions[:-1]) / max(len(video) - 1, 1)
    return np.array([np.log(len(video)), np.sum(directions.mean(axis=0) ** 2), steady])
