import json

import pytest
from support.app import Opened, running
from support.matches import TEAMS, match, write_table

import storyreel
from storyreel.core.time import Span, intersect
from storyreel.storage.profile_file import read_profile


@pytest.fixture
def folder(tmp_path):
    write_table(match(1), tmp_path / "first.csv")
    write_table(match(2), tmp_path / "second.csv")
    return tmp_path


@pytest.fixture
def client(folder):
    with running(folder) as client:
        yield client


@pytest.fixture
def opened(client):
    return Opened(client, "first.csv")


def span(clip):
    return Span(clip["period"], clip["start"], clip["end"])


def shown(opened):
    return [Span(*each) for each in opened.spans]


def test_a_match_opens_with_its_choices_events_and_curve(opened):
    recording = opened.recording
    assert set(recording["choices"]["teams"]) == set(TEAMS)
    assert "Zoë Okafor" in recording["choices"]["players"]
    assert [period["name"] for period in recording["periods"]] == ["First half", "Second half"]
    assert sum("scores" in event for event in recording["events"]) == 3
    assert opened.cut["seconds"] == pytest.approx(180, rel=0.02)
    assert max(opened.cut["curve"]) == 1
    assert opened.cut["one_more_minute"]


def test_changes_replan_without_analysing_again(opened, monkeypatch):
    monkeypatch.delattr("storyreel.web.workspace.analysis.analyse")
    before = opened.cut
    assert opened.do("taste", length=300)["seconds"] == pytest.approx(300, rel=0.02)
    after = opened.do("taste", players=["Ida Berg"])
    assert after["taste"]["length"] == 300
    assert after["curve"] != before["curve"]
    assert opened.clip("a favourite player")


def test_a_kept_clip_stays_as_it_is_and_a_dropped_one_stays_out(opened):
    shot, goal = opened.clip("Shot"), opened.clip("Goal")
    opened.do("keep", shot)
    opened.do("drop", goal)
    for length in (50, 900):
        opened.do("taste", length=length)
        (kept,) = (clip for clip in opened.cut["clips"] if clip["mark"])
        assert (span(kept), kept["reason"]) == (span(shot), shot["reason"])
        assert not intersect(shown(opened), [span(goal)])
    opened.do("bring-back", mark=opened.cut["dropped"][0]["mark"])
    assert intersect(shown(opened), [span(goal)])


def test_trims_move_exactly_those_edges(opened):
    goal = opened.clip("Goal")
    for start, end in [(goal["start"] - 6, goal["moment"] + 1), (goal["moment"] - 3, goal["end"] + 5)]:
        opened.do("trim", opened.clip(goal["reason"]), to=[start, end])
        assert (goal["period"], start, end) in opened.spans
    assert opened.cut["learned"]["verdicts"] == 0


def test_undo_and_redo_take_back_clips_and_what_was_learned(opened):
    cuts = [opened.cut]
    cuts.append(opened.do("drop", opened.clip("Shot")))
    cuts.append(opened.do("keep", opened.clip("Goal")))
    assert [cut["learned"]["verdicts"] for cut in cuts] == [0, 1, 2]
    for action, expected in [("undo", 1), ("undo", 0), ("undo", 0), ("redo", 1), ("redo", 2)]:
        cut = opened.do(action)
        assert (cut["clips"], cut["learned"]) == (cuts[expected]["clips"], cuts[expected]["learned"])


def test_work_survives_a_restart(folder):
    with running(folder) as client:
        before = Opened(client, "first.csv")
        before.do("taste", team=TEAMS[0], length=100, avoid=["corner"])
        before.do("drop", before.clip("Goal"))
    with running(folder) as client:
        after = Opened(client, "first.csv")
        assert after.cut == before.cut
        assert client.get("/api/library").json()["recent"][0]["files"] == ["first.csv"]
        assert not after.do("undo")["dropped"]


def test_cut_uses_what_the_app_learned_on_another_match(folder, client, opened):
    plain = storyreel.cut(folder / "second.csv")
    for _ in range(3):
        opened.do("drop", opened.clip("Shot"))
    assert "shot" in opened.cut["learned"]["less"]
    taught = storyreel.cut(folder / "second.csv", profile=folder / opened.profile_file)
    shots = [sum(clip.seconds for clip in plan.clips if "Shot" in clip.reason) for plan in (plain, taught)]
    assert shots[1] < shots[0]
    assert Opened(client, "second.csv").spans == [clip.span for clip in taught.clips]
    opened.do("forget")
    assert not read_profile(folder / opened.profile_file).feedback


def test_a_change_that_cannot_be_met_is_refused_and_not_saved(client, opened):
    before = opened.do("keep", opened.clip("Goal"))
    response = opened.send("taste", length=4)
    assert response.status_code == 400
    assert "longer than the reel" in response.json()["error"]
    assert Opened(client, "first.csv").cut == before


def test_a_saved_taste_that_leaves_nothing_still_opens(folder, opened):
    (folder / "hasty.toml").write_text('length = "1s"')
    assert "nothing fits" in opened.do("open", viewer="hasty")["problem"]
    assert opened.do("taste", length=60)["clips"]


def test_each_viewer_has_their_own_marks_and_a_users_file_is_never_rewritten(folder, client):
    written = '# Mine\nname = "Sam"\nplayers = ["Mia Stone"]\n'
    (folder / "fan.toml").write_text(written)
    (folder / "pyproject.toml").write_text("[project]\n")
    opened = Opened(client, "first.csv")
    assert opened.viewers == {"my-soccer": "Me", "fan": "Sam"}
    opened.do("open", viewer="fan")
    assert opened.do("drop", opened.clip("Goal"))["taste"]["players"] == ["Mia Stone"]
    assert not opened.do("add-viewer", name="Noor")["dropped"]
    assert opened.do("open", viewer="fan")["dropped"]
    assert (folder / "fan.toml").read_text() == written


def test_an_export_has_the_previewed_clips_and_replaces_nothing(folder, opened):
    stale = opened.revision
    opened.do("drop", opened.clip("Shot"))
    for _ in range(2):
        clips = opened.export(".json").json()["clips"]
        assert [value for clip in clips for value in span(clip)] == pytest.approx(sum(opened.spans, ()))
    assert len(list((folder / "exports").iterdir())) == 2
    assert "another window" in opened.send("export", suffix=".md", revision=stale).json()["error"]


def test_a_changed_feed_is_read_again(folder, client, opened):
    write_table(match(1, goals=5), folder / "first.csv")
    assert sum("scores" in event for event in Opened(client, "first.csv").recording["events"]) == 5


def test_work_saved_by_a_later_release_is_refused_by_name(folder, opened):
    (saved,) = (folder / ".storyreel" / "projects").iterdir()
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"version": 9}))
    with running(folder) as client:
        assert "version 9" in client.post(f"{opened.path}/open", json={}).json()["error"]
        assert client.get("/api/library").json()["recent"] == []


def test_a_default_length_is_not_saved_as_the_viewers_own(tmp_path):
    for name, minutes in (("dull.csv", [9]), ("wild.csv", [5, 15, 25, 35, 44])):
        rows = "".join(f"{minute}',goal,Rovers\n" for minute in minutes)
        (tmp_path / name).write_text(f"time,type,team\n{rows}")
    with running(tmp_path) as client:
        assert Opened(client, "dull.csv").do("taste", team="Rovers")["taste"]["length"] == 180
        wild = Opened(client, "wild.csv").cut
        assert (wild["taste"]["length"], wild["taste"]["team"], len(wild["clips"])) == (300, None, 5)
