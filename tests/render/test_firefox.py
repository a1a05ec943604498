from dataclasses import replace

import pytest
from support.firefox import play
from support.media import make_video
from support.reels import frames_asked, plan_of, render

from storyreel.core.event import Event

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_reel_plays_and_seeks_across_its_joins(tmp_path, codec):
    options = {"bf": "3"} if codec == "libx264" else {"x265-params": "log-level=none:bframes=3:b-adapt=0"}
    video = make_video(tmp_path / "a.mp4", 9, size=(320, 192), gop=27, codec=codec, options=options)
    ranges = [(0.4, 2.52), (7.04, 7.08), (4.2, 5.8)]
    wanted, places = frames_asked(ranges), [70, 52, 53, 54, 16, 17, 42, 0, 90]
    reel = render(video, ranges, effects={"keep_codec": "on"})
    seen, _ = play(reel, [(place + 0.5) / 25 for place in places])
    assert seen.sought == [wanted[place] for place in places]
    shown = [wanted.index(number) for _, number in seen.played]
    shown = shown[: shown.index(max(shown))]  # The seeks come after that.
    assert len(set(shown)) > 10 and shown == sorted(shown)


def test_hls_at_60_frames_a_second_plays_with_its_captions(tmp_path):
    video = make_video(tmp_path / "a.mp4", 7, 60, (320, 192), gop=60)
    ranges = [(4 - 1 / 60, 6), (0.5, 2)]
    plan, wanted = plan_of(*((video, *each) for each in ranges)), frames_asked(ranges, 60)
    said = Event("inform", 1, end=1.5, player="Zoë", text="a < b")
    plan = replace(plan, clips=(plan.clips[0], replace(plan.clips[1], events=(said,))))
    seen, captions = play(plan.save(tmp_path / "reel.m3u8"), [0.5, 3])
    assert seen.duration == pytest.approx(len(wanted) / 60, abs=0.2)
    assert [wanted.index(number) for number in seen.sought] == pytest.approx([30, 180], abs=8)
    assert [pytest.approx(2.52, abs=0.15), "Zoë: a < b"] in captions
