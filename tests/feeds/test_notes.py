"""Typed notes, lists of timestamps and live blogs."""

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tickers import MATCH

from storyreel.core.errors import StoryreelError
from storyreel.core.time import format_seconds
from storyreel.feeds import read_feed


@pytest.fixture
def read(tmp_path):
    def reader(*lines, name="notes.txt", **options):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return read_feed(tmp_path / name, **options)

    return reader


def score(timeline):
    return timeline.scores[-1].text


def noted(timeline, words):
    return any(words in note for note in timeline.notes)


@pytest.mark.parametrize(
    "line",
    [
        "12:30 goal Sam",
        "12:30 - Sam scores!",
        "Goal by Sam at 12:30",
        "Sam goal (12:30)",
        "* [00:12:30] GOAL!!! Sam",
        "3. 12:30 great goal from Sam",
        "12m30s sam scored",
        "12.30 goal, Sam",
        "12:30 - 12:50 ⚽ Sam",
    ],
)
def test_words_in_any_order(read, line):
    timeline = read("Saturday, and cold", line, "Told them to keep going")
    assert [(event.type, event.time, event.player) for event in timeline.events] == [("goal", 750, "Sam")]
    assert timeline.on_video_clock


@pytest.mark.parametrize(
    "theirs",
    [
        "goal against",
        "Goal against us",
        "they scored",
        "conceded",
        "their goal",
        "opposition goal",
        "own goal by us",
        "Albion score",
    ],
)
def test_the_other_sides_goal(read, theirs):
    timeline = read("Juniors v Albion", "5:00 goal Sam", f"9:00 {theirs}", "20:00 goal Kit", "Final 2-1")
    assert score(timeline) == "Juniors 2-1 Albion"
    assert not noted(timeline, "gives the score")


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("shot on goal Kit", "shot"),
        ("Kit shoots just wide of the goal", "shot"),
        ("goal kick", "goal_kick"),
        ("goal-line clearance", "clearance"),
        ("goal Kit, offside", "disallowed_goal"),
        ("Kit scores but the flag is up", "disallowed_goal"),
        ("corner conceded", "corner"),
        ("penalty Kit, saved", "penalty"),
        ("nearly a goal", None),
        ("Kit should have scored", None),
        ("Albion are looking for a goal", None),
    ],
)
def test_what_is_no_goal(read, line, kind):
    timeline = read("5:00 goal Sam", f"9:00 {line}")
    assert [event.type for event in timeline.events] == ["goal", *filter(None, [kind])]
    assert noted(timeline, "names no event") == (kind is None)


@pytest.mark.parametrize("result", ["Final score 3-1", "We won 3-1", "FT Us 3 Them 1"])
def test_a_stated_score_is_checked(read, result):
    timeline = read("5:00 goal Sam", "9:00 goal against", "20:00 goal Kit", result)
    assert score(timeline) == "Us 2-1 Them"
    assert noted(timeline, "Line 4 gives the score as Us 3-1 Them, but the events that were read make 2-1")


def test_a_defeat_may_be_written_with_the_winner_first(read):
    timeline = read("5:00 goal against", "9:00 goal Sam", "20:00 goal against", "Lost 2-1", "4-4-2 next week")
    assert (score(timeline), noted(timeline, "gives the score")) == ("Us 1-2 Them", False)


def test_running_scores_give_teams_and_unworded_goals(read):
    timeline = read("1:00 Goal Oak 1-0", "8:00 Goal Elm 1-1", "9:00 should be 2-1", "20:00 Kit again! 2-1")
    assert [(goal.time, goal.team) for goal in timeline.events] == [(60, "Oak"), (480, "Elm"), (1200, "Oak")]
    assert noted(timeline, "Only the change of score")


def test_what_is_left_out_is_said(read):
    timeline = read("Oak v Elm", "5' goal Oak", "9' goal Elm", "30' goal", "Kit was sent off late on")
    assert score(timeline) == "Oak 1-1 Elm"
    assert noted(timeline, "leaves out: goal in line 4") and noted(timeline, "sent off late on' (line 5)")


@pytest.mark.parametrize(
    "second_half",
    [
        ("2nd half", "4' goal Elm"),
        ("49 mins: goal Elm",),
        ("Second half", "3:10 goal Elm"),
        ("HT", "3:10 goal Elm"),
    ],
)
def test_the_second_half(read, second_half):
    first = ("10:00 corner Oak", "30:10 goal Oak") if ":1" in second_half[-1] else ("31' goal Oak",)
    timeline = read("Oak v Elm", *first, *second_half)
    assert [event.clock for event in timeline.events if event.type == "goal"] == ["31'", "49'"]


def test_teams_are_told_from_players_without_a_title(read):
    timeline = read("3:00 Goal Oak (Kane)", "6:00 Goal Elm (Cole)", "8:00 corner Elm", "9:00 Goal Oak (Kane)")
    assert score(timeline) == "Oak 2-1 Elm"
    assert score(read("Sat 14th v Elm", "3:00 goal Sam", "9:00 goal against")) == "Us 1-1 Elm"


def test_a_list_of_scorers(read):
    timeline = read("Oak 2-1 Elm", "Oak: Lee 12', 90+2' (pen)", "Elm: Cole 30'")
    assert [(goal.clock, goal.player, goal.team) for goal in timeline.events] == [
        ("12'", "Lee", "Oak"),
        ("30'", "Cole", "Elm"),
        ("90+2'", "Lee", "Oak"),
    ]


def test_a_blog_has_its_goals_in_headlines_and_the_time_of_day_between(read):
    timeline = read(
        *("9.35pm", "GOAL! Oak 1-1 Elm (Cole 80)", "Cole scores from a yard.", ""),
        *("9.10pm", "57 min: VAR has a look, and the goal is ruled out.", ""),
        *("9.08pm", "GOAL! Oak 2-0 Elm (Lee 55)", ""),
        *("8.40pm", "40 min: Elm have not scored a goal here since anyone in the crowd can remember.", ""),
        *("8.20pm", "GOAL! Oak 1-0 Elm (Lee 18)"),
    )
    assert [(event.clock, event.type, event.player) for event in timeline.events] == [
        ("18'", "goal", "Lee"),
        ("55'", "disallowed_goal", "Lee"),
        ("80'", "goal", "Cole"),
    ]
    assert (score(timeline), noted(timeline, "gives the score")) == ("Oak 1-1 Elm", False)


def test_prose_with_an_own_goal(read):
    timeline = read(
        *("70'", "Jo Ng (Elm) aims into the top corner from a long way out, but the keeper gets across."),
        *("55'", "Bea Cole (Elm) gets there first and pokes the ball into the net from very close in. 1:1."),
        *("40'", "Goal! Cy Dunn (Elm) slices a harmless ball into his own net. 1:0."),
        *("12'", "Ann Lee (Oak) is booked."),
    )
    assert score(timeline) == "Oak 1-1 Elm"
    assert [event.team for event in timeline.events if event.type == "goal"] == ["Oak", "Elm"]


def test_a_headline_among_templates_is_read_too(read):
    timeline = read(MATCH, "90'+5' GOAL! Rovers 2-2 Wanderers (Cole)")
    assert (score(timeline), timeline.notes) == ("Rovers 2-2 Wanderers", ())


@pytest.mark.parametrize(
    ("lines", "domain", "result"),
    [
        (
            ["Q1", "9:12 Oak three", "4:00 layup Elm", "Q2", "7:00 Elm missed dunk"],
            "basketball",
            "Oak 3-2 Elm",
        ),
        (
            ["4' try Oak, converted", "20' Elm penalty", "50' try Elm, conversion missed"],
            "rugby",
            "Oak 7-8 Elm",
        ),
        (["P1 4:10 goal Oak", "P1 9:00 tripping Elm", "P3 8:00 PP goal Oak"], "ice_hockey", "Oak 2-0 Elm"),
        (
            ["5:00 goal Oak, what a hit", "9:00 nice try, shot Elm", "12:00 corner Elm"],
            "soccer",
            "Oak 1-0 Elm",
        ),
    ],
)
def test_the_sport_is_recognised_and_its_points_are_counted(read, lines, domain, result):
    timeline = read("Oak v Elm", *lines)
    assert (timeline.domain.name, score(timeline)) == (domain, result)


def test_a_clock_that_counts_down(read):
    timeline = read("Q1 9:00 dunk Jo", "Q1 0:30 three Al", "Q2 11:00 layup Jo")
    assert [(event.period, event.time) for event in timeline.events] == [(1, 180), (1, 690), (2, 60)]


def test_the_words_of_a_users_own_domain(read, tmp_path):
    (tmp_path / "polo.toml").write_text(
        'name = "polo"\nscoring = ["flag"]\n[classes]\nflag = { aliases = ["Between the posts"] }\n'
    )
    timeline = read("1:00 Ida between the posts", "2:00 flag against", domain=tmp_path / "polo.toml")
    assert score(timeline) == "Us 1-1 Them"


def test_sentences_with_times_are_not_taken_for_speakers(read):
    timeline = read("Sam scored at 12:30, then Kit hit the bar at 18:10.", "At 52:20 they scored.")
    assert [event.type for event in timeline.events] == ["goal", "shot", "goal"]


def test_a_word_document(tmp_path):
    document = docx.Document()
    for line in ("Oak v Elm", "5:00 goal Oak", "9:00 corner Elm"):
        document.add_paragraph(line)
    document.save(tmp_path / "notes.docx")
    assert score(read_feed(tmp_path / "notes.docx")) == "Oak 1-0 Elm"


def test_rich_text(read):
    timeline = read(r"{\rtf1\ansi\ansicpg1252{\fonttbl\f0 Times;}\f0 1:00 goal Zo\'eb\par}", name="notes.rtf")
    assert timeline.events[0].player == "Zoë"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "goal Sam\ngoal against", "no line has a time; give each event one"),
        ("a.txt", "Dear diary,\nit rained.", "no line has a time; give a log"),
        (
            "a.txt",
            "0:00 Welcome\n2:00 Budget\n9:00 Goals for May\n12:00 Close",
            "few or none of its timed lines",
        ),
        ("a.txt", "14:05 kick off\n14:40 goal Sam\n15:50 full time", "times of day"),
        ("a.txt", "14:05:10 corner\n14:40:31 goal Sam", "times of day"),
        ("a.pdf", "%PDF-1.4", "this kind of document"),
        ("a.html", "<!DOCTYPE html><html></html>", "web page"),
    ],
)
def test_a_refusal_fits_the_file(read, name, text, cause):
    with pytest.raises(StoryreelError, match=cause) as refusal:
        read(text, name=name)
    assert "Foul" not in str(refusal.value) and "MP4" not in str(refusal.value)


@given(
    st.dictionaries(st.integers(0, 5400), st.booleans(), min_size=1, max_size=8),
    st.sampled_from(["{time} goal {who}", "goal {who} @ {time}", "- {time}: Goal {who}"]),
    st.booleans(),
)
def test_any_goals_read_back(tmp_path_factory, goals, layout, newest_first):
    lines = [
        layout.format(time=format_seconds(time), who="Sam" if ours else "against")
        for time, ours in sorted(goals.items(), reverse=newest_first)
    ]
    ours = sum(goals.values())
    path = tmp_path_factory.getbasetemp() / "goals.txt"
    path.write_text("\n".join([*lines, f"Final: Us {ours}-{len(goals) - ours} Them"]))
    timeline = read_feed(path)
    assert {event.time: event.team == "Us" for event in timeline.events} == goals
    assert not noted(timeline, "gives the score")
