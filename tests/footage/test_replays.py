from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support.footage import clips_in, goal, match
from support.media import make_video

from storyreel.core.episode import Episode, Window
from storyreel.core.event import Event
from storyreel.core.observation import REPLAY, SCORE_HIDDEN, TRANSITION, Observation
from storyreel.core.progress import silent
from storyreel.core.time import Span
from storyreel.detectors import observe
from storyreel.detectors.replays import detector
from storyreel.detectors.replays.pairing import find_replays
from storyreel.detectors.replays.transitions import Transition
from storyreel.domains import load_domain
from storyreel.pipeline.options import Options
from storyreel.pipeline.snapping import EdgeSnapper
from storyreel.ranking.replays import with_replays
from storyreel.video.probe import probe
from storyreel.video.recording import Recording

SOCCER = load_domain("soccer")
RATE = 12


def shot(seed, time, speed=4):
    """A pan over a mottled field."""
    field = np.random.default_rng(seed).normal((90, 130, 70), 40, (12, 20, 3)).clip(0, 200).astype(np.uint8)
    picture = np.asarray(Image.fromarray(field).resize((160, 96), Image.Resampling.BICUBIC))
    return np.roll(picture, round(time * speed), axis=1)


def edited(number, size):
    """Cuts at 4 s and 4.5 s, a logo's wipes at 8 s and 16 s, a dissolve at 12 s, and a plain wipe at 27 s."""
    time = number / RATE
    picture = shot(sum(time >= change for change in (4, 4.5, 8, 12, 16, 27)), time)
    if 4 <= time < 4.5:
        return picture[..., ::-1] // 3
    if abs(time - 12) < 0.4:
        share = (time - 11.6) / 0.8
        return ((1 - share) * shot(3, time) + share * shot(4, time)).astype(np.uint8)
    if abs(time - 27) < 0.3:
        return np.where(np.arange(160)[:, None] < (time - 26.7) / 0.6 * 160, shot(6, 27), shot(5, 27))
    for wipe in (8, 16):
        picture[:, abs(np.arange(160) - 80 - (time - wipe) * 400) < 80] = (240, 20, 240)
    return picture


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("replays") / "a.mp4", 32, RATE, draw=edited, sound=None)


def seen(video, *events):
    return observe("replays", Recording([video]), match(*events), Options(), silent)


def test_wipes_dissolves_and_the_replay_are_found_and_remembered(video, monkeypatch):
    found = seen(video, goal(2))
    transitions = [one for one in found if one.kind == TRANSITION]
    assert [one.details["style"] for one in transitions] == ["wipe", "dissolve", "wipe", "wipe"]
    for one, middle in zip(transitions, (8, 12, 16, 27), strict=True):
        assert middle - 1.3 < one.span.start <= middle - 0.3 and middle + 0.3 <= one.span.end < middle + 1.3
    assert [one.span[1:] for one in found if one.kind == REPLAY] == [pytest.approx((7.4, 16.6), abs=0.3)]
    monkeypatch.setattr(detector, "_thumbnails", None)
    assert seen(video, goal(2)) == found


def test_only_big_moments_are_followed(video):
    assert not seen(video, Event("foul", 2), Event("shot", 3), goal(4, confidence=0.1))
    assert seen(video, Event("shot", 3, details={"variant": "woodwork"}))


@pytest.mark.parametrize("speed", [0, 10, 150])
def test_one_camera_has_no_replay(tmp_path, speed):
    video = make_video(
        tmp_path / "a.mp4", 12, RATE, draw=lambda n, size: shot(0, n / RATE, speed), sound=None
    )
    assert seen(video, goal(1)) == []


def test_dissolves_make_a_replay_only_where_the_scoreboard_is_hidden():
    dissolves = [Transition(10, 11, "dissolve"), Transition(20, 21, "dissolve")]
    assert find_replays(dissolves, []) == []
    assert [one[:2] for one in find_replays(dissolves, [(12, 18)])] == [(10, 21)]


def test_wipes_between_angles_lie_inside_one_replay(video):
    hidden = Observation("scoreboard", SCORE_HIDDEN, Span(1, 9, 25), lasts=True)
    known = replace(match(goal(2)), observations=(hidden,))
    found = observe("replays", Recording([video]), known, Options(), silent)
    assert [one.span[1:] for one in found if one.kind == REPLAY] == [pytest.approx((7.4, 27.6), abs=0.4)]


def test_a_goal_may_take_its_first_replay_whole():
    events = match(goal(100), goal(130), Event("shot", 300)).events
    episodes = [Episode((e,), (Window((Span(1, e.time - 5, e.time + 5),), 10.0),)) for e in events]
    replays = [Observation("replays", REPLAY, Span(1, start, start + 10)) for start in (145, 160, 310)]
    first, second, chance = with_replays(episodes, replays, SOCCER)
    assert (first, chance) == (episodes[0], episodes[2])
    live, whole = second.windows
    assert whole.spans == (*live.spans, Span(1, 144.2, 155.8))
    assert live.value < whole.value < live.value * whole.seconds / live.seconds


@pytest.mark.parametrize("edges", [(8, 16), (7.6, 12.1), (1, 8.2), (11.9, 27)])
def test_no_edge_is_left_in_a_transition(video, edges):
    recording, found = Recording([video]), seen(video, goal(2))
    [clip] = EdgeSnapper(recording, SOCCER, found).snap(clips_in(recording, edges), edges[1] - edges[0])
    assert clip.seconds <= edges[1] - edges[0]
    assert all(abs(edge - middle) >= 0.4 for edge in (clip.start, clip.end) for middle in (8, 12, 16, 27))


def test_an_edge_leaves_a_long_wipe_without_losing_the_goal(video):
    recording, wipe = Recording([video]), Observation("replays", TRANSITION, Span(1, 18, 20.6), lasts=True)
    [clip] = EdgeSnapper(recording, SOCCER, [wipe]).snap(clips_in(recording, (5, 19.3, goal(18.5))), 30)
    assert clip.end >= 20.6


@pytest.mark.slow
def test_a_real_replay_is_found_between_its_wipes(data, tmp_path, monkeypatch):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    into, out_of, replay = seen(data / "clips/soccer/wba_che_replay_wipe.mp4", goal(0))
    assert into.span.start < 1.3 < into.span.end < out_of.span.start < 4.3 < out_of.span.end
    assert (replay.kind, *replay.span[1:]) == (REPLAY, into.span.start, out_of.span.end)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "styles"),
    [
        ("aguero_goal_replay", ["dissolve"]),
        ("foul1_close", ["wipe", "dissolve"]),
        ("eng_fra_goal2", []),
        ("eng_fra_goal_score_change", []),
        ("broadcast_close_8s", []),
    ],
)
def test_real_transitions_are_told_from_cuts_and_fast_pans(data, tmp_path, monkeypatch, name, styles):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    source = probe(data / f"clips/soccer/{name}.mp4")
    assert [one.style for one in detector.transitions_between(source, 0, source.duration)] == styles
