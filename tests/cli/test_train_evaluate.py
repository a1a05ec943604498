import json

import numpy as np
import pytest
from support.cuts import write_folder
from typer.testing import CliRunner

import storyreel
from storyreel.cli import build_app
from storyreel.core.errors import StoryreelError
from storyreel.model import load_model


def run(command):
    app = build_app(["train", "evaluate", "ontology"])
    done = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "cuts", range(4))
    write_folder(tmp_path / "new", range(4, 6))
    (tmp_path / "fan.toml").write_text('name = "$Sam_$"\nlength = "60s"\nevents = ["goal", "foul"]\n')


@pytest.mark.parametrize("method", ["markov", "cbr"])
def test_a_trained_model_cuts_as_its_editor_does(method):
    assert "from 4 recordings" in run(f"train cuts --method {method} -o model.json")
    plan = storyreel.cut(events="new/match 4.events.csv", model="model.json", length=50)
    assert plan.method == method
    assert {event.type for clip in plan.clips for event in clip.events} == {"goal", "corner"}


@pytest.mark.parametrize("method", ["markov", "cbr", "kmeans"])
def test_each_method_has_a_bundled_model(method):
    assert storyreel.cut(events="new/match 4.events.csv", method=method, length=50).clips


def test_retaining_grows_a_case_base_in_place():
    run("train cuts --method cbr --set k=3 -o cuts/cases.json")
    run("train new --retain cuts/cases.json -o cuts/cases.json")
    ranker = load_model("cuts/cases.json").ranker
    assert (len(ranker.cases), ranker.k) == (6, 3)


@pytest.mark.parametrize("protocol", ["--train new", "--folds 2", "--leave-one-out --grouping single"])
def test_evaluate_beats_the_random_baseline(protocol):
    report = json.loads(run(f"evaluate cuts --method markov {protocol} --json"))
    ours, random = report["measures"]["event_f1"], report["random"]["event_f1"]
    assert random["high"] < 0.6 < ours["low"] <= ours["mean"] <= ours["high"]
    assert len(report["recordings"]) == 4


def test_evaluate_with_no_options_uses_the_bundled_default_model():
    table = run("evaluate new")
    assert table.startswith("editor, the bundled model: 2 recordings")
    assert all(title in table for title in ("Event F1", "Overlap F1", "Correct-class recall", "Coherence"))


@pytest.mark.slow
def test_one_command_makes_every_table_and_plot(tmp_path):
    tables = run("evaluate new --train cuts --thesis --profile fan.toml --plots plots")
    for title in (
        "4.1",
        "4.2",
        "4.3",
        "4.4",
        "5.1",
        "5.5",
        "5.6",
        "5.7",
        "5.9",
        "5.11",
        "6.2",
        "6.4",
        "6.5",
        "6.7",
    ):
        assert title in tables
    assert sorted(path.name for path in (tmp_path / "plots").iterdir()) == [
        "coherence.png",
        "length_error.png",
        "utility.png",
    ]


@pytest.mark.slow
def test_an_hdf5_file_goes_to_the_method_for_bare_video(tmp_path):
    import h5py

    dice = np.random.default_rng(0)
    with h5py.File(tmp_path / "videos.h5", "w") as file:
        for number in range(5):
            features = dice.normal(size=(40, 8))
            file[f"video_{number}/features"], file[f"video_{number}/gtscore"] = features, features[:, 0]
    assert "5 videos" in run("train videos.h5 -o videos.npz")
    assert "tau" in run("evaluate videos.h5 --method multiranker").lower()


def test_videos_without_feeds_go_there_too(tmp_path):
    (tmp_path / "films").mkdir()
    for name in ("walk.mp4", "walk.cut.csv"):
        (tmp_path / "films" / name).touch()
    with pytest.raises(StoryreelError, match="videos without feeds"):
        run("train films --method cbr -o model.json")


def test_an_ontology_is_a_domain_to_train_under():
    assert "classes" in run("ontology soccer -o soccer.owl")
    run("train cuts --method markov --domain soccer.owl -o model.json")
    assert load_model("model.json").domain.name == "soccer"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train missing -o model.json", "no such folder"),
        ("train fan.toml -o model.json", "not an HDF5 file"),
        ("train cuts --set k -o model.json", "KEY=VALUE"),
        ("train cuts --general -o model.json", "--general does not apply"),
        ("evaluate cuts --folds 9", "a recording for each"),
        ("evaluate cuts --folds 2 --train new", "choose one of"),
        ("evaluate cuts --train cuts --method markov", "training folder too"),
        ("evaluate cuts --method cbr --set k=3", "--set does not apply"),
        ("evaluate cuts --thesis", "needs --train"),
        ("ontology soccer -o soccer.pdf", ".ttl"),
    ],
)
def test_a_mistake_is_told_in_one_line(command, message):
    with pytest.raises(StoryreelError, match=message):
        run(command)


def test_a_model_never_replaces_the_data(tmp_path):
    (tmp_path / "cuts" / "notes.csv").write_text("mine")
    with pytest.raises(StoryreelError, match="one of the inputs"):
        run("train cuts --method markov -o cuts/notes.csv")
