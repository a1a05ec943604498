"""Rules of H.264 that FFmpeg forgives and other decoders may not."""

import re
import shutil
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.media import frame_numbers, make_video
from support.reels import frames_asked, render

from storyreel.render import h264, nal
from storyreel.video.probe import probe

RANGES = [(0.2, 4.4), (4.96, 6)]  # The first edge is too long to be encoded as one.


def sets_of(path):
    return h264.header(probe(path).codec_header).sets


@pytest.mark.parametrize("profile", ["baseline", "main", "high"])
def test_every_set_has_the_sources_profile_and_level_in_order_of_id(tmp_path, profile):
    options = {"profile": profile, "level": "4.1", "x264-params": "sps-id=1"}
    video = make_video(tmp_path / "a.mp4", 6, gop=100, options=options, sound=None)
    reel = render(video, RANGES)
    sets = sets_of(reel)
    assert [h264.set_id(unit) for unit in sets] == [0, 1, 2] * 2
    assert {unit[1:4] for unit in sets[:3]} == {sets_of(video)[0][1:4], probe(reel).codec_header[1:4]}
    assert frame_numbers(reel) == frames_asked(RANGES)
    if profile == "baseline":
        flags = [(bits.golomb(), bits.golomb(), bits.read(1)) for bits in (nal.Bits(u, 8) for u in sets[3:])]
        assert not any(cabac for _, _, cabac in flags)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
@pytest.mark.parametrize("more", ["slices=2", "cqm=jvt:fake-interlaced=1", "cabac=0:bframes=0"])
def test_idr_frames_in_a_row_have_different_ids(tmp_path, more):
    video = make_video(tmp_path / "a.mp4", 3, options={"x264-params": more}, sound=None)
    ranges = [(0, 0.04), (0, 0.04), (2, 2.04), (0.4, 0.44), (0.8, 0.84), (1.96, 2.4)]
    reel = render(video, ranges)
    trace = ["ffmpeg", "-i", reel, "-map", "0:v", "-c", "copy", "-bsf:v", "trace_headers", "-f", "null", "-"]
    packets = subprocess.run(trace, capture_output=True, text=True, check=True).stderr.split("Packet:")[1:]
    ids = [set(re.findall(r"idr_pic_id .* = (\d+)", packet)) for packet in packets[:7]]
    assert all(len(a) == len(b) == 1 and a != b for a, b in pairwise(ids))
    assert frame_numbers(reel) == frames_asked(ranges)


def test_a_whole_encode_has_one_parameter_set(tmp_path):
    reel = render(make_video(tmp_path / "a.mp4", 6, sound=None), RANGES, effects={"reencode": "on"})
    assert [h264.kind(unit) for unit in sets_of(reel)] == [h264.SPS, h264.PPS]
    assert frame_numbers(reel) == frames_asked(RANGES)


@given(st.lists(st.integers(0, 2**20) | st.just(2**17 - 1), min_size=1, max_size=8))
def test_numbers_that_are_written_are_read_back_and_make_no_start_code(numbers):
    bits = nal.Bits(b"\x67\xff\xff", 8)
    for number in numbers:
        bits.rewrite_golomb(number)
    unit = bits.unit()
    again = nal.Bits(unit, 8)
    assert [again.golomb() for _ in numbers] == numbers and not re.search(b"\0\0[\0-\2]", unit)
