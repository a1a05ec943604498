from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.footage import align, clips_in, goal, match
from support.media import NTSC, make_video, tone

from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.detectors.shots.changes import ShotChanges
from storyreel.domains import load_domain
from storyreel.pipeline.snapping import EdgeSnapper
from storyreel.video import edges
from storyreel.video.probe import probe
from storyreel.video.recording import Recording

SHOT_CHANGES = (10.4, 19.6, 30.52)
PAUSES = (5.6, 14.3)


def shots(number, size):
    """A pattern that pans fast, and is replaced at each shot change."""
    shot = sum(number / 25 >= change - 0.001 for change in SHOT_CHANGES)
    pattern = np.random.default_rng(shot).integers(0, 255, (3, 8, 3), np.uint8)
    return np.roll(pattern.repeat(size[1] // 3, 0).repeat(size[0] // 8, 1), number * 2, axis=1)


def speech(times):
    return tone(times) * np.all([abs(times - pause) > 0.15 for pause in PAUSES], axis=0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("videos")


@pytest.fixture(scope="module")
def edited(folder):
    return make_video(folder / "edited.mp4", 40, draw=shots, sound=None, gop=1000)


@pytest.fixture(scope="module")
def ntsc(folder):
    video = make_video(
        folder / "ntsc.mp4", 100, NTSC, (32, 32), draw=shots_unchanging, gop=60, sample_rate=8000
    )
    return align([video], match(goal(5)), {1: 3.21}).recording


def shots_unchanging(number, size):
    return np.full((size[1], size[0], 3), 90, np.uint8)


@pytest.fixture(scope="module")
def ntsc_snapper(ntsc):
    return EdgeSnapper(ntsc, load_domain("soccer"))


def snapped(recording, clips, length, snap=True, **marks):
    return EdgeSnapper(recording, load_domain("soccer")).snap(clips, length, snap, **marks)


def video_times(clips):
    return [pytest.approx((clip.video_start, clip.video_end), abs=1e-6) for clip in clips]


def test_edges_leave_no_flash_of_another_shot(edited):
    footage = Recording([edited])
    moved = snapped(footage, clips_in(footage, (10, 20), (24, 31)), 60)
    assert moved[0].video_start == 10.4
    assert (moved[0].video_end, moved[1].video_end) == (19.6, 30.52)


def test_a_kept_clip_stays_as_it_is_while_the_others_move(edited):
    footage = Recording([edited])
    moved = snapped(footage, clips_in(footage, (10, 20), (24, 31)), 60, keep=[Span(1, 10, 20)])
    assert video_times(moved[:1]) == [(10, 20)] and moved[1].video_end == 30.52


def test_no_edge_moves_into_what_was_dropped(folder):
    footage = Recording([make_video(folder / "drops.mp4", 20, draw=shots_unchanging, sound=None, gop=50)])
    clips = clips_in(footage, (4.32, 11.68))
    assert video_times(snapped(footage, clips, 9)) == [(4, 12)]
    assert video_times(snapped(footage, clips, 9, drop=[Span(1, 0, 4.2), Span(1, 11.68, 15)])) == [
        (4.32, 11.68)
    ]


@pytest.mark.parametrize("other", ["another shot", "black"])
def test_a_cut_away_and_back_between_two_keyframes_is_found(folder, other):
    def draw(number, size):
        return (
            shots(number, size) if not 60 <= number < 90 else shots(300 + number, size) * (other != "black")
        )

    footage = Recording([make_video(folder / "away.mp4", 10, draw=draw, sound=None, gop=50)])
    around = edges.EdgeIndex(footage.sources[str(folder / "away.mp4")])
    around.read(range(10), snap=False)
    assert ShotChanges(around).exact([(2, 2.9), (3.1, 4)], screened=True) == [[2.4], [3.6]]


def test_one_steady_shot_is_not_decoded(folder, monkeypatch):
    video = make_video(folder / "still.mp4", 20, draw=lambda _, size: shots(0, size), sound=None, gop=50)
    footage = Recording([video])
    monkeypatch.setattr("storyreel.detectors.shots.changes.decode", None)
    assert video_times(snapped(footage, clips_in(footage, (4.3, 12.3)), 8)) == [(4, 12)]


def test_a_pan_is_no_shot_change(edited):
    footage = Recording([edited])
    assert video_times(snapped(footage, clips_in(footage, (2, 8)), 6)) == [(2, 8)]


def test_a_goals_clip_slides_off_a_flash_rather_than_shrink(edited):
    footage = align([edited], match(goal(15)), {1: 0}).recording
    assert video_times(snapped(footage, clips_in(footage, (10, 18, goal(15))), 8)) == [(10.4, 18.4)]


@pytest.mark.parametrize("name", ["talk.mp4", "talk.m4a"])
def test_edges_fall_in_pauses(folder, name):
    video = make_video(folder / name, 20, sound=speech, draw=shots_unchanging if "mp4" in name else None)
    footage = Recording([video])
    [clip] = snapped(footage, clips_in(footage, (5, 14)), 8.8)
    assert (clip.video_start, clip.video_end) == pytest.approx(PAUSES, abs=0.1)


def test_no_word_of_an_utterance_is_trimmed_for_a_pause(folder):
    footage = Recording([make_video(folder / "said.m4a", 20, sound=speech, draw=None)])
    [clip] = snapped(footage, clips_in(footage, (5, 14, Event("inform", 5.2, end=13.9))), 10)
    assert clip.start <= 5.2
    assert clip.end == pytest.approx(PAUSES[1], abs=0.1)


def test_edges_take_keyframes_where_nothing_else_matters(folder):
    footage = Recording([make_video(folder / "steady.mp4", 20, draw=shots_unchanging, sound=tone, gop=50)])
    assert video_times(snapped(footage, clips_in(footage, (4.3, 12.3)), 8)) == [(4, 12)]
    assert video_times(snapped(footage, clips_in(footage, (4.29, 12.29)), 8, snap=False)) == [(4.28, 12.28)]


def test_a_clip_runs_on_unbroken_into_the_next_file(folder):
    files = [make_video(folder / f"{n}.mp4", 10.4, draw=shots_unchanging, sound=None, gop=50) for n in (1, 2)]
    footage = Recording(files)
    first, second = snapped(footage, clips_in(footage, (4.2, 11.4)), 7.2)
    assert (first.video_end, second.video_start) == (10.4, 0)
    assert first.end == pytest.approx(second.start)


def test_what_was_found_is_remembered(edited, monkeypatch):
    footage = Recording([edited])
    clips = clips_in(footage, (10, 20), (24, 31))
    snapper = EdgeSnapper(footage, load_domain("soccer"))
    first = snapper.snap(clips, 17)
    monkeypatch.setattr(edges, "open_media", None)
    assert snapper.snap(clips, 17) == first


@given(
    st.lists(st.tuples(st.floats(0.01, 4), st.floats(3, 12), st.floats(0, 1)), min_size=1, max_size=5),
    st.floats(1.0, 1.019),
    st.booleans(),
)
def test_every_rule_of_a_good_cut_survives(ntsc, ntsc_snapper, shapes, spare, snap):
    ranges, end = [], -3.0
    for gap, seconds, where in shapes:
        start, end = end + gap, end + gap + seconds + 0.1
        kind = "goal" if seconds >= 8 else "shot"
        ranges.append((start, end, Event(kind, start + 0.05 + where * seconds)))
    clips = clips_in(ntsc, *ranges)
    length = spare * sum(clip.seconds for clip in clips)
    moved = ntsc_snapper.snap(clips, length, snap)
    assert 0.98 * length <= sum(clip.seconds for clip in moved) <= length
    assert all(earlier.video_end <= later.video_start for earlier, later in pairwise(moved))
    for old, new in zip(clips, moved, strict=True):
        [event] = new.events
        assert new.start <= event.time <= new.end
        assert new.seconds >= (8 if event.type == "goal" else 3)
        assert (new.start, new.end) == pytest.approx((old.start, old.end), abs=1.001 if snap else 0.11)
        assert (new.video_start - new.start, new.video_end - new.end) == pytest.approx((3.21, 3.21))
        for frames in (new.video_start * NTSC, new.video_end * NTSC):
            assert frames == pytest.approx(round(frames), abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("formats/bikes.mp4", [1.2, 3.04, 5.48, 7.48, 9.68]),
        ("formats/big_buck_bunny_0_30.webm", [11.79, 15.67, 22.96]),
        ("soccer/foul0_close.mp4", []),
    ],
)
def test_shot_changes_in_real_footage(data, name, changes):
    around = edges.EdgeIndex(probe(data / "clips" / name))
    around.read(range(31), snap=True)
    assert ShotChanges(around).exact([(0, 30)]) == [pytest.approx(changes, abs=0.01)]
