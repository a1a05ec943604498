import numpy as np
import pytest
from support.media import make_video, tone
from support.scenes import ColourEncoder, scene_video, seconds_within, story_of, with_encoder

from storyreel import Profile, StoryreelError
from storyreel.exports.theme_sheet import write_sheet
from storyreel.training.videos import holds_bare_videos, train_on_videos
from storyreel.video.probe import probe

TRIP = [("a fire", 9.3), ("a meadow", 14.4), ("the sea", 8.6), ("a desert", 7.7)]
CUTS = [9.3, 23.7, 32.3]


@pytest.fixture(scope="module", params=[True, False], ids=["keyframes at cuts", "keyframes every 2 s"])
def trip(request, tmp_path_factory):
    return scene_video(tmp_path_factory.mktemp("trip") / "trip.mp4", TRIP, request.param)


@pytest.mark.parametrize("length", [3, 5, 8])
def test_words_pick_their_scene_and_fill_the_length(trip, length):
    plan = story_of(trip).plan(Profile(prefer=("waves on the sea",)), length)
    assert seconds_within(plan, 23.7, 32.3) == pytest.approx(length, rel=0.02) == plan.seconds
    assert plan.clips[0].reason == 'Matches "waves on the sea"'


def test_several_preferences_score_by_their_maximum(trip):
    story = story_of(trip)
    plan = story.plan(Profile(prefer=("fire", "sea")), 17)
    assert seconds_within(plan, 0, 9.3) > 7.5 and seconds_within(plan, 23.7, 32.3) > 7.5


def test_each_wish_gets_a_clip_or_a_note(trip):
    story, wishes = story_of(trip), Profile(prefer=("meadow", "desert", "fire"))
    plan = story.plan(wishes, 9.5)
    assert {clip.reason for clip in plan.clips} == {f'Matches "{wish}"' for wish in wishes.prefer}
    assert sum("is not shown" in note for note in story.plan(wishes, 7).notes) == 1


def test_with_no_wish_the_longest_scene_is_in(trip):
    assert seconds_within(story_of(trip).plan(length=4), 9.3, 23.7) >= 3


def test_what_is_avoided_stays_out_even_when_there_is_room(trip):
    plan = story_of(trip).plan(Profile(avoid=("meadow",)), 60)
    assert seconds_within(plan, 9.31, 23.69) == 0
    assert plan.seconds > 25


@pytest.mark.parametrize("length", [7, 12.3, 20, 31, 39])
def test_no_clip_crosses_a_cut(trip, length):
    plan = story_of(trip).plan(length=length)
    assert not [clip for clip in plan.clips for cut in CUTS if clip.start + 0.01 < cut < clip.end - 0.01]
    assert length - 0.6 <= plan.seconds <= length
    assert min(clip.seconds for clip in plan.clips) >= 3 - 1e-6


def test_a_length_beyond_the_video_gives_all_of_it(trip):
    assert story_of(trip).plan(length=100).seconds == pytest.approx(40)


def test_words_that_match_nothing_are_reported_with_the_themes(trip):
    notes = story_of(trip).plan(Profile(prefer=("a dog",)), 10).notes
    assert notes[0].startswith('Nothing in the video clearly matches "a dog"')
    assert '"a meadow" (36%' in notes[1]


def test_themes_are_named_and_have_thumbnails(trip, tmp_path):
    from PIL import Image

    scenes = story_of(trip).valuer
    themes = {theme.name: theme for theme in scenes.themes()}
    assert set(themes) == {"a fire", "a meadow", "the sea", "a desert"}
    assert 23.7 <= themes["the sea"].time < 32.3
    write_sheet(probe(trip), scenes.themes(), tmp_path / "themes.png")
    red, green, _ = Image.open(tmp_path / "themes.png").getpixel((200, 100))
    assert green > red + 100  # The meadow is the largest, so it comes first.


def test_words_that_a_feed_lacks_are_looked_for_in_its_pictures(trip, tmp_path):
    (tmp_path / "feed.csv").write_text("time,type\n6,shot\n19,shot\n29,shot\n")
    with with_encoder():
        story = story_of(trip, events=tmp_path / "feed.csv")
        fire, meadow, sea = story.valuation(Profile(prefer=("fire",), avoid=("sea",)), 10).weights
    assert fire > 3 * meadow > 30 * sea


@pytest.mark.parametrize("flawed", ["black", "frozen a meadow", "blurred a meadow"])
def test_flawed_stretches_are_left_out_and_named(tmp_path, flawed):
    script = [("a meadow", 10.5), (flawed, 9), ("a meadow", 10.5)]
    plan = story_of(scene_video(tmp_path / "flawed.mp4", script)).plan(length=60)
    assert seconds_within(plan, 10.51, 19.49) == 0
    assert plan.seconds > 16
    assert any(note.startswith(f"Left out as {flawed.split()[0]}") for note in plan.notes)


def test_a_video_of_stills_is_not_all_thrown_away(tmp_path):
    video = scene_video(tmp_path / "slides.mp4", [("frozen a fire", 8), ("frozen the sea", 8)])
    assert seconds_within(story_of(video).plan(Profile(prefer=("sea",)), 5), 8, 16) == pytest.approx(5)


def test_a_wanted_shot_that_is_too_short_for_a_clip_is_shown_with_its_neighbour(tmp_path):
    video = scene_video(tmp_path / "glimpse.mp4", [("a fire", 10), ("the sea", 2), ("a meadow", 10)])
    assert seconds_within(story_of(video).plan(Profile(prefer=("sea",)), 4), 10, 12) == pytest.approx(2)


def test_a_scene_that_recurs_is_shown_once(tmp_path):
    script = [("a fire", 5), ("the sea", 5), ("a fire", 5), ("a meadow", 5), ("a fire", 5), ("a desert", 5)]
    plan = story_of(scene_video(tmp_path / "again.mp4", script)).plan(length=15)
    assert sum(seconds_within(plan, start, start + 5) for start in (0, 10, 20)) <= 5


def test_sound_raises_a_stretch(tmp_path):
    def curve(name, sound):
        return story_of(scene_video(tmp_path / name, TRIP, sound=sound)).valuer.ranker.curve()

    times, quiet = curve("quiet.mp4", None)
    _, loud = curve("loud.mp4", lambda times: tone(times) * ((times > 14) & (times < 20)))
    assert np.array_equal(loud > quiet + 0.1, (times > 14) & (times < 20))


@pytest.mark.parametrize("seconds", [0.1, 1, 2.5, 4])
def test_the_shortest_videos_are_taken_whole(tmp_path, seconds):
    video = scene_video(tmp_path / "short.mp4", [("a fire", seconds)])
    assert story_of(video).plan(length=10).seconds == pytest.approx(seconds)


def test_sound_alone_is_refused(tmp_path):
    with pytest.raises(StoryreelError, match="no picture"):
        story_of(make_video(tmp_path / "talk.m4a", 1, draw=None))


def test_a_model_learns_what_its_owner_keeps(tmp_path):
    for name, first in (("one", 0), ("two", 1), ("three", 3)):
        script = [(scene, 8) for scene, _ in TRIP[first:] + TRIP[:first]]
        scene_video(tmp_path / f"{name}.mp4", script)
        start = 8 * script.index(("the sea", 8))
        (tmp_path / f"{name}.cut.csv").write_text(f"start,end\n{start},{start + 8}\n")
    assert holds_bare_videos(tmp_path)
    model = tmp_path / "mine.json"
    with with_encoder():
        assert '"the sea"' in train_on_videos(tmp_path, model)
    plan = story_of(scene_video(tmp_path / "new.mp4", TRIP), model=model).plan(length=6)
    assert seconds_within(plan, 23.7, 32.3) == pytest.approx(6)

    other = ColourEncoder()
    other.fingerprint = "another"
    with pytest.raises(StoryreelError, match="another encoder"):
        story_of(tmp_path / "new.mp4", other, model=model)
    with pytest.raises(StoryreelError, match="one of the inputs"):
        train_on_videos(tmp_path, tmp_path / "one.cut.csv")
