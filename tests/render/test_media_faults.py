import shutil
import subprocess
import warnings
from dataclasses import replace

import av
import numpy as np
import pytest
from support.media import (
    beep_times,
    frame_numbers,
    make_video,
    number_in,
    numbered_picture,
    read_frames,
    read_wave,
    tone,
)
from support.reels import beep_errors, captions_of, chapters_of, frames_asked, plan_of, render

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Clip
from storyreel.render.captions import captions
from storyreel.render.proxy import write_proxy
from storyreel.video.frames import frames_between, picture, upright
from storyreel.video.probe import Colours, probe
from storyreel.video.sound import samples
from storyreel.video.tone_map import to_sdr


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("video") / "a.mp4", 8)


def test_times_come_from_timestamps(tmp_path):
    source = probe(make_video(tmp_path / "a.ts", 3, start=1000))
    assert (source.duration, source.rate, source.origin) == (3, 25, 1000)
    assert [time for time, _ in frames_between(source, 1.0, 1.1)] == [1.0, 1.04, 1.08]
    assert [time for time, frame in frames_between(source) if frame.key_frame] == [0, 1, 2]
    assert [number_in(picture(source, time)) for time in (0, 1.3, 99)] == [0, 32, 74]


def test_a_header_with_a_false_rate_or_no_duration(tmp_path):
    times = [number / 10 for number in range(30)]
    source = probe(make_video(tmp_path / "a.mkv", 3, 60, times=times, container_options={"live": "1"}))
    assert source.rate == 10 and source.duration == pytest.approx(3, abs=0.09)
    assert frame_numbers(render(source.path, [(0.5, 2.5)])) == list(range(5, 25))


def test_an_edit_list_hides_the_first_frames(tmp_path):
    video = make_video(tmp_path / "a.mp4", 4, start=-1, gop=40)
    ranges = [(0, 1.2), (1.8, 2.4)]
    reel = render(video, ranges)
    assert frame_numbers(reel) == [25 + number for number in frames_asked(ranges)]
    assert beep_errors(reel, ranges).max() < 0.001


@pytest.mark.parametrize(("degrees", "mirrored"), [(90, False), (180, False), (270, False), (0, True)])
def test_a_phone_video_comes_out_the_right_way_up(tmp_path, degrees, mirrored):
    def draw(number, size):
        stored = np.rot90(numbered_picture(number), -degrees // 90)
        return np.ascontiguousarray(stored[:, ::-1] if mirrored else stored)

    def turn(container):
        container.streams.video[0].set_display_rotation(degrees, hflip=mirrored)

    size = (96, 160) if degrees % 180 else (160, 96)
    reel = render(make_video(tmp_path / "a.mov", 1, size=size, draw=draw, prepare=turn), [(0.2, 0.8)])
    shown = upright(probe(reel))
    assert probe(reel).size == (160, 96)
    assert [number_in(shown(frame)) for _, frame in frames_between(probe(reel))] == list(range(5, 20))


def test_wide_pixels_and_odd_sizes_keep_their_shape(tmp_path):
    wide = make_video(tmp_path / "wide.mp4", 1, options={"x264-params": "sar=2/1"})
    odd = make_video(tmp_path / "odd.mp4", 1, size=(161, 97), pixel_format="yuv444p")
    for source, size in ((wide, (320, 96)), (odd, (160, 96))):
        reel = render(source, [(0.2, 0.8)])
        assert probe(reel).stored_size == size and frame_numbers(reel) == list(range(5, 20))


def test_interlaced_video_is_not_combed(tmp_path):
    def fields(number, size):
        woven = np.zeros((96, 160, 3), np.uint8)
        woven[0::2, 16 * number : 16 * number + 16] = woven[1::2, 16 * number + 8 : 16 * number + 24] = 255
        return woven

    video = make_video(tmp_path / "a.ts", 0.32, draw=fields, options={"x264-params": "tff=1"})
    reel = render(video, [(0.04, 0.28)])

    def combing(path):
        with av.open(str(path)) as container:
            greys = [frame.to_ndarray(format="gray").astype(int) for frame in container.decode(video=0)]
        return np.mean([np.abs(np.diff(grey, axis=0)).mean() for grey in greys]), len(greys)

    assert combing(reel)[0] < combing(video)[0] / 8 and combing(reel)[1] == 6
    assert not probe(reel).interlaced


@pytest.mark.parametrize(("transfer", "white"), [(16, 0.58), (18, 0.75)])
def test_hdr_is_tone_mapped_and_retagged(tmp_path, transfer, white):
    def tag(container):
        encoder = container.streams.video[0].codec_context
        encoder.colorspace, encoder.color_primaries, encoder.color_trc = 9, 9, transfer

    def grey(number, size):
        return np.full((96, 160, 3), round(255 * white), np.uint8)

    video = make_video(tmp_path / "a.mp4", 0.2, draw=grey, pixel_format="yuv420p10le", prepare=tag)
    reel = probe(render(video, [(0, 0.2)]))
    assert (reel.colours, reel.pixel_format) == (Colours(1, 1, 1), "yuv420p")
    assert 215 < picture(reel, 0).min() <= picture(reel, 0).max() < 235
    ramp = to_sdr(np.linspace(0, white, 20)[:, None] * np.ones(3), Colours(9, 9, transfer))[:, 0]
    assert ramp[0] == 0 and (np.diff(ramp) > 0).all()


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuvj420p"])
@pytest.mark.parametrize("codec", ["libx264", "mjpeg"])
def test_colours_are_the_same_on_both_sides_of_a_join(tmp_path, codec, pixel_format):
    how = {"codec": codec, "pixel_format": pixel_format, "options": {"strict": "-1"}}
    video = make_video(tmp_path / "a.mov", 2, sound=None, **how)
    reel = probe(render(video, [(0.8, 2)]))
    for time in (0, 1):
        assert np.abs(picture(reel, time)[80, 40] - picture(probe(video), 1)[80, 40].astype(int)).max() <= 4


def test_the_default_sound_track_is_used_and_another_can_be_chosen(tmp_path):
    def second_is_default(container):
        container.streams.audio[1].disposition = av.stream.Disposition.default

    sounds = [lambda times: 0 * times, tone]
    video = make_video(tmp_path / "a.mkv", 2, sound=sounds, prepare=second_is_default)
    loudest = [np.abs(read_wave(render(video, [(0, 1)], audio_track=n))[0]).max() for n in (None, 1, 2)]
    assert loudest == pytest.approx([0.5, 0, 0.5], abs=0.06)
    with pytest.raises(StoryreelError, match="no sound track 3"):
        render(video, [(0, 1)], audio_track=3)


def test_a_silent_video_gives_a_silent_reel(tmp_path):
    video = make_video(tmp_path / "a.mp4", 2, sound=None)
    assert not probe(render(video, [(0.5, 1.5)])).has_audio
    with pytest.raises(StoryreelError, match="no sound"):
        render(video, [(0.5, 1.5)], "reel.m4a")


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.mp3", "mp3"), ("a.wav", "pcm_s16le")])
def test_sound_alone_makes_a_reel_with_captions(tmp_path, name, codec):
    recording = make_video(tmp_path / name, 8, draw=None, audio_codec=codec, sample_rate=22050)
    late = (
        beep_times(samples(probe(recording), 0.5, 1.5), 16000)[0] - 0.5
    )  # MP3 may keep its encoder's delay.
    ranges = [(0.52, 2.4), (3.6, 7.48)]
    for out in ("reel.mp4", "reel.m4a"):
        reel = render(recording, ranges, out)
        assert probe(reel).duration == pytest.approx(5.76, abs=0.002)
        assert probe(reel).has_video == (out == "reel.mp4")
        assert np.abs(beep_errors(reel, ranges) - late).max() < 0.002 and len(captions_of(reel)) == 2


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
def test_cover_art_and_subtitles_are_passed_over(video, tmp_path):
    av.VideoFrame.from_ndarray(numbered_picture(999), "rgb24").to_image().save(tmp_path / "art.png")
    (tmp_path / "a.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nHello\n")
    maps = "-map 0 -map 1 -map 2 -c copy -c:s mov_text -disposition:v:0 attached_pic b.mp4"
    command = ["ffmpeg", "-v", "error", "-i", "art.png", "-i", video, "-i", "a.srt", *maps.split()]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert frame_numbers(render(tmp_path / "b.mp4", [(0.4, 2.4)])) == list(range(10, 60))


def test_files_with_different_settings_make_one_uniform_reel(video, tmp_path):
    fast = make_video(
        tmp_path / "b.ts", 3, 50, (80, 48), codec="mpeg2video", layout="stereo", sample_rate=44100
    )
    square = make_video(tmp_path / "c.mp4", 2, 10, (48, 48), sound=None)
    reel = plan_of((video, 0.4, 2.6), (fast, 0.8, 2.4), (square, 0, 1), (video, 4.8, 6)).save(
        tmp_path / "r.mp4"
    )
    times, numbers = zip(*read_frames(reel), strict=True)
    assert numbers[:95] == (*range(10, 65), *range(40, 120, 2)) and numbers[120:] == tuple(range(120, 150))
    assert np.allclose(times, np.arange(150) / 25)
    boxed = picture(probe(reel), 4)
    assert boxed.shape == (96, 160, 3) and boxed[:, :28].max() < 8 and boxed[80, 40, 0] > 150
    assert beep_errors(reel, [(0.4, 2.6), (0.8, 2.4)]).max() < 0.002


@pytest.mark.filterwarnings("error")
def test_a_file_of_another_rate_can_be_used_to_its_very_end(video, tmp_path):
    other = make_video(tmp_path / "b.mp4", 1.1, 30, (80, 48))
    numbers = frame_numbers(plan_of((video, 0, 1), (other, 0.4, 1.1)).save(tmp_path / "reel.mp4"))
    assert (len(numbers), numbers[25], numbers[-1]) == (43, 12, 32)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("codec", ["libx264", "mpeg2video"])
def test_a_broadcast_joined_part_way_whose_clock_wraps(tmp_path, codec):
    video = make_video(tmp_path / "a.ts", 6, codec=codec, options={"bf": "2"}, start=2**33 // 90000 - 3)
    video.write_bytes(video.read_bytes()[188 * 40 :])
    first = number_in(picture(probe(video), 0))
    ranges = [(0, 0.6), (1.2, 4.4)]
    assert first > 0 and frame_numbers(render(video, ranges)) == [first + n for n in frames_asked(ranges)]


def test_a_cameras_chunks_are_both_copied(video, tmp_path):
    second = shutil.copy(video, tmp_path / "b.mp4")
    reel = plan_of((video, 6, 8), (second, 0, 2)).save(tmp_path / "reel.mp4")
    with av.open(str(reel)) as ours, av.open(str(video)) as theirs:
        stored = {bytes(packet) for packet in theirs.demux(video=0)}
        assert all(bytes(packet) in stored for packet in ours.demux(video=0))


def noisy(number, size):
    drawn = numbered_picture(number, size)
    drawn[48:] = np.random.default_rng(number).integers(0, 256, (48, 160, 1))
    return drawn


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.mkv"])
def test_a_recording_cut_off_before_its_end(tmp_path, name):
    options = {"movflags": "faststart"} if name == "a.mp4" else {}
    video = make_video(tmp_path / name, 10, draw=noisy, container_options=options)
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 55 // 100])
    with pytest.warns(UserWarning) as told:
        numbers = frame_numbers(render(video, [(3, 8), (9, 10)]))
    assert numbers[:50] == list(range(75, 125)) and len(numbers) < 75
    assert any("to 0:08 is missing" in str(note.message) for note in told)
    with pytest.raises(StoryreelError, match="nothing to render"):
        render(video, [(9, 10)])


@pytest.mark.parametrize("name", ["a.mp4", "a.ts", "a.mkv"])
@pytest.mark.parametrize("junk", [bytes, np.random.default_rng(0).bytes], ids=["zeros", "noise"])
def test_damage_in_the_middle_is_named_and_the_rest_is_used(tmp_path, name, junk):
    video = make_video(tmp_path / name, 10, draw=noisy)
    data = bytearray(video.read_bytes())
    at, size = len(data) * 43 // 100, len(data) // 10
    data[at : at + size] = junk(size)
    video.write_bytes(data)
    with pytest.warns(UserWarning, match=r"damaged from 0:0[34] to 0:0[67]"):
        reel = render(video, [(1, 9)])
    numbers = frame_numbers(reel)
    assert numbers[:70] == list(range(25, 95)) and numbers[-50:] == list(range(175, 225))
    assert probe(reel).duration == pytest.approx(8)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        render(video, [(0.5, 2.5), (7.5, 9)])


@pytest.mark.parametrize(
    "name", ["http:a b.c.mp4", 'it\'s "é" & #1 100%d.mp4', "concat:경기|2.mp4", "-i.mp4"]
)
def test_any_name_is_a_file_name(video, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(video, name)
    reel = plan_of((name, 1, 2)).save(f"{name}.mov")
    assert frame_numbers(reel.absolute()) == list(range(25, 50))


@pytest.mark.parametrize("suffix", [".mp4", ".m3u8", ".ffconcat"])
@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile b.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nb.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_posing_as_a_video_reads_no_other_file(tmp_path, script, suffix):
    make_video(tmp_path / "b.ts", 1, sound=None)
    (tmp_path / f"a{suffix}").write_text(script)
    with pytest.raises(StoryreelError, match="not a video or sound file"):
        probe(tmp_path / f"a{suffix}")


def test_an_interrupted_render_leaves_the_old_file_and_nothing_else(video, tmp_path):
    def interrupt(stage, done):
        if done > 0.5:
            raise KeyboardInterrupt

    (tmp_path / "reel.mp4").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        plan_of((video, 0.5, 7)).save(tmp_path / "reel.mp4", interrupt)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_full_disk_is_named_and_leaves_nothing(video, tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    plan = plan_of(*[(video, 0, 8)] * 10)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(StoryreelError, match="cannot be written"):
            plan.save(tmp_path / "reel.mp4")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


def test_chapters_and_captions_follow_reel_time(video, tmp_path):
    goal = Event("goal", 105, 2, team="Rovers", player="Zoë <b>", clock="47'", score="Rovers 1-0 Town")
    said = Event("inform", 2.5, end=3.5, player="Ada", text="We {ship} on Friday.")
    first, second, third = plan_of((video, 1, 8), (video, 2, 4), (video, 0, 1)).clips
    clips = (
        replace(first, period=2, start=101, end=108, events=(goal,)),
        replace(second, events=(said,)),
        third,
    )
    reel = replace(plan_of(), clips=clips).save(tmp_path / "reel.mp4")
    assert chapters_of(reel) == [(0, 7, "From 1"), (7, 9, "From 2"), (9, 10, "From 0")]
    assert captions_of(reel) == [
        (4, 7, "47' · Rovers 1-0 Town\nGoal by Zoë <b> (Rovers)"),
        (7.5, 9, "Ada: We {ship} on Friday."),
        (9, 10, "From 0"),
    ]


def test_events_that_coincide_never_crowd_out_the_reason():
    events = [Event(kind, 1, clock="1'") for kind in ("goal", "pass", "shot", "assist")]
    clip = Clip(1, 0, 4, reason="Goal", events=tuple(events))
    assert [(cue.start, cue.end, cue.subtitle) for cue in captions(clip)] == [(1, 4, "1'\nGoal")]


def test_a_proxy_is_small_and_has_the_same_times(tmp_path):
    video = make_video(tmp_path / "a.ts", 1.2, size=(960, 96), start=50, codec="mpeg2video")
    write_proxy(video, tmp_path / "proxy.mp4")
    assert probe(tmp_path / "proxy.mp4").size == (640, 64)
    assert read_frames(tmp_path / "proxy.mp4") == [(number / 25, number) for number in range(30)]
