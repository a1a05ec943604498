"""The NBA's play-by-play, which the WNBA and the G League share, in each of its forms.

Each form is turned into `_Play`s. Timeouts, substitutions and other stoppages give no event.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any, NamedTuple

from storyreel.core.event import REAL_TIME, REMARK
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.play_by_play.game import Game
from storyreel.feeds.source import FeedFile
from storyreel.feeds.structured import parse_json

_STOPPAGE, _END = "stoppage", "end"
_NUMBERED = {
    **dict.fromkeys([0, 7, 8, 9, 10, 12, 18, 20], _STOPPAGE),
    **dict(enumerate(["made", "missed_shot", "free_throw", "rebound", "turnover", "foul"], 1)),
    11: "ejection",
    13: _END,
}
_NAMED = {
    **dict.fromkeys(["jumpball", "timeout", "substitution", "stoppage", "violation"], _STOPPAGE),
    **dict.fromkeys(["instantreplay", "memo"], _STOPPAGE),
    **dict.fromkeys(["period", "game"], _END),
    **dict.fromkeys(["2pt", "3pt", "madeshot"], "made"),
    **dict.fromkeys(["missedshot", "heave"], "missed_shot"),
    "freethrow": "free_throw",
    **{name: name for name in ("rebound", "turnover", "foul", "ejection", "block", "steal")},
}
_SHOTS = {
    "alley_oop": "alley.oop",
    "putback": r"putback|\btip\b",
    "reverse": "reverse",
    "step_back": "step back",
    "fadeaway": "fadeaway",
    "floater": "floating",
    "hook": "hook",
}
_DEEP = 29
"""Feet."""
_CLOCK = re.compile(r"(?:PT)?(?:(\d+)[M:])?(\d+(?:\.\d+)?)S?")
_BEFORE_ACTION = re.compile(
    r"(?!Team\b)(.+?) (?:3pt|Alley|Bank|Cutting|Driving|Dunk|Ejection|Fadeaway|Finger|Floating|Foul|Free|Hook"
    r"|Jump|Layup|No Shot|Pullup|Putback|Rebound|Reverse|Running|Slam|Step|Technical|Tip|Turnaround"
    r"|Turnover)\b"
)
"""One form has no column of names. There a name runs up to the first word of the action."""
_FRANCHISES = (
    "ATL Atlanta Hawks,BOS Boston Celtics,BKN Brooklyn Nets,CHA Charlotte Hornets,CHI Chicago Bulls,"
    "CLE Cleveland Cavaliers,DAL Dallas Mavericks,DEN Denver Nuggets,DET Detroit Pistons,"
    "GSW Golden State Warriors,HOU Houston Rockets,IND Indiana Pacers,LAC LA Clippers,LAL Los Angeles Lakers,"
    "MEM Memphis Grizzlies,MIA Miami Heat,MIL Milwaukee Bucks,MIN Minnesota Timberwolves,"
    "NOP New Orleans Pelicans,NYK New York Knicks,OKC Oklahoma City Thunder,ORL Orlando Magic,"
    "PHI Philadelphia 76ers,PHX Phoenix Suns,POR Portland Trail Blazers,SAC Sacramento Kings,"
    "SAS San Antonio Spurs,TOR Toronto Raptors,UTA Utah Jazz,WAS Washington Wizards"
)
_LAST_ROWS = 12
"""Rows that are entered late stand out of order, so the score is the highest in so many."""
_NBA = "00"
"""How the ids of its games begin. The other leagues use the same codes for other teams."""


class _Play(NamedTuple):
    kind: str
    period: int
    left: float
    """Seconds on the clock."""
    team: str | None
    """Its code."""
    player: str | None
    text: str
    score: tuple[int, int] | None = None
    """Home first."""
    points: int = 0
    other: str | None = None
    """Who assisted a basket, blocked a shot or stole the ball."""
    feet: float = 0.0
    at: datetime | None = None
    """The time of day."""


def read_stats(file: FeedFile) -> Timeline:
    """Return the timeline of a `playbyplayv2` response from stats.nba.com."""
    data = parse_json(file.text, file.path)
    if "resultSets" in data:
        table = next(one for one in data["resultSets"] if "EVENTMSGTYPE" in one["headers"])
        rows = [dict(zip(table["headers"], row, strict=True)) for row in table["rowSet"]]
    else:  # As nba_api saves it.
        rows = data["PlayByPlay"] if isinstance(data, dict) else data
    names = {
        row["PLAYER1_TEAM_ABBREVIATION"]: f"{row['PLAYER1_TEAM_CITY']} {row['PLAYER1_TEAM_NICKNAME']}"
        for row in rows
        if row["PLAYER1_TEAM_ABBREVIATION"]
    }
    return _timeline(file, list(map(_stats_play, rows)), names)


def _stats_play(row: Mapping[str, Any]) -> _Play:
    kind = _NUMBERED.get(row["EVENTMSGTYPE"], f"type {row['EVENTMSGTYPE']}")
    text = " ".join(filter(None, (row[f"{side}DESCRIPTION"] for side in ("HOME", "NEUTRAL", "VISITOR"))))
    away, _, home = (row["SCORE"] or "").partition("-")
    team = row["PLAYER1_TEAM_ABBREVIATION"]
    return _Play(
        kind,
        int(row["PERIOD"]),
        _seconds(row["PCTIMESTRING"]),
        team,
        team and row["PLAYER1_NAME"],
        text,
        (int(home), int(away)) if home else None,
        _points(kind, text),
        row["PLAYER3_NAME" if kind == "missed_shot" else "PLAYER2_NAME"],
        _feet(text),
    )


def read_data(file: FeedFile) -> Timeline:
    """Return the timeline of a `full_pbp` file from data.nba.com."""
    game = parse_json(file.text, file.path)["g"]
    parts = game.get("pd") or [game]  # A file of one quarter has its plays at the top.
    plays = [_data_play(row, int(part["p"])) for part in parts for row in part["pla"]]
    day = re.match(r"\d{8}", game.get("gcode", ""))
    return _timeline(file, plays, _franchises(game.get("gid")), date.fromisoformat(day[0]) if day else None)


def _data_play(row: Mapping[str, Any], period: int) -> _Play:
    kind, text = _NUMBERED.get(row["etype"], f"type {row['etype']}"), row["de"]
    team = re.match(r"\[([A-Z]{2,4})[^\]]*\]\s*", text)
    said = text[team.end() :] if team else text
    player = _BEFORE_ACTION.match(said)
    other = re.search(r"(?:Assist|Block|Steal): ?(.+?) \(", said)
    points = _points(kind, said)
    return _Play(
        kind,
        period,
        _seconds(row["cl"]),
        team[1] if team else None,
        player[1] if player else None,
        said,
        (int(row["hs"]), int(row["vs"])),
        3 if kind == "made" and row.get("opt1") == 3 else points,
        other[1] if other else None,
        (row.get("locX", 0) ** 2 + row.get("locY", 0) ** 2) ** 0.5 / 10,
    )


def read_actions(file: FeedFile) -> Timeline:
    """Return the timeline of a `liveData` file from cdn.nba.com, or of a `playbyplayv3` response."""
    data = parse_json(file.text, file.path)
    game = data.get("game", data)
    return _timeline(file, list(map(_action_play, game["actions"])), _franchises(game.get("gameId")))


def _action_play(row: Mapping[str, Any]) -> _Play:
    text = row.get("description") or ""
    # In v3, a block or a steal has no type, and is known by its words.
    label = row["actionType"].strip() or next((word for word in ("BLOCK", "STEAL") if word in text), "memo")
    kind = _NAMED.get(label.lower().replace(" ", ""), label)
    if kind == "made" and row.get("shotResult") == "Missed":
        kind = "missed_shot"
    said = " ".join(filter(None, [text, row.get("descriptor"), row.get("subType")]))
    points = _points(kind, said) * (row.get("shotResult") != "Missed")
    assist = re.search(r"\(([^()]+) \d+ AST\)", text)
    has_score = row.get("scoreHome") not in (None, "")
    return _Play(
        kind,
        int(row["period"]),
        _seconds(row["clock"]),
        row.get("teamTricode") or None,
        row.get("playerNameI") or row.get("playerName") or None,
        said,
        (int(row["scoreHome"]), int(row["scoreAway"])) if has_score else None,
        3 if kind == "made" and label == "3pt" else points,
        row.get("assistPlayerNameInitial") or (assist[1] if assist else None),
        float(row.get("shotDistance") or 0),
        datetime.fromisoformat(row["timeActual"]) if row.get("timeActual") else None,
    )


def _timeline(
    file: FeedFile, plays: Sequence[_Play], names: Mapping[str, str], played_on: date | None = None
) -> Timeline:
    codes = _home_first(plays)
    domain = file.domain or load_domain("basketball")
    if any(play.period == 1 for play in plays) and len(domain.periods) > 1:
        # The WNBA's quarters are ten minutes long, and the G League's overtime is two.
        quarter = 60.0 * -(-max(play.left for play in plays if play.period <= len(domain.periods)) // 60)
        extra = max((play.left for play in plays if play.period > len(domain.periods)), default=0.0)
        domain = replace(
            domain, periods=(quarter or 60.0,) * len(domain.periods), overtime=extra or domain.overtime
        )
    teams = {code: names.get(code, code) for code in codes}
    coded = {code: name for code, name in teams.items() if code != name}
    domain = replace(domain, nicknames=domain.nicknames | coded)
    game = Game(file, domain, list(teams.values()), played_on)
    begun: dict[int, datetime] = {}
    for play in plays:
        real = play.at and (play.at - begun.setdefault(play.period, play.at)).total_seconds()
        if play.kind not in (*_NUMBERED.values(), *_NAMED.values()):
            game.unknown[play.kind] += 1
        time = max((domain.period_length(play.period) or play.left) - play.left, 0.0)
        rival = next((name for code, name in teams.items() if code != play.team), None)
        causes: tuple[int, ...] = ()
        for kind, player, is_own, details in _events(play):
            team = teams.get(play.team or "") if is_own else rival
            event = game.add(
                kind,
                play.period,
                time,
                details | {REAL_TIME: real},
                team=team,
                player=player,
                causes=causes,
                text=play.text if player == play.player else "",
            )
            causes = (event.id,) * (kind == "assist")
    stated = max((play.score for play in plays[-_LAST_ROWS:] if play.score), key=sum, default=None)
    is_level = stated and stated[0] == stated[1]
    if plays and (plays[-1].period < len(domain.periods) or is_level or _is_mid_period(plays)):
        game.is_unfinished = True
    return game.timeline(stated or next((play.score for play in reversed(plays) if play.score), None))


def _is_mid_period(plays: Sequence[_Play]) -> bool:
    return plays[-1].kind != _END and all(play.left for play in plays if play.period == plays[-1].period)


def _events(play: _Play) -> Iterator[tuple[str, str | None, bool, dict[str, object]]]:
    """Each event's class, its player, whether that is of the play's team, and its details."""
    text = play.text.lower()
    if play.kind == "made":
        if play.other:
            yield "assist", play.other, True, {REMARK: play.player and f"setting up {play.player}"}
        variant = next((name for name, said in _SHOTS.items() if re.search(said, text)), None)
        kind = next((name for name in ("dunk", "layup") if name in text), "jump_shot")
        if play.points == 3:
            kind = "three_pointer"
            variant = "deep" if play.feet >= _DEEP else variant if variant == "step_back" else None
        remark = f"from {play.feet:.0f} feet" if variant == "deep" else None
        yield kind, play.player, True, {"variant": variant, REMARK: remark}
    elif play.kind == "free_throw":
        made: dict[str, object] = {"points": play.points} if play.points > 1 else {}
        yield "free_throw" if play.points else "missed_free_throw", play.player, True, made
    elif play.kind == "foul":
        grave = (
            name
            for name, said in (("flagrant", "flagrant"), ("technical", r"technical|\bt\.foul"))
            if re.search(said, text)
        )
        name = None if re.search("3 ?sec|defensive.3|delay", text) else next(grave, None)
        yield f"{name}_foul" if name else "foul", play.player, True, {}
    elif play.kind in ("missed_shot", "turnover", "rebound", "block", "steal", "ejection"):
        if play.player:
            yield play.kind, play.player, True, {}
        if play.other and play.kind in ("missed_shot", "turnover"):
            yield "block" if play.kind == "missed_shot" else "steal", play.other, False, {}


def _home_first(plays: Sequence[_Play]) -> list[str]:
    """The home team is the one whose baskets raise the home score."""
    votes = Counter(dict.fromkeys((play.team for play in plays if play.team), 0))
    before = (0, 0)
    for play in plays:
        if play.score and play.team and play.points:
            votes[play.team] += (play.score[0] > before[0]) - (play.score[1] > before[1])
        before = play.score or before
    return [code for code, _ in votes.most_common()]


def _points(kind: str, text: str) -> int:
    """In the G League one free throw may be worth two or three."""
    if kind == "made":
        return 3 if re.search(r"\b3pt\b", text, re.IGNORECASE) else 2
    if kind != "free_throw" or re.search(r"\bMISS\b|\bMissed\b", text):
        return 0
    worth = re.search(r"Free Throw.*?\b([23])PT\b", text, re.IGNORECASE)
    return int(worth[1]) if worth else 1


def _seconds(clock: str) -> float:
    if not (found := _CLOCK.fullmatch(clock.strip())):
        raise ValueError(f"{clock[:20]!r} is not a clock")
    return 60 * int(found[1] or 0) + float(found[2])


def _feet(text: str) -> float:
    found = re.search(r"\b(\d{1,2})' ", text)
    return float(found[1]) if found else 0.0


def _franchises(game_id: object) -> dict[str, str]:
    if not str(game_id).startswith(_NBA):
        return {}
    return {entry[:3]: entry[4:] for entry in _FRANCHISES.split(",")}
