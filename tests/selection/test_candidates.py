from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from storyreel.core.episode import Episode, Window
from storyreel.core.time import Span, intersect, total_seconds
from storyreel.selection import Candidates, select
from storyreel.selection.bounds import Bounds


def episode(start, end, value=1.0, period=1):
    return Episode((), (Window((Span(period, start, end),), value),))


def chosen(episodes, spans, length):
    table = Candidates(episodes, Bounds(spans))
    return table.bounds.stretch(select(table, table.values, length).spans, length)


moments = st.tuples(st.floats(0, 590), st.floats(0.5, 20), st.floats(0.01, 5), st.integers(1, 2))


@settings(max_examples=200)
@given(st.lists(moments, min_size=1, max_size=30), st.floats(21, 400))
def test_clips_keep_the_rules_of_a_good_cut(rows, length):
    bounds = [Span(1, 0, 600), Span(2, 0, 600)]
    spans = chosen(
        [episode(at, at + long, value, period) for at, long, value, period in rows], bounds, length
    )
    assert 0.98 * length <= total_seconds(spans) <= length + 1e-6
    assert total_seconds(intersect(spans, bounds)) == total_seconds(spans)
    assert all(span.seconds >= 3 - 1e-9 for span in spans)
    assert all(one.period < other.period or other.start - one.end > 2 for one, other in pairwise(spans))


def test_overlapping_windows_are_paid_for_once():
    episodes = [episode(10, 20, 5), episode(12, 22, 5), episode(50, 58, 1)]
    assert chosen(episodes, [Span(1, 0, 99)], 20) == [
        Span(1, 10, 22),
        Span(1, 50, 58),
    ]


def test_neighbours_are_not_joined_across_time_that_is_out_of_bounds():
    bounds = [Span(1, 0, 20), Span(1, 21, 40)]
    assert chosen([episode(10, 20), episode(21, 31)], bounds, 20) == [
        Span(1, 10, 20),
        Span(1, 21, 31),
    ]


def test_a_length_beyond_the_recording_takes_all_of_it():
    assert chosen([episode(10, 20)], [Span(1, 0, 40)], 300) == [Span(1, 0, 40)]


@given(
    st.lists(st.tuples(st.floats(0, 280), st.floats(0.5, 20)), min_size=1, max_size=12),
    st.lists(st.tuples(st.floats(0, 280), st.floats(0.5, 40)), min_size=1, max_size=4),
)
def test_refitting_near_the_holes_gives_the_table_that_refitting_all_would(windows, gaps):
    spans = [Span(1, start, start + seconds) for start, seconds in windows]
    table = Candidates(
        [Episode((), (Window((span,), span.seconds),)) for span in spans], Bounds([Span(1, 0, 300)])
    )
    holes = tuple(Span(1, start, start + seconds) for start, seconds in gaps)
    before, quick, whole = (
        dict(table.spans),
        table.without(holes),
        Candidates(table.episodes, table.bounds.without(holes)),
    )
    assert quick.spans == whole.spans and (quick.values == whole.values).all() and table.spans == before
    grown = Candidates(table.episodes[:1], table.bounds).with_episodes(table.episodes[1:]).without(holes)
    assert grown.spans == whole.spans and (grown.values == whole.values).all()
