import csv
import io
import textwrap
from datetime import date

import pytest
from support.tickers import MATCH, read_ticker, stamped_lines

from storyreel.core.errors import StoryreelError
from storyreel.feeds import read_feed

GOAL = "Goal! Rovers {}, Wanderers {}. Ann Lee (Rovers) header from very close range to the top left corner."
OVERTURNED = "GOAL OVERTURNED BY VAR: Ann Lee (Rovers) scores but the goal is ruled out after a VAR review."
KICK = "Goal! Rovers {}, Wanderers {}. Ann Lee ({}) converts the penalty with a left footed shot."


@pytest.fixture
def read(tmp_path):
    return lambda *lines, name="match.txt": read_ticker(tmp_path, "\n".join(lines), name)


def groups(timeline):
    found = {}
    for event in timeline.events:
        found.setdefault(event.group, []).append(event.type)
    return list(found.values())


def test_lines_join_their_causes(read):
    assert groups(read(MATCH)) == [
        ["kick_off"],
        ["foul", "free_kick", "booking"],
        ["corner", "shot", "save"],
        ["goal", "assist"],
        ["period_end"],
        ["kick_off"],
        ["substitution"],
        ["goal"],
        ["foul", "sending_off", "penalty", "goal"],
        ["period_end"],
    ]


def test_a_stamp_is_a_whole_minute_of_its_period(read):
    timeline = read(MATCH)
    foul = timeline.events[1]
    assert (foul.time, foul.precision, foul.details["on"]) == (480, 60, "Ann Lee")
    goals = [
        (goal.period, goal.time, goal.clock, goal.team) for goal in timeline.events if goal.type == "goal"
    ]
    assert goals == [(1, 2820, "45+3'", "Rovers"), (2, 60, "47'", "Wanderers"), (2, 960, "62'", "Rovers")]
    change = next(event for event in timeline.events if event.type == "substitution")
    assert (change.period, change.time, change.details) == (2, 0, {"off": "Eve Gray", "reason": "injury"})
    assert (timeline.teams, timeline.notes) == (("Rovers", "Wanderers"), ())


def test_a_goal_has_its_details(read):
    assert next(event for event in read(MATCH).events if event.type == "goal").details == {
        "taken": "left-footed",
        "foot": "left",
        "from": "outside the box",
        "place": "bottom right corner",
        "assisted_by": "Zoë Müller",
    }


def test_newest_first_with_headings_and_repeats_gives_the_same_events(read):
    entries = [
        "\n".join(
            filter(None, [stamp, "goal\n2 - 1\n20:45\nGoal!" if "Goal" in text else "Post update", text])
        )
        for stamp, text in reversed(stamped_lines())
    ]
    pasted = read("Live text", *entries[:8], *entries[3:], entries[-3], "Posted at 14:58 4 Jan 2020")
    assert pasted.events == read(MATCH).events
    assert (pasted.played_on, pasted.notes) == (date(2020, 1, 4), ())


def test_twins_in_one_minute_read_alike_in_either_direction(read):
    corner = "5' Corner, Rovers. Conceded by Eve Gray."
    lines = [corner, "5' Hand ball by Ann Lee (Rovers).", corner, f"9' {GOAL.format(1, 0)}"]
    assert read(*lines[::-1]).events == read(*lines).events


@pytest.mark.parametrize("layout", ["{}\t{}", "{}{}", "{} - {}", "{}\n\n{}\n", '{},"{}"'])
@pytest.mark.parametrize("mark", ["'", "’"])
def test_layouts_of_a_paste(read, layout, mark):
    lines = [
        layout.format(stamp.replace("'", mark), text) if stamp else text for stamp, text in stamped_lines()
    ]
    assert read(*lines).events == read(MATCH).events


@pytest.mark.parametrize("stamp", ["4o'", "46:93", "\x1b[32m46:03"])
def test_a_broken_stamp_is_named_and_never_takes_its_neighbours_time(read, stamp):
    with pytest.raises(StoryreelError, match="is not a time of the match"):
        read("9' Foul by Bea Cole (Wanderers).", f"{stamp} {GOAL.format(1, 0)}")


def test_wrapped_lines_are_joined(read):
    lines = [textwrap.fill(line, 72, break_on_hyphens=False) for line in MATCH.splitlines()]
    assert read(*lines).events == read(MATCH).events


def test_csv_export_in_any_row_order(read):
    rows = [[7, order, stamp, text] for order, (stamp, text) in enumerate(stamped_lines())]
    table = io.StringIO()
    csv.writer(table).writerows(
        [["eventId", "commentaryOrder", "clockDisplayValue", "commentaryText"], *rows[5:], *rows[:5]]
    )
    assert read(table.getvalue(), name="match.csv").events == read(MATCH).events
    with pytest.raises(StoryreelError, match="several matches"):
        read(table.getvalue() + "8,1,5',Foul by A (B).", name="match.csv")


@pytest.mark.parametrize(
    ("lines", "goals", "disallowed"),
    [
        ([f"9' {OVERTURNED}", "10' VAR Decision: No Goal Rovers 0-0 Wanderers."], 0, 1),
        ([f"9' {GOAL.format(1, 0)}", f"10' {OVERTURNED}"], 0, 1),
        ([f"9' {GOAL.format(1, 0)}", "10' VAR Decision: No Goal Rovers 0-0 Wanderers."], 0, 1),
        ([f"9' {GOAL.format(1, 0)}", f"9' {OVERTURNED}", f"70' {GOAL.format(1, 0)}"], 1, 1),
        ([f"9' {GOAL.format(1, 0)}", "10' VAR Decision: Goal Rovers 1-0 Wanderers (Ann Lee)."], 1, 0),
        (
            [
                f"9' {GOAL.format(1, 0)}",
                f"11' {OVERTURNED}",
                "12' VAR Decision: No Goal Rovers 1-0 Wanderers.",
            ],
            1,
            1,
        ),
    ],
)
def test_reviews_leave_the_score_right(read, lines, goals, disallowed):
    timeline = read(*lines)
    assert timeline.tally() == {"Rovers": goals, "Wanderers": 0}
    assert [event.type for event in timeline.events].count("disallowed_goal") == disallowed
    assert timeline.notes == ()


@pytest.mark.parametrize("stamp", ["120' ", ""])
@pytest.mark.parametrize("order", [1, -1])
def test_extra_time_and_a_shoot_out(read, stamp, order):
    lines = [
        "90'+2' Second Half ends, Rovers 0, Wanderers 0.",
        "90' First Half Extra Time begins Rovers 0, Wanderers 0.",
        f"93' {GOAL.format(1, 0)}",
        "105'+1' First Half Extra Time ends, Rovers 1, Wanderers 0.",
        "118' Own Goal by Kim Hale, Rovers. Rovers 1, Wanderers 1.",
        f"{stamp}Penalty Shootout begins Rovers 1, Wanderers 1.",
        stamp + KICK.format("1(1)", 1, "Rovers"),
        f"{stamp}Penalty saved! Bea Cole (Wanderers) fails to capitalise on this great "
        "opportunity, left footed shot saved.",
        f"{stamp}Penalty missed! Still Rovers 1(1), Wanderers 1. "
        "Bad penalty by Jo Ng (Rovers) left footed shot is too high.",
        f"{stamp}Penalty Shootout ends, Rovers 1(1), Wanderers 1.",
    ]
    timeline = read(*lines[::order])
    assert [(goal.period, goal.time) for goal in timeline.events if goal.type == "goal"] == [
        (3, 120),
        (4, 720),
        (5, 0),
    ]
    assert timeline.tally() == {"Rovers": 1, "Wanderers": 1}
    assert timeline.tally(tie_break=True) == {"Rovers": 1, "Wanderers": 0}
    kicks = [event for event in timeline.events if event.type == "penalty"]
    assert [kick.details.get("variant") for kick in kicks] == [None, "saved", "missed"]


def test_minutes_that_run_on_through_added_time(read):
    timeline = read(
        f"47' {GOAL.format(1, 0)}", "48' First Half ends, Rovers 1, Wanderers 0.", f"93' {GOAL.format(2, 0)}"
    )
    assert [event.clock for event in timeline.events] == ["45+2'", "45+3'", "90+3'"]


def test_names_with_full_stops_and_numbers(read):
    timeline = read(
        "5' Goal! 1. FC Aue 05 0, St. Bees 1. Rui Jr. (St. Bees) header from very close range.",
        "6' Substitution, 1. FC Aue 05. A. N. Other replaces Jo O'Neil.",
        "7' Offside, St. Bees. Rui Jr. is caught offside.",
        "8' Own Goal by Rui Jr., St. Bees. 1. FC Aue 05 1, St. Bees 1.",
    )
    assert [(event.team, event.player) for event in timeline.events] == [
        ("St. Bees", "Rui Jr."),
        ("1. FC Aue 05", "A. N. Other"),
        ("St. Bees", "Rui Jr."),
        ("1. FC Aue 05", "Rui Jr."),
    ]


@pytest.mark.parametrize(
    ("line", "types"),
    [
        ("Ann Lee (Rovers) hits the left post with a header from very close range.", ["shot"]),
        (
            "Attempt saved. Ann Lee (Rovers) header is saved by Eve Gray (Wanderers).",
            ["shot", "save"],
        ),
        ("Ann Lee (Rovers) is shown the red card for violent conduct.", ["sending_off"]),
        ("VAR Decision: Card upgraded Ann Lee (Rovers).", ["var"]),
        ("Penalty conceded by Ann Lee (Rovers) with a hand ball in the penalty area.", ["handball"]),
        ("Offside, Rovers. Jo Ng tries a through ball, but Ann Lee is caught offside.", ["offside"]),
        ("Dangerous play by Ann Lee (Rovers).", ["foul"]),
        ("Attacking throw-in by Ann Lee (Rovers).", ["throw_in"]),
        ("Ann Lee (Rovers) caught offside.", ["offside"]),
        ("Rovers substitution: Jo Ng replaced by Ann Lee (tactical).", ["substitution"]),
        ("Ann Lee (Rovers) dismissed for second bookable offence.", ["sending_off"]),
        (
            "Shot by Ann Lee (Rovers) left-footed from own half, (caught) by Eve Gray (Wanderers).",
            ["shot", "save"],
        ),
        (
            "Penalty taken by Ann Lee (Rovers), save (parried) by Eve Gray (Wanderers).",
            ["penalty", "save"],
        ),
        ("Goal by Ann Lee (Rovers) right-footed (top-left of goal) from penalty.", ["penalty", "goal"]),
        ("Goal by Ann Lee (Rovers) headed from centre of penalty area (6 yards).", ["goal"]),
        ("Goal - Ann Lee. Rovers 1-0 Wanderers.", ["goal"]),
    ],
)
def test_sentences(read, line, types):
    timeline = read(f"12:34 {line}")
    assert [event.type for event in timeline.events] == types
    assert (timeline.events[0].player, timeline.events[0].team, timeline.notes) == ("Ann Lee", "Rovers", ())


def test_dolbears_paragraphs_are_groups_with_her_slots(read):
    timeline = read(
        "90:00 (1:46) Booking",
        "Foul by Bea Cole (Wanderers) on Ann Lee (Rovers). Bea Cole (Wanderers) booked for dissent.",
        "Free kick taken left-footed by Jo Ng (Rovers) from left wing, resulting in open play.",
        "45:20 Header by Ann Lee (Rovers) from centre of penalty area (6 yards), over the bar. "
        "Goal kick taken long by Eve Gray (Wanderers).",
        "45:00 (2:10) Inswinging corner from left by-line taken short right-footed "
        "by Jo Ng (Rovers) to near post.",
    )
    assert groups(timeline) == [["corner"], ["header", "goal_kick"], ["foul", "booking", "free_kick"]]
    corner, header, goal_kick, foul, booking, free_kick = timeline.events
    assert [(event.period, event.time, event.precision) for event in (corner, header, foul)] == [
        (1, 2830, 0),
        (2, 20, 0),
        (2, 2806, 0),
    ]
    assert corner.details == {
        "type": "inswinging",
        "from": "left by-line",
        "taken": "short right-footed",
        "foot": "right",
        "to": "near post",
    }
    assert (header.details["resulting_in"], header.details["variant"]) == ("over the bar", "off_target")
    assert (goal_kick.details, foul.details) == ({"taken": "long"}, {"on": "Ann Lee"})
    assert (booking.details["booked_for"], free_kick.details["resulting_in"]) == ("dissent", "open play")


def test_lines_not_understood_are_counted_commentary(read):
    timeline = read("3' What a start", f"9' {GOAL.format(1, 0)}", "11' The crowd is in full voice.")
    assert [remark.text for remark in timeline.commentary] == ["What a start", "The crowd is in full voice."]
    assert timeline.notes[0].startswith("2 lines were not understood")


def test_a_gap_that_hides_a_goal_is_reported(read):
    assert (
        "Rovers 2-0 Wanderers, but the goals that it tells make 1-0"
        in read(f"9' {GOAL.format(2, 0)}").notes[0]
    )


def test_two_matches_in_one_paste_are_refused(read):
    with pytest.raises(StoryreelError, match="keep one match"):
        read(MATCH, MATCH.replace("Rovers", "Albion").replace("Wanderers", "Town"))


@pytest.mark.parametrize("text", ["", "Dear diary, nothing happened.", GOAL.format(1, 0)])
def test_no_timed_events_is_an_error(read, text):
    with pytest.raises(StoryreelError, match="no events"):
        read(text)


def test_real_tickers_give_their_scores(data):
    with (data / "tickers/scores.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert rows
    for row in rows:
        timeline = read_feed(data / "tickers" / row["file"])
        scores = [*timeline.tally().values(), *timeline.tally(tie_break=True).values()]
        assert scores == [
            int(row[f"{side}_{part}"]) for part in ("goals", "shootout") for side in ("home", "away")
        ], row
    assert read_feed(data / "tickers/arsenal-v-man-city.txt").tally() == {"Arsenal": 2, "Man City": 1}
