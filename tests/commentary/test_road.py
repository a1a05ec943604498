"""A transcript through the public names, with the bundled spotter."""

import csv
import json

import pytest
from support.command import storyreel as command
from support.commentary import commentary, write_vtt
from support.scenes import scene_video

import storyreel
from storyreel import Profile, StoryreelError
from storyreel.pipeline.analysis import detect

FIRST, SECOND = 65, 1000
EVENTS = [
    ("shot", FIRST + 100, "Berg"),
    ("goal", FIRST + 275, "Kovalenko"),
    ("booking", SECOND + 190, "Keane"),
]
KICKOFF = {1: FIRST, 2: SECOND}


@pytest.fixture
def transcript(tmp_path):
    return write_vtt(tmp_path / "speech.vtt", commentary(EVENTS, 1400))


def ticker(folder, *rows):
    (folder / "ticker.csv").write_text("\n".join(["minute,type,team", *rows]))
    return folder / "ticker.csv"


def goals(events):
    return [event for event in events if event.type == "goal" and not event.is_suspected]


def test_a_transcript_alone_is_cut_in_its_own_times(transcript):
    plan = storyreel.cut(transcript=transcript, domain="soccer", length=30)
    assert plan.seconds <= 30
    assert any(clip.start < FIRST + 275 < clip.end and goals(clip.events) for clip in plan.clips)


def test_a_ticker_is_placed_in_match_time(transcript, tmp_path):
    feed = ticker(tmp_path, "2,shot,Away", "5,goal,Home", "49,booking,Away")
    events = storyreel.analyse(events=feed, transcript=transcript, kickoff=KICKOFF).timeline.events
    assert [event.period for event in events] == [1, 1, 2]
    assert [event.middle for event in events] == pytest.approx([100, 275, 190], abs=4)


def test_a_late_ticker_is_looked_for_before_its_minute(tmp_path):
    speech = write_vtt(tmp_path / "a.vtt", commentary([("goal", 233, "Berg")], 500))
    story = storyreel.analyse(events=ticker(tmp_path, "5,goal,Home"), transcript=speech, kickoff={1: 0})
    assert story.timeline.events[0].middle == pytest.approx(233, abs=4)


def test_no_goal_is_added_to_a_feed_and_doubt_keeps_a_wide_window(transcript, tmp_path):
    story = storyreel.analyse(events=ticker(tmp_path, "10,goal,Home"), transcript=transcript, kickoff=KICKOFF)
    [goal] = story.timeline.events
    assert goal.precision > 15


def test_only_the_minutes_around_an_event_are_needed(tmp_path):
    heard = [said for said in commentary([("goal", 275, "Berg")], 900) if 225 < said.start < 315]
    feed = ticker(tmp_path, "5,goal,Home", "12,shot,Away")
    story = storyreel.analyse(events=feed, transcript=write_vtt(tmp_path / "a.vtt", heard), kickoff={1: 0})
    goal, unheard = story.timeline.events
    assert goal.middle == pytest.approx(275, abs=4)
    assert (unheard.time, unheard.precision) == (660, 60)


def test_detect_writes_what_cut_reads(transcript, tmp_path):
    (tmp_path / "lineup.csv").write_text(
        "player,team\nOleh Kowalenko,Harbour\nAnn Keane,Rovers\nIda Berg,Rovers"
    )
    table = tmp_path / "found.csv"
    command("detect", transcript, "--domain", "soccer", "--lineup", tmp_path / "lineup.csv", "-o", table)
    rows = csv.DictReader(table.read_text().splitlines())
    [goal] = [row for row in rows if row["type"] == "goal" and float(row["confidence"]) >= 0.5]
    assert float(goal["time"]) == pytest.approx(FIRST + 275, abs=4)
    assert (goal["player"], goal["team"]) == ("Oleh Kowalenko", "Harbour")
    assert any(goals(clip.events) for clip in storyreel.cut(events=table, length=30).clips)


def test_a_profile_supplies_names(transcript):
    plan = storyreel.cut(
        transcript=transcript, domain="soccer", length=30, profile=Profile(players=("Kovalenko",))
    )
    assert [goal.player for clip in plan.clips for goal in goals(clip.events)] == ["Kovalenko"]


def test_talk_of_goals_is_no_goal(tmp_path):
    lines = [
        "Welcome back to the studio, where our guests have been watching.",
        "He scored twice here last season, and has nine goals already.",
        "Elsewhere tonight the champions lead by two goals to one.",
        "The manager will want more from his midfield after the break.",
    ]
    segments = [{"start": 5 * row, "end": 5 * row + 4.5, "text": lines[row % 4]} for row in range(60)]
    (tmp_path / "studio.json").write_text(json.dumps({"segments": segments}))
    assert not goals(detect(tmp_path / "studio.json", options=storyreel.Options(domain="soccer")).events)


def test_timed_words_are_heard_like_phrases(tmp_path):
    segments = []
    for said in commentary([("goal", 100, "Berg")], 240):
        words, pace = said.text.split(), 2.5 / len(said.text.split())
        timed = [
            {"word": word, "start": said.start + at * pace, "end": said.start + (at + 0.9) * pace}
            for at, word in enumerate(words)
        ]
        segments.append({"start": said.start, "end": said.end, "text": said.text, "words": timed})
    (tmp_path / "words.json").write_text(json.dumps({"segments": segments}))
    [goal] = goals(storyreel.analyse(tmp_path / "words.json", domain="soccer").timeline.events)
    assert goal.middle == pytest.approx(100, abs=4)


@pytest.mark.parametrize(
    ("choices", "remedy"),
    [
        ({}, "each kick-off in the transcript"),
        ({"kickoff": {1: 900, 2: 60}}, "in order"),
        ({"kickoff": {1: "2@0:30"}}, "no video"),
    ],
)
def test_a_ticker_needs_its_kickoffs_in_the_transcript(transcript, tmp_path, choices, remedy):
    with pytest.raises(StoryreelError, match=remedy):
        storyreel.cut(events=ticker(tmp_path, "5,goal,Home"), transcript=transcript, **choices)


def test_detect_keeps_its_input(tmp_path):
    (table := tmp_path / "speech.csv").write_text(text := "start,end,text\n1,2,hello")
    command("detect", table, "--domain", "soccer", "-o", table, ok=False)
    assert table.read_text() == text


def test_a_transcript_follows_the_kickoffs_of_its_video(tmp_path):
    video = scene_video(tmp_path / "a.mp4", [("a fire", 100)])
    speech = write_vtt(tmp_path / "a.vtt", commentary([("goal", 50, "Berg")], 100))
    plan = storyreel.cut(video, ticker(tmp_path, "1,goal,Home"), 20, transcript=speech, kickoff={1: 10})
    [clip] = [clip for clip in plan.clips if goals(clip.events)]
    assert clip.start < 40 < clip.end
    assert clip.video_start == pytest.approx(clip.start + 10)


def test_an_event_is_looked_for_in_the_part_of_its_minute_that_was_filmed(tmp_path):
    (ticker := tmp_path / "ticker.csv").write_text("time,type\n1',goal\n")
    said = write_vtt(tmp_path / "said.vtt", commentary([], 12))
    video = scene_video(tmp_path / "clip.mp4", [("a fire", 12)])
    [goal] = storyreel.analyse(video, ticker, kickoff={1: 0}, transcript=said).timeline.events
    assert goal.latest <= 12.5
