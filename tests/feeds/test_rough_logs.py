"""Logs that are laid out in other ways than a line or a row for each event."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyreel.core.errors import StoryreelError
from storyreel.feeds import read_feed
from storyreel.feeds.logs.scorer_lists import find_lists
from storyreel.training.folders import training_pairs


@pytest.fixture
def read(tmp_path):
    def reader(text, name="log.txt", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_feed(tmp_path / name, **options)

    return reader


def score(timeline):
    return timeline.scores[-1].text


def goals(timeline):
    return [(event.clock, event.team, event.player) for event in timeline.events if event.type == "goal"]


def noted(timeline, words):
    return any(words in note for note in timeline.notes)


@pytest.mark.parametrize(
    "text",
    [
        "Rovers 2 (Lee 10, 55 pen)\nAlbion 1 (Cole 30)",
        "Rovers 2 (Lee 10, pen 55) Albion 1 (Cole 30)",
        "Rovers 2-1 Albion (Lee 10, 55 pen; Cole 30)",
        "Rovers 2 Albion 1\nGoals: Lee 10, 55 (pen); Cole 30",
        "Rovers 2-1 Albion\nScorers: Lee (10), Cole (30), Lee (55, pen)",
        "Rovers - Albion 2-1\nRovers scorers - Lee (10, 55 p)\nAlbion scorers - Cole (30)",
        "Rovers 2-1 Albion\nLee 10'\nCole 30'\nLee 55' (pen)",
    ],
)
def test_lists_of_scorers(read, text):
    timeline = read(text)
    assert goals(timeline) == [("10'", "Rovers", "Lee"), ("30'", "Albion", "Cole"), ("55'", "Rovers", "Lee")]
    assert timeline.events[-1].details["variant"] == "penalty"
    assert not timeline.notes


@given(st.lists(st.integers(7, 90), min_size=1, max_size=6))
def test_a_list_keeps_every_minute(minutes):
    ((_, items),) = find_lists([f"Scorers: Lee {', '.join(map(str, minutes))}"]).values()
    assert [int(item.minute) for item in items] == minutes


def test_scorers_who_could_be_either_sides_get_none(read):
    timeline = read("Rovers 1-1 Albion\nScorers: Lee 10, Cole 30")
    assert [team for _, team, _ in goals(timeline)] == [None, None]
    assert noted(timeline, "No side is named")


@pytest.mark.parametrize("line", ["Scorers: Lee 2, Cole 1", "Ratings: Lee 8, Cole 7", "Corners: Lee 9"])
def test_counts_are_no_minutes(read, line):
    with pytest.raises(StoryreelError, match="no line has a time"):
        read(f"Won 3-0\n{line}")


def test_a_closing_list_repeats_nothing(read):
    timeline = read("Rovers v Albion\n10' goal Rovers, Lee\n30' goal Albion, Cole\nScorers: Lee 10, Cole 30")
    assert len(goals(timeline)) == 2


def test_a_rugby_list_in_parts(read):
    timeline = read(
        "Hills 15 Vale 3\nHills: Tries: Lee 12, Orr 50. Con: Ash 13. Pen: Ash 70\nVale: Pen: Cole 9"
    )
    assert score(timeline) == "Hills 15-3 Vale"


def test_overtime_has_a_heading(read):
    timeline = read(
        "Hills v Vale\nP1\n4:00 goal Hills\nP3\n9:00 goal Vale\nOT\n2:00 goal Vale", domain="ice_hockey"
    )
    assert [event.period for event in timeline.events] == [1, 3, 4]


def test_a_headline_above_its_minute(read):
    timeline = read("Live\n\nGOAL - Rovers 1-0 Albion\n9'\nLee\n\nGOAL - Rovers 1-1 Albion\n70'\nCole")
    assert [one[:2] for one in goals(timeline)] == [("9'", "Rovers"), ("70'", "Albion")]


def test_a_running_score_in_one_sides_notes(read):
    timeline = read("Juniors v Albion Sun morning\n5' Sam scores 1-0\n9' they score 1-1\n20' Sam 2-1\nFT 2-1")
    assert score(timeline) == "Juniors 2-1 Albion"


@pytest.mark.parametrize(
    "line", ["Elsewhere, Town have scored", "Lee on, who scored twice last week", "penalty appeal"]
)
def test_what_did_not_happen_here(read, line):
    assert len(read(f"Rovers v Albion\n10' goal Rovers\n20' {line}").events) == 1


def test_a_shoot_out_is_not_the_score(read):
    assert not noted(
        read("Rovers v Albion\n9' goal Rovers\n50' goal Albion\nRovers won 5-4 on pens"), "gives"
    )


def test_a_missed_kick_leaves_its_try(read):
    timeline = read("Hills v Vale\n5' try Hills, missed the kick\n20' try Vale - Lee. Cole converts")
    assert score(timeline) == "Hills 5-7 Vale"


@pytest.mark.parametrize(("said", "points"), [("2 free throws", 2), ("1/2 FT", 1), ("free throw x3", 3)])
def test_free_throws_are_counted(read, said, points):
    timeline = read(f"Hills v Vale\nQ1\n9:00 Hills {said}\n8:00 Vale dunk", domain="basketball")
    assert score(timeline) == f"Hills {points}-2 Vale"


def test_guessed_sides_are_named(read):
    timeline = read("1:00 goal Green (Sam)\n5:00 goal Blue (Ali)\n9:00 goal Green (Sam)")
    assert score(timeline) == "Green 2-1 Blue"
    assert noted(timeline, "taken to be Green and Blue")


def test_headings_are_not_advised_to_a_log_that_has_them(read):
    timeline = read("1st half\n20:00 goal Sam\n2nd half\n1:20:00 goal Ali")
    assert timeline.on_video_clock
    assert not noted(timeline, "head each period")


def test_cricket_notes_by_overs_are_checked(read):
    balls = "0.4 Lee four\n2.1 Lee bowled, 11/1\n3.6 Cole six\n"
    assert [event.details["over"] for event in read(balls).events] == ["0.4", "2.1", "3.6"]
    assert not read(f"{balls}Total 17 for 1").notes
    assert noted(read(f"{balls}Total 60 all out"), "gives the score as 60/10")


def test_a_scorebooks_total_is_checked(read):
    timeline = read("over,batter,runs\n0.1,Lee,4\n0.2,Lee,6\nTotal,,25/1", "book.csv")
    assert noted(timeline, "gives the score as 25/1")


@pytest.mark.parametrize(
    "text",
    [
        "Minute,Rovers,Albion\n10,Goal Lee,\n30,,Goal Cole\n55,Goal Lee,",
        "minute,event,team\n10,Goal,Rovers\n30,Goal conceded,Rovers\n55,Goal,Rovers\n60,Foul,Albion",
        "min,typeName,participantName,playerName\n"
        "10,GOAL,Rovers,Lee\n30,PENALTYGOAL,Albion,Cole\n55,GOAL,Rovers,Lee",
    ],
)
def test_tables_that_give_the_side_in_other_ways(read, text):
    assert [one[:2] for one in goals(read(text, "log.csv"))] == [
        ("10'", "Rovers"),
        ("30'", "Albion"),
        ("55'", "Rovers"),
    ]


def test_a_period_is_found_by_its_content(read):
    timeline = read("Teil,Clock,What\n1,10:00,Goal\n1,30:00,Corner\n2,05:00,Goal", "log.csv")
    assert [event.period for event in timeline.events] == [1, 1, 2]


def test_times_that_go_back_in_a_table_are_named(read):
    assert noted(
        read("time,type\n10:00,Goal\n30:00,Corner\n05:00,Goal\n09:00,Foul", "log.csv"), "goes back in line 4"
    )


def test_timecodes(read):
    assert read("In,Title\n00:03:10:12,Goal Sam\n00:09:00:00,Corner", "log.csv").events[0].time == 190
    with pytest.raises(StoryreelError, match="whole hour"):
        read("In,Title\n01:03:10:12,Goal Sam\n01:09:00:00,Corner", "log.csv")


def test_several_matches_are_not_added_up_in_silence(read):
    with pytest.raises(StoryreelError, match="2 matches"):
        read("Opponent,Minute,Event\nHills,10,Goal\nHills,70,Goal\nVale,5,Goal", "log.csv")
    assert noted(read("vs Hills\n1:00 goal Sam\nvs Vale\n30:00 goal Sam"), "2 matches")


def test_a_chat_with_no_minutes_is_refused_for_its_times(read):
    with pytest.raises(StoryreelError, match="times of day"):
        read("[01/02/2020, 10:05:00] Jo: goal Sam\n[01/02/2020, 10:25:00] Jo: goal Ali")


@pytest.mark.parametrize("report", ["match.pdf", "match.rtf"])
def test_a_report_is_no_second_feed(tmp_path, report):
    for name in ("match.csv", "match.cut.csv", report):
        (tmp_path / name).touch()
    assert training_pairs(tmp_path) == [(tmp_path / "match.csv", tmp_path / "match.cut.csv")]


def test_a_result_names_the_opponent(read):
    timeline = read("We lost 1-2 to Albion\n6:30 conceded\n9:00 goal Sam\n20:00 Albion goal")
    assert score(timeline) == "Us 1-2 Albion"


def test_an_ordinal_alone_heads_a_period(read):
    timeline = read("Hills v Vale hockey\n1st\n14:00 goal Hills\n6:00 goal Vale\n2nd\n9:00 goal Vale")
    assert [(event.period, event.time) for event in timeline.events] == [(1, 360), (1, 840), (2, 660)]
    assert timeline.teams == ("Hills", "Vale")


def test_a_team_may_have_the_name_of_a_card(read):
    timeline = read("Time,Scored by,Team\n8:20,Lee,Reds\n19:05,Cole,Blues\n44:41,Lee,Reds", "log.csv")
    assert score(timeline) == "Reds 2-1 Blues"


def test_a_kick_for_no_points_was_missed(read):
    timeline = read("Min,Team,What,Points\n6,Hills,Try,5\n7,Hills,Conversion,0", "log.csv")
    assert [event.type for event in timeline.events] == ["try", "missed_conversion"]


def test_overs_under_other_words(read):
    assert score(read("Over 2: Lee four\nOver 5: Lee bowled, 21-1")).endswith("21/1")
    assert score(read("Ball,Batsman,Outcome\n0.1,Lee,4\n0.2,Lee,W", "book.csv")).endswith("4/1")


def test_each_innings_has_its_side(read):
    timeline = read("Hills v Vale\nHills batting\n9.1 Lee four 50/1\nVale innings\n2.3 Cole six 20/0")
    assert score(timeline) == "Hills 50/1 v Vale 20/0"


def test_a_lines_score_includes_its_conversion(read):
    timeline = read("Hills v Vale\n9' try Vale 0-5\n11' conversion Ash 0-7\n70' try Hills, converted 7-7")
    assert (score(timeline), timeline.notes, timeline.events[1].player) == ("Hills 7-7 Vale", (), "Ash")


def test_the_result_shows_which_way_running_scores_are_written(read):
    timeline = read("8' Sam 1-0\n21' Albion 1-1\n35' Sam 2-1\nFinal score Albion 1 Juniors 2")
    assert [team for _, team, _ in goals(timeline)] == ["Juniors", "Albion", "Juniors"]


def test_a_scorer_is_in_the_sentence_of_the_goal(read):
    assert read("14' Lee runs clear and scores. Rovers lead.").events[0].player == "Lee"


def test_a_score_sheet_with_the_other_side_among_its_scorers(read):
    timeline = read("Time,Goalscorer\n5:00,Ann\n22:10,(them)\n40:30,Bea\n50:00,Ann\n60:00,Ann", "log.csv")
    assert score(timeline) == "Us 4-1 Them"


def test_a_column_of_seconds_under_another_heading(read):
    timeline = read("eventSec,eventName\n31.5,Shot\n100,Goal", "log.csv")
    assert [event.time for event in timeline.events] == [31.5, 100]


def test_goals_are_found_in_a_column_under_any_heading(read):
    timeline = read("Clock,Action,Flags\n1:00,Shot,Goal\n2:00,Shot,\n3:00,Foul,Late", "log.csv")
    assert [event.type for event in timeline.events] == ["goal", "shot", "foul"]


@pytest.mark.parametrize(
    ("heading", "last", "domain"),
    [
        ("period", "2,17:10", "ice_hockey"),
        ("period", "2,37:10", "soccer"),
        ("half", "2,17:10", "soccer"),
        ("period", "3,1:10", "soccer"),
    ],
)
def test_three_short_periods_of_goals_and_shots_are_ice_hockey(read, heading, last, domain):
    times = ["1,4:00", "1,12:00", "2,3:00", last, "3,8:00"]
    timeline = read("\n".join([f"{heading},time,type", *(f"{time},goal" for time in times)]), "log.csv")
    assert timeline.domain.name == domain and bool(noted(timeline, "By its periods")) == (domain != "soccer")
