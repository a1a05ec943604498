from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import average_precision_score
from support.benchmarks import write_benchmark

from storyreel import MultiRanker
from storyreel.evaluation.videos.hdf5 import read_videos
from storyreel.evaluation.videos.measures import agreement, average_precision
from storyreel.evaluation.videos.ridge import PENALTIES, fit_ridge, ridge_path


@pytest.fixture
def videos(tmp_path):
    return list(read_videos(write_benchmark(tmp_path / "set.h5")).values())


def test_average_precision_agrees_with_scikit_learn(videos):
    rng = np.random.default_rng(0)
    labels, tied_scores = rng.integers(-1, 2, 20), rng.integers(5, size=20)
    found = average_precision(replace(videos[0], importance=labels), tied_scores)
    assert found == pytest.approx(average_precision_score(labels == 1, tied_scores))
    for undefined in (np.zeros(20), np.linspace(0, 1, 20)):
        assert np.isnan(average_precision(replace(videos[0], importance=undefined), tied_scores))


def test_ridge_agrees_with_scikit_learn_and_orders_an_unseen_video(videos):
    unseen, *train = videos
    rows = np.vstack([video.features for video in train])
    theirs = Ridge(PENALTIES[4]).fit(rows, np.concatenate([video.importance for video in train]))
    assert ridge_path(train)[:, 4] == pytest.approx(theirs.coef_, abs=1e-4)
    for some in (train, train[:1]):
        assert agreement(unseen, unseen.features @ fit_ridge(some))[0] > 0.3


@pytest.mark.slow
def test_the_default_beats_ridge_at_any_penalty_on_youtube_highlights(data):
    subjects = []
    for path in sorted((data / "youtube-highlights").glob("*.h5")):
        videos, precisions = list(read_videos(path).values()), []
        for fold in range(3):
            train = [video for index, video in enumerate(videos) if index % 3 != fold]
            ranker = MultiRanker().fit([each.features for each in train], [each.importance for each in train])
            ridges = ridge_path(train)
            for video in videos[fold::3]:
                scores = [ranker.score(video.features), *(video.features @ ridges).T]
                precisions.append([average_precision(video, each) for each in scores])
        subjects.append(np.mean(precisions, axis=0))
    ours, *ridge = np.mean(subjects, axis=0)
    print(f"mAP {ours:.3f}, against {max(ridge):.3f}")
    assert ours >= max(ridge) + 0.02
