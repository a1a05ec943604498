import json

import numpy as np
import pytest
from scipy.sparse import csr_array
from support.command import storyreel as command
from support.commentary import commentary, write_spoken_match

from storyreel.detectors.commentary.placing import Link, distributions, shortest_window
from storyreel.evaluation.commentary import evaluate_commentary
from storyreel.training.spotter.descent import Batch, gradient, untrained
from storyreel.training.spotter.mishearing import misheard


def test_the_written_gradient_is_the_slope_of_the_loss():
    dice = np.random.default_rng(0)
    network = untrained(12, 4, 6, np.full(3, 0.2, np.float32), dice)
    network.embeddings *= 50
    network.weights[-1] *= 30
    seconds, columns = np.sort(dice.integers(90, size=200)), dice.integers(12, size=200)
    targets = dice.random((90, 3), np.float32)
    terms = csr_array((np.ones(200, np.float32), (seconds, columns)), shape=(90, 12))
    found = gradient(network, Batch(terms, targets, np.ones_like(targets)), np.ones((90, 4), np.float32))

    def loss():
        scores = network.scores(seconds, columns, 90).astype(float)
        return (np.logaddexp(0, scores) - targets * scores).sum()

    for array, slope in zip(
        [network.embeddings, *network.weights], [found.embeddings, *found.weights], strict=True
    ):
        step = 1e-3 * slope / np.linalg.norm(slope)
        array += step
        above = loss()
        array -= 2 * step
        below = loss()
        array += step
        assert (above - below) / 2e-3 == pytest.approx(np.linalg.norm(slope), rel=0.03)


def test_events_of_one_minute_keep_the_tickers_order():
    odds = np.full(60, 0.01)
    odds[[15, 45]] = 1
    first, second = distributions([Link(0, odds, "corner"), Link(0, odds, "shot")], lambda *_: None)
    assert (first.argmax(), second.argmax()) == (15, 45)


def test_a_window_widens_with_the_doubt():
    sure, unsure = (np.exp(-0.5 * ((np.arange(60) - 30) / spread) ** 2) for spread in (1, 10))
    assert shortest_window(sure, 0.8) == (29, 3)
    assert 22 < shortest_window(unsure, 0.8)[1] < 28


def test_mishearing_changes_about_the_share_of_words_asked():
    from rapidfuzz.distance import Levenshtein

    speech = commentary([], 2000)
    said, heard = (" ".join(one.text for one in each).split() for each in (speech, misheard(speech, 0.3)))
    assert Levenshtein.distance(said, heard) / len(said) == pytest.approx(0.3, abs=0.05)


@pytest.mark.slow
def test_a_user_trains_and_measures_a_spotter(tmp_path):
    for seed in range(12):
        (folder := tmp_path / ("train" if seed < 8 else "test")).mkdir(exist_ok=True)
        write_spoken_match(folder, seed)
    spotter = tmp_path / "spotter.json.gz"
    command("train", tmp_path / "train", "--method", "commentary", "-o", spotter)
    printed = command("evaluate", tmp_path / "test", "--method", "commentary", "--spotter", spotter, "--json")
    whole = json.loads(printed.stdout)["languages"][0]
    assert whole["goal_f1"] >= 0.9
    assert whole["scores_shown_with_ticker"] == 1


@pytest.mark.slow
def test_the_headline_figures(data):
    ticker = {"ticker": "goal+shot+penalty+corner+booking+sending_off"}
    report = evaluate_commentary(
        data / "soccer-speech" / "validation", data / "soccer-cuts" / "validation", settings=ticker
    )
    whole = report.to_data()["languages"][0]
    assert (whole["matches"], whole["cuts"]) == (71, 45)
    assert whole["goal_f1"] >= 0.71
    assert whole["overlap_f1_alone"] >= 0.35
    assert whole["overlap_f1_with_ticker"] >= 0.41
    assert whole["scores_shown_with_ticker"] >= 0.92
