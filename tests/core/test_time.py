import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyreel import StoryreelError
from storyreel.core.time import (
    Span,
    format_seconds,
    intersect,
    parse_length,
    parse_seconds,
    subtract,
    total_seconds,
)
from storyreel.domains import load_domain

spans = st.lists(
    st.builds(
        lambda period, at, long: Span(period, at, at + long),
        st.integers(1, 2),
        st.integers(0, 60),
        st.integers(1, 20),
    )
)


@pytest.mark.parametrize(
    ("written", "seconds"),
    [
        ("83", 83),
        ("1:23", 83),
        ("00:01:23,5", 83.5),
        ("3m", 180),
        ("1h 2m 3s", 3723),
        ("1.5 min", 90),
        ("-4.5", -4.5),
        ("89:19", 5359),
    ],
)
def test_spellings_of_a_time(written, seconds):
    assert parse_seconds(written) == seconds


@pytest.mark.parametrize("written", ["", "nan", "inf", "soon", "1:75", "0", "-3m", "1e30"])
def test_what_is_not_a_length_is_refused(written):
    with pytest.raises(StoryreelError):
        parse_length(written)


@given(st.integers(-100_000, 100_000))
def test_a_formatted_time_reads_back(seconds):
    assert parse_seconds(format_seconds(seconds)) == seconds


@given(spans, spans)
def test_time_is_either_shared_or_left_over(ours, theirs):
    assert total_seconds(intersect(ours, theirs)) + total_seconds(subtract(ours, theirs)) == total_seconds(
        ours
    )
    assert not intersect(subtract(ours, theirs), theirs)


@pytest.mark.parametrize(
    ("period", "time", "clock"),
    [(1, 480, "9'"), (1, 2699, "45'"), (1, 2820, "45+3'"), (2, 60, "47'"), (4, 900, "120+1'")],
)
def test_the_match_clock(period, time, clock):
    assert load_domain("soccer").clock(period, time) == clock
