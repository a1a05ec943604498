import pytest

from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span
from storyreel.cuts.cut_table import CutTable, read_cut


@pytest.fixture
def read(tmp_path):
    def reader(text):
        (tmp_path / "cut.csv").write_text(text)
        return read_cut(tmp_path / "cut.csv")

    return reader


def test_ranges_keep_their_order_and_may_start_before_kick_off(read):
    assert read("period,start,end\n2,5,9\n1,-20.5,3\n1,7,7\n") == CutTable(
        (Span(2, 5, 9), Span(1, -20.5, 3)), False
    )


def test_without_periods_times_are_video_times(read):
    assert read("My reel\nIn;Out\n1:23;00:01:30,5\n") == CutTable((Span(1, 83, 90.5),), True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("start,length\n1,2\n", "headings with start, end"),
        ("start,end\n", "no ranges"),
        ("start,end\n9,5\n", "ends before it starts"),
        ("start,end\n-1,5\n", "cannot be negative"),
        ("start,end\n1,inf\n", "not a time"),
        ("start,end\n1,5,9,5\n", "more cells"),
        ('start,end\n"1,250","1,262"\n', "two ways"),
    ],
)
def test_bad_cuts_name_the_cause(read, text, cause):
    with pytest.raises(StoryreelError, match=cause):
        read(text)


def test_an_exported_table_says_where_each_range_was_filmed(read):
    heading = "period,start,end,video,video_start,video_end\n"
    assert read(heading + "2,5,9,'=cup.mp4,3605,3609\n").filmed == (("=cup.mp4", 3605, 3609, None),)
    with pytest.raises(StoryreelError, match="change both pairs"):
        read(heading + "2,5,19,cup.mp4,3605,3609\n")
