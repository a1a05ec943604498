from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyreel.core.timecode import STANDARD_RATES, Timebase


@pytest.mark.parametrize(
    ("rate", "drop_frame", "frame", "timecode"),
    [
        (29.97, True, 107957, "01:00:02;05"),
        (29.97, True, 1799, "00:00:59;29"),
        (29.97, True, 1800, "00:01:00;02"),
        (29.97, True, 17982, "00:10:00;00"),
        (29.97, False, 107957, "00:59:58:17"),
        (59.94, True, 3600, "00:01:00;04"),
        (23.976, True, 86400, "01:00:00:00"),
        (25, True, 90001, "01:00:00:01"),
    ],
)
def test_known_timecodes(rate, drop_frame, frame, timecode):
    timebase = Timebase.of(rate, drop_frame)
    assert (timebase.timecode(frame), timebase.frame(timecode)) == (timecode, frame)


@given(st.sampled_from(STANDARD_RATES), st.booleans(), st.integers(0, 12_000_000))
def test_every_frame_of_a_day_has_its_own_timecode(rate, drop_frame, frame):
    timebase = Timebase.of(rate, drop_frame)
    assert timebase.frame(timebase.timecode(frame)) == frame % timebase.day


def test_an_uneven_rate_takes_the_nearest_standard_one():
    assert [Timebase.of(rate, False).rate for rate in (29.91, 15, 24.8)] == [Fraction(30000, 1001), 15, 25]
