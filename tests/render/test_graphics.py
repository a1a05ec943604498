import json
import math
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from zipfile import ZipFile

import av
import numpy as np
import pytest
from av.stream import Disposition
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support.command import storyreel as command
from support.matches import match, write_table
from support.media import frame_numbers, make_video
from support.reels import plan_of

import storyreel
from storyreel import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.render.brand import Brand, read_brand
from storyreel.render.captions import PHRASE, captions, phrases
from storyreel.render.composition import Composition
from storyreel.render.encoder import Encoding
from storyreel.render.graphics.drawing import draw
from storyreel.render.graphics.kinds import Card, Scoreline, Words, text_of
from storyreel.render.graphics.titles import titles
from storyreel.render.layout import lay_out
from storyreel.video.frames import picture
from storyreel.video.probe import probe
from storyreel.video.workers import Reader

GOAL = Event("goal", 5.2, team="Bodø/Glimt", player="Zoë", clock="9'", score="Bodø/Glimt 1-0 Schalke 04")


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("graphics") / "a.mp4", 16, size=(320, 180))


def goal_plan(video, start=1, end=15, **effects):
    reason = "Goal by Zoë (Bodø/Glimt)"
    clip = Clip(1, start, end, str(video), start, end, reason, (GOAL,), score="Bodø/Glimt 0-0 Schalke 04")
    return Plan((clip,), title="Bodø/Glimt 3-2 Schalke 04", effects=effects)


def pictures(plan):
    with Reader() as reader:
        return lay_out(Composition.of(plan), reader).reel.pictures


def test_captions_encode_only_the_groups_that_they_touch_and_show_on_time(video, tmp_path):
    plan = goal_plan(video, captions="on")
    encoded = [(p.start, p.end) for p in pictures(plan) if p.encoding is not Encoding.COPY]
    assert encoded == [(5, 8), (8, 11)]
    reel = plan.save(tmp_path / "reel.mp4")
    assert frame_numbers(reel) == list(range(25, 375))
    lettered = [picture(probe(reel), time)[120:, :, 1].max() > 200 for time in (4.16, 4.2, 9.16, 9.2)]
    assert lettered == [False, True, True, False]


def test_reels_that_overlap_share_their_cropped_and_titled_pieces(video):
    finish = {"aspect": "9:16", "captions": "on", "titles": "on"}
    one, other = (
        {p.identity for p in pictures(goal_plan(video, *ends, **finish))} for ends in ((0, 15), (1, 16))
    )
    assert len(one & other) == 2


def test_the_opening_hides_the_result_and_the_score_changes_after_the_goal(video):
    [shown] = titles(goal_plan(video), with_cards=True)
    assert sorted(shown, key=lambda timed: timed.start) == [
        (-math.inf, 2.5, Card("Highlights", ("Bodø/Glimt", "Schalke 04"))),
        (2.5, 5.2, Scoreline("Bodø/Glimt", "0-0", "Schalke 04")),
        (5.2, 11, Scoreline("Bodø/Glimt", "1-0", "Schalke 04")),
        (11, math.inf, Card("Result", ("Bodø/Glimt", "Schalke 04"), ("3", "2"))),
    ]
    [[opening]] = titles(plan_of((video, 0, 9), title="Rovers_2-1_Town"), with_cards=True)
    assert text_of(opening.graphic).split() == ["Highlights", "Rovers", "Town"]


def test_a_clip_knows_the_score_even_when_earlier_goals_are_left_out(tmp_path):
    story = storyreel.analyse(write_table(match(1), tmp_path / "match.csv"))
    clips = [clip for clip in story.plan(length=60).clips if clip.events]
    assert [clip.score for clip in clips] == [story.timeline.scores[c.events[0].index].text for c in clips]
    assert len({clip.score for clip in clips}) > 1


@settings(max_examples=25)
@given(st.text("aWéЖ 한-\n\u0301", max_size=120), st.sampled_from([(720, 1280), (720, 720), (640, 360)]))
def test_any_text_stays_inside_the_frame_and_clear_of_a_phone_s_buttons(text, size):
    width, height = size
    top, bottom, side = (0.12, 0.76, 0.11) if height > width else (0, 1, 0)
    for graphic in (Words(text, text), Card(text, (text,)), Card("", (text, "B"), ("10", "2"), text)):
        image, x, y = draw(graphic, Brand(), size)
        assert side * width <= x <= (1 - side) * width - image.width
        assert top * height <= y <= bottom * height - image.height
    image, x, _ = draw(Scoreline(text, "101-99", text), Brand(), size)
    assert 0 <= x <= width - image.width


def test_a_letter_that_no_font_has_is_named(video, tmp_path):
    with pytest.warns(UserWarning, match=r"no font has .* \(U\+10FFFD unnamed\), so") as warned:
        plan_of((video, 0, 1), effects={"heading": "Łódź Σοφία \U0010fffd"}).save(tmp_path / "reel.mp4")
    assert str(warned[0].message).count("U+") == 1


@given(
    st.lists(
        st.tuples(
            st.floats(-2, 12), st.sampled_from([0, 60]), st.none() | st.floats(0, 6), st.integers(0, 2)
        ),
        max_size=12,
    )
)
def test_cues_come_one_at_a_time_and_last_long_enough_to_read(rows):
    events = [
        Event("shot", time, 1, precision, lasts and time + lasts, None, "A", "so, we go on " * 5, id=number)
        for number, (time, precision, lasts, _) in enumerate(sorted(rows, key=lambda row: row[0]))
    ]
    events = [replace(e, clock="1'", score=f"A {row[3]}-0 B") for e, row in zip(events, rows, strict=True)]
    cues = captions(Clip(1, 0, 10, reason="Goal", events=tuple(events)))
    assert all(0 <= cue.start <= cue.end - 0.39 <= 10 and cue.subtitle.count("\n") <= 1 for cue in cues)
    assert all(cue.end <= following.start for cue, following in pairwise(cues))


@given(st.text("ab ,.金", max_size=200))
def test_phrases_hold_every_letter_in_order(text):
    parts = list(phrases(text, 0, 10))
    assert "".join(part.text for part in parts).replace(" ", "") == text.replace(" ", "")
    assert all(len(part.text) <= PHRASE + 1 for part in parts)


def test_the_subtitle_track_has_a_language_and_is_off_until_asked_for(video, tmp_path):
    with av.open(goal_plan(video).save(tmp_path / "reel.mp4")) as reel:
        [track] = reel.streams.subtitles
        assert (track.language, bool(track.disposition & Disposition.default)) == ("eng", False)


def test_sound_alone_gets_its_captions_in_any_shape(tmp_path):
    talk = make_video(tmp_path / "talk.m4a", 2, draw=None)
    said = Event("inform", 0.4, end=2, player="Ada", text="We ship on Friday.")
    plan = plan_of((talk, 0, 2), effects={"aspect": "4:5", "captions": "on"}, style="debate")
    reel = probe(replace(plan, clips=(replace(plan.clips[0], events=(said,)),)).save(tmp_path / "reel.mp4"))
    assert reel.size == (720, 900)
    assert picture(reel, 0).max() < 20 and picture(reel, 1).max() > 230


@pytest.fixture
def club(tmp_path):
    Image.new("RGB", (40, 40), (0, 200, 0)).save(tmp_path / "crest.png")
    (tmp_path / "club.toml").write_text('color = "#c800c8"\nlogo = "crest.png"\n')
    return tmp_path / "club.toml"


def test_a_brand_gives_its_colour_and_logo_and_moves_with_its_plan(video, club, tmp_path_factory):
    saved = goal_plan(video, 5, 8, captions="on", brand=str(club)).save(club.with_name("plan.json"))
    assert json.loads(saved.read_text("utf-8"))["effects"]["brand"] == "club.toml"
    shown = picture(probe(storyreel.load_plan(saved).save(club.with_name("reel.mp4"))), 1).astype(int)
    assert shown[15, 298] == pytest.approx((0, 200, 0), abs=12)
    assert (np.abs(shown[140:] - (190, 0, 190)).max(axis=2) < 25).sum() > 300


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('colour = "reddish"', "write a colour"),
        ('colours = "red"', "the keys are"),
        ('logo = "../crest.png"', "in the brand's folder"),
        ('logo = "club.toml"', "not a picture"),
        ('font = "crest.png"', "not a font"),
        ('font = "Arial"', "no such file"),
    ],
)
def test_a_wrong_brand_is_refused_with_its_remedy(club, text, message):
    club.write_text(text)
    with pytest.raises(StoryreelError, match=message):
        read_brand(club)


def test_each_clip_is_a_file_named_by_its_reason(video, tmp_path):
    plan = goal_plan(video, 5, 6, titles="on")
    plan = replace(plan, clips=plan.clips * 2)
    names = ["01 Goal by Zoë (Bodø-Glimt).mp4", "02 Goal by Zoë (Bodø-Glimt).mp4"]
    command("render", plan.save(tmp_path / "plan.json"), "--clips", tmp_path / "clips")
    assert sorted(file.name for file in (tmp_path / "clips").iterdir()) == names
    assert frame_numbers(tmp_path / "clips" / names[1]) == list(range(125, 150))
    with ZipFile(plan.save(tmp_path / "clips.zip")) as archive:
        assert archive.namelist() == names
        assert archive.read(names[0]) == (tmp_path / "clips" / names[0]).read_bytes()


def test_a_plain_reel_loads_nothing_for_drawing_or_cropping(video, tmp_path):
    saved = goal_plan(video).save(tmp_path / "plan.json")
    script = (
        "import sys, storyreel; storyreel.load_plan(sys.argv[1]).save(sys.argv[2]); "
        "assert not {'cv2', 'PIL', 'skimage', 'fontTools'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, saved, tmp_path / "reel.mp4"], check=True)
