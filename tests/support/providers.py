"""One invented cup tie, written as each provider would write it."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

HOME, AWAY = "Rovers", "Wanderers"
TEAM_IDS = {HOME: 1, AWAY: 2}
SQUADS = {
    HOME: {11: ("Ann", "Lee"), 12: ("Zoë", "Müller"), 13: ("Kim", "Hale")},
    AWAY: {21: ("Bea", "Cole"), 22: ("Dot", "Frost"), 23: ("Eve", "Gray")},
}


class Act(NamedTuple):
    period: int
    time: float
    player: int
    deed: str
    x: float = 0.5
    """How far towards the goal that the player attacks."""
    to: float = 0.6

    @property
    def team(self):
        return HOME if self.player in SQUADS[HOME] else AWAY


MATCH = [
    Act(1, 1, 21, "pass"),
    Act(1, 96, 22, "pass", 0.4, 0.5),
    Act(1, 100, 12, "pass", 0.3, 0.6),
    Act(1, 104, 11, "pass", 0.6, 0.88),
    Act(1, 107, 12, "assist", 0.88, 0.92),
    Act(1, 109, 11, "goal", 0.92),
    Act(1, 900, 22, "saved", 0.85),
    Act(1, 901, 13, "save", 0.02),
    Act(2, 1, 11, "pass"),
    Act(2, 600, 12, "own_goal", 0.03),
    Act(2, 1500, 22, "handball", 0.4),
    Act(2, 2800, 11, "pass"),
    Act(5, 10, 11, "penalty_goal", 0.89),
    Act(5, 60, 21, "penalty_miss", 0.89),
]


def statsbomb(acts=MATCH):
    """The text of the event file, and of the line-up file."""

    def named(number, name):
        return {"id": number, "name": name}

    def row(period, time, team, kind, **more):
        side = named(TEAM_IDS[team], team)
        stamp = f"{int(time) // 3600:02}:{int(time) // 60 % 60:02}:{time % 60:06.3f}"
        return dict(period=period, timestamp=stamp, type=kind, team=side, possession_team=side, **more)

    def deed(act):
        outcomes = {"saved": named(100, "Saved"), "penalty_miss": named(98, "Off T")}
        if act.deed in ("pass", "assist"):
            how = {"end_location": [120 * act.to, 40], "length": 10, "recipient": {"id": act.player}}
            return named(30, "Pass"), {"pass": how | ({"goal_assist": True} if act.deed == "assist" else {})}
        if act.deed == "save":
            return named(23, "Goal Keeper"), {"goalkeeper": {"type": named(33, "Shot Saved")}}
        if act.deed == "own_goal":
            return named(20, "Own Goal Against"), {}
        if act.deed == "handball":
            return named(22, "Foul Committed"), {"foul_committed": {"type": named(24, "Handball")}}
        shot = {
            "outcome": outcomes.get(act.deed, named(97, "Goal")),
            "type": named(88, "Penalty") if "penalty" in act.deed else named(87, "Open Play"),
            "end_location": [120, 40, 1],
            "statsbomb_xg": 0.25,
        }
        return named(16, "Shot"), {"shot": shot}

    rows = []
    for team, squad in SQUADS.items():
        starters = [{"player": {"id": n}, "position": named(n % 10, ""), "jersey_number": n} for n in squad]
        rows.append(row(1, 0, team, named(35, "Starting XI"), tactics={"formation": 442, "lineup": starters}))
    for period in sorted({act.period for act in acts}):
        own = [act for act in acts if act.period == period]
        rows += [row(period, 0, team, named(18, "Half Start")) for team in SQUADS]
        for act in own:
            kind, more = deed(act)
            place = {"player": {"id": act.player}, "location": [120 * act.x, 40.0]}
            rows.append(row(period, act.time, act.team, kind, **place, **more))
        rows += [row(period, own[-1].time + 5, team, named(34, "Half End")) for team in SQUADS]
    for index, one in enumerate(rows):
        one |= {"id": str(index), "index": index, "duration": 1.0, "play_pattern": named(1, "Regular Play")}
    lineups = [
        {
            "team_id": TEAM_IDS[team],
            "team_name": team,
            "lineup": [
                {
                    "player_id": number,
                    "player_name": f"{first} Middle {last}",
                    "player_nickname": f"{first} {last}",
                    "jersey_number": number,
                }
                for number, (first, last) in squad.items()
            ],
        }
        for team, squad in SQUADS.items()
    ]
    return json.dumps(rows), json.dumps(lineups)


def wyscout(acts=MATCH):
    kinds = {
        "pass": (8, 85, "Pass", "Simple pass", [1801]),
        "assist": (8, 85, "Pass", "Simple pass", [301, 1801]),
        "goal": (10, 100, "Shot", "Shot", [101, 402, 1201]),
        "saved": (10, 100, "Shot", "Shot", [1201]),
        "save": (9, 91, "Save attempt", "Save attempt", [1801]),
        "beaten": (9, 91, "Save attempt", "Save attempt", [101, 1802]),
        "own_goal": (7, 72, "Others on the ball", "Touch", [102]),
        "handball": (2, 21, "Foul", "Hand foul", []),
        "penalty_goal": (3, 35, "Free Kick", "Penalty", [101, 1201]),
        "penalty_miss": (3, 35, "Free Kick", "Penalty", [1215]),
    }
    events = [
        dict(zip(("eventId", "subEventId", "eventName", "subEventName"), kinds[act.deed], strict=False))
        | {
            "id": number,
            "tags": [{"id": tag} for tag in kinds[act.deed][-1]],
            "playerId": act.player,
            "teamId": TEAM_IDS[act.team],
            "positions": [{"x": 100 * act.x, "y": 50}, {"x": 100 * act.to, "y": 50}],
            "matchPeriod": {1: "1H", 2: "2H", 5: "P"}[act.period],
            "eventSec": act.time,
        }
        for number, act in enumerate(acts)
    ]

    def player(number, first, last):
        escaped = [
            name.encode("ascii", "backslashreplace").decode().replace("\\x", "\\u00")
            for name in (first, last)
        ]
        return {
            "wyId": number,
            "firstName": escaped[0],
            "lastName": escaped[1],
            "shortName": f"{first[0]}. {escaped[1]}",
        }

    teams = {TEAM_IDS[team]: {"team": {"name": team, "officialName": f"{team} FC"}} for team in SQUADS}
    players = {
        TEAM_IDS[team]: [{"player": player(number, *name)} for number, name in squad.items()]
        for team, squad in SQUADS.items()
    }
    return json.dumps({"events": events, "teams": teams, "players": players})


def opta(acts=MATCH, match=7, known=None):
    """The text of the F24 file, and of the F7 file."""
    kinds = {
        "pass": (1, 1, []),
        "assist": (1, 1, [210]),
        "goal": (16, 1, [20]),
        "saved": (15, 1, []),
        "save": (10, 1, []),
        "own_goal": (16, 1, [28]),
        "handball": (4, 0, [10]),
        "penalty_goal": (16, 1, [9]),
        "penalty_miss": (14, 1, [9]),
        "overturned": (84, 1, [436]),
    }

    def row(period, time, team, kind, outcome=1, more="", inner=""):
        stamp = (datetime(2020, 1, 4, 12 + period) + timedelta(seconds=time)).isoformat(
            timespec="milliseconds"
        )
        return (
            f'<Event id="1" event_id="1" type_id="{kind}" period_id="{period}" min="0" sec="0" '
            f'outcome="{outcome}" team_id="{TEAM_IDS[team]}" timestamp="{stamp}" '
            f'last_modified="2020-01-05T10:00:00" {more}>{inner}</Event>'
        )

    rows = []
    for period in sorted({act.period for act in acts}):
        rows.append(row(period, 0, HOME, 32, more='x="0" y="0"'))
        for act in (act for act in acts if act.period == period):
            kind, outcome, marks = kinds[act.deed]
            values = dict.fromkeys(marks, 16) | {140: 100 * act.to, 141: 50}
            inner = "".join(f'<Q qualifier_id="{mark}" value="{value}"/>' for mark, value in values.items())
            place = f'player_id="{act.player}" x="{100 * act.x}" y="50"'
            rows.append(row(period, act.time, act.team, kind, outcome, place, inner))
        rows.append(row(period, 2900, HOME, 30, more='x="0" y="0"'))
    game = (
        f'<Game id="{match}" home_team_id="1" away_team_id="2" game_date="2020-01-04T13:00:00" matchday="1">'
    )
    sides = squads = ""
    for team, squad in SQUADS.items():
        lineup = "".join(
            f'<MatchPlayer PlayerRef="p{n}" ShirtNumber="{n}" Status="Start" Position="Striker" '
            f'Formation_Place="{n % 10}"/>'
            for n in squad
        )
        sides += (
            f'<TeamData Score="1" Side="{"Home" if team == HOME else "Away"}" TeamRef="t{TEAM_IDS[team]}" '
            f'Formation="442"><PlayerLineUp>{lineup}</PlayerLineUp></TeamData>'
        )
        people = "".join(
            f'<Player uID="p{n}"><PersonName><First>{first}</First><Last>{last}</Last>'
            f"{f'<Known>{known[n]}</Known>' if known and n in known else ''}</PersonName></Player>"
            for n, (first, last) in squad.items()
        )
        squads += f'<Team uID="t{TEAM_IDS[team]}"><Name>{team}</Name>{people}</Team>'
    starts = "".join(
        f'<Stat Type="{half}_half_start">20200104T{hour}0000+0000</Stat>'
        for half, hour in (("first", 13), ("second", 14))
    )
    return (
        f"<Games>{game}{''.join(rows)}</Game></Games>",
        f'<SoccerFeed><SoccerDocument uID="f{match}"><MatchData><MatchInfo><Result Type="PenaltyShootout"/>'
        f"</MatchInfo>{starts}{sides}</MatchData>{squads}</SoccerDocument></SoccerFeed>",
    )


def wyscout_v3(rows, score=(0, 0)):
    """Each row is (minute, player, primary type, secondary types). The away side is listed first."""
    match = json.loads(wyscout([]))

    def side(team):
        return {"id": TEAM_IDS[team], "formation": "4-4-2"}

    match["events"] = [
        {
            "id": number,
            "matchPeriod": "1H" if minute < 45 else "2H",
            "minute": minute,
            "second": 0,
            "type": {"primary": primary, "secondary": secondary},
            "location": {"x": 90, "y": 50},
            "team": side(team := HOME if player in SQUADS[HOME] else AWAY),
            "opponentTeam": side(AWAY if team == HOME else HOME),
            "player": {"id": player},
            "possession": None,
            "shot": {"isGoal": True, "onTarget": True, "goalZone": "gc", "bodyPart": "left_foot"},
            "infraction": {"type": "regular_foul", "opponent": {"id": 11}},
        }
        for number, (minute, player, primary, secondary) in enumerate(rows)
    ]
    match["teams"] = dict(reversed(match["teams"].items()))
    sides = {
        str(TEAM_IDS[team]): {
            "side": ground,
            "score": goals,
            "formation": {"lineup": [{"playerId": n, "shirtNumber": n} for n in SQUADS[team]], "bench": []},
        }
        for team, ground, goals in zip(SQUADS, ("home", "away"), score, strict=True)
    }
    starts = {
        team: {
            "1H": {"0": {"4-4-2": {"players": [{str(n): {"playerId": n, "position": "cf"}} for n in squad]}}}
        }
        for team, squad in zip(sides, SQUADS.values(), strict=True)
    }
    changes = {"1": {"2H": {"600": {"in": [{"playerId": 13}], "out": [{"playerId": 12}]}}}}
    return json.dumps(match | {"match": {"teamsData": sides}, "formations": starts, "substitutions": changes})


def sportec(rows):
    """The two files. Each row is (minutes from the kick-off, XML), and the second half starts at 60."""
    kick = '<KickOff TeamLeft="DFL-CLU-1" GameSection="{}"><Play Team="DFL-CLU-1" Player="11" Evaluation="x">'
    starts = [
        (at, kick.format(half) + "<Pass/></Play></KickOff>") for at, half in ((0, "first"), (60, "second"))
    ]
    frame = [starts[0], (46, "<FinalWhistle/>"), starts[1], (107, "<FinalWhistle/>")]
    events = "".join(
        f'<Event EventId="{n}" MatchId="M" X-Position="10" Y-Position="30" '
        f'EventTime="{(datetime(2020, 1, 4, 13) + timedelta(minutes=at)).isoformat()}+01:00">{inner}</Event>'
        for n, (at, inner) in enumerate([*frame, *rows])
    )
    teams = "".join(
        f'<Team TeamId="DFL-CLU-{TEAM_IDS[team]}" TeamName="{team}" Role="{role}"><TrainerStaff/><Players>'
        + "".join(
            f'<Player PersonId="{n}" ShirtNumber="{n}" Shortname="{first[0]}. {last}" FirstName="{first}" '
            f'LastName="{last}" Starting="true"/>'
            for n, (first, last) in SQUADS[team].items()
        )
        + "</Players></Team>"
        for team, role in zip(SQUADS, ("home", "guest"), strict=True)
    )
    return (
        f"<PutDataRequest>{events}</PutDataRequest>",
        '<PutDataRequest><MatchInformation><General MatchId="M" MatchDay="1" Result="1:0" '
        'KickoffTime="2020-01-04T12:00:00+00:00"/><Environment PitchX="105" PitchY="68"/>'
        f'<Teams>{teams}</Teams><OtherGameInformation TotalTimeFirstHalf="1" TotalTimeSecondHalf="1"/>'
        "</MatchInformation></PutDataRequest>",
    )
