import json

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import kendalltau

from storyreel import MultiRanker, StoryreelError
from storyreel.ranking.multiranker.loss import Pairs, draw_pairs, pair_loss
from storyreel.ranking.multiranker.problem import Problem

NAMES = np.array(["beam", "floor", "vault"])


def gymnastics(videos, seed=0, segments=40):
    """Three kinds of segment, and an importance that is linear in the features."""
    rng = np.random.default_rng(seed)
    kinds = rng.integers(3, size=(videos, segments))
    features = rng.normal(size=(videos, segments, 8)) + 6 * np.eye(8)[kinds]
    return features, 8 + features[..., 4] - features[..., 5], NAMES[kinds]


@pytest.fixture(scope="module")
def fitted():
    return MultiRanker(pairs=300).fit(*gymnastics(6))


def test_labels_follow_equations_1_and_3():
    pairs = draw_pairs([np.array([3.0, 1.0, 1.0])], [np.array([0, 1, 0])], 2, 200, np.random.default_rng(0))
    found = {(a, b): (y, *z) for a, b, y, z in zip(*pairs, strict=True)}
    assert found[0, 1] == (1, 1, 0)
    assert found[1, 2] == (0.5, 0, 1)
    assert found[2, 0] == (0, 0, 0.5)


def test_pairs_stay_within_a_video():
    pairs = draw_pairs([np.ones(3), np.ones(5)], [np.zeros(3), np.zeros(5)], 1, 50, np.random.default_rng(0))
    assert np.array_equal(pairs.first < 3, pairs.second < 3)


def test_the_loss_is_equation_5():
    pairs = Pairs(np.array([0]), np.array([1]), np.array([1.0]), np.array([[0.5, 0.0]]))
    loss, _ = pair_loss(np.array([[2.0, 0.0], [0.5, 1.0]]), pairs, 0.25)

    def entropy(margin, label):
        chance = 1 / (1 + np.exp(-margin))
        return -label * np.log(chance) - (1 - label) * np.log(1 - chance)

    assert loss == pytest.approx(0.25 * entropy(1, 1) + 0.75 * (entropy(1.5, 0.5) + entropy(-1, 0)) / 2)


@pytest.mark.parametrize("heads", [1, 3])
def test_gradients_agree_with_finite_differences(heads):
    rng = np.random.default_rng(0)
    pairs = draw_pairs(rng.integers(3, size=(2, 5)), rng.integers(heads, size=(2, 5)), heads, 30, rng)
    shares = np.eye(heads)[rng.integers(heads, size=60)]
    problem = Problem(
        list(rng.normal(size=(2, 5, 4))), rng.normal(size=(2, 2)), rng.random((10, heads)), pairs
    )
    for function, size in (
        (lambda scores: pair_loss(scores.reshape(10, heads), pairs, 0.3, shares), 10 * heads),
        (lambda weights: problem.objective(weights, 0.3, 5.0), 4 * (2 + heads)),
    ):
        point = rng.normal(size=size)
        numerical = approx_fprime(point, lambda at, function=function: function(at)[0], 1e-7)
        assert function(point)[1].ravel() == pytest.approx(numerical, abs=1e-5)


def test_global_local_and_subset_scores(fitted):
    (features,), (importance,), (kinds,) = gymnastics(1, seed=1)
    assert kendalltau(fitted.score(features), importance).statistic > 0.85
    beam, vault = fitted.score(features, "beam"), fitted.score(features, ["vault"])
    assert beam[kinds == "beam"].min() > beam[kinds != "beam"].max()
    assert np.array_equal(fitted.score(features, {"beam", "vault"}), np.maximum(beam, vault))
    assert np.array_equal(fitted.score(features, NAMES), fitted.score(features))


def test_binary_labels_and_k_means_preferences():
    features, importance, _ = gymnastics(10)
    features, kept = features * 1000, importance > 9
    ranker = MultiRanker(clusters=3, pairs=300).fit(features[1:], kept[1:])
    assert ranker.preferences == [0, 1, 2]
    scores = ranker.score(features[0])
    assert np.mean(scores[kept[0]][:, None] > scores[~kept[0]]) > 0.9


def test_the_papers_recipe_learns_too():
    features, importance, _ = gymnastics(5)
    ranker = MultiRanker(recipe="paper", clusters=1, batch=16, epochs=3).fit(features[:4], importance[:4])
    assert kendalltau(ranker.score(features[4]), importance[4]).statistic > 0.6


@pytest.mark.parametrize("settings", [{}, {"recipe": "paper"}, {"appearance": False}])
def test_fitting_repeats_and_survives_json(settings):
    features, importance, _ = gymnastics(2)
    first, second = (MultiRanker(pairs=50, **settings).fit(features, importance) for _ in range(2))
    loaded = MultiRanker.from_data(json.loads(json.dumps(second.to_data())))
    assert loaded.score(features[0]) == pytest.approx(first.score(features[0]), abs=1e-4)


def test_odd_videos_get_finite_scores(fitted):
    for rows in (0, 1, 2, 1300):
        scores = fitted.score(np.zeros((rows, 8)))
        assert scores.shape == (rows,) and np.isfinite(scores).all()
    features, importance, _ = gymnastics(1)
    alone = MultiRanker(pairs=300).fit([features[0], np.zeros((0, 8))], [importance[0] - 20, []])
    assert kendalltau(alone.score(features[0]), importance[0]).statistic > 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ranker: ranker.score(np.zeros((3, 5))), "5 columns"),
        (lambda ranker: ranker.score(np.zeros((3, 8)), ["bars"]), "no preference 'bars'"),
        (lambda ranker: ranker.score([[np.nan] * 8]), "NaN"),
        (lambda _: MultiRanker().score([[1]]), "call fit"),
        (lambda _: MultiRanker().fit([], []), "one or more"),
        (lambda _: MultiRanker().fit([np.eye(3)], [[1, 2]]), "3 segments"),
        (lambda _: MultiRanker().fit([np.eye(3)], [[1, 1, 1]]), "no order"),
        (lambda _: MultiRanker(balance=2), "balance"),
    ],
)
def test_mistakes_are_named(fitted, call, message):
    with pytest.raises(StoryreelError, match=message):
        call(fitted)
