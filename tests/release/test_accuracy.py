"""Floors under the README's soccer figures. Those for TVSum and AMI are beside their methods' own tests."""

from statistics import fmean

import pytest

from storyreel.evaluation.cuts import Conditions, score_all
from storyreel.evaluation.folds import under_model
from storyreel.model import bundled_model
from storyreel.training import read_examples

pytestmark = pytest.mark.slow


def test_soccer(data):
    examples = read_examples(data / "soccer-cuts" / "validation")
    scores = score_all(under_model(examples, bundled_model("soccer")), Conditions())
    assert len(scores) == 51
    assert fmean(score["overlap_f1"] for score in scores) >= 0.49
    assert fmean(score["event_f1"] for score in scores) >= 0.68
