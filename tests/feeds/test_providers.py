import gzip
import json

import pytest
from support import providers
from support.providers import MATCH, Act

from storyreel.core.errors import StoryreelError
from storyreel.feeds import read_feed

pytest.importorskip("kloppy")


def write(folder, provider, acts=MATCH, **more):
    """The event file, then any line-up file."""
    texts = getattr(providers, provider)(acts, **more)
    texts = [texts] if isinstance(texts, str) else texts
    paths = [
        folder / f"{name}.{'xml' if provider in ('opta', 'sportec') else 'json'}"
        for name in ("events", "squads")
    ]
    for path, text in zip(paths, texts, strict=False):
        path.write_text(text, encoding="utf-8")
    return paths[: len(texts)]


def of_type(timeline, kind):
    return [event for event in timeline.events if event.type == kind]


@pytest.fixture(params=["statsbomb", "opta", "wyscout"])
def timeline(request, tmp_path):
    return read_feed(write(tmp_path, request.param)[0])


def test_own_goal_counts_for_the_other_side_and_the_shoot_out_apart(timeline):
    assert timeline.teams == ("Rovers", "Wanderers")
    assert timeline.tally() == {"Rovers": 1, "Wanderers": 1}
    assert timeline.tally(tie_break=True) == {"Rovers": 1, "Wanderers": 0}
    own_goal = of_type(timeline, "goal")[1]
    assert (own_goal.team, own_goal.player, own_goal.details["own_goal"]) == (
        "Wanderers",
        "Zoë Müller",
        "yes",
    )
    assert [kick.details.get("variant") for kick in of_type(timeline, "penalty")] == [None, "missed"]
    assert timeline.notes == ()


def test_a_goal_is_grouped_with_its_move(timeline):
    goal = of_type(timeline, "goal")[0]
    move = [event for event in timeline.events if event.group == goal.group]
    assert [event.type for event in move] == ["pass", "pass", "assist", "goal"]
    assert goal.number("move_start") == 100
    assert goal.text.startswith("Goal! Ann Lee (Rovers) scores")
    assert goal.details["assisted_by"] == "Zoë Müller"
    threats = [event.number("threat") for event in move]
    assert threats == sorted(threats) and threats[-1] == 1


def test_saves_and_handballs_are_named(timeline):
    assert [(save.player, save.team) for save in of_type(timeline, "save")] == [("Kim Hale", "Rovers")]
    assert of_type(timeline, "shot")[0].details["variant"] == "on_target"
    assert [event.player for event in of_type(timeline, "handball")] == ["Dot Frost"]


@pytest.mark.parametrize("provider", ["statsbomb", "wyscout"])
def test_a_second_half_that_starts_at_2700_gives_the_same_timeline(tmp_path, provider):
    plain = read_feed(write(tmp_path, provider)[0])
    running = [act._replace(time=act.time + 2700) if act.period == 2 else act for act in MATCH]
    assert read_feed(write(tmp_path, provider, running)[0]).events == plain.events


def test_wyscout_goal_known_only_from_the_beaten_keeper_or_by_an_unlisted_player(tmp_path):
    acts = [
        Act(1, 1, 11, "pass"),
        Act(1, 50, 23, "beaten"),
        Act(1, 300, 99, "goal"),
        Act(1, 301, 13, "beaten"),
    ]
    timeline = read_feed(write(tmp_path, "wyscout", acts)[0])
    assert timeline.tally() == {"Rovers": 1, "Wanderers": 1}
    assert timeline.notes == (
        "The feed names no scorer at 1', 6'.",
        "The feed stops at 6' and states no result, so the score may not be the final one.",
    )


def test_wyscout_without_its_wrappers_is_the_same_match(tmp_path):
    (path,) = write(tmp_path, "wyscout")
    expected, match = read_feed(path), json.loads(path.read_text())
    match["teams"] = {number: side["team"] for number, side in match["teams"].items()}
    match["players"] = {team: [one["player"] for one in squad] for team, squad in match["players"].items()}
    path.write_text(json.dumps(match))
    assert read_feed(path) == expected


def test_wyscout_v3_keeps_cards_changes_and_the_stated_result(tmp_path):
    rows = [
        (5, 21, "infraction", ["foul", "yellow_card"]),
        (20, 11, "penalty", ["goal"]),
        (21, 22, "infraction", []),
        (50, 22, "infraction", ["red_card"]),
        (70, 21, "infraction", ["foul", "yellow_card"]),
    ]
    timeline = read_feed(write(tmp_path, "wyscout_v3", rows, score=(2, 0))[0])
    assert [(e.clock, e.type, e.player, e.details.get("variant")) for e in timeline.events] == [
        ("6'", "foul", "Bea Cole", None),
        ("6'", "booking", "Bea Cole", None),
        ("21'", "penalty", "Ann Lee", None),
        ("21'", "goal", "Ann Lee", None),
        ("51'", "sending_off", "Dot Frost", None),
        ("56'", "substitution", "Kim Hale", None),
        ("71'", "foul", "Bea Cole", None),
        ("71'", "sending_off", "Bea Cole", "second_booking"),
    ]
    assert timeline.teams == ("Rovers", "Wanderers")
    assert "as 2-0, but the events that were read make 1-0" in timeline.notes[0]


def test_opta_uses_known_names_and_shows_a_goal_that_was_taken_back(tmp_path):
    acts = [*MATCH[:6], Act(1, 500, 21, "overturned", 0.9), *MATCH[6:]]
    timeline = read_feed(write(tmp_path, "opta", acts, known={21: "Bee"})[0])
    (taken_back,) = of_type(timeline, "disallowed_goal")
    assert taken_back.text == "A goal by Bee (Wanderers) is ruled out on review."
    assert (timeline.tally(), timeline.notes) == ({"Rovers": 1, "Wanderers": 1}, ())


def test_sportec_rows_are_placed_by_their_times_with_crosses_and_assists(tmp_path):
    def cross(player):
        return f'<Play Team="DFL-CLU-1" Player="{player}" Evaluation="successful"><Cross/></Play>'

    rows = [
        (70.05, '<ShotAtGoal Team="DFL-CLU-1" Player="11"><SuccessfulShot Assist="12"/></ShotAtGoal>'),
        (70, cross(12)),
        (35.5, '<Caution Team="DFL-CLU-2" Player="21" CardColor="yellow"/>'),
        (57, '<Substitution Team="DFL-CLU-2" PlayerOut="21" PlayerIn="22"/>'),
        (10, cross(11)),
    ]
    timeline = read_feed(write(tmp_path, "sportec", rows)[0])
    assert [(e.clock, e.type) for e in timeline.events if e.type != "kick_off"] == [
        ("11'", "cross"),
        ("36'", "booking"),
        ("46'", "substitution"),
        ("56'", "assist"),
        ("56'", "goal"),
    ]
    assert of_type(timeline, "assist")[0].text == "Assist by Zoë Müller (Rovers), with a cross."
    assert timeline.notes == ()


@pytest.mark.parametrize("provider", ["statsbomb", "opta"])
def test_either_file_of_a_pair_may_be_given_plain_or_gzipped(tmp_path, provider):
    events, squads = write(tmp_path, provider)
    expected = read_feed(events).events
    packed = events.with_name(f"{events.name}.gz")
    packed.write_bytes(gzip.compress(events.read_bytes()))
    events.unlink()
    assert read_feed(squads).events == read_feed(packed).events == expected


def test_missing_line_up_names_the_remedy_which_works(tmp_path):
    events, squads = write(tmp_path, "opta")
    (tmp_path / "elsewhere").mkdir()
    moved = squads.rename(tmp_path / "elsewhere" / "f7.xml")
    with pytest.raises(StoryreelError, match=r"Opta F7 line-up file.*`lineup`"):
        read_feed(events)
    assert read_feed(events, lineup=moved).tally() == {"Rovers": 1, "Wanderers": 1}
    with pytest.raises(StoryreelError, match="is not the Opta F7 line-up file"):
        read_feed(events, lineup=events)


def test_a_line_up_never_takes_the_events_of_another_match(tmp_path):
    (tmp_path / "f7.xml").write_text(providers.opta(match=7)[1], encoding="utf-8")
    (tmp_path / "f24.xml").write_text(providers.opta(match=8)[0], encoding="utf-8")
    with pytest.raises(StoryreelError, match="F24 event file is needed"):
        read_feed(tmp_path / "f7.xml")


def test_statsbomb_open_data_layout(tmp_path):
    for folder, text in zip(("events", "lineups"), providers.statsbomb(), strict=True):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "15.json").write_text(text)
    assert read_feed(tmp_path / "events" / "15.json").teams == ("Rovers", "Wanderers")


def test_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr("storyreel.feeds.providers.find_spec", lambda name: None)
    with pytest.raises(StoryreelError, match=r"Wyscout.*pip install.*\[providers\]"):
        read_feed(write(tmp_path, "wyscout")[0])


def test_entities_never_reach_kloppy(tmp_path):
    events, squads = write(tmp_path, "opta")
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    squads.write_text(doctype + squads.read_text(encoding="utf-8").replace("Rovers", "&e;"), encoding="utf-8")
    with pytest.raises(StoryreelError, match="DOCTYPE"):
        read_feed(events)


@pytest.mark.parametrize("provider", ["statsbomb", "opta", "wyscout"])
def test_a_truncated_feed_is_one_clear_line(tmp_path, provider):
    events = write(tmp_path, provider)[0]
    events.write_bytes(events.read_bytes()[:-200])
    with pytest.raises(StoryreelError, match=r"^[^\n]*events\.[^\n]* again$"):
        read_feed(events)


@pytest.mark.parametrize(
    ("feed", "score"),
    [
        ("opta/f24-23-2018-1009316-eventdetails.xml.gz", {"Athletic Club": 2, "Leganés": 1}),
        ("statsbomb/statsbomb_3788741_event.json.gz", {"Turkey": 0, "Italy": 3}),
        ("statsperform/statsperform_event_ma3.json.gz", {"Hamburger SV": 2, "Sandhausen": 1}),
        ("statsperform-xml/statsperform_event_ma3.xml.gz", {"Hamburger SV": 2, "Sandhausen": 1}),
        ("sportec-whole/sportec_events_J03WPY.xml.gz", {"Fortuna Düsseldorf": 0, "1. FC Nürnberg": 1}),
        ("wyscout/wyscout_events_v3.json.gz", {"Juventus": 3, "Sampdoria": 0}),
        ("wyscout/2057960.json.gz", {"Portugal": 3, "Spain": 3}),
        ("wyscout/2058017.json.gz", {"France": 4, "Croatia": 2}),
        ("wyscout/2499943.json.gz", {"Liverpool": 4, "Manchester City": 3}),
    ],
)
def test_real_matches_give_their_scores(data, feed, score):
    timeline = read_feed(data / "providers" / feed)
    assert (timeline.tally(), timeline.notes) == (score, ())


def test_an_excerpt_whose_goals_disagree_with_its_score_says_so(data):
    timeline = read_feed(data / "providers/sportec/sportec_events.xml.gz")
    assert "gives the score as 1-0" in timeline.notes[0]
    assert of_type(timeline, "goal")[0].player == "Nils Petersen"
