"""The paper's experiments (sections 4.4 and 4.5), as Markdown tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.evaluation.videos.hdf5 import RatedVideo, Split, read_splits, read_videos
from storyreel.evaluation.videos.measures import (
    agreement,
    average_precision,
    human_agreement,
    keyshot_f1,
    mean,
)
from storyreel.evaluation.videos.ridge import fit_ridge
from storyreel.ranking.multiranker.ranker import MultiRanker, cluster_labels

FOLDS = 5
STANDARD = MultiRanker(recipe="paper", clusters=1)
PAPER = MultiRanker(recipe="paper")
COMPARED = {"standard ranker": STANDARD, "Multi-ranker, paper": PAPER, "Multi-ranker, default": MultiRanker()}
METHODS = {"context signals only": MultiRanker(appearance=False, clusters=1), **COMPARED}
ABLATIONS = {
    **{
        f"standard, {pairs} pairs, batch {batch}": replace(STANDARD, pairs=pairs, batch=batch)
        for pairs in (2000, 5000)
        for batch in (32, 128)
    },
    **{
        f"{name}, lambda {balance}, {clusters} preferences": replace(
            ranker, balance=balance, clusters=clusters
        )
        for name, ranker in (("paper", PAPER), ("default", MultiRanker()))
        for balance, clusters in ((0.25, 4), (0.5, 4), (0.75, 4), (0.5, 2), (0.5, 8))
    },
}

Figures = dict[str, list[list[float]]]
"""For each row of a table, its figures in each split."""


def evaluate_hdf5(
    path: Path, splits: Path | None = None, ablations: bool = False, progress: Progress = silent
) -> str:
    videos = read_videos(path)
    beside = path.with_name("splits.json")
    splits = splits or (beside if beside.is_file() else None)
    chosen = read_splits(splits, list(videos)) if splits else _folds(path, list(videos))
    overall: Figures = defaultdict(list)
    personal: Figures = defaultdict(list)
    varied: Figures = defaultdict(list)
    for number, split in enumerate(chosen):
        progress("Evaluating", number / len(chosen))
        train, test = ([videos[key] for key in side] for side in split)
        overall["human against human"].append([*_means(map(human_agreement, test)), *[np.nan] * 3])
        chance = np.random.default_rng(number)
        overall["random"].append(_overall(test, [chance.random(len(video.features)) for video in test]))
        weights = fit_ridge(train)
        overall["ridge regression"].append(_overall(test, [video.features @ weights for video in test]))
        trials = {name: Trial(ranker, train, test) for name, ranker in METHODS.items()}
        for name, trial in trials.items():
            overall[name].append(_overall(test, trial.scores()))
        labels = trials["Multi-ranker, paper"].labels
        for size in range(1, PAPER.clusters + 1):
            for subset in combinations(range(PAPER.clusters), size):
                row = [trials[name].personal(labels, subset) for name in COMPARED]
                personal["{" + ", ".join(map(str, subset)) + "}"].append(np.transpose(row).ravel().tolist())
        for name, ranker in ABLATIONS.items() if ablations else ():
            # As in the paper, settings are compared without the test videos.
            trial = Trial(ranker, [video for index, video in enumerate(train) if index % 4], train[::4])
            local = mean(trial.personal(trial.labels, [head])[0] for head in range(ranker.clusters))
            tau, _ = trial.personal(trial.labels, range(ranker.clusters))
            varied[name].append([tau, local if ranker.clusters > 1 else np.nan])
    progress("Evaluating", 1.0)
    source = splits.name if splits else "seeded folds"
    by_measure = [f"{measure}: {name}" for measure in ("tau", "rho") for name in COMPARED]
    taus = ", ".join(f"{row[0]:.4f}" for row in overall["Multi-ranker, default"])
    parts = [
        f"{path.name}: {len(videos)} videos, {len(chosen)} splits ({source}). Mean ± deviation over splits.",
        _table(["Global", "tau", "rho", "F1 at 15%, mean", "F1 at 15%, best annotator", "mAP"], overall),
        f"The default's tau in each split: {taus}.",
        _table(["Preferences", *by_measure], personal),
        *(
            [_table(["On a quarter of the training videos", "global tau", "local tau"], varied)]
            if ablations
            else []
        ),
    ]
    return "\n\n".join(parts)


class Trial:
    """One ranker fitted on some videos, and its head's scores on others."""

    def __init__(
        self, settings: MultiRanker, train: Sequence[RatedVideo], test: Sequence[RatedVideo]
    ) -> None:
        features = [video.features for video in train]
        labels = cluster_labels(features, [video.features for video in (*train, *test)], settings.clusters, 0)
        self._test, self.labels = test, labels[len(train) :]
        self._ranker = replace(settings).fit(
            features,
            [video.importance for video in train],
            labels[: len(train)] if settings.clusters > 1 else None,
        )
        self._heads = [self._ranker.head_scores(video.features) for video in test]

    def scores(self, subset: Iterable[int] = ()) -> list[Array]:
        """A ranker that lacks those heads, as the standard one does, answers with its global scores."""
        columns = np.isin(self._ranker.preferences, list(subset))
        return [heads[:, columns if columns.any() else ~columns].max(axis=1) for heads in self._heads]

    def personal(self, labels: Sequence[Array], subset: Sequence[int]) -> list[float]:
        cases = zip(self._test, self.scores(subset), labels, strict=True)
        return _means(agreement(video, scores, np.isin(own, subset)) for video, scores, own in cases)


def _overall(videos: Sequence[RatedVideo], scores: Sequence[Array]) -> list[float]:
    cases = zip(videos, scores, strict=True)
    return _means(
        (*agreement(video, own), *keyshot_f1(video, own), average_precision(video, own))
        for video, own in cases
    )


def _means(rows: Iterable[Sequence[float]]) -> list[float]:
    return [mean(column) for column in zip(*rows, strict=True)]


def _folds(path: Path, keys: list[str]) -> list[Split]:
    if len(keys) < 3:
        raise StoryreelError(f"{path}: {len(keys)} videos are too few to train on some and test on others")
    shuffled = np.random.default_rng(0).permutation(keys).tolist()
    tests = [shuffled[fold::FOLDS] for fold in range(min(FOLDS, len(keys)))]
    return [Split([key for key in keys if key not in test], test) for test in tests]


def _table(headings: Sequence[str], figures: Figures) -> str:
    def cell(values: Sequence[float]) -> str:
        return "-" if np.isnan(mean(values)) else f"{mean(values):.4f} ± {np.nanstd(values):.3f}"

    rows = [[name, *map(cell, zip(*splits, strict=True))] for name, splits in figures.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))
