"""How well scores agree with a video's annotators."""

from collections.abc import Iterable

import numpy as np
from scipy.stats import kendalltau, rankdata

from storyreel.core.arrays import Array
from storyreel.evaluation.videos.hdf5 import RatedVideo
from storyreel.ranking.multiranker.arrays import unit
from storyreel.selection.knapsack import knapsack

SUMMARY_SHARE = 0.15
FRAMES_IN_A_SHOT = 150


def agreement(video: RatedVideo, scores: Array, wanted: Array | None = None) -> tuple[float, float]:
    """Kendall's tau-b and Spearman's rho, each a mean over annotators.

    With `wanted`, other segments count as rated zero (section 4.5.3). NaN where that leaves no order at all.
    """
    ratings = video.ratings if wanted is None else video.ratings * wanted[video.rated_segments]
    return _agreement(scores[video.rated_segments], ratings)


def human_agreement(video: RatedVideo) -> tuple[float, float]:
    """The mean over every pair of annotators."""
    rows = _ordered(video.ratings)
    found = [_agreement(row, np.delete(rows, index, axis=0)) for index, row in enumerate(rows)]
    return mean(tau for tau, _ in found), mean(rho for _, rho in found)


def keyshot_f1(video: RatedVideo, scores: Array) -> tuple[float, float]:
    """F1 between summaries of 15%: the mean over annotators (quoted for TVSum), and the best (for SumMe)."""
    starts = _shots(video)
    ours = _keyshots(scores[video.frame_segments], starts)
    theirs = video.summaries
    if theirs is None:
        by_frame = video.ratings.shape[1] == len(video.frame_segments)
        ratings = video.ratings if by_frame else video.ratings[:, video.frame_segments]
        theirs = np.stack([_keyshots(row.astype(float), starts) for row in ratings])
    f1 = 2 * (theirs & ours).sum(axis=1) / np.maximum(theirs.sum(axis=1) + ours.sum(), 1)
    return float(f1.mean()), float(f1.max())


def average_precision(video: RatedVideo, scores: Array) -> float:
    """For labels of 1 on a highlight and 0 or -1 elsewhere. NaN for graded ones, or with no highlight."""
    highlights = video.importance == 1
    if not highlights.any() or not np.isin(video.importance, (-1, 0, 1)).all():
        return np.nan
    # Segments with equal scores all take the last of their places.
    found, shown = (rankdata(-each, "max") for each in (scores[highlights], scores))
    return float(np.mean(found / shown[highlights]))


def mean(values: Iterable[float]) -> float:
    """Of those that are defined."""
    defined = [value for value in values if not np.isnan(value)]
    return float(np.mean(defined)) if defined else np.nan


def _ordered(ratings: Array) -> Array:
    return ratings[ratings.max(axis=1) > ratings.min(axis=1)]


def _agreement(scores: Array, ratings: Array) -> tuple[float, float]:
    rows = _ordered(ratings)
    if not len(rows):
        return np.nan, np.nan
    if scores.min() == scores.max():
        return 0.0, 0.0
    places = rankdata(np.vstack([scores, rows]), axis=1)
    directions = unit(places - places.mean(axis=1, keepdims=True))
    return mean(kendalltau(scores, row).statistic for row in rows), float(
        np.mean(directions[1:] @ directions[0])
    )


def _shots(video: RatedVideo) -> Array:
    """The file's own shots; where it has none, cuts at the largest changes of the features."""
    if video.shots is not None:
        return video.shots
    changes = np.linalg.norm(np.diff(unit(video.features), axis=0), axis=1)
    frames = len(video.frame_segments)
    cuts = 1 + np.argsort(-changes, kind="stable")[: max(frames // FRAMES_IN_A_SHOT, 20)]
    return np.unique(np.append(np.searchsorted(video.frame_segments, cuts), 0).clip(max=frames - 1))


def _keyshots(frame_scores: Array, starts: Array) -> Array:
    """The field's rule: a knapsack of shots, each worth its mean score once scores run from 0 to 1."""
    lengths = np.diff(starts, append=len(frame_scores))
    scaled = (frame_scores - frame_scores.min()) / (np.ptp(frame_scores) or 1)
    nothing = np.zeros_like(lengths)
    values = np.column_stack([nothing, np.add.reduceat(scaled, starts) / lengths])
    taken = knapsack(values, np.column_stack([nothing, lengths]), int(SUMMARY_SHARE * len(frame_scores)))
    return np.repeat(taken > 0, lengths)
