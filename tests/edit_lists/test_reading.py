import contextlib
import warnings

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimelineio.opentime import RationalTime, TimeRange
from support.media import make_video

from storyreel.core.errors import StoryreelError
from storyreel.cuts.edit_lists import read_edit_list

AN_EDITORS = """TITLE: Sunday's match
FCM: NON-DROP FRAME

001  AX       V     C        00:00:00:00 00:00:02:00 01:00:00:00 01:00:02:00
* FROM CLIP NAME: titles.png

002  AX       V     C        01:00:01:20 01:00:04:05 01:00:02:00 01:00:04:10
002  AX       AA    C        01:00:01:20 01:00:04:05 01:00:02:00 01:00:04:10
* FROM CLIP NAME: match.mov

003  BL       V     C        00:00:00:00 00:00:00:00 01:00:04:10 01:00:04:10
003  AX       V     D    012 01:00:06:00 01:00:08:00 01:00:04:10 01:00:06:10
* TO CLIP NAME: match.mov

004  AX       V     C        01:00:03:00 01:00:05:00 01:00:06:10 01:00:08:10
M2   AX       012.5                      01:00:03:00
* FROM CLIP NAME: D:\\Footage\\match.mov

005  AX       A2    C        00:00:00:00 00:00:08:10 01:00:00:00 01:00:08:10
* FROM CLIP NAME: music.wav
"""
SHOWN = [(1, 1.8, 4.2), (1, 6, 8), (1, 3, 4)]


def film(path, timecode="01:00:00:00"):
    return make_video(
        path, 9, size=(32, 32), sound=None, prepare=lambda c: c.metadata.update(timecode=timecode)
    )


def saved(folder, text, name="cut.edl", encoding="utf-8"):
    (folder / name).write_text(text, encoding, newline="\r\n")
    return folder / name


@pytest.mark.parametrize("given_as", ["beside", "renamed"])
def test_an_editors_edl_with_titles_music_a_dissolve_and_slow_motion(tmp_path, given_as):
    video = film(tmp_path / ("match.mov" if given_as == "beside" else "copy.mov"))
    path = saved(tmp_path, AN_EDITORS, encoding="utf-16")
    with pytest.warns(UserWarning) as told:
        assert read_edit_list(path, None if given_as == "beside" else video) == SHOWN
    retimed, left_out = (str(each.message) for each in told)
    assert retimed.endswith("normal speed") and left_out.endswith("left out: titles.png")


@pytest.mark.filterwarnings("ignore")
def test_which_of_two_cameras_a_video_is_is_not_guessed(tmp_path):
    path = saved(tmp_path, AN_EDITORS.replace("TO CLIP NAME: match.mov", "TO CLIP NAME: goal-cam.mov"))
    with pytest.raises(StoryreelError, match=r"match\.mov, goal-cam\.mov, and it is not clear"):
        read_edit_list(path, film(tmp_path / "copy.mov"))
    assert read_edit_list(path, film(tmp_path / "goal-cam.mp4")) == [SHOWN[1]]
    film(tmp_path / "match.mov")
    assert read_edit_list(path.rename(tmp_path / "match.edl")) == [SHOWN[0], SHOWN[2]]


def test_a_start_timecode_is_not_guessed(tmp_path):
    with pytest.raises(StoryreelError, match="SOURCE START"):
        read_edit_list(saved(tmp_path, AN_EDITORS), may_assume=True)
    told = AN_EDITORS.replace("FCM", "* SOURCE START: 01:00:00:00\n* FRAME RATE: 25\nFCM")
    with pytest.warns(UserWarning, match="left out|normal speed"):
        assert read_edit_list(saved(tmp_path, told)) == SHOWN


@pytest.mark.parametrize(
    ("header", "times", "rate", "start"),
    [
        ("", "00:00:01:20 00:00:04:05 00:00:00:00 00:00:02:09", "24", 1 + 20 / 24),
        ("FCM: DROP FRAME", "00:10:00:00 00:10:01:00 00:00:00:00 00:00:01:00", "29.97", 599.9994),
        ("", "00:00:01:40 00:00:04:05 00:00:00:00 00:00:02:15", "50", 1.8),
    ],
)
def test_without_the_video_only_training_may_assume(tmp_path, header, times, rate, start):
    path = saved(tmp_path, f"{header}\n001 TAPE1 B C {times}\n")
    with pytest.raises(StoryreelError, match="give the video"):
        read_edit_list(path)
    with pytest.warns(UserWarning, match=f"{rate} frames a second and a start timecode of zero"):
        [span] = read_edit_list(path, may_assume=True)
    assert span.start == pytest.approx(start)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no clips"),
        ("001 AX V C 01:00:01:00 01:00:02:00", "line 1: not an event"),
        ("001 AX V C 01:00:02:00 01:00:01:00 00:00:00:00 00:00:01:00", "ends before it starts"),
        ("001 AX V C 01:00:01:28 01:00:02:28 00:00:00:00 00:00:01:00", "more than 25 frames"),
        ("001 AX V C 00:00:01:00 00:00:02:00 00:00:00:00 00:00:01:00", "outside its video"),
    ],
)
def test_a_list_that_does_not_fit_its_video_is_refused(tmp_path, line, message):
    with pytest.raises(StoryreelError, match=message):
        read_edit_list(saved(tmp_path, line), film(tmp_path / "match.mov"))


def otio_file(folder, *items):
    timeline = otio.schema.Timeline(tracks=[otio.schema.Track(children=list(items))])
    return saved(folder, timeline.to_json_string(), "cut.otio")


def otio_clip(first, count):
    shown = TimeRange(RationalTime(first, 25), RationalTime(count, 25))
    return otio.schema.Clip(
        "a clip", otio.schema.ExternalReference("file:///elsewhere/my%20match.mov"), shown
    )


def test_otio_takes_the_start_timecode_from_the_video_when_it_states_none(tmp_path):
    muted = otio_clip(90000, 10)
    muted.enabled = False
    path = otio_file(tmp_path, otio.schema.Gap(duration=RationalTime(5, 25)), muted, otio_clip(90050, 75))
    with pytest.raises(StoryreelError, match="give the video"):
        read_edit_list(path)
    film(tmp_path / "my match.mov")
    assert read_edit_list(path) == [(1, 2, 5)]


def test_otio_that_cannot_be_used(tmp_path):
    with pytest.raises(StoryreelError, match="flatten"):
        read_edit_list(otio_file(tmp_path, otio_clip(0, 5), otio.schema.Stack(children=[otio_clip(0, 5)])))
    for text in ("[" * 100_000, "{}", "3", '{"OTIO_SCHEMA": "Timeline.9"}'):
        with pytest.raises(StoryreelError):
            read_edit_list(saved(tmp_path, text, "cut.otio"))


@given(st.integers(0, len(AN_EDITORS)), st.integers(0, 9), st.text("019:; *\nMV", max_size=6))
def test_a_damaged_edl_gives_ranges_or_one_message(tmp_path_factory, at, lost, typed):
    text = "* SOURCE START: 01:00:00:00\n" + AN_EDITORS[:at] + typed + AN_EDITORS[at + lost :]
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(StoryreelError):
        assert all(
            0 <= span.start <= span.end
            for span in read_edit_list(saved(tmp_path_factory.getbasetemp(), text), may_assume=True)
        )
