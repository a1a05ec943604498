import json

import numpy as np
import pytest
from scipy.stats import kendalltau

from storyreel import MultiRanker
from storyreel.ranking.multiranker.context import contrast
from storyreel.ranking.multiranker.tuning import choose


def test_a_setting_must_win_by_more_than_chance():
    usual = np.full(4, 0.2)
    lucky, steady = usual + np.array([0.5, -0.2, 0.1, -0.2]), usual + np.array([0.02, 0.01, 0.02, 0.01])
    assert lucky.mean() > steady.mean()
    assert choose({"lucky": lucky, "same": usual, "usual": usual}, "usual") == "usual"
    assert choose({"lucky": lucky, "steady": steady, "usual": usual}, "usual") == "steady"


def test_contrast_ignores_a_segments_size_and_a_frozen_videos_rounding():
    rng = np.random.default_rng(0)
    video, sizes = rng.random((30, 8)), rng.uniform(0.1, 10, (30, 1))
    assert contrast(video * sizes) == pytest.approx(contrast(video), abs=1e-4)
    assert np.mean(np.sum(contrast(video) ** 2, axis=1)) == pytest.approx(1)
    assert np.abs(contrast(np.tile(video[0], (30, 1)))).max() < 1e-6


@pytest.mark.parametrize("size_matters", [False, True])
def test_fit_finds_whether_the_size_of_features_matters(size_matters):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(9, 40, 6)) * np.exp(rng.normal(size=(9, 40, 1)))
    importance = features[..., 0] / (1 if size_matters else np.linalg.norm(features, axis=2))
    stored = json.dumps(MultiRanker(clusters=1, pairs=300).fit(features[1:], importance[1:]).to_data())
    assert ("contrast_weights" in stored) != size_matters
    scores = MultiRanker.from_data(json.loads(stored)).score(features[0])
    assert kendalltau(scores, importance[0]).statistic > 0.85
