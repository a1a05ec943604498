import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.footage import align, goal, match

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import silent
from storyreel.detectors.scoreboard import clock, ocr, words
from storyreel.domains import load_domain
from storyreel.timeline.clock_fit import fit_periods
from storyreel.video.probe import probe

SOCCER = load_domain("soccer")


def running(start, end, shows, step=101.618):
    """Readings of a clock that shows `shows` at video time `start`."""
    times = [start + 1 + step * number for number in range(int((end - start) / step))]
    return [(time, int(shows + time - start)) for time in times]


def kickoffs(readings):
    return {period: run.kickoff for period, run in fit_periods(readings, SOCCER).items()}


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("04:46", 286),
        ("04:46 RMA 0 0 SEV", 286),
        ("HAR 1-1 VAL 67:12", 4032),
        ("HAR 1-104:46", 286),
        ("118:05", 7085),
        ("45.00 +2", 2700),
        ("2:1", None),
        ("20:15:33", None),
        ("LIVE", None),
    ],
)
def test_the_time_is_picked_out_of_a_scoreboard(text, seconds):
    assert words.clock_seconds(text) == seconds


@given(
    st.floats(0, 900),
    st.floats(0, 1200),
    st.lists(st.tuples(st.floats(0, 7000), st.integers(0, 7000)), max_size=2),
)
def test_both_halves_are_found_among_misreadings(first, interval, misread):
    second = first + 2850 + interval
    readings = running(first, first + 2850, 0) + running(second, second + 2900, 2700)
    assert kickoffs(readings + misread) == pytest.approx({1: first, 2: second}, abs=1)


def test_extra_time_a_stopped_clock_and_a_digit_that_is_often_misread():
    stopped = [(2750 + 20 * number, 2700) for number in range(9)]
    misread = [(time, shown + 300) for time, shown in running(500, 900, 500)]
    halves = running(0, 2700, 0) + running(3600, 6500, 2700) + running(6900, 7800, 5400)
    assert kickoffs(halves + stopped + misread) == pytest.approx({1: 0, 2: 3600, 3: 6900}, abs=0.3)


def test_a_clock_that_starts_again_in_each_half():
    assert kickoffs(running(60, 2800, 0) + running(3700, 6400, 0)) == pytest.approx({1: 60, 2: 3700}, abs=0.3)


def test_a_small_correction_of_the_clock_is_borne():
    assert kickoffs(running(60, 1200, 0) + running(1200, 2700, 1142.4)) == pytest.approx({1: 60}, abs=1.5)


@pytest.mark.parametrize(
    ("readings", "why"),
    [
        ([(time, 1230) for time in range(0, 900, 60)], "no running clock"),
        ([(time, 1200 - time) for time in range(0, 900, 60)], "no running clock"),
        (running(0, 1200, 0) + running(1200, 2400, 1400), "jumps between"),
        (running(0, 60, 2760, step=5), "may be period 2, or added time"),
    ],
    ids=["stopped", "counting down", "edited", "added time"],
)
def test_doubtful_readings_give_no_anchor(readings, why):
    with pytest.raises(StoryreelError, match=why):
        kickoffs(readings)


@pytest.mark.slow
def test_a_real_broadcasts_clock_is_read_to_a_second_and_remembered(data, tmp_path, monkeypatch):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    video = data / "clips/soccer/broadcast_wide_26s.mp4"
    footage, notes = align([video], match(goal(290), goal(100, 2)), {})
    assert 286 <= 8 - footage.placements[0].offset < 287  # It shows 04:46 at 8 s.
    assert notes[0] == "Read from the on-screen clock: `kickoff={1: '-4:38'}`"
    monkeypatch.setattr(ocr, "_engine", None)
    assert clock.read_clock(probe(shutil.copyfile(video, tmp_path / "renamed.mp4")), silent)
