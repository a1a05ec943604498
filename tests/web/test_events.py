"""Correcting what was found, tagging by hand, and a meeting's outcomes."""

import pytest
from PIL import Image
from support.app import KICKOFF, Opened, running
from support.matches import TEAMS, match, soccer, write_table
from support.media import make_video
from support.meetings import SCRIPT, write_meeting

import storyreel
from storyreel.core.event import Event
from storyreel.core.observation import Observation
from storyreel.core.time import Span
from storyreel.domains import load_domain
from storyreel.pipeline.analysis import analyse
from storyreel.pipeline.story import Story
from storyreel.timeline.fusion import fuse


@pytest.fixture
def client(tmp_path):
    write_table(match(1, gap=20), tmp_path / "first.csv")
    write_meeting(tmp_path / "board.vtt")
    with running(tmp_path) as client:
        yield client


def test_every_event_is_listed(client):
    assert len(Opened(client, "first.csv").recording["events"]) == len(match(1, gap=20).events) > 200


def test_a_found_event_says_how_sure_it_is_and_why_until_it_is_confirmed(client, monkeypatch):
    def hearing(*files, **settings):
        heard = Observation("commentary", "goal", Span(1, 300, 304), 0.4, team=TEAMS[0])
        timeline = fuse(soccer([Event("corner", 100)]), [heard])
        return Story(timeline, analyse(*files, **settings).valuer._model)

    monkeypatch.setattr("storyreel.web.workspace.analysis.analyse", hearing)
    opened = Opened(client, "first.csv")
    goal = opened.event("Possible goal")
    assert (goal["sure"], goal["evidence"]) == (0.4, "heard in the commentary")
    opened.do("correct", event=goal["id"])
    assert opened.event("Goal")["evidence"] == "heard in the commentary, checked by you"
    assert "1-0" in opened.recording["title"]


def test_events_are_renamed_moved_removed_and_restored_with_no_new_analysis(client, tmp_path, monkeypatch):
    opened = Opened(client, "first.csv")
    title, goal, shot = opened.recording["title"], opened.event("Goal"), opened.event("Shot")
    opened.do("keep", opened.clip("Goal"))
    with monkeypatch.context() as patch:
        patch.delattr("storyreel.web.workspace.analysis.analyse")
        opened.do("remove-event", event=goal["id"])
        assert "Goal" not in opened.kept[0]["reason"]
        opened.do("correct", event=shot["id"], words={"type": "goal", "player": "Kim Oh"}, at=[2, 1000])
    with running(tmp_path) as restarted:
        again = Opened(restarted, "first.csv")
        clip = again.clip("Goal by Kim Oh")
        assert clip["period"] == 2 and clip["start"] < 1000 < clip["end"]
        for event in (goal, shot):
            again.do("restore-event", event=event["id"])
        assert (again.recording["title"], again.event("Goal")) == (title, goal)
        assert again.send("correct", event=goal["id"], words={"type": "wicket"}).status_code == 400


def test_tags_are_the_feed_allow_for_a_finger_and_export_as_a_table(filmed, client):
    opened = Opened(client, "match.mp4", is_tagged=True)
    assert (opened.recording["needs"], opened.cut) == ("tags", None)
    for time, speed, type, team in [
        (23, 4, "goal", "Home"),
        (50.75, 1, "save", "Away"),
        (70, 0, "shot", "Home"),
    ]:
        opened.do("tag", film=0, time=time, speed=speed, words={"type": type, "team": team, "player": "Ada"})
    sides = [{"team": "Rovers", "lines": "9 Ada"}, {"team": "Away", "lines": ""}]
    opened.do("squads", squads=[sides[0] | {"was": "Home"}, sides[1] | {"was": "Away"}])
    assert Opened(client, "match.mp4", is_tagged=True).view["squads"] == sides
    assert [event["start"] for event in opened.recording["events"]] == [20, 50, 70]
    assert opened.clip("Goal by Ada (Rovers)")
    (filmed / "tags.csv").write_bytes(opened.export(".events.csv").content)
    read = storyreel.analyse(filmed / "tags.csv").timeline.events
    assert [(e.time, e.type, e.team) for e in read] == [
        (20, "goal", "Rovers"),
        (50, "save", "Away"),
        (70, "shot", "Rovers"),
    ]
    for _ in range(4):
        opened.do("undo")
    assert opened.recording["needs"] == "tags"


def test_a_tag_joins_a_feed_and_stays_on_its_footage(filmed, client):
    opened = Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF)
    opened.do("tag", film=0, time=55, words={"type": "save"})
    opened.do("options", options={"kickoff": KICKOFF | {2: [1, 47]}})
    assert (opened.event("Save")["period"], opened.event("Save")["start"]) == (2, 8)


def test_a_meetings_clips_have_their_whole_words(client):
    opened = Opened(client, "board.vtt")
    opened.do("taste", length=200)
    words = " ".join(text for clip in opened.cut["clips"] for _, text in clip["words"])
    assert all(clip["words"] for clip in opened.cut["clips"])
    assert max((text for _, text in SCRIPT), key=len) in words


def test_minutes_list_just_the_ticked_outcomes_as_edited_however_short_the_reel(client):
    opened = Opened(client, "board.vtt")
    opened.do("taste", length=10)
    opened.do("correct", event=opened.event("go with the chapel")["id"], words={"type": "information"})
    action = {
        "type": "decision",
        "variant": "action",
        "text": "Borrow the ramp.",
        "owner": "Ben",
        "due": "May",
    }
    opened.do("correct", event=opened.event("folding ramp")["id"], words=action)
    opened.do("correct", event=opened.event("hire the village")["id"], words={"type": "decision"})
    assert opened.event("go with the chapel")["outcome"]["ticked"] is False
    decisions, actions = opened.export(".md").text.split("## ")[1:3]
    assert "hire the village tuner" in decisions and "chapel" not in decisions
    assert "Borrow the ramp. **Owner:** Ben. **Due:** May." in actions


def test_a_longer_reel_is_advised_only_where_it_would_help(client):
    opened = Opened(client, "board.vtt")
    assert "Ask for longer" in " ".join(opened.do("taste", length=6)["notes"])
    opened.do("taste", length=100)
    decision = opened.event("hire the village")
    notes = " ".join(opened.do("drop", decision)["notes"])
    assert "Decisions left out: 1" in notes and "longer" not in notes


@pytest.mark.parametrize("sport", ["soccer", "basketball", "ice_hockey", "cricket", "rugby"])
def test_every_kind_of_score_and_chance_has_a_key(filmed, client, sport):
    opened, domain = Opened(client, "match.mp4", is_tagged=True, domain=sport), load_domain(sport)
    keyed = [each["name"] for each in opened.recording["classes"][:12]]
    assert {*domain.scoring, *domain.chances} <= set(keyed)


def test_an_event_cannot_be_moved_out_of_the_recording(filmed, client):
    opened = Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF)
    refusal = opened.send("correct", event=opened.event("Ida Berg")["id"], at=[1, 900])
    assert "outside the recording" in refusal.json()["error"]


def test_a_clip_loses_its_name_when_a_kick_off_moves_its_event_away(filmed, client):
    opened = Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF)
    opened.do("taste", length=24)
    opened.do("keep", opened.clip("Ida Berg"))
    opened.do("options", options={"kickoff": {1: [1, 20], 2: [1, 55]}})
    assert "Ida Berg" not in opened.kept[0]["reason"]
    opened.do("undo")
    assert "Ida Berg" in opened.kept[0]["reason"]


def test_tags_follow_a_video_that_is_renamed(filmed, client):
    Opened(client, "match.mp4", is_tagged=True).do("tag", film=0, time=20, words={"type": "goal"})
    (filmed / "match.mp4").rename(filmed / "derby.mp4")
    assert Opened(client, "derby.mp4", is_tagged=True).event("Goal")["start"] == 20


def test_work_on_a_transcript_goes_on_when_its_recording_is_added(client, tmp_path):
    opened = Opened(client, "board.vtt")
    opened.do("correct", event=opened.event("go with the chapel")["id"], words={"type": "information"})
    make_video(tmp_path / "board.mp4", 140, rate=1, gop=2, sound=None)
    assert not Opened(client, "board.mp4", "board.vtt").event("go with the chapel")["outcome"]["ticked"]


def test_the_page_numbers_a_cameras_chunks_as_they_are_joined(client, tmp_path):
    names = [make_video(tmp_path / f"p{n}.mp4", 5 + n, 1, (32, 32), sound=None).name for n in (1, 2, 10)]
    assert [
        film["name"] for film in Opened(client, *sorted(names), is_tagged=True).recording["films"]
    ] == names


def test_a_logo_and_music_that_have_both_gone_can_be_cleared(filmed, client):
    Image.new("RGB", (8, 8)).save(filmed / "crest.png")
    make_video(filmed / "tune.m4a", 2, draw=None)
    opened = Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF, logo="crest.png", music="tune.m4a")
    for name in ("crest.png", "tune.m4a"):
        (filmed / name).unlink()
    for name in ("logo", "music"):
        opened.do("options", options={name: None})
    assert list(opened.options) == ["kickoff"]


def test_one_cameras_goal_has_no_clip_where_a_replay_would_be(client, tmp_path):
    make_video(tmp_path / "own.mp4", 600, rate=1, size=(32, 32), sound=None)
    opened = Opened(client, "own.mp4", is_tagged=True)
    for time, type in ((40, "goal"), (200, "save"), (400, "shot")):
        opened.do("tag", film=0, time=time, words={"type": type, "team": "Rovers"})
    assert [clip["reason"] for clip in opened.cut["clips"]] == [
        f"{kind} by Rovers" for kind in ("Goal", "Save", "Shot")
    ]


def test_another_feed_of_the_same_name_starts_afresh_but_a_corrected_one_does_not(client, tmp_path):
    feed = tmp_path / "notes.txt"
    first = "12' Goal Ada (Hills)\n30' Yellow card Kim (Vale)\n70' Goal Kim (Vale)\n"
    feed.write_text(first)
    opened = Opened(client, feed.name)
    opened.do("keep", opened.clip("Ada"))
    feed.write_text(first := first.replace("70'", "72'") + "80' Goal Ada (Hills)\n")
    assert Opened(client, feed.name).kept
    feed.write_text("5' Goal Bo (Rovers)\n50' Goal Cy (Albion)\n")
    assert not Opened(client, feed.name).kept
    feed.write_text(first)
    assert Opened(client, feed.name).kept
    opened = Opened(client, feed.rename(tmp_path / "derby.txt").name)
    opened.do("release", mark=opened.kept[0]["mark"])
    assert not Opened(client, (tmp_path / "derby.txt").rename(feed).name).kept


def test_marks_made_on_a_feed_alone_can_be_exported_once_its_video_is_placed(filmed, client):
    alone = Opened(client, "match.csv")
    alone.do("add", period=1, time=18)
    opened = Opened(client, "match.mp4", "match.csv", kickoff=KICKOFF)
    assert opened.kept and opened.export(".json")


def test_changing_sides_renames_no_tag(filmed, client):
    opened = Opened(client, "match.mp4", is_tagged=True)
    opened.do("tag", film=0, time=20, words={"type": "goal", "team": "Vale"})
    opened.do(
        "squads",
        squads=[{"was": "Hills", "team": "Vale", "lines": ""}, {"was": "Vale", "team": "Hills", "lines": ""}],
    )
    assert opened.event("Goal")["team"] == "Vale"


def test_an_undo_leaves_what_another_viewer_has_changed_since(client):
    sam, kim = Opened(client, "first.csv"), Opened(client, "first.csv")
    sam.do("taste", length=40)
    goal = sam.event("Goal")["id"]
    sam.do("correct", event=goal, words={"player": "Sam's"})
    kim.do("open")
    kim.do("add-viewer", name="Kim")
    kim.do("correct", event=goal, words={"player": "Kim's"})
    sam.do("open")
    assert "another viewer" in sam.send("undo").json()["error"]
    assert sam.do("undo")["taste"]["length"] != 40 and sam.event("Goal by Kim's")


def test_a_matchs_moments_are_neither_shown_nor_lost_in_a_meeting(client):
    game = Opened(client, "first.csv")
    game.do("add-viewer", name="Sam")
    game.do("taste", events=["foul"])
    meeting = Opened(client, "board.vtt", viewer=game.viewer)
    assert not meeting.cut["taste"]["events"] and "foul" not in " ".join(meeting.cut["notes"])
    meeting.do("taste", events=["decision"])
    assert game.do("open")["taste"]["events"] == ["foul"]
