import shutil
import subprocess
import sys

import av
import numpy as np
import pytest
from support.browser import play
from support.media import NTSC, frame_numbers, make_video
from support.reels import beep_errors, chapters_of, frames_asked, plan_of, render

from storyreel.video.frames import frames_between, picture
from storyreel.video.probe import probe

pytestmark = pytest.mark.slow


def frame_times(source, *within):
    return [time for time, _ in frames_between(source, *within)]


@pytest.mark.filterwarnings("error")
def test_every_real_clip_is_cut_to_the_right_pictures(data, tmp_path):
    clips = sorted(path for path in (data / "clips").glob("*/*.*") if path.suffix != ".jpg")
    assert clips
    for clip in clips:
        source = probe(clip)
        times = [*frame_times(source, 0, 8), min(8, source.duration)]
        count = len(times) - 1
        cuts = [(at, min(at + 12, end)) for at, end in ((count // 7, count // 2), (count * 2 // 3, count))]
        reel = probe(plan_of(*((clip, times[a], times[b]) for a, b in cuts)).save(tmp_path / "reel.mp4"))
        wanted, shown = [time for a, b in cuts for time in times[a:b]], frame_times(reel)
        assert (len(shown), reel.size, reel.has_audio) == (len(wanted), source.size, source.has_audio), clip
        for place in (0, -1):
            ours, theirs = picture(reel, shown[place], 160), picture(source, wanted[place], 160)
            assert np.abs(ours.astype(int) - theirs).mean() < 4, clip


def test_a_reel_plays_and_seeks_across_its_joins_in_chromium(tmp_path):
    video = make_video(tmp_path / "a.mp4", 20, NTSC, (320, 192), gop=30, options={"bf": "3"})
    ranges = [(0.4, 2.5), (7.03, 8.2), (12.5, 14.9), (4.2, 4.5)]
    wanted = frames_asked(ranges, NTSC)
    places = [130, 62, 63, 17, 18, 97, 98, 0, 170, 169, len(wanted) - 1]
    seen = play(render(video, ranges), [float((place + 0.5) / NTSC) for place in places])
    assert seen.sought == [wanted[place] for place in places]
    assert seen.played and all(number == wanted[round(time * NTSC)] for time, number in seen.played)


@pytest.mark.skipif(not shutil.which("ffmpeg") or sys.platform != "linux", reason="needs ffmpeg and Linux")
def test_a_thousand_clips_of_four_hours_keep_in_step_in_flat_memory(tmp_path):
    # 1001 s is a whole number of frames, of groups and of beeps.
    part = make_video(
        tmp_path / "a.mov", 1001, NTSC, (32, 16), gop=30, audio_codec="pcm_s16le", sample_rate=8000
    )
    loop = ["ffmpeg", "-v", "error", "-stream_loop", "14", "-i", part, "-c", "copy", tmp_path / "long.mov"]
    subprocess.run(loop, check=True)
    ranges = [(round(14.99 * number + 0.3, 2), round(14.99 * number + 1.63, 2)) for number in range(1000)]
    (tmp_path / "cut.csv").write_text("start,end\n" + "".join(f"{a},{b}\n" for a, b in ranges))
    script = (
        "from storyreel.pipeline.existing_cut import load_cut;"
        "load_cut('cut.csv', ['long.mov']).save('reel.mp4');"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    kilobytes = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert int(kilobytes) < 300_000
    reel = tmp_path / "reel.mp4"
    assert frame_numbers(reel) == [number % 30000 for number in frames_asked(ranges, NTSC)]
    assert beep_errors(reel, ranges, NTSC).max() < 0.001 and len(chapters_of(reel)) == 1000
    with av.open(str(reel)) as container:
        assert container.duration / 1e6 == pytest.approx(1330, abs=0.5)
