from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.cuts import worked
from support.matches import soccer

from storyreel.core.coverage import inside_cut
from storyreel.core.event import Event
from storyreel.core.time import Span
from storyreel.evaluation.measures import event_measures, length_error, overlap_f1
from storyreel.evaluation.report import estimate

SPANS = st.lists(
    st.builds(
        lambda period, start, seconds: Span(period, start, start + seconds),
        st.integers(1, 2),
        st.integers(0, 40),
        st.integers(1, 9),
    ),
    max_size=6,
)


def test_overlap_f1_by_hand():
    assert overlap_f1([Span(1, 0, 10), Span(2, 0, 10)], [Span(1, 5, 35)]) == approx(2 * 5 / (20 + 30))


@given(SPANS, SPANS)
def test_overlap_f1_counts_each_second_once(ours, theirs):
    mine, other = (
        {(span.period, at) for span in cut for at in range(span.start, span.end)} for cut in (ours, theirs)
    )
    assert overlap_f1(ours, theirs) == approx(2 * len(mine & other) / max(len(mine) + len(other), 1))


@given(SPANS, st.integers(1, 2), st.integers(0, 50), st.sampled_from([0, 10]))
def test_an_event_is_shown_when_its_time_may_lie_in_the_cut(cut, period, time, precision):
    seconds = {at for span in cut if span.period == period for at in range(span.start, span.end)}
    expected = not seconds.isdisjoint(range(time, time + max(precision, 1)))
    assert inside_cut([Event("goal", time, period, precision)], cut) == [expected]


def test_event_measures_by_hand():
    example = worked("GOAL SHOT shot FOUL foul corner")
    ours = worked("GOAL shot SHOT foul foul corner").cut
    assert event_measures(example.timeline, ours, example.cut) == approx(
        {"precision": 1 / 2, "recall": 1 / 3, "event_f1": 2 / 5, "class_precision": 1, "class_recall": 2 / 3}
    )


def test_an_empty_cut_scores_nothing():
    assert set(event_measures(soccer([Event("goal", 1.0)]), [], []).values()) == {0.0}


def test_length_error_is_a_share_of_the_length_either_way():
    assert [length_error([Span(1, 0, seconds)], 60) for seconds in (45, 90)] == [0.25, 0.5]


def test_the_bootstrap_interval_is_near_two_standard_errors():
    assert estimate([0.0, 1.0] * 50) == approx((0.5, 0.5 - 0.098, 0.5 + 0.098), abs=0.012)
