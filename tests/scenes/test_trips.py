"""One reel of a folder, or of several videos with no feed."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.media import make_video
from support.reels import plan_of
from support.scenes import scene_video, story_of, with_encoder

from storyreel import Profile, StoryreelError, load_plan
from storyreel.batch import Match, run_batch
from storyreel.exports.summary import clip_rows
from storyreel.pipeline.inputs import split_inputs
from storyreel.video.order import chunks_in_order
from storyreel.video.probe import probe
from storyreel.video.recording import Recording

FILMED = ["z.mp4", "portrait.mov", "short.mp4", "A.MP4"]


def filmed_at(time, turn=0):
    def prepare(container):
        container.metadata["creation_time"] = time
        container.streams.video[0].set_display_rotation(turn)

    return prepare


@pytest.fixture(scope="module")
def trip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trips") / "Lisbon 2.0"
    (folder / "day 2").mkdir(parents=True)
    (folder / ".previews").mkdir()
    scene_video(folder / "z.mp4", [("a meadow", 30)], prepare=filmed_at("2026-07-01T09:00:00Z"))
    scene_video(folder / "portrait.mov", [("the sea", 5)], prepare=filmed_at("2026-07-01T10:00:00Z", 90))
    scene_video(folder / "short.mp4", [("a fire", 2)], prepare=filmed_at("2026-07-01T11:00:00Z"))
    scene_video(folder / "day 2" / "A.MP4", [("a desert", 6)], prepare=filmed_at("2026-07-02T08:00:00Z"))
    scene_video(folder / "pocket.mp4", [("black", 5)])
    scene_video(folder / ".previews" / "small.mp4", [("a fire", 4)])
    make_video(folder / "memo.mp4", 1, draw=None)
    shutil.copy(folder / "z.mp4", folder / "z copy.mp4")
    for name in ("photo.jpg", "z.srt", "z.LRV", "._z.mp4", "notes.txt", "broken.mp4"):
        (folder / name).write_bytes(b"other")
    return folder


def files_of(plan):
    return list(dict.fromkeys(Path(clip.video).name for clip in plan.clips))


@pytest.mark.parametrize("length", [None, 11, 14.5, 25, 42])
def test_every_file_is_shown_in_order_of_filming(trip, length):
    plan = story_of(trip).plan(length=length)
    assert files_of(plan) == FILMED and plan.title == "Lisbon 2.0"
    assert 0.98 * plan.length <= plan.seconds <= plan.length
    assert all(clip.seconds > 2.999 or clip.video.endswith("short.mp4") for clip in plan.clips)
    assert all(0 <= clip.video_start < clip.video_end <= probe(clip.video).duration for clip in plan.clips)


def test_what_is_left_out_is_named(trip):
    plan = story_of(trip).plan(length=6)
    notes = " ".join(plan.notes)
    for told in ("broken.mp4 is left out: not a video", "copy of z.mp4", "memo.mp4", "0:05 of pocket.mp4"):
        assert told in notes
    missing = next(note for note in plan.notes if note.startswith("Nothing is shown of"))
    assert all((name in missing) != (name in files_of(plan)) for name in FILMED)
    assert str(trip.parent) not in notes and "File" in clip_rows(plan)[0]


def test_words_choose_among_the_files(trip):
    story = story_of(trip)
    assert files_of(story.plan(Profile(prefer=("sea",)), 4)) == ["portrait.mov"]
    assert "short.mp4" in files_of(story.plan(Profile(prefer=("fire",)), 5))
    assert "z.mp4" not in files_of(story.plan(Profile(avoid=("meadow",)), 20))


def test_the_reel_lies_as_most_clips_do_and_is_not_cut_again(trip, tmp_path):
    folder = shutil.copytree(trip, tmp_path / "trip")
    make_video(folder / "large.mp4", 3, 10, (128, 192), sound=None)
    plan = story_of(folder).plan(length=15)
    reel = probe(plan.save(folder / "best.mp4"))
    assert reel.size == (96, 64) and reel.duration == pytest.approx(15, abs=0.11)
    assert story_of(folder).plan(length=15).clips == plan.clips


def test_several_videos_are_a_trip_and_a_batch_takes_a_folder(trip, tmp_path):
    videos = [trip / "short.mp4", trip / "z.mp4"]
    assert files_of(story_of(videos).plan(length=8)) == ["z.mp4", "short.mp4"]
    (tmp_path / "fans.csv").write_text("name,length,prefer\nAda,12,\nBo,4,the sea\n")
    with with_encoder():
        run_batch(Match([trip]), tmp_path / "fans.csv", tmp_path / "out", format="json")
    assert [files_of(load_plan(tmp_path / "out" / f"{name}.json")) for name in ("Ada", "Bo")] == [
        FILMED,
        ["portrait.mov"],
    ]


def test_a_folder_with_no_video_is_refused(tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"broken")
    with pytest.raises(StoryreelError, match=r"no video to cut .* a\.mp4 is left out"):
        story_of(tmp_path)


def clips_named(folder, names):
    return [make_video(folder / name, 0.2 + n / 10, 10, (32, 32), sound=None) for n, name in enumerate(names)]


@pytest.mark.parametrize(
    ("names", "hours"),
    [
        (["VID_20260701_090000.mp4", "PXL_20260701_100000123.mp4", "2026-07-02 08.00.00.mov"], None),
        (["walk.mp4", "beach.mp4", "dinner.mp4"], [1, 2, 3]),
        (["beach.mp4", "dinner.mp4", "walk.mp4"], [3.0002, 3.0001, 3]),
        (["IMG_9.mov", "IMG_10.mov", "IMG_11.mov"], [3, 1, 2]),
    ],
    ids=["dates in names", "dates of files", "dates of copying", "numbers"],
)
def test_without_tags_the_order_comes_from_names_and_dates(tmp_path, names, hours):
    videos = clips_named(tmp_path, names)
    for video, hour in zip(videos, hours or (), strict=False):
        os.utime(video, (0, 1.7e9 + hour * 3600))
    assert split_inputs(tmp_path, None)[0] == videos


@given(st.sets(st.integers(0, 120), min_size=2), st.sampled_from(["p{}.mp4", "match ({}).MOV", "{}/v.ts"]))
def test_a_shells_listing_of_chunks_is_put_in_their_order(numbers, name):
    chunks = [Path(name.format(number)) for number in sorted(numbers)]
    assert chunks_in_order(sorted(chunks, key=str), None) == chunks


@pytest.mark.parametrize(
    "names",
    [
        ["GH010007.MP4", "GH020007.MP4", "GH010008.MP4"],
        ["GOPR0007.MP4", "GP010007.MP4", "GOPR0008.MP4"],
        ["match.mp4", "match (2).mp4", "match (10).mp4"],
        ["derby GX010042.MP4", "derby GX020042.MP4", "derby GX010043.MP4"],
        ["MOV009.MOD", "MOV00A.MOD", "MOV010.MOD"],
        ["p2.mp4", "p10.mp4", "p11 end.mp4"],
        ["first half 2.mp4", "first half 10.mp4", "second half 1.mp4"],
    ],
)
def test_cameras_own_ways_of_numbering(names):
    assert [chunk.name for chunk in chunks_in_order(sorted(map(Path, names)), None)] == names


def test_a_counter_that_wraps_round_yields_to_the_cameras_dates(tmp_path):
    chunks = [tmp_path / name for name in ("DJI_0998.MP4", "DJI_0999.MP4", "DJI_0001.MP4")]
    for chunk in chunks:
        chunk.touch()
    assert chunks_in_order(sorted(chunks), lambda chunk: 1e9 + chunks.index(chunk)) == chunks
    assert chunks_in_order(chunks[:2], lambda chunk: 1e9 - chunks.index(chunk)) == chunks[:2]


def test_a_listing_leaves_out_a_reel_but_not_a_trimmed_half(tmp_path):
    half = make_video(tmp_path / "second.mp4", 8, size=(32, 32), sound=None)
    reel = plan_of((half, 0, 1), (half, 4, 5)).save(tmp_path / "best.mp4")
    trimmed = plan_of((half, 0, 4)).save(tmp_path / "first.mp4")
    (tmp_path / "events.csv").write_text("time,type\n3,goal\n")
    assert split_inputs([reel, trimmed, half], tmp_path / "events.csv")[0] == [trimmed, half]
    assert split_inputs([half, reel], tmp_path / "events.csv")[0] == [half, reel]


def test_an_order_that_was_chosen_is_kept():
    for names in (
        ["half2.mp4", "half1.mp4"],
        ["early10.mp4", "late2.mp4"],
        ["First.mp4", "Second.mp4", "extra.mp4"],
    ):
        assert [chunk.name for chunk in chunks_in_order(list(map(Path, names)), None)] == names


def test_chunks_with_a_feed_are_one_match_and_a_trip_is_not_taken_for_one(trip, tmp_path):
    chunks = [make_video(tmp_path / f"p{n}.mp4", 20 + n, 5, (32, 32), sound=None) for n in (1, 2, 10)]
    (tmp_path / "events.csv").write_text("time,type\n33,goal\n")
    for videos in (sorted(chunks), tmp_path, sorted(chunks)):
        plan = story_of(videos, events=tmp_path / "events.csv").plan(length=9)
        assert files_of(plan) == ["p2.mp4"] and plan.clips[0].video_start < 12 < plan.clips[0].video_end
    reel = plan.save(tmp_path / "p1.reel.mp4")
    assert split_inputs(sorted([*chunks, reel]), tmp_path / "events.csv")[0] == chunks
    assert Recording(chunks).is_in_long_parts and not Recording(split_inputs(trip, None)[0]).is_in_long_parts
