import shutil

import numpy as np
import pytest
from support.media import make_video, number_in
from support.scenes import ColourEncoder, scene_video, story_of

from storyreel import StoryreelError
from storyreel.detectors.shots import samples, sampling
from storyreel.detectors.shots.sampling import Sampler, pictures
from storyreel.detectors.shots.thumbnails import representatives, thumbnail
from storyreel.storage import cache
from storyreel.storage.cache import cache_folder
from storyreel.video.frame_index import FrameIndex
from storyreel.video.probe import probe
from storyreel.video.scenes.model import SceneModel


@pytest.fixture(scope="module")
def long_trip(tmp_path_factory):
    script = [("a fire", 17), ("a meadow", 18), ("the sea", 19), ("a desert", 21), ("a fire", 25)]
    return scene_video(tmp_path_factory.mktemp("trip") / "trip.mp4", script, scene_cuts=False)


def look(video, **settings):
    encoder = ColourEncoder()
    return samples.sample_video(probe(video), encoder, **settings), encoder.pictures


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("sparse.mp4", {"gop": 100}),
        ("one keyframe.mkv", {"gop": 1000}),
        ("open.mp4", {"gop": 50, "options": {"x264-params": "open-gop=1"}}),
        ("refresh.mp4", {"gop": 15, "options": {"x264-params": "intra-refresh=1"}}),
        ("late.ts", {"gop": 50, "start": 1000}),
        ("old.mpg", {"gop": 12, "codec": "mpeg2video", "rate": 25}),
        ("intra.avi", {"codec": "mjpeg", "pixel_format": "yuvj420p"}),
    ],
)
def test_each_sample_is_the_frame_at_its_time(tmp_path, name, settings):
    settings = {"rate": 10, **settings}
    index = FrameIndex.of(probe(make_video(tmp_path / name, 14, sound=None, **settings)))
    found = dict(pictures(index, Sampler(index).choose(0, 14), 128))
    times = index.times[sorted(found)]
    assert np.diff([0, *times, 14]).max() <= 4.01
    assert [number_in(found[row]) for row in sorted(found)] == [
        round(time * settings["rate"]) for time in times
    ]


def test_a_long_video_skips_the_last_step_before_each_keyframe(tmp_path, monkeypatch):
    index = FrameIndex.of(probe(make_video(tmp_path / "match.mp4", 20, 10, sound=None, gop=80)))
    assert len(Sampler(index).choose(0, 16)) == 8
    monkeypatch.setattr(sampling, "LONG_VIDEO", 20)
    assert index.times[Sampler(index).choose(0, 16)] == pytest.approx([1, 3, 5, 9, 11, 13], abs=0.11)


def test_dense_keyframes_are_all_that_is_decoded(long_trip):
    index = FrameIndex.of(probe(long_trip))
    assert index.is_key[Sampler(index).choose(0, 100)].mean() > 0.9


def test_like_pictures_share_an_embedding_but_a_small_arrival_does_not():
    room = np.random.default_rng(0).integers(100, 140, (224, 224, 3), np.uint8)
    visited = room.copy()
    visited[150:190, 20:60] = 10
    chosen, shares = representatives(
        [thumbnail(each) for each in (room, room, visited, room)], np.arange(4) * 2.0, 1
    )
    assert sorted(chosen) == [0, 2]
    assert shares[2, chosen.index(2)] == 1


def test_a_copy_is_not_looked_at_again_but_a_changed_file_is(long_trip, tmp_path):
    first, embedded = look(long_trip)
    copy = shutil.copy(long_trip, tmp_path / "copy.mp4")
    second, again = look(copy)
    assert embedded and not again
    assert all(map(np.array_equal, first, second))
    scene_video(copy, [("the sea", 6)])
    assert look(copy)[0].times.max() < 6


def test_an_interrupted_or_damaged_analysis_resumes_to_the_same_result(long_trip, monkeypatch):
    whole, embedded = look(long_trip)
    shutil.rmtree(cache_folder() / "analyses")
    monkeypatch.setattr(samples, "MOST_WORKERS", 1)

    def interrupt(stage, done):
        if done >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        look(long_trip, progress=interrupt)
    next(cache_folder().glob("analyses/*/0.npz")).write_bytes(b"PK broken")
    resumed, rest = look(long_trip)
    assert 0 < rest < embedded
    assert all(map(np.array_equal, whole, resumed))


def test_only_the_parts_around_ranges_are_looked_at(long_trip):
    assert look(long_trip, ranges=[(50, 55)])[0].times.tolist() == pytest.approx(range(30, 60, 2), abs=1)


def test_the_cache_drops_its_oldest_analyses(long_trip, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "LARGEST_CACHE", 1)
    look(long_trip)
    short = scene_video(tmp_path / "short.mp4", [("the sea", 6)])
    look(short)
    assert len(list(cache_folder().glob("analyses/*"))) == 1
    assert look(short)[1] == 0


def test_a_damaged_stretch_does_not_stop_the_rest(tmp_path):
    video = scene_video(tmp_path / "tape.ts", [("a fire", 20), ("a meadow", 20), ("the sea", 20)], False)
    content = bytearray(video.read_bytes())
    third = len(content) // 3
    content[third : 2 * third] = bytes(third)
    video.write_bytes(content)
    story = story_of(video)
    assert [span.seconds > 12 for span in story.valuer.ranker.usable] == [True, True]
    assert any("unreadable" in note for note in story.plan().notes)


@pytest.mark.parametrize(
    ("content", "message"), [('{"version": 9}', "newer"), ("{}", "not a model"), ("[", "not a model")]
)
def test_a_wrong_model_file_is_refused(tmp_path, content, message):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(StoryreelError, match=message):
        SceneModel.load(tmp_path / "model.json")
