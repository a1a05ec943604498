"""Recordings that are sound, but are not what they seem."""

import shutil

import av
import numpy as np
import pytest
from support.media import beeps, frame_numbers, make_video, read_frames, read_wave, tone
from support.reels import beep_errors, frames_asked, plan_of, render

from storyreel import StoryreelError
from storyreel.video.frames import picture
from storyreel.video.probe import probe

pytestmark = pytest.mark.filterwarnings("error")

RANGES = [(0.4, 1.6), (2.28, 4.2), (5.04, 5.88)]


def joined(folder, *parts):
    data = [make_video(folder / "part.ts", sound=None, **part).read_bytes() for part in parts]
    (folder / "joined.ts").write_bytes(b"".join(data))
    return folder / "joined.ts"


@pytest.mark.parametrize(
    "parts",
    [
        [(4, 10), (4, 10)],
        [(2, 10), (30, 10)],
        [(30, 10), (1, 10)],
        [(4, 5000), (4, 1)],
        [(31, 10), (30, 40.6)],
    ],
    ids=["half-way", "early", "late", "far back", "a short step"],
)
def test_a_clock_that_is_reset_is_refused(tmp_path, parts):
    video = joined(
        tmp_path, *({"seconds": seconds, "start": start, "size": (32, 32)} for seconds, start in parts)
    )
    with pytest.raises(StoryreelError, match=r"clock is reset.*remux"):
        render(video, [(0, 1)])


@pytest.mark.parametrize("suffix", [".mkv", ".flv"])
def test_other_files_that_are_joined_byte_by_byte_are_refused(tmp_path, suffix):
    first, second = (make_video(tmp_path / f"{n}{suffix}", n, sound=None) for n in (6, 10))
    assert frame_numbers(render(first, RANGES)) == frames_asked(RANGES)
    header = 13 * (suffix == ".flv")
    first.write_bytes(first.read_bytes() + second.read_bytes()[header:])
    with pytest.raises(StoryreelError, match="clock is reset after 0:06"):
        probe(first)


def test_one_damaged_timestamp_is_no_reset(tmp_path):
    video = joined(tmp_path, {"seconds": 6, "start": 100})
    data = bytearray(video.read_bytes())
    header = data.index(b"\0\0\1\xe0", len(data) * 3 // 4)
    data[header + 11] = data[header + 16] = 1
    video.write_bytes(data)
    assert frame_numbers(render(video, RANGES[:1])) == frames_asked(RANGES[:1])


@pytest.mark.parametrize("later", [{"options": {"x264-params": "sar=3/4"}}, {"size": (120, 96)}])
def test_a_picture_that_changes_its_shape_is_boxed(tmp_path, later):
    video = joined(tmp_path, {"seconds": 2, "start": 10}, {"seconds": 2, "start": 12, **later})
    reel = probe(render(video, [(1.2, 3.4)]))
    wide, boxed = picture(reel, 0.78), picture(reel, 0.82)
    assert wide[80, 4, 0] > 150 and boxed[:, :16].max() < 8 and boxed[80, 24, 0] > 150


def test_a_stream_that_refreshes_gradually(tmp_path):
    video = make_video(tmp_path / "a.mkv", 6, options={"x264-params": "intra-refresh=1"})
    assert frame_numbers(render(video, RANGES)) == frames_asked(RANGES)


def test_an_mp4_without_times_of_showing(tmp_path):
    video = make_video(tmp_path / "a.mp4", 6, options={"x264-params": "b-adapt=0"})
    video.write_bytes(b"free".join(video.read_bytes().rsplit(b"ctts", 1)))
    reel = render(video, RANGES)
    times, numbers = zip(*read_frames(reel), strict=True)
    assert list(numbers) == frames_asked(RANGES) and np.allclose(np.diff(times), 0.04)
    assert beep_errors(reel, RANGES).max() < 0.002
    assert frame_numbers(render(video, [(0, 6)])) == list(range(150))


@pytest.mark.parametrize("more", ["", ":radl=2:min-keyint=25:scenecut=0"])
def test_hevc_with_closed_gops_is_not_called_damaged(tmp_path, more):
    options = {"x265-params": f"log-level=none:pools=none:open-gop=0{more}", "preset": "ultrafast"}
    video = make_video(tmp_path / "a.mp4", 6, codec="libx265", options=options, sound=None)
    assert frame_numbers(render(video, RANGES)) == frames_asked(RANGES)


def described(container):
    container.streams.audio[0].disposition = av.stream.Disposition.visual_impaired


@pytest.mark.parametrize(
    ("name", "first", "prepare"),
    [
        ("a.mkv", np.zeros_like, None),
        ("a.ts", tone, described),
        (
            "a.mkv",
            tone,
            lambda container: container.streams.audio[0].metadata.update(title="Audio Description"),
        ),
        ("a.mkv", lambda times: tone(times) / 1000, None),
        ("a.mkv", lambda times: tone(times) * (times < 0.05), None),
    ],
    ids=["silent", "flagged", "titled", "hiss", "click"],
)
def test_a_silent_or_describing_track_is_passed_over(tmp_path, name, first, prepare):
    video = make_video(tmp_path / name, 3, sound=[first, beeps], prepare=prepare)
    assert probe(video).track() == probe(video).track(2)
    wave, rate = read_wave(render(video, [(0.5, 2.5)]))
    assert np.abs(wave).max() > 0.4 and np.abs(wave[: rate // 3]).max() < 0.01


@pytest.mark.parametrize("title", ["Main mix (ad-free)", "AD Alcorcón v Getafe", "English, no description"])
def test_a_title_that_only_sounds_like_a_description(tmp_path, title):
    def titled(container):
        container.streams.audio[0].metadata.update(title=title)

    source = probe(make_video(tmp_path / "a.mkv", 3, sound=[tone, beeps], prepare=titled))
    assert source.track() == source.track(1)


def test_a_first_track_that_begins_quietly_is_kept(tmp_path):
    video = make_video(tmp_path / "a.mkv", 8, sound=[lambda times: tone(times) * (times > 6), beeps])
    assert probe(video).track() == probe(video).track(1)


def test_channels_with_no_labels(tmp_path):
    video = make_video(tmp_path / "a.mov", 6, audio_codec="pcm_s16le", layout="FL+FR+TFL+WL")
    data = bytearray(video.read_bytes())
    for at in range(4):
        label = data.rfind(b"chan") + 20 + 20 * at
        data[label : label + 4] = bytes(4)
    video.write_bytes(data)
    assert beep_errors(render(video, RANGES), RANGES).max() < 0.002


@pytest.mark.parametrize("suffix", [".mp4", ".m3u8"])
@pytest.mark.parametrize("change", ["emptied", "replaced", "removed"])
def test_a_source_that_changes_during_a_render(tmp_path, change, suffix):
    video = make_video(tmp_path / "a.mp4", 20, 5, (32, 32), gop=5, sound=None)
    other = make_video(tmp_path / "b.mp4", 30, 5, (32, 32), gop=7, sound=None).read_bytes()

    def meddle(stage, done):
        video.write_bytes(other if change == "replaced" else b"")
        if change == "removed":
            video.unlink()

    with pytest.raises(StoryreelError, match="changed or removed while"):
        plan_of((video, 0.4, 19)).save(tmp_path / f"reel{suffix}", meddle)
    assert not list(tmp_path.glob("*reel*"))


def test_a_recording_that_is_still_growing_can_be_rendered(tmp_path):
    whole = make_video(tmp_path / "whole.ts", 6, sound=None)
    video = tmp_path / "live.ts"
    video.write_bytes(whole.read_bytes()[: whole.stat().st_size // 376 * 188])
    size = video.stat().st_size

    def grow(stage, done):
        with video.open("r+b") as file, whole.open("rb") as more:
            file.seek(size), more.seek(size)
            shutil.copyfileobj(more, file)

    assert frame_numbers(plan_of((video, 0.4, 2)).save(tmp_path / "reel.mp4", grow)) == list(range(10, 50))


def test_sound_alone_names_damage_in_which_a_clip_begins(tmp_path):
    video = make_video(tmp_path / "a.mp4", 12, sound=tone)
    with av.open(video) as container:
        lost = [(p.pos, p.size) for p in container.demux(audio=0) if p.size and 3 < p.pts * p.time_base < 7]
    data = bytearray(video.read_bytes())
    for at, size in lost:
        data[at : at + size] = bytes(size)
    video.write_bytes(data)
    with pytest.warns(UserWarning, match="from 0:05 to 0:0[78]"):
        plan_of((video, 5, 10)).save(tmp_path / "reel.m4a")
