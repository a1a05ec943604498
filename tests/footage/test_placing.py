import pytest
from support.footage import align, goal, match
from support.media import make_video

from storyreel.cli.run_options import as_flag
from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import options_worded_by
from storyreel.detectors.scoreboard import clock
from storyreel.detectors.scoreboard.readings import Reading
from storyreel.timeline.anchors import KickoffNeeded
from storyreel.video.recording import Recording


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """A silent video of so many minutes, at a frame every ten seconds."""
    folder = tmp_path_factory.mktemp("films")
    return lambda name, minutes: make_video(
        folder / name, minutes * 60, rate="1/10", size=(32, 32), sound=None
    )


@pytest.fixture(autouse=True)
def flags():
    with options_worded_by(as_flag):
        yield


@pytest.fixture
def shows(monkeypatch):
    """Say what the screen's clock shows at each time of each file."""

    def install(score=lambda time: None, **faces):
        def read(source, progress):
            seen = ((time, faces[source.path.stem](time)) for time in range(7, int(source.duration), 100))
            return [Reading(time + 0.5, score(time), shown) for time, shown in seen if shown is not None]

        monkeypatch.setattr(clock, "read_clock", read)

    return install


def laid_out(footage):
    return [(*p.span, p.video.rpartition("/")[2], p.offset) for p in footage.recording.placements]


BOTH_HALVES = match(goal(600), goal(2800), goal(2500, 2))


def test_a_period_reaches_from_its_build_up_to_the_next_ones(film):
    footage = align([film("a.mp4", 120)], BOTH_HALVES, {1: 300, 2: 4000})
    assert laid_out(footage) == [(1, -60, 3640, "a.mp4", 300), (2, -60, 3200, "a.mp4", 4000)]
    assert footage.notes == []


def test_with_the_break_cut_out_a_goal_in_added_time_stays_in_its_half(film):
    footage = align([film("a.mp4", 95)], BOTH_HALVES, {1: 0, 2: 2820})
    assert laid_out(footage) == [(1, 0, 2820, "a.mp4", 0), (2, 0, 2880, "a.mp4", 2820)]


def test_a_half_runs_across_a_cameras_chunks(film):
    files = [film(name, 40) for name in ("a.mp4", "b.mp4", "c.mp4")]
    assert laid_out(align(files, BOTH_HALVES, {1: 100, 2: 4000})) == [
        (1, -60, 2300, "a.mp4", 100),
        (1, 2300, 3840, "b.mp4", -2300),
        (2, -60, 800, "b.mp4", 1600),
        (2, 800, 3200, "c.mp4", -800),
    ]


@pytest.mark.parametrize("kickoff", [35, -20])
def test_a_half_in_its_own_file_does_not_reach_into_the_other(film, kickoff):
    files = [film("a.mp4", 50), film("b.mp4", 50)]
    assert laid_out(align(files, BOTH_HALVES, {1: (1, 10), 2: (2, kickoff)})) == [
        (1, -10, 2990, "a.mp4", 10),
        (2, -kickoff, 3000 - kickoff, "b.mp4", kickoff),
    ]


def test_video_times_need_no_anchor(film):
    footage = align([film("a.mp4", 10)], match(goal(50), on_video_clock=True), {})
    assert laid_out(footage) == [(1, 0, 600, "a.mp4", 0)]


@pytest.mark.parametrize(("period", "before", "goal_at"), [(1, 0, 600), (2, 2, 2500)])
def test_the_score_tells_which_half_a_clock_from_zero_is(film, shows, period, before, goal_at):
    shows(
        a=lambda time: time - 60 if 60 <= time < 2760 else None,
        score=lambda time: (before + (time > goal_at + 60), 0),
    )
    footage = align([film("a.mp4", 52)], BOTH_HALVES, {})
    assert [placement.span.period for placement in footage.recording.placements] == [period]


def test_a_first_half_alone_is_cut_and_what_it_lacks_is_named(film, shows):
    shows(a=lambda time: None)
    footage = align([film("a.mp4", 52)], BOTH_HALVES, {1: 60})
    assert [placement.span.period for placement in footage.recording.placements] == [1]
    assert footage.notes == [
        "The video is too short to hold period 2; if it does, add --kickoff 2=TIME",
        "Outside the video: 87' Goal by Home",
    ]


@pytest.mark.parametrize(
    ("kickoff", "message"),
    [
        ({}, "--kickoff 1=TIME --kickoff 2=TIME .* no running clock"),
        ({1: 60}, "with --kickoff 2=TIME "),
        ({2: 4000}, "with --kickoff 1=TIME "),
        ({1: 4000, 2: 60}, "period 2 cannot kick off before period 1"),
        ({1: 9000, 2: 13000}, "no event lies within its 2:00:00"),
    ],
)
def test_an_anchor_is_never_assumed(film, shows, kickoff, message):
    shows(a=lambda time: None)
    with pytest.raises(KickoffNeeded, match=message):
        align([film("a.mp4", 120)], BOTH_HALVES, kickoff)


def test_files_are_checked(film):
    video = film("a.mp4", 10)
    with pytest.raises(StoryreelError, match="no file 2"):
        align([video], BOTH_HALVES, {1: 0, 2: (2, 0)})
    with pytest.raises(StoryreelError, match="named twice"):
        Recording([video, video])


def test_anchors_from_the_clock_are_printed_and_the_users_own_win(film, shows):
    shows(a=lambda t: t - 300 if 300 <= t < 3100 else t - 4000 + 2700 if t >= 4000 else None)
    video = film("a.mp4", 120)
    read = align([video], BOTH_HALVES, {})
    assert read.notes == ["Read from the on-screen clock: --kickoff 1=5:00 --kickoff 2=1:06:40"]
    mixed = align([video], BOTH_HALVES, {1: 290})
    assert [placement.offset for placement in mixed.recording.placements] == [290, 4000]


def test_the_clock_finds_a_second_file_that_starts_after_its_kick_off(film, shows):
    shows(a=lambda time: time, b=lambda time: time + 2720)
    footage = align([film("a.mp4", 50), film("b.mp4", 50)], BOTH_HALVES, {})
    assert laid_out(footage) == [(1, 0, 3000, "a.mp4", 0), (2, 20, 3020, "b.mp4", -20)]
    assert footage.notes == ["Read from the on-screen clock: --kickoff 1=1@0:00 --kickoff 2=2@-0:20"]


def test_the_clock_puts_halves_given_in_the_wrong_order_right(film, shows):
    shows(a=lambda time: time, b=lambda time: time + 2700)
    footage = align([film("b.mp4", 50), film("a.mp4", 50)], BOTH_HALVES, {})
    assert laid_out(footage) == [(1, 0, 3000, "a.mp4", 0), (2, 0, 3000, "b.mp4", 0)]
