"""Metrica Sports' event CSV. It needs no other file, and not kloppy."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from storyreel.core import limits
from storyreel.core.names import snake_case, words
from storyreel.core.time import parse_seconds
from storyreel.core.wording import listed
from storyreel.feeds.match_clock import parse_period
from storyreel.feeds.providers.action import KEEPER, TOUCH, Action, Match, Spot
from storyreel.feeds.providers.translate import set_result
from storyreel.storage.table import Row, Table, refuse_grouped_thousands

COLUMNS = frozenset({"team", "type", "subtype", "period", "start_time_s"})
_KICKS = ("PASS", "BALL LOST", "BALL OUT", "SHOT")
_TYPES = (*_KICKS, "SET PIECE", "RECOVERY", "CHALLENGE", "FAULT RECEIVED", "CARD")
_RESTARTS = {
    "KICK OFF": "kick_off",
    "THROW IN": "throw_in",
    "CORNER KICK": "corner",
    "FREE KICK": "free_kick",
    "GOAL KICK": "goal_kick",
}
_SHOTS = {"SAVED": "SAVED", "WOODWORK": "POST", "BLOCKED": "BLOCKED", "OFF TARGET": "OFF_TARGET"}
_PASSES = {"CROSS": "cross", "THROUGH BALL": "through ball", "HEAD": "headed pass", "DEEP BALL": "long pass"}


@dataclass
class _Play:
    """One row: its type, the parts of its subtype, and an action that has yet to get its class."""

    kind: str
    marks: set[str]
    action: Action
    receiver: str


def load(table: Table) -> Match:
    """Return the match in the table."""
    limits.EVENTS.check(table.text.count("\n") - table.header_line, table.path)
    rows = list(table)
    refuse_grouped_thousands(table, rows, ("start_time_s",))
    teams: dict[str, str] = {}
    for name, _ in Counter(filter(None, (row["team"] for row in rows))).most_common():
        teams.setdefault(snake_case(name), name)
    teams = dict(list(teams.items())[:2])
    if stray := next((row for row in rows if snake_case(row["team"]) not in teams), None):
        raise stray.error(f"team: {stray['team'][:40]!r} is not one of the two teams; correct it")
    plays = [_play(row, teams[snake_case(row["team"])]) for row in rows]
    plays.sort(key=lambda play: (play.action.period, play.action.time))
    _from_kick_off(plays)
    _attacking_right(plays)
    unknown = Counter(play.kind for play in plays if play.kind not in _TYPES)
    shown = listed([f"{kind[:30]!r} ({count})" for kind, count in unknown.items()], 5, ", ")
    sides = ({"home": "Home", "away": "Away"} if teams.keys() <= {"home", "away"} else {}) | teams
    notes = (f"Rows of types that Metrica does not define were left out: {shown}.",) if unknown else ()
    return Match([*sides.values(), "Opponents"][:2], list(_actions(_with_set_pieces(plays))), notes=notes)


def _play(row: Row, team: str) -> _Play:
    action = Action(
        "",
        row.parse("period", parse_period),
        row.parse("start_time_s", parse_seconds),
        team,
        row["from"] or None,
        _spot(row, "start"),
        _spot(row, "end"),
    )
    marks = set(map(_term, row["subtype"].split("-")))
    return _Play(_term(row["type"]), marks, action, row["to"])


def _term(written: str) -> str:
    return " ".join(words(written)).upper()


def _spot(row: Row, edge: str) -> Spot | None:
    try:
        x, y = (float(row[f"{edge}_{axis}"].replace(",", ".")) for axis in "xy")
    except ValueError:
        return None
    return (x, y) if math.isfinite(x + y) and max(abs(x), abs(y)) < 2 else None


def _from_kick_off(plays: list[_Play]) -> None:
    """Metrica's clock runs on through the match, so a period's opening kick-off is its zero."""
    zeros: dict[int, float] = {}
    for play in sorted(plays, key=lambda play: (play.action.time, "KICK OFF" not in play.marks)):
        zeros.setdefault(play.action.period, play.action.time if "KICK OFF" in play.marks else 0.0)
    for play in plays:
        play.action.time -= zeros[play.action.period]


def _attacking_right(plays: list[_Play]) -> None:
    """Turn the pitch round for the team that plays to the left, which shows in where its kicks go."""
    gained: dict[tuple[int, str | None], float] = defaultdict(float)
    for action in (play.action for play in plays):
        if action.start and action.end:
            gained[action.period, action.team] += action.end[0] - action.start[0]
    for action in (play.action for play in plays):
        if gained[action.period, action.team] < 0:
            action.start, action.end = (
                one and (1 - one[0], 1 - one[1]) for one in (action.start, action.end)
            )


def _with_set_pieces(plays: list[_Play]) -> list[_Play]:
    """Join each set piece to the row of its kick."""
    joined: list[_Play] = []
    for play in plays:
        last = joined[-1] if joined else None
        if last and last.kind == "SET PIECE" and play.kind in _KICKS and play.action.follows(last.action, 1):
            play.marks |= joined.pop().marks
        joined.append(play)
    return joined


def _actions(plays: list[_Play]) -> Iterator[Action]:
    for index, play in enumerate(plays):
        action, marks = play.action, play.marks
        after = [one for one in plays[index + 1 : index + 6] if one.action.period == action.period]
        if play.kind in _KICKS and "GOAL" in marks:
            # A row names the team that touched the ball last. The one that kicks off next has conceded.
            restart = next((one.action.team for one in after if "KICK OFF" in one.marks), None)
            own = restart == action.team if restart else play.kind != "SHOT"
            action.type, action.details = "goal", {"own_goal": "yes"} if own else _strike(marks)
        elif play.kind == "SHOT":
            action.type, action.details = "shot", _strike(marks)
            if result := next((result for mark, result in _SHOTS.items() if mark in marks), None):
                set_result(action, result)
        elif play.kind in (*_KICKS, "SET PIECE"):
            _pass(play, next((one for one in after if one.kind in _KICKS), None))
        else:
            action.type, action.details = _off_the_ball(play.kind, marks)
        if action.type:
            yield action
        if play.kind == "BALL OUT" and action.type != "goal":
            yield replace(action, type="ball_out", start=None, end=None, details={})


def _strike(marks: set[str]) -> dict[str, str]:
    following = "penalty" if "PENALTY" in marks else "free kick" if "FREE KICK" in marks else ""
    return {"foot": "head" if "HEAD" in marks else "", "following": following}


def _pass(play: _Play, following: _Play | None) -> None:
    action, marks = play.action, play.marks
    restart = next((kind for mark, kind in _RESTARTS.items() if mark in marks), None)
    if not restart and (play.kind == "SET PIECE" or not marks.isdisjoint({"THEFT", "END HALF", "WOODWORK"})):
        return
    action.type = restart or (
        "clearance" if "CLEARANCE" in marks else "cross" if "CROSS" in marks else "pass"
    )
    outcome = {"BALL LOST": "incomplete", "BALL OUT": "out"}.get(play.kind, "complete")
    action.details = {
        "outcome": "offside" if "OFFSIDE" in marks else outcome,
        "type": next((name for mark, name in _PASSES.items() if mark in marks), ""),
        "receiver": play.receiver,
    }
    action.creates_chance = bool(
        following and following.kind == "SHOT" and play.receiver == following.action.player
    )


def _off_the_ball(kind: str, marks: set[str]) -> tuple[str, dict[str, str]]:
    match kind:
        case "CARD" if marks.isdisjoint({"RED", "DISMISSAL"}):
            return "booking", {}
        case "CARD":
            return "sending_off", {"variant": "second_booking"} if "YELLOW" in marks else {}
        case "FAULT RECEIVED":
            return "fouled", {}
        case "CHALLENGE" if {"FAULT", "LOST"} <= marks:
            return "foul", {}
        case "CHALLENGE" if {"DRIBBLE", "WON"} <= marks:
            return "dribble", {"outcome": "complete"}
        case "RECOVERY" if "SAVED" in marks:
            return KEEPER, {}
        case "RECOVERY" if "BLOCKED" in marks:
            return "block", {}
        case "RECOVERY" if not marks.isdisjoint({"INTERCEPTION", "THEFT"}):
            return "tackle", {"type": "" if "THEFT" in marks else "interception", "outcome": "won"}
    return TOUCH if kind == "RECOVERY" else "", {}
