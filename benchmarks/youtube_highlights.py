"""`MultiRanker()` against ridge regression on YouTube Highlights, in five-fold cross-validation by video.

    python benchmarks/youtube_highlights.py [--pooled] [--seeds N]

Each figure is the mean of the videos' average precision. A model is fitted for each subject, or with
`--pooled` one for all six. `--seeds` is the number of shuffles into folds.
"""

import argparse

import numpy as np
from sources import DATA

from storyreel import MultiRanker
from storyreel.evaluation.videos.hdf5 import RatedVideo, read_videos
from storyreel.evaluation.videos.measures import average_precision
from storyreel.evaluation.videos.ridge import fit_ridge, ridge_path

FOLDS = 5


def cross_validate(videos: list[RatedVideo], seed: int) -> np.ndarray:
    """A row for each video: average precision by chance, of ours, of ridge, and of ridge at each penalty."""
    rng = np.random.default_rng(seed)
    folds = rng.permutation(len(videos)) % FOLDS
    rows = {}
    for fold in range(FOLDS):
        train = [videos[index] for index in np.flatnonzero(folds != fold)]
        ranker = MultiRanker().fit([video.features for video in train], [video.importance for video in train])
        ridges = np.column_stack([fit_ridge(train), ridge_path(train)])
        for index in np.flatnonzero(folds == fold):
            video = videos[index]
            scores = [
                rng.random(len(video.features)),
                ranker.score(video.features),
                *(video.features @ ridges).T,
            ]
            rows[index] = [average_precision(video, each) for each in scores]
    return np.array([rows[index] for index in sorted(rows)])


def report(subjects: dict[str, np.ndarray]) -> None:
    means = {name: rows.mean(axis=0) for name, rows in subjects.items()}
    overall = np.mean(list(means.values()), axis=0)
    print(f"{'':12} videos  random   ridge    ours")
    for name, (chance, ours, ridge, *_) in {**means, "mean": overall}.items():
        print(f"{name:12} {len(subjects.get(name, ())) or '':6} {chance:7.3f} {ridge:7.3f} {ours:7.3f}")
    variances = [np.var(rows[:, 1] - rows[:, 2], ddof=1) / len(rows) for rows in subjects.values()]
    error = np.sqrt(sum(variances)) / len(subjects)
    print(
        f"Lead over ridge: {overall[1] - overall[2]:.3f}, with a standard error of {error:.3f} over videos."
    )
    print(f"Ridge at the one penalty that is best in hindsight: {overall[3:].max():.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pooled", action="store_true")
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    paths = sorted((DATA / "youtube-highlights").glob("*.h5"))
    subjects = {path.stem: list(read_videos(path).values()) for path in paths}
    sets = list(subjects.values())
    rows = np.vstack(
        [
            np.mean([cross_validate(videos, seed) for seed in range(arguments.seeds)], axis=0)
            for videos in ([[video for videos in sets for video in videos]] if arguments.pooled else sets)
        ]
    )
    ends = np.cumsum([len(videos) for videos in sets])
    report(dict(zip(subjects, np.split(rows, ends[:-1]), strict=True)))


if __name__ == "__main__":
    main()
