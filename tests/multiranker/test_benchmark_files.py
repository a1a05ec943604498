import json

import h5py
import numpy as np
import pytest
from support.benchmarks import write_benchmark

from storyreel import StoryreelError
from storyreel.evaluation.videos import evaluate_hdf5, report, train_hdf5
from storyreel.evaluation.videos.hdf5 import read_splits, read_videos
from storyreel.evaluation.videos.measures import agreement, human_agreement, keyshot_f1
from storyreel.video.scenes.model import SceneModel


def figures(table, row):
    line = next(line for line in table.splitlines() if line.startswith(f"| {row} |"))
    return [float(cell.split()[0]) for cell in line.split("|")[2:-1] if "±" in cell]


def test_measures_of_perfect_and_reversed_scores(tmp_path):
    video = read_videos(write_benchmark(tmp_path / "set.h5"))["video_0"]
    perfect = video.summaries[0, ::15].astype(float)
    assert agreement(video, perfect) == pytest.approx((1, 1)) == human_agreement(video)
    assert agreement(video, -perfect) == pytest.approx((-1, -1))
    assert agreement(video, np.ones(20)) == (0, 0)
    assert np.isnan(agreement(video, perfect, wanted=perfect == 0)[0])
    assert keyshot_f1(video, video.importance) == (1, 1)
    assert keyshot_f1(video, -video.importance) == (0, 0)


def test_evaluate_and_train_with_the_splits_beside(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "ABLATIONS", {"few pairs": report.MultiRanker(pairs=50, recipe="paper")})
    path, splits = write_benchmark(tmp_path / "set.h5"), tmp_path / "splits.json"
    train = ["video_0", "set.h5/video_1", "video_2"]
    splits.write_text(json.dumps([{"train_keys": train, "test_keys": ["video_3"]}]))
    table = evaluate_hdf5(path, ablations=True)
    assert "1 splits (splits.json)" in table
    assert figures(table, "Multi-ranker, default")[0] > 0.4
    assert len(figures(table, "few pairs")) == 2
    assert "3 videos" in train_hdf5(path, tmp_path / "general.json", splits, general=True)
    assert SceneModel.load(tmp_path / "general.json").ranker.score(np.eye(7)).shape == (7,)


def test_without_splits_every_video_is_tested_once(tmp_path):
    keys = [f"video_{number}" for number in range(7)]
    folds = report._folds(tmp_path, keys)
    assert sorted(key for fold in folds for key in fold.test) == keys
    assert all(sorted(fold.train + fold.test) == keys for fold in folds)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"gtscore": None}, "needs both"),
        ({"gtscore": np.zeros(3)}, "for each segment"),
        ({"gtscore": np.full(20, np.nan)}, "NaN"),
        ({"user_summary": np.zeros((2, 7))}, "each frame or segment"),
        ({"n_frames": 10**12}, "n_frames"),
        ({"features": "text"}, "must be numbers"),
        ({"features": h5py.ExternalLink("other.h5", "/features")}, "needs both"),
    ],
)
def test_faults_in_a_file_are_named(tmp_path, changes, message):
    with pytest.raises(StoryreelError, match=f"video_0: .*{message}"):
        read_videos(write_benchmark(tmp_path / "set.h5", 1, **changes))


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        ([], "write splits"),
        ([{"train_keys": ["a"], "test_keys": ["c"]}], "has no 'c'"),
        ([{"train_keys": ["a", "b"], "test_keys": ["b"]}], "both sides"),
    ],
)
def test_faults_in_splits_are_named(tmp_path, splits, message):
    (tmp_path / "splits.json").write_text(json.dumps(splits))
    with pytest.raises(StoryreelError, match=message):
        read_splits(tmp_path / "splits.json", ["a", "b"])


@pytest.mark.slow
def test_tvsum(data):
    table = evaluate_hdf5(data / "tvsum" / "tvsum_i3d.h5")
    assert figures(table, "human against human")[0] == 0.1755
    assert figures(table, "standard ranker")[0] == pytest.approx(0.194, abs=0.01)
    assert figures(table, "Multi-ranker, paper")[0] == pytest.approx(0.184, abs=0.01)
    assert figures(table, "Multi-ranker, default")[0] >= 0.22
    for preference in range(4):
        standard, paper, default = figures(table, f"{{{preference}}}")[:3]
        assert default > standard < paper
