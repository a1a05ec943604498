from datetime import date

import pytest
from pytest import approx
from support.matches import TEAMS, soccer

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.feeds.league import Standing, league_table, read_background, with_background
from storyreel.training import read_examples

HEAD = "Date,HomeTeam,AwayTeam,FTHG,FTAG\n"
RESULTS = """2020-08-01,Harbor City,Dunmore,2,0
2020-08-01,Millbrook Utd,Eastby,1,1
2020-08-08,Dunmore,Millbrook Utd,1,0
2020-08-15,Harbor City,Millbrook Utd,0,9
2020-08-22,Eastby,Harbor City,,
"""
DAY = date(2020, 8, 15)


def played(day=DAY):
    events = [
        Event("goal", 5.0, team=TEAMS[0], player="Zoë Okafor"),
        Event("foul", 9.0, details={"on": "Ida Berg"}),
    ]
    return soccer(events, played_on=day, name="derby")


@pytest.fixture
def results(tmp_path):
    (tmp_path / "results.csv").write_text(HEAD + RESULTS)
    return tmp_path / "results.csv"


def test_the_table_counts_only_matches_before_the_day(results):
    assert list(league_table(read_background(results).seasons[0], DAY).items()) == [
        ("Harbor City", Standing(3, 2, 2)),
        ("Dunmore", Standing(3, -1, 1)),
        ("Eastby", Standing(1, 0, 1)),
        ("Millbrook Utd", Standing(1, -1, 1)),
    ]


def test_importance_is_by_place_under_the_feed_s_own_spelling(results):
    assert with_background(played(), results).importance == {TEAMS[0]: 1.0, TEAMS[1]: 0.0}


def test_on_the_first_day_all_are_equal(results):
    assert set(with_background(played(date(2020, 8, 1)), results).importance.values()) == {0.5}


def test_an_earlier_season_in_the_same_file_does_not_count(results):
    results.write_text(HEAD + "01/03/2019,Millbrook Utd,Harbor City,5,0\n" * 3 + RESULTS)
    assert with_background(played(), results).importance == {TEAMS[0]: 1.0, TEAMS[1]: 0.0}


@pytest.mark.parametrize(("day", "why"), [(None, "date is unknown"), (date(2023, 1, 1), "no season with")])
def test_a_match_that_cannot_be_placed_says_why(results, day, why):
    timeline = with_background(played(day), results)
    assert not timeline.importance
    assert why in timeline.notes[-1]


def test_a_neighbour_with_a_like_name_is_another_team(results):
    results.write_text(HEAD + RESULTS.replace("Harbor City", "Harbour United"))
    assert not with_background(played(), results).importance


@pytest.mark.parametrize(
    ("squad", "expected"),
    [
        ("player,importance\nZoe Okafor,0.8\nBerg,0.1\n", [0.8, 0.1]),
        ("player,goals,appearances\nZoe Okafor,10,20\nIda Berg,0,40\n", [0.75, 0.5]),
    ],
)
def test_players_are_rated_from_a_squad(results, tmp_path, squad, expected):
    (tmp_path / "squad.csv").write_text(squad)
    importance = with_background(played(), results, tmp_path / "squad.csv").importance
    assert [importance["Zoë Okafor"], importance["Ida Berg"]] == approx(expected)


@pytest.mark.parametrize(
    ("row", "column"), [("soon,A,B,1,0", "date"), ("2020-08-01,A,B,one,0", "home_goals")]
)
def test_a_bad_cell_is_named(results, row, column):
    results.write_text(HEAD + row)
    with pytest.raises(StoryreelError, match=f"line 2: {column}"):
        read_background(results)


def test_every_real_match_finds_its_teams(data):
    examples = read_examples(data / "soccer-cuts" / "validation", results=data / "league-results")
    assert all(len(example.timeline.importance) == 2 for example in examples)
