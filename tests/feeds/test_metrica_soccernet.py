import json

import pytest

from storyreel.core.errors import StoryreelError
from storyreel.feeds import read_feed

METRICA = """Team,Type,Subtype,Period,Start Time [s],From,To,Start X,Start Y,End X,End Y
Away,SET PIECE,KICK OFF,1,2,P19,,NaN,NaN,NaN,NaN
Away,PASS,,1,2,P19,P21,0.5,0.5,0.55,0.5
Away,PASS,GOAL KICK,1,50,P25,P21,0.05,0.5,0.5,0.5
Home,PASS,CROSS,1,100,P4,P9,0.3,0.9,0.08,0.5
Home,SHOT,HEAD-ON TARGET-GOAL,1,102,P9,,0.08,0.5,0,0.5
Away,SET PIECE,KICK OFF,1,160,P19,,NaN,NaN,NaN,NaN
Home,SET PIECE,KICK OFF,2,2850,P9,,NaN,NaN,NaN,NaN
Home,CHALLENGE,TACKLE-FAULT-LOST,2,3000,P4,,0.1,0.5,NaN,NaN
Away,FAULT RECEIVED,,2,3000,P21,,0.1,0.5,NaN,NaN
Home,CARD,YELLOW,2,3010,P4,,NaN,NaN,NaN,NaN
Away,SET PIECE,PENALTY,2,3060,P21,,NaN,NaN,NaN,NaN
Away,SHOT,ON TARGET-SAVED,2,3060,P21,,0.1,0.5,0,0.5
Home,RECOVERY,SAVED,2,3061,P1,,0.01,0.5,NaN,NaN
Away,BALL OUT,WOODWORK-GOAL,2,5400,P16,,0.97,0.5,1.01,0.5
Away,SET PIECE,KICK OFF,2,5450,P19,,NaN,NaN,NaN,NaN
"""


def read(folder, name, content):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return read_feed(folder / name)


@pytest.mark.parametrize("text", [METRICA, METRICA.replace(",", ";").replace(".", ",")])
def test_metrica_rows_become_a_match(tmp_path, text):
    timeline = read(tmp_path, "events.csv", text)
    assert (timeline.teams, timeline.tally(), timeline.notes) == (
        ("Home", "Away"),
        {"Home": 2, "Away": 0},
        (),
    )
    assert [(e.clock, e.text) for e in timeline.events if e.type != "kick_off"] == [
        ("1'", "Goal kick by P25 (Away) to P21."),
        ("2'", "Assist by P4 (Home), with a cross."),
        ("2'", "Goal! P9 (Home) scores with a header from 9 yards."),
        ("48'", "Foul by P4 (Home) on P21: penalty."),
        ("48'", "P4 (Home) is shown the yellow card."),
        ("49'", "Penalty taken by P21 (Away), saved."),
        ("49'", "Save by P1 (Home)."),
        ("88'", "Own goal by P16 (Away)."),
    ]


def test_metrica_names_what_it_cannot_read(tmp_path):
    assert "'DRINKS' (1)" in read(tmp_path, "a.csv", f"{METRICA}Home,DRINKS,,2,5500\n").notes[0]
    with pytest.raises(StoryreelError, match="line 17: team: 'Ref'"):
        read(tmp_path, "a.csv", f"{METRICA}Ref,PASS,,2,5500\n")


def labels(*rows):
    return [dict(zip(("gameTime", "label", "team", "position"), row, strict=False)) for row in rows]


def test_soccernet_actions_are_checked_against_their_score(tmp_path):
    rows = labels(
        ("1 - 13:10", "Goal", "away", "790722"), ("2 - 47:00", "Yellow->red card", "home", "2820000")
    )
    match = {"gameHomeTeam": "Rovers", "gameAwayTeam": "Albion", "gameDate": "04/01/2020 - 15:00"}
    timeline = read(tmp_path, "Labels-v2.json", match | {"gameScore": "0 - 1", "annotations": rows})
    assert [(e.type, e.team, e.time, e.clock) for e in timeline.events] == [
        ("goal", "Albion", 790.722, "14'"),
        ("sending_off", "Rovers", 2820, "90+3'"),
    ]
    assert (str(timeline.played_on), timeline.notes) == ("2020-01-04", ())
    wrong = read(tmp_path, "Labels-v2.json", match | {"gameScore": "1 - 1", "annotations": rows})
    assert "as 1-1, but the events that were read make 0-1" in wrong.notes[0]


def test_soccernet_version_1_takes_its_teams_from_its_folder(tmp_path):
    rows = labels(("1 - 5:00", "soccer-ball", "home"), ("2 - 1:00", "y-card", "away"))
    timeline = read(
        tmp_path / "2020-01-04 - 15-00 Nord 05 1 - 0 Albion", "Labels.json", {"annotations": rows}
    )
    assert (timeline.tally(), timeline.events[1].type, timeline.notes) == (
        {"Nord 05": 1, "Albion": 0},
        "booking",
        (),
    )


def test_soccernet_captions_and_predictions(tmp_path):
    said = [("soccer-ball-own", "Bea (Albion) turns it in."), ("comments", "Rovers press.")]
    rows = [{"gameTime": "1 - 05:00", "label": label, "description": text} for label, text in said]
    captions = read(
        tmp_path, "a.json", {"gameHomeTeam": "Rovers", "gameAwayTeam": "Albion", "annotations": rows}
    )
    assert (captions.tally(), len(captions.commentary)) == ({"Rovers": 1, "Albion": 0}, 1)
    rows = [{"gameTime": "1 - 5:00", "label": "Goal", "confidence": odds} for odds in ("0.9", "0.3", "0.01")]
    spotted = read(tmp_path, "a.json", {"predictions": rows})
    assert ([e.is_suspected for e in spotted.events], spotted.teams) == ([False, True], ())


def test_a_bad_soccernet_time_is_named(tmp_path):
    with pytest.raises(StoryreelError, match="label 1: 'soon' is not a gameTime"):
        read(tmp_path, "a.json", {"annotations": labels(("soon", "Goal"))})
