import json
import subprocess
import sys
from dataclasses import replace

import pytest
from support.command import storyreel as run
from support.matches import match, write_table
from support.media import frame_numbers, make_video

import storyreel

EVENTS = (
    "period,time,type,team,player\n1,10,Goal,A & B,<b>Ana</b>\n1,20,Foul,C,Mia\n2,9,Goal,C,Mia | *Stone*\n"
)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("footage") / "match.mp4", seconds=60, rate=10)


@pytest.fixture
def feed(tmp_path):
    (tmp_path / "events.csv").write_text(EVENTS)
    return tmp_path / "events.csv"


def test_help_imports_no_heavy_library():
    probe = "import sys; from storyreel.cli import build_app; build_app(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", probe], text=True).split())
    assert not loaded & {"numpy", "av", "scipy", "sklearn", "lightgbm", "pydantic", "fastapi", "onnxruntime"}


def test_a_plan_has_the_published_form_and_reads_back_whole(tmp_path):
    plan = storyreel.cut(events=write_table(match(), tmp_path / "match.csv"), length="1m")
    data = json.loads(plan.save(tmp_path / "plan.json").read_text(encoding="utf-8"))
    assert data["version"] == 2
    assert data["clips"][0].keys() == {
        "score",
        "fingerprint",
        "period",
        "start",
        "end",
        "video",
        "video_start",
        "video_end",
        "reason",
        "events",
    }
    assert data["clips"][0]["video"] is None
    assert storyreel.load_plan(tmp_path / "plan.json") == plan


def test_a_reel_is_written_beside_the_video_and_replaces_nothing(video, feed):
    arguments = (
        "cut",
        video,
        "--events",
        feed,
        "--kickoff",
        "1=0:02",
        "--kickoff",
        "2=35",
        "--length",
        "16s",
    )
    assert "Goal by <b>Ana</b> (A & B)" in run(*arguments).stdout
    run(*arguments)
    frames = frame_numbers(video.with_name("match.reel.mp4"))
    assert {120, 440} <= set(frames)
    assert 157 <= len(frames) <= 160
    assert frame_numbers(video.with_name("match.reel-2.mp4")) == frames


def test_a_plan_made_without_video_is_rendered_later(video, feed, tmp_path):
    run("cut", feed, "--length", "16", "-o", tmp_path / "plan.json", "-o", tmp_path / "plan.md")
    assert r"\<b\>Ana\</b\>" in (tmp_path / "plan.md").read_text()
    run(
        "render",
        "plan.json",
        "--video",
        video,
        "--kickoff",
        "1=2",
        "--kickoff",
        "2=35",
        "-o",
        "reel.mp4",
        cwd=tmp_path,
    )
    first = storyreel.load_plan(tmp_path / "plan.json").clips[0]
    assert frame_numbers(tmp_path / "reel.mp4")[0] == 10 * (first.start + 2)


def test_a_cut_table_is_taken_exactly_and_in_its_own_order(video, tmp_path):
    (tmp_path / "cut.csv").write_text("start,end\n0:30,0:30.5\n1,1.3\n")
    run("render", "cut.csv", "--video", video, "-o", "reel.mp4", cwd=tmp_path)
    assert frame_numbers(tmp_path / "reel.mp4") == [300, 301, 302, 303, 304, 10, 11, 12]


def test_a_plan_finds_its_video_after_their_folder_moves(tmp_path):
    clip = storyreel.Clip(1, 0, 1, str(tmp_path / "old" / "match.mp4"), 0, 1)
    storyreel.Plan((clip,)).save(tmp_path / "old" / "plan.json")
    (tmp_path / "old").rename(tmp_path / "new")
    assert storyreel.load_plan(tmp_path / "new" / "plan.json").clips == (
        replace(clip, video=str(tmp_path / "new" / "match.mp4")),
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv: no such file"),
        (["events.csv", "-o", "events.csv"], "one of the inputs"),
        (["events.csv", "-o", "reel.avi"], "names no format"),
        (["events.csv", "-o", "reel.mp4"], "needs footage"),
        (["events.csv", "--length", "soon"], "not a time"),
        (["events.csv", "--length", "1"], "nothing fits"),
        (["events.csv", "--kickoff", "12:34"], "write --kickoff 1=12:34"),
        (["events.csv", "--method", "magic"], "no method called"),
        (["events.csv", "--model", "events.csv"], "not a model"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(feed, arguments, cause):
    done = run("cut", *arguments, cwd=feed.parent, ok=False)
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
    assert [path.name for path in feed.parent.iterdir()] == ["events.csv"]
    assert feed.read_text() == EVENTS


def test_a_terminal_that_cannot_show_a_name(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "events.csv").write_text("time,type,player\n20,goal,Zoë\n", encoding="utf-8")
    assert "Goal by Zo?" in run("cut", tmp_path / "events.csv").stdout


def test_the_thesis_example(data):
    def cut(viewer, length):
        plan = storyreel.cut(
            events=data / "tickers/arsenal-v-man-city.txt",
            profile=data / f"profiles/{viewer}.toml",
            length=length,
        )
        return [
            (event.type, event.player)
            for clip in plan.clips
            for event in clip.events
            if event.type in ("goal", "sending_off")
        ]

    assert cut("simon", 12) == [("goal", "Thierry Henry")]  # It won the match.
    assert cut("simon", 18) == [("goal", "Thierry Henry"), ("goal", "Nicolas Anelka")]
    assert [kind for kind, _ in cut("sarah", "2m")] == ["goal", "goal", "goal", "sending_off"]
