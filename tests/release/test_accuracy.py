"""Floors under the README's headline figures, a little below what the results pages report."""

import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest

from storyreel import MultiRanker
from storyreel.evaluation.cuts import Conditions, score_all
from storyreel.evaluation.folds import under_model
from storyreel.evaluation.videos.hdf5 import read_splits, read_videos
from storyreel.evaluation.videos.measures import agreement
from storyreel.model import bundled_model
from storyreel.training import read_examples

pytestmark = pytest.mark.slow


def test_soccer(data):
    examples = read_examples(data / "soccer-cuts" / "validation")
    scores = score_all(under_model(examples, bundled_model("soccer")), Conditions())
    assert len(scores) == 51
    assert fmean(score["overlap_f1"] for score in scores) >= 0.49
    assert fmean(score["event_f1"] for score in scores) >= 0.68


def test_meetings(data):
    script = Path(__file__).parents[2] / "examples" / "ami" / "evaluate.py"
    command = [sys.executable, script, data / "meetings" / "ami", "--only", "summaries"]
    table = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    headings, _, default = ([cell.strip() for cell in row.split("|")] for row in table[:3])
    assert float(default[headings.index("Overlap F1")]) >= 0.65


def test_tvsum(data):
    videos = read_videos(data / "tvsum" / "tvsum_i3d.h5")
    taus = []
    for split in read_splits(data / "tvsum" / "splits.json", list(videos)):
        train, test = ([videos[key] for key in keys] for keys in (split.train, split.test))
        ranker = MultiRanker().fit([video.features for video in train], [video.importance for video in train])
        taus.append(fmean(agreement(video, ranker.score(video.features))[0] for video in test))
    assert fmean(taus) >= 0.22
