import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyreel.core.errors import StoryreelError
from storyreel.feeds import read_feed


def instance(start, end, code, **labels):
    tags = "".join(
        f"<label><group>{group}</group><text>{text}</text></label>" for group, text in labels.items()
    )
    return f"<instance><ID>1</ID><start>{start}</start><end>{end}</end><code>{code}</code>{tags}</instance>"


def read(tmp_path, *instances, encoding="utf-8", doctype="", name="tags"):
    path = tmp_path / f"{name}.xml"
    body = f"<file><ALL_INSTANCES>{''.join(instances)}</ALL_INSTANCES></file>"
    path.write_text(f'<?xml version="1.0" encoding="{encoding}"?>{doctype}{body}', encoding=encoding)
    return read_feed(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_instances_are_events_on_the_video_clock(tmp_path, encoding):
    timeline = read(
        tmp_path, instance("12,5", 24, "Goal", Team="Rovers", Player="Zoë", Foot="Left"), encoding=encoding
    )
    (goal,) = timeline.events
    assert timeline.on_video_clock
    assert (goal.type, goal.time, goal.end, goal.team, goal.player) == ("goal", 12.5, 24, "Rovers", "Zoë")
    assert goal.details == {"foot": "Left"}


@pytest.mark.parametrize(
    ("code", "labels", "expected"),
    [
        ("Rovers Goal Kick", {}, ("goal_kick", "Rovers", None)),
        ("Yellow card - North End", {}, ("booking", "North End", None)),
        ("Ann Lee", {"Action": "Shot", "Team": "Rovers"}, ("shot", "Rovers", "Ann Lee")),
        ("Shot", {"Outcome": "Goal"}, ("goal", None, None)),
        ("Goal Against", {}, ("goal", "Opponents", None)),
        ("Rovers Shot on goal", {}, ("shot", "Rovers", None)),
        ("Header at goal", {}, ("header", None, None)),
        ("Rovers Goal Attempt", {}, ("shot", "Rovers", None)),
        ("Goal Assist", {}, ("assist", None, None)),
        ("Goal header", {}, ("goal", None, None)),
        ("Goal from corner", {}, ("goal", None, None)),
        ("GOAL ROVERS", {}, ("goal", "ROVERS", None)),
        ("rovers_goal", {}, ("goal", "rovers", None)),
        ("Shot - Goal", {}, ("goal", None, None)),
        ("Shot", {"Zone": "Goal"}, ("shot", None, None)),
        ("Goal", {"Outcome": "Disallowed"}, ("disallowed_goal", None, None)),
        ("Penalty", {"Outcome": "Scored"}, ("goal", None, None)),
        ("Penalty", {"Outcome": "Saved"}, ("penalty", None, None)),
        ("Corner", {"Side": "Left"}, ("corner", None, None)),
        ("Passes into the penalty box", {}, ("pass", None, None)),
        ("9. Ann Lee (1234) - Goals", {"Team": "Rovers (77)"}, ("goal", "Rovers", "Ann Lee")),
        ("#9 Ann Lee", {"Event": "Shots on target", "Team": "None"}, ("shot", None, "Ann Lee")),
        ("1. FC Nord Goal", {"Team": "1. FC Nord"}, ("goal", "1. FC Nord", None)),
    ],
)
def test_the_class_is_found_however_the_tagger_wrote_it(tmp_path, code, labels, expected):
    event = read(tmp_path, instance(1, 9, code, **labels)).events[0]
    assert (event.type, event.team, event.player) == expected


def spaced(*rows):
    """Instances a minute apart, from codes or from pairs of a code and labels."""
    pairs = [(row, {}) if isinstance(row, str) else row for row in rows]
    return [instance(60 * n, 60 * n + 12, code, **labels) for n, (code, labels) in enumerate(pairs)]


GOAL = {"Outcome": "Goal"}


@pytest.mark.parametrize(
    ("rows", "tally"),
    [
        (
            ["A Press", "B Press", "A Build Up", "Team talk", "B Rest Defence", "A Goal", "B Goal", "A Goal"],
            {"A": 2, "B": 1},
        ),
        (["Goal", "Goal For", "Goal Against", "Goals conceded", "Opp Goal"], {"Us": 2, "Opponents": 3}),
        (["Rovers Goal", "Rovers Goal Against", "Opposition Goal"], {"Rovers": 1, "Opponents": 2}),
        (["Red Goal", "Red Corner", "Blue Goal", "Red Goal", "Blue Red Card"], {"Red": 2, "Blue": 1}),
        (["Red Star Goal", "Red Star Corner", "Albion Goal", "Albion Shot"], {"Red Star": 1, "Albion": 1}),
        (["Rovers Counter Goal", "Rovers Shot", "Albion Own Goal"], {"Rovers": 2, "Albion": 0}),
        (["Home Goal", "Away Corner", "Away Near Goal", "Away Goal Missed"], {"Home": 1, "Away": 0}),
        (
            [("Rovers Attack", GOAL), ("Albion Attack", GOAL), ("Albion Attack", GOAL)],
            {"Rovers": 1, "Albion": 2},
        ),
        (
            [("Goal", {"Team": "Rovers"}), ("Goal", {"Team": "ROVERS"}), "Albion Goal"],
            {"Rovers": 2, "Albion": 1},
        ),
        ([("Goal", {"Team": "Us"}), ("Goal", {"Team": "Opposition"})], {"Us": 1, "Opponents": 1}),
    ],
)
def test_the_score_is_right_however_the_sides_are_tagged(tmp_path, rows, tally):
    timeline = read(tmp_path, *spaced(*rows))
    assert (timeline.domain.name, timeline.tally()) == ("soccer", tally)


@pytest.mark.parametrize(
    ("rows", "domain", "tally"),
    [
        (["A 3PT Made", "B 2PT Missed", ("B 3PT", {"Outcome": "Missed"}), "B Dunk"], "basketball", (3, 2)),
        (["A Try", "A Conversion", "B Penalty Goal", "B Conversion Missed", "B Try Assist"], "rugby", (7, 3)),
        (["A Goal", "A Faceoff", "B Shot on goal", "B Icing"], "ice_hockey", (1, 0)),
    ],
)
def test_each_sport_is_read_in_its_own_words(tmp_path, rows, domain, tally):
    timeline = read(tmp_path, *spaced(*rows))
    assert (timeline.domain.name, timeline.scores[-1].points) == (domain, tally)


def test_many_names_in_codes_are_players(tmp_path):
    timeline = read(tmp_path, *spaced("Ann Goal", "Bea Shot", "Kim Save", "Dot Goal"))
    assert (timeline.teams, [event.player for event in timeline.events]) == ((), ["Ann", "Bea", "Kim", "Dot"])


def test_a_goal_in_several_rows_is_one_goal(tmp_path):
    rows = [instance(10, 50, "Rovers Shot", **GOAL), instance(35, 47, "Rovers Goal")]
    rows += [instance(37, 49, "Ann Lee", Action="Goal"), instance(99, 110, "Albion Foul", Card="Yellow")]
    assert [(e.type, e.team, e.player, e.time) for e in read(tmp_path, *rows).events] == [
        ("goal", "Rovers", "Ann Lee", 35),
        ("foul", "Albion", None, 99),
        ("booking", "Albion", None, 99),
    ]


def test_what_may_be_missing_from_the_score_is_said(tmp_path):
    rows = spaced("Rovers Goal", "Albion Shot", "Goal", "Albion Goal threat")
    notes = " ".join(read(tmp_path, *rows, name="2020-01-04 Albion 1-2 Rovers").notes)
    assert "'goal_threat' (1)" in notes
    assert "leaves out 1 of 2" in notes
    assert "as 1-2, but the events that were read make 0-1" in notes


WORDS = ["Goal", "own", "Shot", "on", "-", "Red", "Against", "(", "9.", "Rovers", "missed", "é", "_", "Pen"]
PHRASES = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)


@given(
    st.lists(
        st.tuples(PHRASES, st.dictionaries(st.sampled_from(["Team", "Player", "X"]), PHRASES)), max_size=6
    )
)
def test_any_codes_give_events_or_a_message(tmp_path_factory, rows):
    try:
        timeline = read(tmp_path_factory.getbasetemp(), *spaced(*rows))
    except StoryreelError as error:
        assert "tags.xml" in str(error)
    else:
        assert {event.time for event in timeline.events} == {60 * n for n in range(len(rows))}
        assert all(event.type for event in timeline.events)


def test_a_real_export_gives_its_goals_and_cards(data):
    timeline = read_feed(data / "providers/sportscode/instat.xml.gz")
    assert timeline.tally() == {"Bnei Yehuda Tel-Aviv": 2, "Hapoel Kfar Shalem": 3}
    assert [
        sum(e.type == kind and bool(e.player) for e in timeline.events) for kind in ("goal", "booking")
    ] == [5, 9]


def test_another_sport_is_read_without_a_domain(tmp_path):
    timeline = read(tmp_path, instance(1, 9, "Serve"), instance(20, 30, "Back-hand"))
    assert (timeline.domain.name, [event.type for event in timeline.events]) == (
        "generic",
        ["serve", "back_hand"],
    )


def test_bad_files_name_the_cause(tmp_path):
    with pytest.raises(StoryreelError, match="instance 2: 'nan' is not a time"):
        read(tmp_path, instance(1, 9, "Goal"), instance("NaN", 9, "Goal"))
    with pytest.raises(StoryreelError, match="DOCTYPE"):
        read(tmp_path, instance(1, 9, "&b;"), doctype='<!DOCTYPE f [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>')
    with pytest.raises(StoryreelError, match="no events"):
        read(tmp_path)
