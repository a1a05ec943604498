"""Tables under anyone's headings, with the times and encodings that spreadsheets leave."""

import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyreel.core.errors import StoryreelError
from storyreel.exports.event_table import event_table
from storyreel.feeds import read_feed
from storyreel.storage.profile_file import read_profiles, table_notes

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


@pytest.fixture
def read(tmp_path):
    def reader(*rows, name="log.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes("\n".join(rows).encode(encoding))
        return read_feed(tmp_path / name)

    return reader


def goals(timeline):
    return [(event.clock, event.team, event.player) for event in timeline.events if event.type == "goal"]


def write_workbook(path, rows, first_row=1):
    """A float is a cell with the format [h]:mm:ss."""

    def cell(place, value):
        if isinstance(value, float):
            return f'<c r="{place}" s="1"><v>{value}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>' if value else ""

    data = "".join(
        f'<row r="{number}">'
        + "".join(cell(f"{chr(65 + column)}{number}", value) for column, value in enumerate(row))
        + "</row>"
        for number, row in enumerate(rows, first_row)
    )
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="r" Type="{RELATIONS}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><sheets>'
        '<sheet name="Match" sheetId="1" r:id="s"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="s" Type="{RELATIONS}/worksheet" '
        'Target="worksheets/sheet1.xml"/></Relationships>',
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="46"/></cellXfs></styleSheet>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{MAIN}"><sheetData>{data}</sheetData></worksheet>',
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return path


@pytest.mark.parametrize(
    "rows",
    [
        ["Mins,What,Who,Club", "9,Goal,Ann,Oak", "50,Goal,Bo,Elm", "70,Yellow,Cy,Elm"],
        ["a;b;c;d", "9';Oak;Ann;goal", "50';Elm;Bo;goal", "70';Elm;Cy;corner"],
        ["9,Oak,Ann,goal", "50,Elm,Bo,goal", "70,Elm,Cy,corner"],
        ["Minute,Team,Scorer", "9,Oak,Ann", "50,Elm,Bo"],
        ["When,Side,Name,Shot,Goal", "9,Oak,Ann,x,x", "30,Oak,Al,x,", "50,Elm,Bo,,x"],
        ["Half,Min,Sec,Team,Name,Action,Result", "1,8,5,Oak,Ann,Shot,Goal", "2,4,30,Elm,Bo,Header,Scored"],
        ["Oak v Elm,", "Min,Comment", "9,Ann scores for Oak", "50,Goal by Bo (Elm)"],
        [
            "| When | What | Who | Team |",
            "|---|---|---|---|",
            "| 9' | Goal | Ann | Oak |",
            "| 50' | Goal | Bo | Elm |",
        ],
        ["minute,type,team,player", "First half,,,", "9,Goal,Oak,Ann", "HT 1-0,,,", "5,Goal,Elm,Bo"],
    ],
)
def test_columns_are_found_by_heading_and_content(read, rows):
    timeline = read(*rows)
    assert goals(timeline) == [("9'", "Oak", "Ann"), ("50'", "Elm", "Bo")]
    assert timeline.scores[-1].text == "Oak 1-1 Elm"


def test_it_says_how_they_were_read(read):
    timeline = read("Time,What,Who,Boots", "1:00,Goal,Ann,old", "2:00,Goal against,,")
    assert timeline.scores[-1].text == "Us 1-1 Them"
    assert timeline.notes == (
        "Columns were read so: 'What' as event, 'Who' as player. Kept as details: 'Boots'.",
        "Types were read so: 'Goal against' as goal for the other side.",
    )


@pytest.mark.parametrize(
    ("cells", "kind", "variant"),
    [
        ("Shot,Goal", "goal", None),
        ("Shot,Off target", "shot", "off_target"),
        ("Goal,Missed Penalty", "penalty", "missed"),
        ("Goal,Penalty", "goal", "penalty"),
        ("Goal,Header", "goal", None),
        ("Goal,Disallowed", "disallowed_goal", None),
        ("Assist,Goal", "assist", None),
        ("Card,Red", "sending_off", None),
        ("Shot on goal,", "shot", "on_target"),
    ],
)
def test_an_outcome_counts(read, cells, kind, variant):
    event = read("time,type,outcome", f"5,{cells}", "9,Corner,").events[0]
    assert (event.type, event.details.get("variant")) == (kind, variant)


def test_a_third_team_is_named(read):
    timeline = read("Min,What,Club", "5.0,Goal,Oak", "9.0,Goal,Elm", "12.0,Goal,Oka")
    assert timeline.notes[-1] == "No score is kept, as there are over two teams: Oak, Elm, Oka."


def test_added_time(read):
    timeline = read("minute,extra,type", "45,3,Goal", "46,,Goal", "93,,Goal")
    assert [event.clock for event in timeline.events] == ["45+3'", "46'", "90+3'"]


def test_a_score_column_gives_sides_and_is_checked(read):
    timeline = read("Time,Event,Team,Score", "1:00,Goal,Elm,0-1", "2:00,Goal,Oak,1-1", "3:00,Corner,Oak,2-2")
    assert timeline.scores[-1].text == "Oak 1-1 Elm"
    assert "Line 4 gives the score as Oak 2-2 Elm" in timeline.notes[-1]


def test_made_and_missed_shots_on_a_clock_that_counts_down(read):
    timeline = read("Qtr,Clock,Team,Shot,Made?", "1,7:00,Oak,3PT,Y", "1,5:00,Elm,2PT,N", "2,6:00,Elm,FT,Y")
    assert (timeline.domain.name, timeline.scores[-1].text) == ("basketball", "Oak 3-1 Elm")
    assert [event.time for event in timeline.events] == [300, 420, 360]


@pytest.mark.parametrize(
    "times",
    [
        ("12:30:00", "26:05:00"),
        ("12.30", "26.05"),
        ("0.520833333", "1.086805556"),
        ("0.008680556", "0.018113426"),
    ],
)
def test_times_as_spreadsheets_change_them(read, times):
    timeline = read("period,time,type", f"1,{times[0]},Goal", f"2,{times[1]},Goal")
    assert [event.time for event in timeline.events] == [750, 1565]
    assert timeline.notes[0].startswith(f"Times such as {times[0]} were read as")


def test_times_that_mean_what_they_say_are_left(read):
    assert read("time,type", "1:02:00,Goal").events[0].time == 3720
    assert read("time (s),type", "12.30,Goal").events[0].time == 12.3
    assert read("time,type,confidence", "12.30,Goal,1").events[0].time == 12.3


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["time,type", "12.30,Goal", "20.05,Shot"], "may be seconds, or minutes and seconds"),
        (["time,type", "15:02:11,Shot", "15:40:30,Goal"], "times of day"),
        (["Item,Price", "Tea,3", "Jam,4"], "needs the columns time and type.*'Item', 'Price'"),
    ],
)
def test_doubts_are_refused_by_name(read, rows, cause):
    with pytest.raises(StoryreelError, match=cause):
        read(*rows)


def test_a_running_clock(read):
    timeline = read("period,time,type", "2,47:10,Goal", "2,52:00,Goal")
    assert [event.clock for event in timeline.events] == ["48'", "53'"]
    assert "If the clock ran on" in read("period,time,type", "2,47:10,Goal").notes[0]


@given(st.lists(st.integers(240, 5999), min_size=1, max_size=2))
def test_typed_minutes_and_seconds_survive_a_workbook(tmp_path_factory, times):
    rows = [["Oak v Elm"], ["When", "What"], *([time / 1440, "Goal"] for time in times)]
    timeline = read_feed(write_workbook(tmp_path_factory.getbasetemp() / "log.xlsx", rows))
    assert [event.time for event in timeline.events] == sorted(times)


def test_a_workbook_of_overs(tmp_path):
    rows = [["First innings"], ["Over", "Batter", "Runs"], ["0.1", "Lee", 4], ["0.2", "Lee", 6]]
    assert [event.type for event in read_feed(write_workbook(tmp_path / "a.xlsx", rows)).events] == [
        "four",
        "six",
    ]


def test_bad_workbooks(tmp_path):
    with pytest.raises(StoryreelError, match="no sheet has a column of times"):
        read_feed(write_workbook(tmp_path / "a.xlsx", [["Name"], ["Ann"]]))
    with pytest.raises(StoryreelError, match="limit of 20,000,000 cells"):
        read_feed(write_workbook(tmp_path / "a.xlsx", [["x"] * 26], first_row=10**6))
    (tmp_path / "a.xlsx").write_text("time,type")
    with pytest.raises(StoryreelError, match="not a workbook"):
        read_feed(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("encoding", "shown", "player"),
    [
        ("cp1252", "windows-1252", "Øyvind Ødegaard"),
        ("cp1250", "windows-1250", "Paweł Brożek"),
        ("cp1251", "windows-1251", "Иван Петров"),
        ("cp932", "Shift_JIS", "田中 さくら"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(read, encoding, shown, player):
    timeline = read("time,type,player", f"5,Goal,{player}", encoding=encoding)
    assert timeline.events[0].player == player
    assert f"log.csv was read as {shown}" in timeline.notes[0]


def test_a_written_table_keeps_the_home_side(read):
    found = replace(read("time,type,team", "5,Goal,Elm"), teams=("Oak", "Elm"))
    again = read(event_table(found))
    assert (again.scores[-1].text, again.events[0].details, again.notes) == ("Oak 0-1 Elm", {}, ())


def test_a_profiles_columns_are_matched_or_named(tmp_path):
    rows = [
        ["Your name", "Length (minutes)", "Favourite team", "Favourite players", "Team manager"],
        ["Ada", "2", "Oak", "Ann; Bo", "Cy"],
    ]
    path = write_workbook(tmp_path / "fans.xlsx", rows)
    profile = next(read_profiles(path)).load()
    assert (profile.name, profile.length, profile.team, profile.players) == ("Ada", 120, "Oak", ("Ann", "Bo"))
    matched, ignored = table_notes(path)
    assert "'Favourite team' as team" in matched and "ignored 'Team manager'" in ignored
