import numpy as np
import pytest
from support.footage import goal, match
from support.media import make_video

from storyreel.core.event import Event
from storyreel.core.progress import silent
from storyreel.detectors import observe
from storyreel.pipeline.evidence import aligned
from storyreel.pipeline.options import Options
from storyreel.timeline.fusion import fuse
from storyreel.video.container import open_media
from storyreel.video.probe import probe
from storyreel.video.recording import Recording
from storyreel.video.sound import read_sound


def listened(videos, timeline, kickoff=0, audio_track=None):
    options = Options(kickoff={1: kickoff})
    recording, _ = aligned(Recording(videos, audio_track), timeline, options)
    return fuse(timeline, observe("crowd", recording, timeline, options, silent)).events


@pytest.fixture
def heard(tmp_path):
    """The events once three minutes of crowd have been heard, whose swells are (time, gain, seconds)."""

    def listen(swells, *events, files=1):
        def crowd(times):
            gains = [gain * ((times >= at) & (times < at + seconds)) for at, gain, seconds in swells]
            level = 0.02 * np.max([1 + 0.15 * np.sin(times), *gains], axis=0)
            return level * np.random.default_rng(int(times[0])).standard_normal(len(times))

        def part(number):
            settings = {"draw": None, "audio_codec": "pcm_s16le", "sample_rate": 8000}
            seconds = 180 // files
            return make_video(
                tmp_path / f"{number}.wav", seconds, sound=lambda t: crowd(t + number * seconds), **settings
            )

        return listened([part(number) for number in range(files)], match(*events))

    return listen


def minute(kind, start=60, team="Home", **fields):
    return Event(kind, start, precision=60, team=team, **fields)


def placed_at(event, time):
    return event.precision <= 5 and event.time <= time <= event.latest


@pytest.mark.parametrize("time", [60.5, 88, 119.5])
def test_a_roar_places_a_goal_and_its_group_within_the_minute(heard, time):
    scored, assist = heard([(time, 5, 8)], minute("goal", group=1), minute("assist", group=1), files=2)
    assert placed_at(scored, time)
    assert placed_at(assist, time)
    assert (scored.clock, scored.score) == ("2'", "Home 1-0 Away")


@pytest.mark.parametrize(
    "swells",
    [
        [],
        [(90, 2, 8)],
        [(90, 8, 0.6)],
        [(90 + word / 2, 8, 0.35) for word in range(20)],
        [(75, 5, 8), (105, 5, 8)],
        [(30, 5, 8)],
    ],
    ids=["steady", "faint", "a whistle", "a commentator", "two roars", "another minute"],
)
def test_without_one_clear_rise_the_minute_stays(heard, swells):
    [scored] = heard(swells, minute("goal"))
    assert (scored.time, scored.precision) == (60, 60)


def test_events_of_one_minute_keep_their_order(heard):
    kinds = ["corner", "shot", "foul", "goal", "substitution"]
    events = heard([(70, 3, 4), (100, 6, 8)], *map(minute, kinds))
    assert [event.type for event in events] == kinds
    corner, shot, foul, scored, change = events
    assert placed_at(shot, 70)
    assert placed_at(scored, 100)
    assert (corner.time, corner.latest) == (60, shot.latest)
    assert (foul.time, foul.latest) == (shot.time, scored.latest)
    assert (change.time, change.latest) == (scored.time, 120)


def test_one_roar_goes_to_the_goal_and_not_to_the_same_sides_shot(heard):
    shot, scored = heard([(100, 6, 8)], minute("shot"), minute("goal"))
    assert placed_at(scored, 100)
    assert shot.time == 60


def test_a_home_chance_is_not_taken_for_a_silent_away_goal(heard):
    _, scored = heard([(70, 4, 5)], minute("shot"), minute("goal", team="Away"))
    assert scored.precision == 60


def test_a_rise_at_the_turn_of_the_minute_is_left_alone_when_both_sides_could_claim_it(heard):
    events = heard([(121, 4, 5)], minute("goal", team="Away"), minute("shot", 120))
    assert [event.precision for event in events] == [60, 60]


def test_a_near_miss_is_louder_than_a_tame_shot_and_exact_times_stay(heard):
    near, tame, scored = heard([(31, 3, 4), (150, 8, 8)], Event("shot", 30), Event("shot", 90), goal(149))
    assert [event.time for event in (near, tame, scored)] == [30, 90, 149]
    assert tame.number("crowd") < 0.15 < 0.4 < near.number("crowd") < scored.number("crowd") == 1


def test_the_start_of_the_sound_is_no_roar(tmp_path):
    video = make_video(tmp_path / "late.wav", 70, draw=None, sound=np.sin, audio_codec="pcm_s16le")
    timeline = match(minute("goal", 0))
    [scored] = listened([video], timeline, -20)
    assert scored.precision == 60


def test_the_chosen_sound_track_is_the_one_that_is_heard(tmp_path):
    def crowd(roar):
        noise = np.random.default_rng(0).standard_normal
        return lambda t: 0.02 * (1 + 5 * ((t >= roar) & (t < roar + 8))) * noise(len(t))

    settings = {"draw": None, "audio_codec": "pcm_s16le", "sample_rate": 8000}
    video = make_video(tmp_path / "two.mkv", 130, sound=[crowd(70), crowd(100)], **settings)
    for track, roar in ((None, 70), (2, 100), (1, 70)):
        assert placed_at(listened([video], match(minute("goal")), audio_track=track)[0], roar)


@pytest.mark.parametrize("roar", [None, 25, 44])
def test_a_roar_is_told_from_real_commentary_over_ordinary_play(data, tmp_path, roar):
    rate, source = 16000, probe(data / "clips/soccer/broadcast_wide_26s.mp4")
    with open_media(source.path) as container:
        [play], _ = read_sound(container, source, source.track(), 0, 20 * rate, rate, 1)
    sound = np.concatenate([play, play[::-1]] * 2)
    if roar:
        swell = np.random.default_rng(0).standard_normal(8 * rate)
        sound[roar * rate : (roar + 8) * rate] += 2.5 * play.std() * swell
    video = make_video(
        tmp_path / "match.wav",
        75,
        draw=None,
        sound=lambda times: sound[np.round(times * rate).astype(int)].clip(-1, 1),
        audio_codec="pcm_s16le",
        sample_rate=rate,
    )
    [scored] = listened([video], match(minute("goal", 0)))
    if roar:
        assert placed_at(scored, roar)
        assert scored.number("crowd") > 0.6
    else:
        assert scored.precision == 60
        assert 0 < scored.number("crowd") < 0.5
