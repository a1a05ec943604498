"""`keep_codec`, and turned H.264."""

import random
from dataclasses import replace

import av
import numpy as np
import pytest
from support.audience import listed_in, write_match
from support.command import storyreel
from support.media import frame_numbers, make_video, read_frames
from support.reels import beep_errors, frames_asked, plan_of, render

from storyreel import load_plan
from storyreel.batch import run_batch
from storyreel.render import hevc, nal
from storyreel.video.frames import frames_between, picture
from storyreel.video.probe import probe

pytestmark = pytest.mark.filterwarnings("error")

KEEP = {"keep_codec": "on"}
_QUIET = {"x265-params": "log-level=none:pools=none", "preset": "ultrafast"}
RANGES = [(0, 0.4), (0.88, 5.32), (3.52, 5), (2, 2.04), (1, 2.96), (4.04, 6)]
HDR10 = (
    ":master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1):max-cll=1000,400"
)


def x265(path, more="", seconds=6, **how):
    settings = f"log-level=none:pools=none:frame-threads=1:scenecut=0:b-adapt=0:bframes=4:min-keyint=25{more}"
    options = {"x265-params": settings, "preset": "ultrafast"}
    return make_video(path, seconds, codec="libx265", options=options, **how)


def turned(degrees, mirrored=False):
    return lambda container: container.streams.video[0].set_display_rotation(degrees, hflip=mirrored)


def copied_share(video, reel, ranges):
    """Of the reel's frames, those that decode to exactly the source's."""
    wanted = [frame for start, end in ranges for _, frame in frames_between(probe(video), start, end)]
    pairs = zip(wanted, frames_between(probe(reel)), strict=True)
    return np.mean([np.array_equal(a.to_ndarray(), b.to_ndarray()) for a, (_, b) in pairs])


@pytest.fixture(scope="module")
def open_gops(tmp_path_factory):
    return x265(tmp_path_factory.mktemp("hevc") / "a.mp4", ":bframes=3", gop=27)


@pytest.mark.parametrize(
    ("name", "more", "how"),
    [
        ("open.mp4", ":bframes=3", {"gop": 27}),
        ("closed.mp4", ":open-gop=0", {}),
        ("radl.mp4", ":open-gop=0:radl=2", {}),
        ("sets in band.ts", ":repeat-headers=1:aud=1", {"gop": 27}),
        ("layers.mkv", ":temporal-layers=2:slices=2:wpp=1:pools=1", {"gop": 27}),
        ("padded.mov", ":min-cu-size=8", {"size": (164, 100), "pixel_format": "yuv420p10le", "gop": 27}),
    ],
)
def test_hevc_is_copied_and_every_frame_is_right(tmp_path, name, more, how):
    video = x265(tmp_path / name, more, **how)
    reel = render(video, RANGES, effects=KEEP)
    times, numbers = zip(*read_frames(reel), strict=True)
    assert list(numbers) == frames_asked(RANGES)
    assert np.allclose(times, np.arange(len(times)) / 25, atol=1e-6)
    assert beep_errors(reel, RANGES).max() < 0.003 and copied_share(video, reel, RANGES) > 0.55
    assert probe(reel).pixel_format == probe(video).pixel_format


def test_any_frames_of_open_gops_can_be_cut_and_sought(open_gops):
    chance = random.Random(3)
    firsts = [chance.randrange(110) for _ in range(25)]
    ranges = [(first / 25, (first + chance.randint(1, 40)) / 25) for first in firsts]
    reel, wanted = render(open_gops, ranges, effects=KEEP), frames_asked(ranges)
    assert frame_numbers(reel) == wanted
    source, made = probe(open_gops), probe(reel)
    for place in chance.sample(range(len(wanted)), 15):
        ours, theirs = picture(made, (place + 0.5) / 25), picture(source, (wanted[place] + 0.5) / 25)
        assert np.abs(ours.astype(int) - theirs).mean() < 1


def test_open_gops_are_copied_with_their_leading_frames(open_gops):
    assert copied_share(open_gops, render(open_gops, [(0, 6)], effects=KEEP), [(0, 6)]) == 1


def test_the_header_is_what_apples_players_ask_for(open_gops):
    with av.open(render(open_gops, RANGES, effects=KEEP)) as container:
        described = container.streams.video[0].codec_context
        tag, sets = described.codec_tag, hevc.header(described.extradata).sets
        units = [unit for packet in container.demux(video=0) for unit in nal.split(bytes(packet), 4)]
    named = [(hevc.kind(unit), hevc.set_id(unit)) for unit in sets]
    assert tag == "hvc1" and named == sorted(set(named)) and len(named) == 6
    assert len({nal.Bits(unit, 24).read(96) for unit in sets if hevc.kind(unit) == hevc.SPS}) == 1
    assert hevc.BLA in map(hevc.kind, units) and set(filter(hevc.is_set, units)) == set(sets)


def test_hdr_and_rotation_are_kept(tmp_path):
    colours = f":colorprim=bt2020:transfer=smpte2084:colormatrix=bt2020nc{HDR10}"
    video = x265(tmp_path / "a.mov", colours, 2, pixel_format="yuv420p10le", prepare=turned(-90))
    source, reel = probe(video), probe(render(video, [(0.4, 1.8)], effects=KEEP))
    assert source.colours.is_hdr and source.size == (96, 160)
    assert (reel.colours, reel.turns, reel.size) == (source.colours, source.turns, source.size)
    for _, frame in frames_between(reel):
        assert (frame.color_trc, frame.format.name) == (16, "yuv420p10le")
    assert next(frames_between(reel))[1].side_data.get("MASTERING_DISPLAY_METADATA")


@pytest.mark.parametrize(
    ("degrees", "mirrored"), [(90, False), (180, False), (-90, False), (90, True), (0, True)]
)
def test_turned_h264_is_copied_unless_it_is_mirrored(tmp_path, degrees, mirrored):
    video = make_video(tmp_path / "a.mp4", 3, prepare=turned(degrees, mirrored))
    source, reel = probe(video), probe(render(video, [(0.8, 3)]))
    assert reel.turns == (() if mirrored else source.turns)
    assert np.abs(picture(reel, 0.02).astype(int) - picture(source, 0.82)).mean() < 3
    assert mirrored or copied_share(video, reel.path, [(0.8, 3)]) > 0.9
    faded = probe(render(video, [(0.8, 3)], "faded.mp4", effects={"fade": "0.2"}))
    segment = probe(listed_in(*listed_in(render(video, [(0.8, 3)], "reel.m3u8")))[0])
    assert faded.stored_size == segment.stored_size == source.size and not faded.turns


def test_files_with_other_parameter_sets_share_a_reel(open_gops, tmp_path):
    other = x265(tmp_path / "b.mp4", ":sao=1", 2)
    reel = plan_of((open_gops, 1, 3), (other, 0.4, 1.6), effects=KEEP).save(tmp_path / "reel.mp4")
    assert probe(reel).codec == "hevc" and frame_numbers(reel) == frames_asked([(1, 3), (0.4, 1.6)])


def test_a_reel_that_cannot_keep_its_codec_is_h264_and_says_why(open_gops, tmp_path):
    def said(plan, why, name="reel.mp4"):
        with pytest.warns(UserWarning, match=f"could not apply, so the reel is H.264: .*{why}"):
            reel = replace(plan, effects=plan.effects | KEEP).save(tmp_path / name)
        assert name != "reel.mp4" or probe(reel).codec == "h264"

    h264 = make_video(tmp_path / "b.mp4", 1)
    vp9 = make_video(tmp_path / "c.mp4", 1, codec="libvpx-vp9", options={"deadline": "realtime"})
    said(plan_of((open_gops, 0, 1), effects={"fade": "0.2"}), "fade")
    said(plan_of((open_gops, 0, 1), (h264, 0, 1)), "files differ")
    said(plan_of((open_gops, 0, 1)), "HLS", "reel.m3u8")
    said(plan_of((vp9, 0, 1)), "c.mp4 is VP9")
    said(plan_of((x265(tmp_path / "d.mp4", seconds=1, pixel_format="yuv422p"), 0, 1)), "4:2:0")
    assert copied_share(h264, render(h264, [(0, 1)], effects=KEEP), [(0, 1)]) == 1


def test_a_plan_keeps_the_choice(open_gops, tmp_path):
    (tmp_path / "cut.csv").write_text("start,end\n1,2\n")
    plan, reel = tmp_path / "plan.json", tmp_path / "reel.mp4"
    storyreel("render", tmp_path / "cut.csv", "--video", open_gops, "--keep-codec", "-o", plan)
    assert probe(load_plan(plan).save(reel)).codec == "hevc"
    storyreel("render", plan, "--no-keep-codec", "-o", reel)
    assert probe(reel).codec == "h264"


def test_a_batch_keeps_hevc_and_shares_its_pieces(tmp_path):
    match = write_match(tmp_path, seconds=70, rate=5, gop=12, size=(160, 96), codec="libx265", options=_QUIET)
    (tmp_path / "fans.csv").write_text("name,length,events\nAda,21,foul\nBo,15,goal\n")
    for kind in ("mp4", "json"):
        run_batch(match, tmp_path / "fans.csv", tmp_path / kind, format=kind, workers=1, keep_codec=True)
    for name in ("Ada", "Bo"):
        clips, reel = load_plan(tmp_path / "json" / f"{name}.json").clips, tmp_path / "mp4" / f"{name}.mp4"
        assert probe(reel).codec == "hevc"
        assert frame_numbers(reel) == frames_asked([(clip.video_start, clip.video_end) for clip in clips], 5)


@pytest.mark.parametrize(("codec", "options"), [("libx264", {}), ("libx265", _QUIET)])
def test_full_range_looks_the_same_on_both_sides_of_a_join(tmp_path, codec, options):
    how = {"codec": codec, "options": options, "pixel_format": "yuvj420p", "prepare": turned(90)}
    video = make_video(tmp_path / "a.mp4", 2, **how)
    source, reel = probe(video), probe(render(video, [(0.4, 2)], effects=KEEP))
    assert reel.turns and reel.colours.full_range
    for time in (0.02, 0.82):
        assert np.abs(picture(reel, time).astype(int) - picture(source, time + 0.4)).mean() < 1.5
