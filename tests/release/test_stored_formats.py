"""What a release stored opens whole in every later one. Add new samples; never remake these."""

import gzip
import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.matches import match, write_table
from support.meetings import write_meeting

import storyreel
from storyreel import Options
from storyreel.model import load_model
from storyreel.storage.model_file import read_model_file
from storyreel.storage.profile_file import read_profile
from storyreel.video.scenes.model import SceneModel
from storyreel.web.workspace.folder import WORK, Folder
from storyreel.web.workspace.projects import Projects

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("version", [1, 2])
def test_a_plan(version, tmp_path):
    plan = storyreel.load_plan(shutil.copy(STORED / f"plan-{version}.json", tmp_path))
    again = json.loads(plan.save(tmp_path / "again.json").read_text(encoding="utf-8"))
    stored = json.loads((STORED / f"plan-{version}.json").read_text(encoding="utf-8"))
    assert again["version"] == 2
    assert all(again[key] == value for key, value in stored.items() if key not in ("version", "clips"))
    assert all(new.items() >= old.items() for new, old in zip(again["clips"], stored["clips"], strict=True))


def test_a_profile_with_feedback():
    profile = read_profile(STORED / "profile-1.toml")
    assert (profile.name, profile.length, profile.players, profile.avoid) == (
        "Sam",
        90,
        ("Zoë Okafor",),
        ("fouls",),
    )
    assert [(verdict.kept, verdict.traits["class:goal"]) for verdict in profile.feedback] == [
        (True, 1),
        (False, 1),
    ]


@pytest.mark.parametrize("method", ["editor", "markov", "cbr", "kmeans", "multiranker"])
def test_a_model_opens_whole_and_cuts(method, tmp_path):
    plan = storyreel.cut(
        write_table(match(7), tmp_path / "match.csv"), length=60, model=STORED / f"model-1-{method}.json.gz"
    )
    assert plan.method == method
    assert plan.seconds == pytest.approx(60, rel=0.02)
    again = tmp_path / "again.json"
    load_model(STORED / f"model-1-{method}.json.gz").save(again)
    assert read_model_file(again) == read_model_file(STORED / f"model-1-{method}.json.gz")


def test_a_meeting_model(tmp_path):
    plan = storyreel.cut(
        write_meeting(tmp_path / "meeting.vtt"), length=40, model=STORED / "model-1-meeting.json.gz"
    )
    assert plan.seconds == pytest.approx(40, rel=0.02)


def test_a_video_model():
    features = np.random.default_rng(1).normal(size=(30, 3))
    scores = SceneModel.load(STORED / "video-model-1.json").ranker.score(features)
    assert np.corrcoef(scores, features[:, 0])[0, 1] > 0.7


@pytest.mark.parametrize("version", [1, 2])
def test_the_web_apps_work(version, tmp_path):
    (tmp_path / WORK / "projects").mkdir(parents=True)
    shutil.copy(STORED / f"project-{version}.json", tmp_path / WORK / "projects" / "0123456789ab.json")
    project = Projects(Folder(tmp_path)).read("0123456789ab")
    assert Options.from_data(project.options).anchors == {1: (1, 2.0), 2: (1, 65.0)}
    assert [(mark.span, mark.verdict.kept) for mark in project.drafts["sam"].marks.values()] == [
        ((1, 10, 18), True)
    ]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("plan-1.json", storyreel.load_plan),
        ("profile-1.toml", read_profile),
        ("model-1-editor.json.gz", load_model),
        ("video-model-1.json", SceneModel.load),
    ],
)
def test_a_newer_version_is_refused_by_name(name, read, tmp_path):
    content = (gzip.decompress if name.endswith(".gz") else bytes)((STORED / name).read_bytes())
    newer = tmp_path / name.removesuffix(".gz")
    newer.write_bytes(content.replace(b"1", b"9", 1))
    with pytest.raises(storyreel.StoryreelError, match="version 9 is newer"):
        read(newer)


@given(st.data())
def test_a_model_damaged_anywhere_is_refused_or_unharmed(tmp_path_factory, data):
    whole = gzip.decompress((STORED / "model-1-editor.json.gz").read_bytes())
    at = data.draw(st.integers(0, len(whole) - 1))
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_bytes(whole[:at] + data.draw(st.binary(max_size=1)) + whole[at + 1 :])
    with suppress(storyreel.StoryreelError):
        assert read_model_file(path) == read_model_file(STORED / "model-1-editor.json.gz")
