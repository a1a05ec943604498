"""The baseline that a ranker of segments must beat: ridge regression on the features as they come."""

from collections.abc import Sequence

import numpy as np

from storyreel.core.arrays import Array
from storyreel.evaluation.videos.hdf5 import RatedVideo
from storyreel.evaluation.videos.measures import agreement, average_precision, mean

PENALTIES = 10 ** np.arange(-1, 6.5, 0.5)
FOLDS = 5


def ridge_path(train: Sequence[RatedVideo]) -> Array:
    """The weights for predicting importance, as features x `PENALTIES`."""
    rows = np.vstack([video.features for video in train]).astype(float)
    rows -= rows.mean(axis=0)
    pull = rows.T @ np.concatenate([video.importance for video in train])
    values, vectors = np.linalg.eigh(rows.T @ rows)
    return vectors @ ((vectors.T @ pull)[:, None] / (values[:, None] + PENALTIES))


def fit_ridge(train: Sequence[RatedVideo]) -> Array:
    """The weights at the penalty that does best in cross-validation by video, on the set's own measure."""
    if len(train) < 2:
        return ridge_path(train)[:, len(PENALTIES) // 2]
    merits = []
    for fold in range(min(FOLDS, len(train))):
        path = ridge_path([video for index, video in enumerate(train) if index % FOLDS != fold])
        for video in train[fold::FOLDS]:
            merits.append([_merit(video, scores) for scores in (video.features @ path).T])
    return ridge_path(train)[:, np.argmax([mean(column) for column in zip(*merits, strict=True)])]


def _merit(video: RatedVideo, scores: Array) -> float:
    precision = average_precision(video, scores)
    return agreement(video, scores)[0] if np.isnan(precision) else precision
