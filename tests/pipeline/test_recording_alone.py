import numpy as np
import pytest
from support import scoreboards, speech
from support.commentary import commentary, write_vtt
from support.footage import goal, match
from support.media import make_video
from support.scenes import with_encoder

import storyreel
from storyreel.core.errors import ModelUnavailableError, StoryreelError
from storyreel.core.event import Event
from storyreel.core.observation import SCORE, Observation
from storyreel.core.profile import Profile
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.speech import detector
from storyreel.domains import load_domain
from storyreel.pipeline import analysis, recognition
from storyreel.pipeline.options import Options
from storyreel.taste.index import EventIndex
from storyreel.timeline.fusion import fuse
from storyreel.timeline.shown_score import score_notes
from storyreel.video.recording import Recording

GRASS, WALL = (40, 140, 50), (150, 110, 90)


@pytest.fixture(autouse=True)
def short_matches(monkeypatch):
    monkeypatch.setattr(recognition, "SHORTEST_MATCH", 100)


def filmed(path, colour=GRASS, roars=(), seconds=200):
    noise = np.random.default_rng(0).standard_normal

    def crowd(times):
        return 0.02 * (1 + 5 * sum((times >= at) & (times < at + 8) for at in roars)) * noise(len(times))

    def draw(number, size):
        return np.full((size[1], size[0], 3), colour, np.uint8)

    return make_video(path, seconds, 1, draw=draw, sound=crowd, gop=2, audio_codec="flac", sample_rate=8000)


def shown(start, end, first, second):
    details = {
        "first_team": "HAR",
        "first_score": str(first),
        "second_team": "MIL",
        "second_score": str(second),
    }
    return Observation("scoreboard", SCORE, Span(1, start, end), lasts=True, details=details)


def scored(start, end, team):
    return Observation("scoreboard", "goal", Span(1, start, end), 0.97, team=team)


def heard(*times):
    empty = Timeline(load_domain("soccer"), (), on_video_clock=True)
    return fuse(empty, [Observation("commentary", "goal", Span(1, t - 2, t + 2), 0.8) for t in times])


def test_a_long_recording_of_a_pitch_is_cut_by_its_crowd_and_says_how_little_is_known(tmp_path):
    plan = storyreel.cut(filmed(tmp_path / "match.mkv", roars=(50, 140)), length=24)
    assert [any(clip.start < roar < clip.end for clip in plan.clips) for roar in (50, 140)] == [True, True]
    assert "looks like a soccer match" in plan.notes[0]
    assert "Little is known" in plan.notes[1]


def test_a_match_may_come_in_two_files(tmp_path):
    halves = [filmed(tmp_path / f"{half}.mkv", roars=[roar]) for half, roar in ((1, 50), (2, 140))]
    assert {clip.video for clip in storyreel.cut(halves, length=24).clips} == set(map(str, halves))


@pytest.mark.parametrize(
    ("colour", "seconds", "roars", "choices", "note"),
    [
        (WALL, 200, [50], {}, None),
        (GRASS, 90, [50], {}, None),
        (GRASS, 200, [50], {"domain": "video"}, None),
        (GRASS, 200, [], {}, "told of no event"),
    ],
)
def test_anything_else_is_cut_as_any_video(tmp_path, colour, seconds, roars, choices, note):
    with with_encoder():
        story = storyreel.analyse(filmed(tmp_path / "long.mkv", colour, roars, seconds), **choices)
    assert story.timeline.domain.name == "video"
    assert [note in line for line in story.timeline.notes] == [True] * bool(note)


def test_a_transcript_beside_a_match_is_its_commentary(tmp_path):
    said = write_vtt(tmp_path / "said.vtt", commentary([("goal", 100, "Novak")], 200))
    timeline = storyreel.analyse(filmed(tmp_path / "match.mkv", roars=[101]), transcript=said).timeline
    [found] = [event for event in timeline.events if event.type == "goal" and not event.is_suspected]
    assert abs(found.middle - 100) < 5
    assert (found.score, "the score is not known" in timeline.notes[-1]) == ("", True)


def test_a_scoreboard_alone_gives_the_goals_the_sides_and_the_score(tmp_path, monkeypatch):
    def lines(time):
        return {1: f"{int(time) // 60:02}:{int(time) % 60:02} HAR {int(time > 220)}-{int(time > 100)} MIL"}

    scoreboards.stand_in(monkeypatch)
    video = scoreboards.coded_broadcast(tmp_path / "match.mp4", 320, lines)
    plan = storyreel.cut(video, profile=Profile(team="Millbrook United"))
    assert plan.title == "HAR 1-1 MIL"
    assert [(e.team, e.score) for clip in plan.clips for e in clip.events] == [
        ("MIL", "HAR 0-1 MIL"),
        ("HAR", "HAR 1-1 MIL"),
    ]
    assert not [note for note in plan.notes if "not in this recording" in note]
    assert [event.type for event in analysis.detect(video).events] == ["goal", "goal"]


def test_detect_asks_for_the_domain_of_what_is_no_match(tmp_path):
    with pytest.raises(StoryreelError, match="which events to look for"):
        analysis.detect(filmed(tmp_path / "long.mkv", WALL))


def test_a_goal_that_was_heard_stands_only_if_the_scoreboard_agrees_or_was_not_there():
    fused = fuse(
        heard(20, 300, 600, 995), [shown(60, 600, 0, 0), shown(606, 1000, 0, 1), scored(585, 606, "MIL")]
    )
    assert [(event.middle, event.team) for event in fused.events] == [(600, "MIL"), (995, None)]
    assert fused.teams == ("HAR", "MIL")


def test_a_recording_that_joins_late_counts_on_from_the_first_score_shown():
    fused = fuse(heard(600), [shown(0, 600, 2, 0), shown(606, 1000, 2, 1), scored(585, 606, "MIL")])
    assert (fused.scores[-1].text, score_notes(fused)) == ("HAR 2-1 MIL", [])


def test_goals_that_were_not_found_are_owned_up_to():
    [note] = score_notes(fuse(heard(), [shown(0, 600, 0, 0), shown(700, 1000, 3, 0)]))
    assert "ends at HAR 3-0 MIL" in note


def test_a_feed_is_never_overruled_by_a_scoreboard():
    fused = fuse(match(goal(300)), [shown(0, 1000, 0, 0)])
    assert (len(fused.events), fused.scores[-1].text) == (1, "Home 1-0 Away")


@pytest.mark.parametrize(
    ("name", "goals"), [("Harbour Town", [1, 0]), ("Millbrook", [0, 1]), ("Leeds", [0, 0])]
)
def test_a_viewer_names_a_side_in_full(name, goals):
    seen = [shown(0, 90, 0, 0), scored(80, 95, "HAR"), scored(180, 195, "MIL"), shown(195, 300, 1, 1)]
    index = EventIndex(fuse(heard(), seen))
    assert index.of_team(name).tolist() == index.about(f"{name} goals").tolist() == list(map(bool, goals))


def test_with_a_ticker_only_the_minutes_that_matter_are_listened_to():
    kinds = ["goal", "foul", "booking", "corner", "shot"]
    rough = [Event(kind, 300.0 * row, precision=60) for row, kind in enumerate(kinds, 1)]
    spans = detector.SpeechDetector(Options()).spans(Recording(), match(*rough, goal(2000)))
    assert [round((span.start + span.end) / 2 / 300) for span in spans] == [1, 3, 5]
    assert all(60 < span.seconds <= 100 for span in spans)


def test_with_no_speech_model_a_ticker_is_cut_without_it_and_says_so(tmp_path, monkeypatch):
    def offline(*arguments):
        raise ModelUnavailableError("cannot download it")

    speech.stand_in(monkeypatch)
    monkeypatch.setattr(detector, "prepared_model", offline)
    (ticker := tmp_path / "ticker.csv").write_text("time,type,team\n2',goal,Home\n")
    sound = speech.talk(tmp_path / "match.wav", np.arange(60, 120, 0.5), seconds=200)
    timeline = storyreel.analyse(sound, ticker, kickoff={1: 0}).timeline
    assert [event.type for event in timeline.events] == ["goal"]
    assert timeline.notes == ("The speech was not used: cannot download it.",)


def test_a_goal_cannot_come_after_the_score_has_changed():
    late = Observation("commentary", "goal", Span(1, 108, 112), about=0)
    change = Observation("scoreboard", "goal", Span(1, 85, 106), is_aftermath=True)
    [placed] = fuse(fuse(match(goal(60, precision=60)), [late]), [change]).events
    assert placed.possible == change.span


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clip", "second"), [("eng_fra_goal_score_change", 0.5), ("eng_fra_goal2", 6), ("aguero_goal_replay", 5)]
)
def test_a_real_goal_is_placed_in_its_minute(data, tmp_path, clip, second):
    (ticker := tmp_path / "ticker.csv").write_text("time,type\n1',goal\n")
    [found] = storyreel.analyse(data / f"clips/soccer/{clip}.mp4", ticker, kickoff={1: 0}).timeline.events
    assert abs(found.middle - second) <= 3
