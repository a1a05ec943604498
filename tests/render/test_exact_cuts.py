import random
import shutil
import subprocess

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.media import NTSC, frame_numbers, make_video, read_frames, read_wave, tone
from support.reels import beep_errors, frames_asked, plan_of, render

from storyreel.render import h264, nal
from storyreel.render.composition import Composition
from storyreel.render.encoder import Encoding
from storyreel.render.layout import lay_out
from storyreel.video.workers import Reader

B_FRAMES = {"bf": "3", "b_strategy": "0"}


@pytest.fixture(scope="module")
def ntsc(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("ntsc") / "a.mp4", 30, NTSC, gop=30, options=B_FRAMES)


@pytest.fixture(scope="module")
def forty(ntsc):
    chance = random.Random(1)
    ranges = [(start := chance.uniform(0, 27), start + chance.uniform(0.1, 2.9)) for _ in range(40)]
    return render(ntsc, ranges, "forty.mp4"), ranges


def test_forty_cuts_give_exactly_the_frames_asked_for_evenly_timed(forty):
    reel, ranges = forty
    times, numbers = zip(*read_frames(reel), strict=True)
    assert list(numbers) == frames_asked(ranges, NTSC)
    assert np.allclose(times, np.arange(len(times)) / float(NTSC), atol=1e-6)


def test_sound_keeps_to_the_picture_within_a_millisecond(forty):
    reel, ranges = forty
    errors = beep_errors(reel, ranges, NTSC)
    assert len(errors) > 30 and errors.max() < 0.001
    with av.open(str(reel)) as container:
        video, audio = (float(s.duration * s.time_base) for s in list(container.streams)[:2])
    assert video == pytest.approx(len(frames_asked(ranges, NTSC)) / NTSC, abs=0.001)
    assert audio == pytest.approx(video, abs=0.001)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
def test_another_ffmpeg_finds_no_fault(forty):
    command = ["ffmpeg", "-v", "warning", "-xerror", "-i", forty[0], "-f", "null", "-"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_header_holds_both_encoders_sets_under_different_ids(forty):
    with av.open(str(forty[0])) as container:
        header = h264.header(container.streams.video[0].codec_context.extradata)
        in_band = {h264.kind(u) for p in container.demux(video=0) for u in nal.split(bytes(p), 4)}
    assert len(header.sets) == 4 and len(h264.free_ids(header.sets)) == 30
    assert in_band.isdisjoint({h264.SPS, h264.PPS})


def test_only_the_head_and_the_last_few_frames_are_encoded(ntsc):
    with Reader() as reader:
        pieces = lay_out(Composition.of(plan_of((ntsc, 2.5, 20.9))), reader).reel.pictures
    head, *rest = [round((p.end - p.start) * NTSC) for p in pieces if p.encoding is not Encoding.COPY]
    assert head == 15 and sum(rest) <= 3


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 130), st.integers(1, 40)), min_size=1, max_size=3))
def test_any_frames_can_be_cut(ntsc, cuts):
    ranges = [(float(first / NTSC), float((first + count) / NTSC)) for first, count in cuts]
    assert frame_numbers(render(ntsc, ranges)) == frames_asked(ranges, NTSC)


KINDS = {
    "open GOPs": ("a.mp4", {"options": {**B_FRAMES, "x264-params": "open-gop=1"}}),
    "baseline": ("a.mp4", {"options": {"profile": "baseline"}}),
    "one keyframe": ("a.mp4", {"gop": 1000}),
    "only keyframes": ("a.mp4", {"gop": 1}),
    "id 1 taken": ("a.mp4", {"options": {"x264-params": "sps-id=1"}}),
    "fragments": ("a.mp4", {"container_options": {"movflags": "frag_keyframe+empty_moov+delay_moov"}}),
    "TS from 1000 s": ("a.ts", {"start": 1000, "options": B_FRAMES}),
    "Matroska": ("a.mkv", {"options": B_FRAMES, "audio_codec": "libopus"}),
    "FLV": ("a.flv", {"options": B_FRAMES}),
    "10 bits, PCM": ("a.mov", {"pixel_format": "yuv420p10le", "audio_codec": "pcm_s16le"}),
    "5.1": ("a.mp4", {"layout": "5.1", "audio_codec": "ac3"}),
    "MP3": ("a.mp4", {"audio_codec": "mp3", "sample_rate": 44100}),
    "16 kHz": ("a.mp4", {"sample_rate": 16000}),
    "HEVC": ("a.mp4", {"codec": "libx265", "options": {"x265-params": "log-level=none:pools=none"}}),
    "VP9": ("a.webm", {"codec": "libvpx-vp9", "audio_codec": "libopus", "options": {"deadline": "realtime"}}),
    "MPEG-2": ("a.mpg", {"codec": "mpeg2video", "audio_codec": "mp2", "options": {"bf": "2"}}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_source_is_cut_exactly(tmp_path, kind):
    name, how = KINDS[kind]
    ranges = [(0, 0.4), (1.04, 3.32), (3.52, 5), (2, 2.04)]
    reel = render(make_video(tmp_path / name, 5, **how), ranges)
    times, numbers = zip(*read_frames(reel), strict=True)
    assert list(numbers) == frames_asked(ranges)
    assert np.allclose(times, np.arange(len(times)) / 25, atol=1e-6)
    assert beep_errors(reel, ranges).max() < 0.003
    with av.open(str(reel)) as container:
        assert [s.codec_context.name for s in list(container.streams)[:2]] == ["h264", "aac"]
        assert container.streams.video[0].codec_context.pix_fmt == "yuv420p"


def test_avi_which_has_no_times_of_showing(tmp_path):
    ranges = [(0, 0.4), (1.04, 3.32), (3.52, 5)]
    video = make_video(tmp_path / "a.avi", 5, options=B_FRAMES, sound=None)
    assert frame_numbers(render(video, ranges)) == frames_asked(ranges)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_steady_tone_has_no_click_or_gap(tmp_path, name):
    video = make_video(tmp_path / name, 14, sound=tone)
    wave, rate = read_wave(render(video, [(0.28, 1.4), (2.44, 12.6), (13.0, 13.52)]))
    wave = wave[500 : int(11.78 * rate)]
    assert np.abs(np.diff(wave)).max() < 1.25 * 0.5 * 2 * np.pi * 440 / rate
    loudness = np.sqrt(np.convolve(wave**2, np.ones(480) / 480, "valid")) / (0.5 / 2**0.5)
    assert loudness.min() > 0.7
    within_one_clip = loudness[int(1.14 * rate) : int(11.24 * rate)]
    assert np.abs(within_one_clip - 1).max() < 0.1


def test_a_variable_rate_keeps_its_times(tmp_path):
    times = np.cumsum([0, *random.Random(2).choices([0.02, 0.04, 0.1, 0.3], k=79)]).tolist()
    video = make_video(tmp_path / "a.mp4", times[-1] + 0.1, times=times, gop=10)
    reel = render(video, [(times[7] + 0.004, times[33] - 0.004), (times[50], times[72])])
    shown, numbers = zip(*read_frames(reel), strict=True)
    assert list(numbers) == [*range(7, 33), *range(50, 72)]
    assert np.allclose(np.diff(shown), np.diff(times)[list(numbers[:-1])], atol=1e-4)


def test_a_slide_that_stays_up_is_cut_at_the_time_asked(tmp_path):
    video = make_video(tmp_path / "a.mp4", 13, times=[0, 0.04, 12, 12.04], options={"bf": "0"})
    reel = render(video, [(3.5, 6.5)])
    assert frame_numbers(reel) == [1]
    wave, rate = read_wave(reel)
    assert len(wave) / rate == pytest.approx(3, abs=0.03)
