from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyreel.core.errors import StoryreelError
from storyreel.domains import load_domain
from storyreel.feeds import is_feed, read_feed
from storyreel.feeds.match_clock import parse_minute, parse_period

CLEAN = """\
period,time,type,team,player,text
1,83.5,Shots on target,Málaga,Zoë Mbappé,"Low, and hard"
1,1250,Goal,Rovers,Øyvind Ødegaard,
1,1251,Commentary,,,What a finish
2,100,Yellow->red card,Rovers,Ann Lee,
"""
SEMICOLONS = CLEAN.replace(",", ";").replace("83.5", "83,5").replace("Low; and", "Low, and")


@pytest.fixture
def read(tmp_path):
    def reader(text, name="events.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_feed(tmp_path / name, **options)

    return reader


def test_labels_become_classes_and_commentary_stands_apart(read):
    timeline = read(CLEAN, "2020-01-04_Rovers_v_Malaga.events.csv")
    assert [(event.type, event.period, event.time, event.details) for event in timeline.events] == [
        ("shot", 1, 83.5, {"variant": "on_target"}),
        ("goal", 1, 1250, {}),
        ("sending_off", 2, 100, {"variant": "second_booking"}),
    ]
    assert [remark.text for remark in timeline.commentary] == ["What a finish"]
    assert (timeline.teams, timeline.played_on) == (("Rovers", "Málaga"), date(2020, 1, 4))
    assert (timeline.domain.name, timeline.on_video_clock, timeline.notes) == ("soccer", False, ())


def test_optional_columns(read):
    timeline = read(
        "time,type,end,confidence,group,Body part\n5,Cross,7,80%,a,\n9,Goal,,0.5,a,head\n30,Foul,,,,\n"
    )
    cross, goal, foul = timeline.events
    assert timeline.on_video_clock
    assert (cross.end, cross.confidence, goal.confidence, goal.details) == (
        7,
        0.8,
        0.5,
        {"body_part": "head"},
    )
    assert cross.group == goal.group and foul.group is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert read(CLEAN, encoding=encoding).events == read(CLEAN).events


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}```\n",
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        'Match report\n"Rovers" at home, 4 January\n\n' + CLEAN,
        CLEAN.replace("\n", "\n,,,,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("period,time,type", "Half, Time (s) ,EVENT"),
        CLEAN.replace("\n2,100", f"\n{CLEAN.splitlines()[0]}\n2nd,100"),
        CLEAN.replace("83.5", '"00:01:23,5"').replace("1250", "20:50"),
        CLEAN.replace("card,Rovers", "card,ROVERS "),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_events(read, saved):
    assert read(saved).events == read(CLEAN).events


@pytest.mark.parametrize(
    "text",
    [
        "time,type\n47',Goal\n45+3',Goal\n",
        "period,time,type\n2,47’,Goal\n1,45'+3',Goal\n",
        "minute,type\n47,Goal\n45+3,Goal\n",
    ],
)
def test_match_minutes_are_ordered_by_period(read, text):
    timeline = read(text)
    assert [(goal.period, goal.time, goal.precision) for goal in timeline.events] == [
        (1, 2820, 60),
        (2, 60, 60),
    ]
    assert [goal.clock for goal in timeline.events] == ["45+3'", "47'"]
    assert not timeline.on_video_clock


def test_a_second_half_that_starts_at_2700_gives_the_same_events(read):
    running = read("period,time,type\n1,10,Foul\n2,2760,Foul\n2,5286,Goal\n")
    assert running.events == read("period,time,type\n1,10,Foul\n2,60,Foul\n2,2586,Goal\n").events
    assert "run on from the first kick-off" in running.notes[0]
    assert read("period,time,type\n2,45:00,Kick-off\n2,46:40,Goal\n").events[1].clock == "47'"
    assert read("period,time,type\n2,2800,Goal\n").events[0].clock == "90+2'"


def test_unknown_types_get_a_bare_domain_and_a_note(read):
    text = "time,type\n5,Tie\n9,Lift-out\n20,Penalty\n"
    assert (read(text).domain.name, "`domain`" in read(text).notes[0]) == ("generic", True)
    assert "'Lift-out', 'Tie'" in read(text, domain="soccer").notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,type\nNaN,Goal\n", "line 2: time: 'nan' is not a time"),
        ("time,type\n5,Goal\n,Goal\n", "line 3: time is empty"),
        ("time,type\n-5,Goal\n", "cannot be negative"),
        ("time,type\n1e9,Goal\n", "limit of 100 hours"),
        ("time,type\n5,\n", "type is empty"),
        ("time,type\n83,5,Goal\n", "more cells than headings"),
        ('time,type\n5,"Goal\n9,Foul\n', "line 2: broken CSV"),
        ('time,type\n83,Foul\n"1,250",Goal\n', "write 1250 or 1,2500"),
        ("time;type\n83,5;Foul\n1.250;Goal\n", "two ways"),
        ("time,type\n9',Goal\n23,Goal\n", "line 3: '23' is not a match minute"),
        ("period,time,type\n1.5,9,Goal\n", "not a period"),
        ("time,end,type\n50,8,Goal\n", "not a duration"),
        ("time,type,confidence\n5,Goal,nan\n", "from 0 to 1"),
        ("time,type,Time\n5,Goal,6\n", "two columns"),
        ("time,type\n5,Commentary\n", "no events"),
        ("who,kind\nAl,Goal\n", "needs the columns time and type"),
        ("PK\x03\x04\x00\x00", "not text"),
        ('{"events": []}', "not a known feed"),
    ],
)
def test_bad_tables_name_the_cause(read, text, cause):
    with pytest.raises(StoryreelError, match=rf"events\.csv.*{cause}"):
        read(text)


def test_three_decimals_are_read_where_they_cannot_be_thousands(read):
    assert read("time,type\n1.250,Goal\n").events[0].time == 1.25
    assert read("time;type\n1,250;Goal\n1830,040;Goal\n").events[0].time == 1.25


def test_feeds_are_told_from_videos():
    assert all(map(is_feed, ["a.CSV", "a.txt", "a.json.gz", "a.vtt"]))
    assert not any(map(is_feed, ["a.mp4", "a.ts", "a.csv.mkv"]))


@pytest.mark.parametrize("written", ["2", "2.0", "02", "H2", "2H", "2nd half", "Second Half"])
def test_period_spellings(written):
    assert parse_period(written) == 2


@given(st.integers(1, 4), st.integers(0, 3600))
def test_the_shown_clock_reads_back_as_the_same_minute(period, time):
    soccer = load_domain("soccer")
    assert parse_minute(soccer.clock(period, time), soccer) == (period, time // 60 * 60)
