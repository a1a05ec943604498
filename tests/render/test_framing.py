import csv
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from support.media import make_video, number_in, numbered_picture
from support.reels import plan_of

import storyreel
from storyreel.render.composition import Composition
from storyreel.render.effects.crop import Crop, centre_at
from storyreel.render.encoder import Encoding
from storyreel.render.framing import crop_paths, crop_width
from storyreel.render.layout import lay_out
from storyreel.video.frames import picture
from storyreel.video.probe import probe
from storyreel.video.workers import Reader

SIZE, RATE, UPRIGHT = (320, 180), 10, 9 / 16
HALF = UPRIGHT * 9 / 16 / 2


def film(path, seconds, paint, background, size=SIZE):
    def draw(number, size):
        image = Image.new("RGB", size, background)
        paint(ImageDraw.Draw(image), number / RATE)
        return np.asarray(image)

    return make_video(path, seconds, RATE, size, draw=draw, sound=None, gop=RATE)


def centres(video, times, start=0):
    source = probe(video)
    [path] = crop_paths([(source, start, source.duration)], UPRIGHT)
    return [centre_at(path, time) for time in times]


def ball_at(time):
    return np.interp(time, (0, 2, 4), (0.15, 0.15, 0.85))


def test_the_crop_follows_the_ball_and_not_the_players_and_rests_when_it_can(tmp_path):
    def paint(canvas, time):
        for number in range(4):
            x = 280 + 30 * number + 8 * np.sin(3 * time + number)
            canvas.rectangle((x, 60, x + 10, 95), "red")
        canvas.circle((640 * ball_at(time), 250 + 10 * np.sin(6 * time)), 3, "white")

    times = np.arange(0, 5.5, 0.04)
    found = np.array(centres(film(tmp_path / "a.mp4", 5.5, paint, (60, 130, 40), (640, 360)), times))
    assert np.abs(found - ball_at(times)).max() < HALF
    assert np.ptp(found[times < 1]) == np.ptp(found[times > 5]) == 0
    assert np.abs(np.diff(found, 2)).max() < 0.01


def someone(canvas, time):
    left = 8 if time < 2.3 else 262
    canvas.rectangle((0, 0, 320, 180), (90, 90, 110) if time < 2.3 else (140, 110, 100))
    canvas.rectangle((left, 60 + 6 * np.sin(9 * time), left + 50, 180), "white")


def test_a_subject_at_the_edge_is_kept_and_the_crop_jumps_on_the_frame_of_a_cut(tmp_path):
    video = film(tmp_path / "a.mp4", 4, someone, "black")
    assert centres(video, (0, 2.2, 2.3, 3.9)) == pytest.approx([HALF, HALF, 1 - HALF, 1 - HALF], abs=0.02)
    reel = probe(plan_of((video, 2, 2.6), effects={"aspect": "9:16"}).save(tmp_path / "reel.mp4"))
    assert reel.size == (720, 1280)
    assert all(picture(reel, time)[-100, 360].min() > 240 for time in (0.2, 0.3))


def test_what_is_cached_does_not_depend_on_the_clip_that_asked(tmp_path):
    video = film(tmp_path / "a.mp4", 4, someone, "black")
    times = np.arange(2.3, 4, 0.1)
    assert centres(video, times, start=2) == centres(video, times)


def test_a_slide_is_fitted_whole_over_a_blurred_copy(tmp_path):
    def paint(canvas, time):
        canvas.rectangle((0, 0, 30, 360), "red")
        for row in range(4):
            canvas.text(
                (50, 40 + 70 * row), "The words of a slide run right across it", "black", font_size=30
            )

    video = film(tmp_path / "a.mp4", 1, paint, "white", (640, 360))
    shown = picture(probe(plan_of((video, 0, 0.3), effects={"aspect": "1:1"}).save(tmp_path / "reel.mp4")), 0)
    assert shown.shape == (720, 720, 3)
    assert shown[360, 10] == pytest.approx((255, 0, 0), abs=12)
    assert shown[:140].min() > 60 and np.abs(np.diff(shown[:140].astype(int), axis=1)).max() < 6


def test_a_fixed_camera_on_a_marked_rink_is_not_taken_for_a_slide(tmp_path):
    def paint(canvas, time):
        for x in range(20, 320, 56):
            canvas.line((x, 0, x, 180), "navy", 2)
        canvas.rectangle((20 + 60 * time, 80, 32 + 60 * time, 110), "black")

    found = centres(film(tmp_path / "a.mp4", 4, paint, "white"), (0.5, 2, 3.5))
    assert found == pytest.approx([0.17, 0.46, 0.74], abs=HALF)


def test_a_narrower_picture_is_fitted_and_one_of_the_same_shape_is_copied(tmp_path):
    upright = make_video(tmp_path / "a.mp4", 1, size=(90, 160), sound=None)
    shown = picture(
        probe(plan_of((upright, 0.2, 0.3), effects={"aspect": "16:9"}).save(tmp_path / "b.mp4")), 0
    )
    assert shown.shape == (720, 1280, 3) and number_in(shown[:, 438:842]) == 5
    with Reader() as reader:
        reel = lay_out(Composition.of(plan_of((upright, 0, 1), effects={"aspect": "9:16"})), reader).reel
    assert [piece.encoding for piece in reel.pictures] == [Encoding.COPY]


def test_a_clip_s_own_crop_is_kept_in_the_plan_and_obeyed(tmp_path):
    video = make_video(tmp_path / "a.mp4", 1, RATE, SIZE, draw=numbered_picture, sound=None)
    plan = plan_of((video, 0, 0.4), effects={"aspect": "9:16"})
    plan = replace(plan, clips=(replace(plan.clips[0], crop=((0, 0), (0.2, 0), (0.2, 1))),))
    reel = probe(storyreel.load_plan(plan.save(tmp_path / "plan.json")).save(tmp_path / "reel.mp4"))
    assert [picture(reel, time)[-50, 360].argmax() for time in (0.1, 0.2)] == [0, 2]
    with pytest.raises(storyreel.StoryreelError, match="clip 1: its crop"):
        replace(plan, clips=(replace(plan.clips[0], crop=((0, 640),)),)).save(tmp_path / "reel.mp4")


@given(
    st.lists(st.tuples(st.integers(0, 20), st.none() | st.sampled_from([0.2, 0.5, 0.8])), min_size=1),
    st.integers(0, 40),
)
def test_the_part_of_a_path_that_a_piece_keeps_gives_the_same_centres(keys, start):
    crop = Crop((2, 2), tuple(sorted(keys, key=lambda key: key[0])))
    part = crop.within(start / 2, start / 2 + 4)
    for time in start / 2 + np.arange(0, 4, 0.25):
        assert centre_at(part.path, time) == centre_at(crop.path, time)


@pytest.mark.slow
def test_the_crop_holds_one_face_of_an_interview_and_keeps_still(data):
    found = centres(data / "clips" / "people" / "interview.mp4", np.arange(0, 17, 0.2))
    assert np.mean([min(abs(centre - face) for face in (0.32, 0.69)) < 0.05 for centre in found]) > 0.9
    assert np.mean([a == b for a, b in pairwise(found)]) > 0.7


@pytest.mark.slow
def test_the_ball_is_in_the_crop_on_real_soccer(data):
    with (Path(__file__).parents[2] / "benchmarks" / "ball_positions.csv").open() as file:
        labels = [row for row in csv.DictReader(file) if row["split"] == "held out"]
    sources = {row["clip"]: probe(data / "clips" / "soccer" / row["clip"]) for row in labels}
    paths = dict(
        zip(sources, crop_paths([(s, 0, s.duration) for s in sources.values()], UPRIGHT), strict=True)
    )
    inside = [
        abs(centre_at(paths[row["clip"]], float(row["time"])) - float(row["x"]))
        <= crop_width(sources[row["clip"]], UPRIGHT) / 2
        for row in labels
    ]
    assert np.mean(inside) >= 0.85
