import csv
from fractions import Fraction
from urllib.parse import unquote
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
from support.media import NTSC, make_video

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.cuts.cut_table import read_cut
from storyreel.cuts.edit_lists import read_edit_list

NAME = 'Ü & "I" #1 50%: 결승 <it\'s>.v2.mov'
NASTY = '=1+1 <script>alert("x")</script> & \x07\n001  AX'
FRAMES = [(3, 31), (40, 41), (10, 45)]
FORMATS = [".edl", ".otio", ".fcpxml", ".xml"]
SOURCES = {
    "23.976": (Fraction(24000, 1001), "01:00:00:00", 86400),
    "25": (Fraction(25), "10:00:00:00", 900000),
    "29.97 drop-frame": (NTSC, "10:00:59;10", 1078920 + 1780),
    "29.97": (NTSC, "01:00:00:00", 108000),
    "29.97 without timecode": (NTSC, None, 0),
    "59.94": (2 * NTSC, "10:00:59;40", 2157840 + 3580),
}


def film(path, rate=25, timecode=None, **settings):
    def tag(container):
        container.metadata.update({"timecode": timecode} if timecode else {})

    return make_video(
        path, 2, rate, (32, 32), prepare=tag, **{"sample_rate": 8000, "layout": "stereo", **settings}
    )


def plan_of(video, rate, frames=FRAMES):
    times = [(float(first / rate), float(last / rate)) for first, last in frames]
    return Plan(tuple(Clip(2, a + 9, b + 9, str(video), a, b, NASTY) for a, b in times), title=NASTY)


@pytest.fixture(scope="module", params=SOURCES)
def source(request, tmp_path_factory):
    rate, timecode, first = SOURCES[request.param]
    return film(tmp_path_factory.mktemp("source") / NAME, rate, timecode), rate, first


def require_adapter(name):
    if name not in otio.adapters.available_adapter_names():
        pytest.skip(f"OpenTimelineIO's {name} adapter is not installed")


@pytest.mark.parametrize("suffix", FORMATS)
def test_opentimelineio_reads_back_the_same_frames(source, suffix, tmp_path):
    video, rate, first = source
    adapter = {".edl": "cmx_3600", ".otio": "otio_json", ".fcpxml": "fcpx_xml", ".xml": "fcp_xml"}[suffix]
    require_adapter(adapter)
    if suffix == ".fcpxml" and rate.denominator > 1:
        pytest.xfail("OpenTimelineIO's FCPXML adapter takes whole rates only")
    path = plan_of(video, rate).save(tmp_path / f"reel{suffix}")
    timeline = otio.adapters.read_from_file(
        str(path), adapter, **({"rate": float(rate)} if suffix == ".edl" else {})
    )
    timeline = timeline[0] if suffix == ".fcpxml" else timeline
    assert len(timeline.video_tracks()) == 1
    assert timeline.audio_tracks() or suffix == ".fcpxml"
    for track in timeline.tracks:
        ranges = [(clip.source_range.start_time, clip.source_range.end_time_exclusive()) for clip in track]
        assert [
            tuple(round(t.value_rescaled_to(float(rate))) - first for t in pair) for pair in ranges
        ] == FRAMES
    clip = timeline.video_tracks()[0][0]
    assert (
        clip.name == NAME
        if suffix == ".edl"
        else unquote(clip.media_reference.target_url).endswith(str(video))
    )


def test_fcpxml_times_are_exact_fractions_on_the_frame_grid(source, tmp_path):
    video, rate, first = source
    root = ElementTree.parse(plan_of(video, rate).save(tmp_path / "reel.fcpxml"))

    def frames(element, *names):
        return tuple(Fraction(element.get(name).removesuffix("s")) * rate for name in names)

    assert frames(root.find(".//format"), "frameDuration") == (1,)
    assert frames(root.find(".//asset"), "start") == (first,)
    assert root.find(".//asset").get("name") == NAME
    assert [frames(clip, "offset", "start", "duration") for clip in root.iter("asset-clip")] == [
        (0, first + 3, 28),
        (28, first + 40, 1),
        (29, first + 10, 35),
    ]


@pytest.mark.parametrize("suffix", [".edl", ".otio"])
@pytest.mark.filterwarnings("error")
def test_our_own_lists_are_read_back_exactly_with_or_without_the_video(source, suffix, tmp_path):
    video, rate, _ = source
    path = plan_of(video, rate).save(tmp_path / f"reel{suffix}")
    for spans in (read_cut(path).spans, read_edit_list(path, video)):
        assert [(span.start * rate, span.end * rate) for span in spans] == list(map(pytest.approx, FRAMES))


def test_an_edl_has_sound_and_drop_frame_and_only_source_times_shift(tmp_path):
    video = film(tmp_path / "match.mov", NTSC, "10:00:59;10")
    lines = plan_of(video, NTSC).save(tmp_path / "reel.edl").read_text().splitlines()
    assert lines[1] == "FCM: DROP FRAME"
    events = [line for line in lines if line[:1].isdigit()]
    assert events[0] == "001  AX       AA/V  C        10:00:59;13 10:01:00;13 00:00:00;00 00:00:00;28"
    assert len(events) == 3


def test_timecode_that_passes_midnight(tmp_path):
    video = film(tmp_path / "late.mov", 25, "23:59:59:00")
    spans = read_edit_list(plan_of(video, Fraction(25)).save(tmp_path / "reel.edl"))
    assert [(round(span.start * 25), round(span.end * 25)) for span in spans] == FRAMES


def test_halves_with_different_settings(tmp_path):
    halves = film(tmp_path / "first.mov", 25, sound=None), film(tmp_path / "second.mov", 50)
    plan = Plan(tuple(Clip(1, 0.2, 1.2, str(video), 0.2, 1.2) for video in halves))
    items = ElementTree.parse(plan.save(tmp_path / "reel.xml")).iter("clipitem")
    assert [tuple(int(item.findtext(tag)) for tag in ("in", "out", "start", "end")) for item in items] == [
        (5, 30, 0, 25),
        *[(10, 60, 25, 50)] * 3,
    ]
    spans = read_edit_list(plan.save(tmp_path / "reel.otio"), halves)
    assert [span[1:] for span in spans] == [pytest.approx((0.2, 1.2)), pytest.approx((2.2, 3.2))]
    with pytest.raises(StoryreelError, match="these videos differ"):
        plan.save(tmp_path / "reel.edl")


@pytest.mark.parametrize("suffix", [*FORMATS, ".html"])
def test_sound_alone_is_listed(tmp_path, suffix):
    talk = film(tmp_path / "talk.m4a", draw=None)
    assert "alert" in plan_of(talk, Fraction(25)).save(tmp_path / f"reel{suffix}").read_text()


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_edit_list_needs_footage(tmp_path, suffix):
    with pytest.raises(StoryreelError, match="needs footage"):
        Plan((Clip(1, 0, 5),)).save(tmp_path / f"reel{suffix}")
    assert not list(tmp_path.iterdir())


def test_the_cut_table_reads_back_and_holds_no_formula(tmp_path):
    plan = Plan((Clip(2, -3.5, 10, "/films/@home.mp4", 96.5, 110, NASTY),))
    path = plan.save(tmp_path / "reel.csv")
    [row] = csv.DictReader(path.read_text().splitlines())
    assert (row["video"], row["video_start"], row["reason"][:5]) == ("'@home.mp4", "96.5", "'=1+1")
    assert (read_cut(path).spans, read_cut(path).on_video_clock) == (((2, -3.5, 10),), False)
    assert read_cut(Plan((Clip(1, 0, 10),), on_video_clock=True).save(path)).on_video_clock


@pytest.mark.parametrize("footage", ["there", "moved", "none"])
def test_the_report_is_one_file_and_text_stays_text(tmp_path, footage):
    video = film(tmp_path / NAME) if footage == "there" else tmp_path / NAME
    where = (None, None, None) if footage == "none" else (str(video), 0.0, 2.0)
    event = Event("goal", 1, player=NASTY, text=NASTY[1:], clock="1'")
    plan = Plan((Clip(1, 0, 2, *where, NASTY, (event,)),), NASTY, NASTY, notes=(NASTY,))
    page = plan.save(tmp_path / "reel.html").read_text()
    assert "<script" not in page
    assert "Goal by =1+1 &lt;script&gt;" in page
    assert "://" not in page
    assert page.count('src="data:image/jpeg;base64,/9j/') == page.count("src=") == (footage == "there")
    assert ("A picture is missing" in page) == (footage == "moved")


@pytest.mark.parametrize("adapter", ["cmx_3600.edl", "otio_json.otio", "fcpx_xml.fcpxml", "fcp_xml.xml"])
def test_each_event_has_a_marker_on_its_frame(adapter, tmp_path):
    name, suffix = adapter.split(".")
    require_adapter(name)
    video = film(tmp_path / "a.mov", timecode="10:00:00:00")
    events = (Event("shot", 100.4, clock="2'"), Event("goal", 100.8, team="Bodø/Glimt", clock="2'"))
    clip = Clip(1, 100, 101, str(video), 0.6, 1.6, "Goal by Bodø/Glimt", events)
    path = Plan((clip,), title="Bodø/Glimt 1-0 Town").save(tmp_path / f"reel.{suffix}")
    timeline = otio.adapters.read_from_file(str(path), name, **({"rate": 25} if suffix == "edl" else {}))
    markers = (timeline[0] if suffix == "fcpxml" else timeline).video_tracks()[0][0].markers
    assert [marker.name for marker in markers] == ["2' Shot", "2' Goal by Bodø/Glimt"]
    # An EDL counts in the sequence, Final Cut 7 from the file's first frame, and the others by its timecode.
    first = {"edl": 0, "xml": 15}.get(suffix, 900015)
    assert [marker.marked_range.start_time.to_frames() - first for marker in markers] == [10, 20]
    if suffix == "fcpxml":
        assert [one.tag for one in ElementTree.parse(path).iter() if "/" in one.get("name", "")] == []
    elif suffix != "xml":
        assert [(round(a, 2), round(b, 2)) for _, a, b in read_edit_list(path, [video])] == [(0.6, 1.6)]
