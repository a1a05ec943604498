"""No choice is lost, or goes to another viewer, clip or recording."""

import json
import random
import shutil
from pathlib import Path

import pytest
from support.app import KICKOFF, SHORT_MATCH, Opened, running
from support.matches import TEAMS, match, write_table
from support.media import make_video
from support.meetings import write_meeting

from storyreel.web.workspace.projects import Project

STORED = Path(__file__).parents[1] / "release" / "stored"


@pytest.fixture
def client(tmp_path):
    write_table(match(1), tmp_path / "first.csv")
    write_table(match(2), tmp_path / "second.csv")
    with running(tmp_path) as client:
        yield client


@pytest.fixture
def opened(client):
    return Opened(client, "first.csv")


def edges(clip):
    return clip["start"], clip["end"]


@pytest.mark.parametrize("action", ["keep", "trim", "drop"])
def test_a_moment_added_beside_a_marked_clip_leaves_that_mark_alone(opened, action):
    goal = opened.clip("Goal")
    opened.do(action, goal, **{"to": [goal["start"] + 1, goal["end"]]} if action == "trim" else {})
    kept, dropped = opened.kept, opened.cut["dropped"]
    opened.do("add", period=goal["period"], time=goal["end"] + 2)
    assert (opened.kept[:-1], opened.cut["dropped"]) == (kept, dropped)
    assert opened.kept[-1]["end"] >= goal["end"] + 8
    assert action == "drop" or "Goal" not in opened.kept[-1]["reason"]


def test_a_trim_stops_at_a_kept_neighbour(opened):
    goal = opened.clip("Goal")
    opened.do("keep", goal)
    opened.do("add", period=goal["period"], time=goal["end"] + 9)
    neighbour = opened.kept[1]
    opened.do("trim", opened.kept[0], to=[goal["start"], neighbour["end"] + 5])
    assert [edges(clip) for clip in opened.kept] == [(goal["start"], neighbour["start"]), edges(neighbour)]
    assert [clip["reason"] for clip in opened.kept] == [goal["reason"], neighbour["reason"]]


def test_each_tab_changes_its_own_viewer_and_a_stale_one_changes_nothing(client, opened):
    other, twin = Opened(client, "first.csv"), Opened(client, "first.csv")
    other.do("add-viewer", name="Noor")
    opened.do("taste", players=["Ida Berg"])
    other.do("taste", players=["Mia Stone"])
    assert twin.send("taste", players=["Uma Patel"]).status_code == 412
    assert [tab.do("open")["taste"]["players"] for tab in (twin, other)] == [["Ida Berg"], ["Mia Stone"]]


def test_a_trim_stays_on_its_footage_when_the_kick_off_is_corrected(filmed, client):
    opened = Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF | {1: [1, 1]})
    opened.do("taste", length=24)
    opened.do("trim", opened.clip("Ida Berg"), to=[17, 23])
    opened.do("options", options={"kickoff": KICKOFF})
    assert [(clip["video_start"], clip["video_end"], *edges(clip)) for clip in opened.kept] == [
        (18, 24, 15, 21)
    ]
    assert not [note for note in opened.cut["notes"] if "Missing" in note]


def test_undo_takes_back_the_step_that_is_named_or_else_the_last_of_any_kind(opened):
    opened.do("drop", opened.clip("Shot"))
    drop = opened.undo["id"]
    opened.do("keep", opened.clip("Goal"))
    opened.do("undo", step=drop)
    assert (len(opened.kept), opened.cut["dropped"], opened.cut["learned"]["verdicts"]) == (1, [], 1)
    opened.do("taste", team=TEAMS[0])
    assert (opened.do("undo")["taste"]["team"], len(opened.kept)) == (None, 1)


def test_any_run_of_changes_is_undone_and_redone_step_by_step(opened):
    chance = random.Random(4)

    def clip():
        return chance.choice(opened.cut["clips"])

    changes = [
        lambda: opened.do("keep", chance.choice([one for one in opened.cut["clips"] if not one["mark"]])),
        lambda: opened.do("drop", clip()),
        lambda: opened.do("trim", one := clip(), to=[one["start"] - 2, one["end"] + 1]),
        lambda: opened.do(
            "taste", prefer=[f"word {chance.random()}"], events=[chance.choice(["shot", "foul"])]
        ),
        lambda: opened.do("options", options={"heading": str(chance.random())}),
        lambda: opened.do("correct", event=chance.randrange(50), words={"player": str(chance.random())}),
    ]
    seen = [(opened.revision, opened.spans)]
    for change in chance.sample(changes, 6):
        change()
        seen.append((opened.revision, opened.spans))
    for action, expected in [*(("undo", one) for one in seen[-2::-1]), *(("redo", one) for one in seen[1:])]:
        opened.do(action)
        assert (opened.revision, opened.spans) == expected


def test_taste_stays_with_its_recording_until_it_is_made_the_viewers_own(client, opened):
    plain = Opened(client, "second.csv").cut["taste"]
    own = {"length": 20, "team": TEAMS[0], "players": ["Ida Berg"], "prefer": ["corner"], "avoid": ["foul"]}
    opened.do("taste", **own, events=["shot"])
    assert Opened(client, "second.csv").cut["taste"] == plain | {"events": ["shot"]}
    opened.do("remember")
    second = Opened(client, "second.csv")
    assert second.cut["taste"] == own | {"events": ["shot"]}
    assert second.do("taste", team=None)["taste"]["team"] is None


def test_a_failed_open_is_not_offered_and_pushes_nothing_off_the_list(client, opened, tmp_path):
    for number in range(15):
        (tmp_path / f"{number}.mp4").write_text("not a video")
        id = client.post("/api/projects", json={"files": [f"{number}.mp4"]}).json()["id"]
        assert client.post(f"/api/projects/{id}/open", json={}).status_code == 400
    assert [each["files"] for each in client.get("/api/library").json()["recent"]] == [["first.csv"]]


def test_work_on_a_replaced_video_is_set_aside_and_returns_with_it(filmed, client):
    Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF)
    original = (filmed / "match.mp4").read_bytes()
    make_video(filmed / "match.mp4", 60, rate=2, sound=None)
    assert Opened(client, "match.mp4", "match.csv").recording["needs"] == "kickoffs"
    (filmed / "match.mp4").write_bytes(original)
    assert Opened(client, "match.mp4", "match.csv").cut["clips"]


def test_bring_back_brings_back_a_clip_that_the_reel_has_no_room_for(opened):
    shot = opened.clip("Shot")
    opened.do("drop", shot)
    opened.do("taste", length=30)
    opened.do("bring-back", mark=opened.cut["dropped"][0]["mark"])
    assert (shot["period"], *edges(shot)) in opened.spans


def test_a_goal_known_to_the_minute_is_added_whole(client, tmp_path):
    (tmp_path / "rough.csv").write_text("time,type,team\n9',goal,Rovers\n30',goal,United\n")
    opened = Opened(client, "rough.csv")
    opened.do("taste", length=60)
    missing = next(
        e
        for e in opened.recording["events"]
        if not opened.spans[0][1] <= e["start"] + 30 <= opened.spans[0][2]
    )
    opened.do("add", period=1, time=missing["start"] + 28)
    assert opened.kept[0]["start"] <= missing["start"] < missing["end"] <= opened.kept[0]["end"]


def test_none_of_a_player_leaves_out_all_that_they_did(opened):
    scorer = opened.event("Goal")["player"]
    opened.do("taste", avoid=[scorer])
    theirs = [event for event in opened.recording["events"] if event.get("player") == scorer]
    assert not [
        e
        for e in theirs
        for period, start, end in opened.spans
        if period == e["period"] and start <= e["start"] <= end
    ]


def test_viewers_are_added_renamed_and_removed(client, opened, tmp_path):
    opened.do("taste", team=TEAMS[0])
    opened.do("add-viewer", name="Sam")
    opened.do("keep", opened.clip("Goal"))
    assert "called Sam already" in opened.send("add-viewer", name="sam").json()["error"]
    opened.do("rename-viewer", name="Samira")
    write_meeting(tmp_path / "board.vtt")
    assert list(Opened(client, "board.vtt").viewers.values()) == ["Me", "Samira"]
    assert (list(opened.viewers.values()), len(opened.kept)) == (["Me", "Samira"], 1)
    assert opened.do("remove-viewer")["taste"]["team"] == TEAMS[0]
    opened.do("add-viewer", name="Sam")
    assert (list(opened.viewers.values()), opened.kept) == (["Me", "Sam"], [])


@pytest.mark.parametrize("version", [1, 2, 3])
def test_work_that_an_earlier_release_saved_opens_whole(version, client, tmp_path, no_clock):
    (tmp_path / "match.txt").write_text(SHORT_MATCH)
    make_video(tmp_path / "match.mp4", 110, rate=1, sound=None)
    (tmp_path / "sam.toml").write_text('name = "Sam"')
    saved = tmp_path / ".storyreel" / "projects" / f"{Project(('match.mp4',), 'match.txt').id}.json"
    saved.parent.mkdir(parents=True)
    shutil.copy(STORED / f"project-{version}.json", saved)
    opened = Opened(client, "match.mp4", "match.txt")
    assert (opened.viewer, opened.cut["taste"]["length"]) == ("sam", 45)
    assert [each["anchor"] for each in opened.recording["kickoffs"]] == [[1, 2], [1, 65]]
    assert [(clip["video_start"], clip["video_end"], clip["reason"]) for clip in opened.kept] == [
        (12, 20, "Goal")
    ]
    opened.do("undo")
    assert not opened.kept
    opened.do("redo")
    opened.do("options", options={"kickoff": {1: [1, 4], 2: [1, 65]}})
    assert [(clip["video_start"], clip["video_end"]) for clip in opened.kept] == [(12, 20)]
    assert json.loads(saved.read_text())["version"] == 3
