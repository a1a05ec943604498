import gzip
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support.sports import cricsheet, innings, nba_live, nhl, saved

import storyreel
from storyreel import StoryreelError
from storyreel.core.wording import describe
from storyreel.domains import recognise_domain
from storyreel.feeds import read_feed

RESULTS = {
    "sports/basketball/data_0021600270": "Oklahoma City Thunder 126-115 Washington Wizards (OT)",
    "sports/basketball/stats_0021600270": "Oklahoma City Thunder 126-115 Washington Wizards (OT)",
    "sports/basketball/live_0022000001": "Brooklyn Nets 125-99 Golden State Warriors",
    "sports/basketball/stats_2021900002": "Fort Wayne Mad Ants 89-117 Lakeland Magic",
    "ice-hockey/2024021015": "Minnesota Wild 1-3 Pittsburgh Penguins",
    "ice-hockey/2024030413": "Florida Panthers 6-1 Edmonton Oilers",
    "sports/cricket/1384401": "South Africa 311/7 v Australia 177: South Africa won by 134 runs",
    "sports/cricket/1384402": "Bangladesh 245/9 v New Zealand 248/2: New Zealand won by 8 wickets",
    "sports/cricket/1384403": "Pakistan 191 v India 192/3: India won by 7 wickets",
    "sports/cricket/1384404": "Afghanistan 284 v England 215: Afghanistan won by 69 runs",
    "sports/cricket/1384405": "Sri Lanka 209 v Australia 215/5: Australia won by 5 wickets",
    "sports/cricket/1384406": "Netherlands 245/8 v South Africa 207: Netherlands won by 38 runs",
}
CHASE = cricsheet(
    [innings("Hills", "4w0W1b61"), innings("Vale", "66W24")],
    {"winner": "Vale", "by": {"wickets": 9}},
)


def title(timeline):
    return timeline.scores[-1].text


@pytest.mark.parametrize(("name", "result"), RESULTS.items())
def test_real_games_give_their_results_and_leave_nothing_unread(data, name, result):
    timeline = read_feed(data / f"{name}.json.gz")
    assert (title(timeline), timeline.notes) == (result, ())


def test_two_forms_of_one_game_tell_of_the_same_plays(data):
    one, other = (
        read_feed(data / f"sports/basketball/{form}_0021600270.json.gz") for form in ("data", "stats")
    )
    plays = [
        sorted((e.period, e.type, e.team) for e in game.events if game.domain.worth(e.type))
        for game in (one, other)
    ]
    assert plays[0] == plays[1]
    assert all(event.player for event in one.events if one.domain.points(event.type))


def test_the_six_nations_add_up_as_event_tables(data, tmp_path):
    """Some matches lack a score in their list, and are checked against what it holds."""
    for match in json.loads(
        gzip.decompress((data / "sports/rugby/six-nations-2024-2025.json.gz").read_bytes())
    ):
        sides = [match["home"], match["away"]]
        rows = [
            f"{s['minute']}',{s['type']},{side['team']}" for side in sides for s in side.get("scores", ())
        ]
        (path := tmp_path / "{team}".format(**sides[0]).join(["", f" v {sides[1]['team']}.csv"])).write_text(
            "\n".join(["time,type,team", *rows])
        )
        timeline = read_feed(path)
        assert timeline.domain.name == "rugby"
        assert timeline.tally() == {
            side["team"]: sum(s["value"] for s in side.get("scores", ())) for side in sides
        }


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        (["Goal", "Penalty", "Shot", "Timeout"], "soccer"),
        (["Goal", "Penalty", "Face-off"], "ice_hockey"),
        (["Goal", "PPG", "Save"], "ice_hockey"),
        (["Penalty", "Try", "Yellow card"], "rugby"),
        (["3pt", "Foul", "Block"], "basketball"),
        (["FOUR", "OUT", "1 run"], "cricket"),
        (["Out", "Corner"], "soccer"),
    ],
)
def test_a_sport_is_recognised_by_words_of_its_own(labels, name):
    assert recognise_domain(labels).name == name


def test_ten_minute_quarters_and_two_overtimes_keep_their_clocks(tmp_path):
    plays = [(1, 590, "LAL", 2), (4, 0.4, "BOS", 2), (6, 8, "BOS", 3)]
    timeline = read_feed(saved(tmp_path / "g.json", nba_live(plays, 600, 6, "1022400001")))
    assert [event.clock for event in timeline.events] == ["Q1 9:50", "Q4 0:00", "2OT 0:08"]
    assert (title(timeline), timeline.events[0].time) == ("BOS 5-2 LAL (2OT)", 10)


def test_v3_is_read_by_its_words(tmp_path):
    def row(clock, kind, team, text, home="", away=""):
        fields = {"clock": clock, "actionType": kind, "teamTricode": team, "description": text}
        return {
            "actionNumber": 1,
            "period": 4,
            "playerNameI": "A. Ames",
            "scoreHome": home,
            "scoreAway": away,
        } | fields

    actions = [
        row("PT05M00.00S", "Made Shot", "LAL", "Ames 26' 3PT Jump Shot (3 PTS) (Bell 1 AST)", "0", "3"),
        row("PT04M00.00S", "Free Throw", "BOS", "MISS Ames Free Throw 1 of 2"),
        row("PT04M00.00S", "Free Throw", "BOS", "Ames Free Throw 2 of 2 (1 PTS)", "1", "3"),
        row("PT00M00.00S", "", "LAL", "Ames BLOCK (1 BLK)"),
    ]
    timeline = read_feed(saved(tmp_path / "g.json", {"game": {"gameId": "002", "actions": actions}}))
    kinds = ["assist", "three_pointer", "missed_free_throw", "free_throw", "block"]
    assert ([event.type for event in timeline.events], timeline.notes) == (kinds, ())
    assert title(timeline) == "Boston Celtics 1-3 Los Angeles Lakers"


def test_a_wrong_score_an_unknown_row_and_an_early_end_are_told(tmp_path):
    game = nba_live([(1, 700, "BOS", 2), (1, 600, "LAL", 3), (2, 500, "BOS", 2)], periods=2)
    game["game"]["actions"][1]["actionType"] = "4pt"
    notes = " ".join(read_feed(saved(tmp_path / "g.json", game)).notes)
    assert (
        "'4pt' (1)" in notes and "as 4-3, but its plays add up to 2-3" in notes and "before the end" in notes
    )


LEVEL = [(1, "REG", "05:00", "goal", 1, "1451"), (3, "REG", "19:30", "goal", 2, "0651")]


def test_a_shoot_out_has_its_own_tally_and_gives_one_goal(tmp_path):
    attempts = [(5, "SO", "00:00", kind, team, "0101") for kind, team in (("shot-on-goal", 1), ("goal", 2))]
    plan = storyreel.cut(saved(tmp_path / "g.json", nhl(LEVEL + attempts, (1, 2))), length=60)
    assert plan.title == "Harbour Seals 1-2 Valley Elks (shoot-out 0-1)"
    assert [clip.reason for clip in plan.clips][:2] == [
        "Goal (power play) by Al Seal (Harbour Seals), opening the scoring",
        "Goal by Al Elk (Valley Elks), forcing overtime",
    ]
    assert plan.clips[-1].events[-1].clock == "shoot-out" and not plan.notes


def test_a_play_off_s_fifth_period_is_overtime(tmp_path):
    plays = [*LEVEL, (5, "OT", "12:00", "goal", 1, "1551")]
    plan = storyreel.cut(saved(tmp_path / "g.json", nhl(plays, (2, 1), game_type=3)), length=10)
    assert plan.title == "Harbour Seals 2-1 Valley Elks (2OT)"
    assert [(clip.events[-1].clock, clip.reason.split(", ")[1]) for clip in plan.clips] == [
        ("2OT 8:00", "the winner")
    ]


def test_extras_are_runs_but_no_boundaries_and_share_their_ball(tmp_path):
    timeline = read_feed(saved(tmp_path / "m.json", CHASE))
    assert (title(timeline), timeline.notes) == ("Hills 17/1 v Vale 18/1: Vale won by 9 wickets", ())
    assert [(event.type, event.details["over"]) for event in timeline.events[:7]] == [
        *[("four", "0.1"), ("wide", "0.2"), ("wicket", "0.3"), ("single", "0.4")],
        *[("bye", "0.5"), ("six", "0.6"), ("single", "1.1")],
    ]
    assert timeline.events[-1].decides and timeline.events[-1].details["remark"] == "the winning runs"


def test_a_test_match_has_two_innings_a_side(tmp_path):
    played = [innings("Hills", "6" * 17), innings("Vale", "4" + "W" * 10), innings("Vale", "1" + "W" * 10)]
    timeline = read_feed(
        saved(tmp_path / "m.json", cricsheet(played, {"winner": "Hills", "by": {"innings": 1, "runs": 97}}))
    )
    assert (title(timeline), timeline.notes) == (
        "Hills 102/0 v Vale 4 & 1: Hills won by an innings and 97 runs",
        (),
    )
    assert [describe(e) for e in timeline.events if e.type in ("fifty", "hundred")] == [
        "Fifty for Hills 1 (Hills)",
        "Hundred for Hills 1 (Hills)",
    ]
    assert sum("hat-trick" in event.details.get("remark", "") for event in timeline.events) == 2
    assert timeline.events[-1].decides


def test_a_super_over_is_kept_apart(tmp_path):
    played = [innings("Hills", "44"), innings("Vale", "62")]
    played += [innings("Vale", "1W", super_over=True), innings("Hills", "6", super_over=True)]
    timeline = read_feed(
        saved(tmp_path / "m.json", cricsheet(played, {"result": "tie", "eliminator": "Hills"}))
    )
    assert title(timeline).startswith(
        "Hills 8/0 v Vale 8/0 (super over: Vale 1/1 v Hills 6/0): tied, and Hills won"
    )
    assert (timeline.tally(), timeline.events[-1].clock) == ({"Hills": 8, "Vale": 8}, "Super over 0.1")
    assert timeline.events[-1].decides and not timeline.notes


def test_a_margin_that_the_deliveries_do_not_give_is_told(tmp_path):
    wrong = CHASE | {"info": CHASE["info"] | {"outcome": {"winner": "Hills", "by": {"runs": 3}}}}
    assert "do not add up" in read_feed(saved(tmp_path / "m.json", wrong)).notes[0]


def deliveries(match):
    for number, one in enumerate(match["innings"], 1):
        for over in one["overs"]:
            for count, ball in enumerate(over["deliveries"], 1):
                yield number, one["team"], f"{over['over']}.{count}", ball


def as_yaml(match):
    played = {}
    for number, team, place, ball in deliveries(match):
        old = {key: ball[key] for key in ("bowler", "extras") if key in ball} | {"batsman": ball["batter"]}
        old["runs"] = {"batsman": ball["runs"]["batter"], "total": ball["runs"]["total"]}
        old |= {"wicket": ball["wickets"][0]} if "wickets" in ball else {}
        played.setdefault(f"innings {number}", {"team": team, "deliveries": []})["deliveries"].append(
            {float(place): old}
        )
    whole = {
        "meta": {"data_version": 0.9},
        "info": match["info"],
        "innings": [dict([one]) for one in played.items()],
    }
    return yaml.safe_dump(whole, sort_keys=False)


def cells(match):
    for number, team, place, ball in deliveries(match):
        extras = [
            ball.get("extras", {}).get(name, "")
            for name in ("wides", "noballs", "byes", "legbyes", "penalty")
        ]
        out = ball.get("wickets", [{"kind": "", "player_out": ""}])[0]
        row = [
            number,
            place,
            team,
            ball["batter"],
            "Other",
            "Quick",
            ball["runs"]["batter"],
            ball["runs"]["extras"],
        ]
        yield ",".join(map(str, [*row, *extras, out["kind"], out["player_out"]]))


def as_rows(match):
    info = ["team,Hills", "team,Vale", "date,2024/06/01", "winner,Vale", "winner_wickets,9"]
    return "\n".join(
        ["version,1.6.0", *(f"info,{row}" for row in info), *(f"ball,{row}" for row in cells(match))]
    )


def as_columns(match):
    headings = (
        "bowling_team,innings,ball,batting_team,striker,non_striker,bowler,runs_off_bat,extras,wides,noballs,"
        "byes,legbyes,penalty,wicket_type,player_dismissed"
    )
    return "\n".join([headings, *(f"{'Vale' if row[0] == '1' else 'Hills'},{row}" for row in cells(match))])


@pytest.mark.parametrize(("name", "form"), [("m.yaml", as_yaml), ("m.csv", as_rows), ("m.csv", as_columns)])
def test_cricsheet_s_other_forms_give_the_same_events(tmp_path, name, form):
    (tmp_path / name).write_text(form(CHASE))
    timeline = storyreel.analyse(tmp_path / name).timeline
    assert (timeline.events, timeline.notes) == (read_feed(saved(tmp_path / "m.json", CHASE)).events, ())


@given(st.data())
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path_factory, data):
    games = [CHASE, nhl(LEVEL, (1, 1)), nba_live([(1, 700, "BOS", 2), (2, 9, "LAL", 3)])]
    node = game = json.loads(json.dumps(data.draw(st.sampled_from(games))))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list)) or not data.draw(st.integers(0, 6)):
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, "", "x", -1, 0, 1e300, 10**9, [], {}, [1]]))
    try:
        storyreel.cut(saved(tmp_path_factory.mktemp("game") / "g.json", game))
    except StoryreelError as error:
        assert "\n" not in str(error)


def test_a_table_of_some_balls_is_placed_by_its_overs(tmp_path):
    rows = [
        "2.1,Hills,Ames,Four",
        "7.4,Hills,Ames,6",
        "9,Vale,Ames,Caught",
        "0.3,Vale,Kay,six",
        "1.1,Vale,Kay,Tea lady",
    ]
    (tmp_path / "t.csv").write_text("\n".join(["Over,Team,Batsman,What", *rows]))
    timeline = storyreel.analyse(tmp_path / "t.csv").timeline
    assert [(event.clock, describe(event)) for event in timeline.events] == [
        ("1st innings 2.1", "Four by Ames (Hills)"),
        ("1st innings 7.4", "Six by Ames (Hills)"),
        ("1st innings 8.6", "Wicket (caught) for Vale"),
        ("2nd innings 0.3", "Six by Kay (Vale)"),
    ]
    assert "'Tea lady'" in timeline.notes[0] and "only the big moments" in timeline.notes[1]


def test_a_table_of_every_ball_gives_the_totals(tmp_path):
    headings = (
        "inning,batting_team,over,ball,batter,bowler,batsman_runs,total_runs,extras_type,dismissal_kind"
    )
    balls = [
        "4,4,NA,NA",
        "0,1,wides,NA",
        "0,0,NA,lbw",
        "2,2,NA,NA",
        "0,4,legbyes,NA",
        "0,0,NA,NA",
        "6,6,NA,NA",
    ]
    rows = [
        f"{n},{team},1,{at},Ames,Quick,{ball}"
        for n, team in ((1, "Hills"), (2, "Vale"))
        for at, ball in enumerate(balls[: 8 - n], 1)
    ]
    (tmp_path / "t.csv").write_text("\n".join([headings, *rows]))
    timeline = storyreel.analyse(tmp_path / "t.csv").timeline
    assert (title(timeline), timeline.notes) == ("Hills 17/1 v Vale 11/1", ())
    assert [event.type for event in timeline.events[:6]] == [
        "four",
        "wide",
        "wicket",
        "runs",
        "leg_bye",
        "six",
    ]


def test_a_table_s_fifth_period_is_overtime_if_there_is_play_in_it(tmp_path):
    (tmp_path / "t.csv").write_text(
        "period,time,type,team\n1,9,Faceoff,Elks\n5,180,Hit,Seals\n5,420,Goal,Seals\n"
    )
    assert title(read_feed(tmp_path / "t.csv")) == "Elks 0-1 Seals (2OT)"
