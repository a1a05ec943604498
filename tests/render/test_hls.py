import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import av
import pytest
from support.audience import listed_in
from support.media import frame_numbers, make_video
from support.reels import frames_asked, plan_of

from storyreel.core.event import Event

RANGES = [(4 - 1 / 60, 12 + 1 / 60), (0.5, 2)]


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    video = make_video(tmp_path_factory.mktemp("hls") / "a.mp4", 13, 60, (64, 32), gop=60)
    plan = plan_of(*((video, *each) for each in RANGES))
    said = Event("inform", 1, end=1.5, player="Zoë", text="a --> b & <c>")
    plan = replace(plan, clips=(plan.clips[0], replace(plan.clips[1], events=(said,))))
    return plan.save(video.with_name("reel.m3u8"))


def test_no_segment_is_a_sliver_and_no_frame_is_lost(master):
    segments = listed_in(*listed_in(master))
    numbers = list(map(frame_numbers, segments))
    assert min(map(len, numbers)) >= 30 and [n for each in numbers for n in each] == frames_asked(RANGES, 60)


def test_continuity_counters_run_on_through_the_whole_playlist(master, tmp_path):
    stream = b"".join(segment.read_bytes() for segment in listed_in(*listed_in(master)))
    counters = defaultdict(list)
    for at in range(0, len(stream), 188):
        counters[stream[at + 1] & 31, stream[at + 2]].append(stream[at + 3] & 15)
    assert all((b - a) % 16 == 1 for each in counters.values() for a, b in pairwise(each))
    (tmp_path / "all.ts").write_bytes(stream)
    with av.open(tmp_path / "all.ts") as container:
        assert not any(frame.is_corrupt for frame in container.decode(video=0, audio=0))


def test_captions_are_tied_to_each_clips_own_clock(master):
    playlist = master.parent / re.search(r'TYPE=SUBTITLES.*URI="(.*)"', master.read_text())[1]
    assert playlist.read_text().count("#EXT-X-DISCONTINUITY") == 1
    text = listed_in(playlist)[1].read_text("utf-8")
    assert "00:00:00.500 --> 00:00:01.500\nZoë: a --&gt; b &amp; &lt;c&gt;\n" in text
    with av.open(listed_in(*listed_in(master))[-1]) as container:
        assert f"MPEGTS:{next(container.decode(video=0)).pts}," in text
