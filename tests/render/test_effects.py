import numpy as np
import pytest
from support.audience import listed_in
from support.media import make_video, number_in, read_wave, tone
from support.reels import plan_of

import storyreel
from storyreel.render.composition import Composition
from storyreel.render.encoder import Encoding
from storyreel.render.layout import lay_out
from storyreel.video.frames import picture
from storyreel.video.probe import probe
from storyreel.video.workers import Reader


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("effects") / "a.mp4", 20, sound=tone)


def reel_of(video, **effects):
    with Reader() as reader:
        return lay_out(Composition.of(plan_of((video, 2, 18), effects=effects)), reader).reel


def identities(reel):
    return {placed.piece.identity for placed in reel.pieces()}


def test_only_the_groups_that_a_picture_effect_touches_are_encoded(video):
    pieces = reel_of(video, fade="0.5").pictures
    assert [(piece.start, piece.end) for piece in pieces if piece.encoding is not Encoding.COPY] == [
        (2, 3),
        (17, 18),
    ]


def test_an_effect_is_part_of_the_identity_of_just_the_pieces_that_it_touches(video):
    plain, quiet = reel_of(video), reel_of(video, gain="-6")
    assert identities(plain) & identities(quiet) == {piece.identity for piece in plain.pictures}
    assert len(identities(reel_of(video, fade="0.5")) - identities(reel_of(video, fade="0.6"))) == 2


def test_effects_are_kept_in_the_plan_and_rendered(video, tmp_path):
    saved = plan_of((video, 2, 8), effects={"fade": "1", "gain": "-6"}).save(tmp_path / "plan.json")
    reel = storyreel.load_plan(saved).save(tmp_path / "reel.mp4")
    first, half, middle = (picture(probe(reel), time) for time in (0, 0.48, 3))
    assert first.max() < 5
    assert half.max() == pytest.approx(0.48 * 255, abs=15)
    assert number_in(middle) == 125
    assert loudest(reel) == pytest.approx(0.25, abs=0.03)


def test_one_plan_as_hls_has_its_effects(video, tmp_path):
    playlist = plan_of((video, 2, 8), effects={"gain": "-6"}).save(tmp_path / "reel.m3u8")
    segments = listed_in(*listed_in(playlist))
    assert [loudest(segment) for segment in segments] == pytest.approx([0.25, 0.25], abs=0.03)


def loudest(path):
    return np.quantile(np.abs(read_wave(path)[0]), 0.99)
