"""The NHL's play-by-play, from the `gamecenter` of api-web.nhle.com. Stoppages give no event."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.event import IMPORTANCE, REMARK
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain
from storyreel.core.time import parse_seconds
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.play_by_play.game import Game
from storyreel.feeds.source import FeedFile
from storyreel.feeds.structured import parse_json

Play = Mapping[str, Any]

_STOPPAGES = ("stoppage", "period-start", "period-end", "game-end", "shootout-complete", "delayed-penalty")
_PLAYERS = {
    "goal": "scoringPlayerId",
    "faceoff": "winningPlayerId",
    "hit": "hittingPlayerId",
    "penalty": "committedByPlayerId",
    **dict.fromkeys(["giveaway", "takeaway"], "playerId"),
    **dict.fromkeys(
        ["shot-on-goal", "missed-shot", "blocked-shot", "failed-shot-attempt"], "shootingPlayerId"
    ),
}
_PENALTIES = {"MAJ": "major_penalty", "MAT": "major_penalty", "GAM": "major_penalty", "MIS": "misconduct"}
_PLAYOFFS = 3
_ATTEMPTS_APART = 40.0
"""Seconds. A shoot-out has no clock."""
_NET, _SLOT = 89, 20.0
"""Feet from the centre line to a goal, and from a goal to where a shot is of ordinary danger."""


def read_plays(file: FeedFile) -> Timeline:
    """Return the timeline of a game's `play-by-play` response."""
    data = parse_json(file.text, file.path)
    if "plays" not in data:
        raise StoryreelError(f"{file.path}: this page of the NHL's has no plays; download the play-by-play")
    sides = [data["homeTeam"], data["awayTeam"]]
    teams = {side["id"]: _team_name(side) for side in sides}
    plays = sorted(data["plays"], key=lambda play: play.get("sortOrder", 0))
    domain = _with_rules(file.domain or load_domain("ice_hockey"), data, plays)
    codes = {side["abbrev"]: teams[side["id"]] for side in sides}
    day = date.fromisoformat(data["gameDate"]) if data.get("gameDate") else None
    game = Game(file, replace(domain, nicknames=domain.nicknames | codes), list(teams.values()), day)
    reader = _Reader(game, teams, data.get("rosterSpots", ()))
    for play in plays:
        reader.add(play)
    game.is_unfinished = data.get("gameState", "OFF") not in ("OFF", "FINAL", "OVER")
    stated = [side["score"] for side in sides] if all("score" in side for side in sides) else None
    if stated and reader.attempts and len(set(stated)) == 2:
        leader = game.teams[stated.index(max(stated))]
        stated[stated.index(max(stated))] -= 1  # The league adds a goal for winning the shoot-out.
        goals = Counter(one.team for one in game.events if domain.in_tie_break(one) and domain.points_of(one))
        if 2 * goals[leader] <= goals.total():
            game.notes.append(f"The file gives the shoot-out to {leader}, but its attempts do not.")
    return game.timeline(stated)


def _team_name(side: Play) -> str:
    place, name = (side.get(key, {}).get("default", "") for key in ("placeName", "commonName"))
    name = name or side.get("name", {}).get("default", "")
    return (name if name.startswith(place) else f"{place} {name}").strip() or side["abbrev"]


def _with_rules(domain: Domain, data: Play, plays: list[Play]) -> Domain:
    """Play-off overtime is whole periods, as many as it takes, and no shoot-out follows."""
    if data.get("gameType") == _PLAYOFFS:
        return replace(domain, overtime=domain.period_length(1), tally_period=None)
    periods = [play["periodDescriptor"] for play in plays]
    return replace(
        domain, tally_period=next((p["number"] for p in periods if p.get("periodType") == "SO"), None)
    )


class _Reader:
    def __init__(self, game: Game, teams: Mapping[int, str], roster: list[Play]) -> None:
        self._game, self._teams, self.attempts = game, teams, 0
        self._names = {
            spot["playerId"]: f"{spot['firstName']['default']} {spot['lastName']['default']}"
            for spot in roster
        }
        self._sides = {spot["playerId"]: teams.get(spot["teamId"]) for spot in roster}
        self._fights: set[tuple[int, float, int]] = set()

    def add(self, play: Play) -> None:
        label, said = play["typeDescKey"], play.get("details", {})
        if label not in _PLAYERS:
            self._game.unknown.update([label] * (label not in _STOPPAGES))
            return
        period, time = int(play["periodDescriptor"]["number"]), parse_seconds(play["timeInPeriod"])
        in_shoot_out = play["periodDescriptor"].get("periodType") == "SO"
        if in_shoot_out:
            self.attempts += 1
            time = _ATTEMPTS_APART * self.attempts
        who = said.get(_PLAYERS[label])
        owner = self._teams.get(said.get("eventOwnerTeamId"))
        team = owner if label in ("goal", "penalty") else self._sides.get(who) or owner

        def add(kind: str, player: int | None, details: Mapping[str, object], **fields: Any) -> int:
            fields = {"team": team, "player": self._names.get(player)} | fields
            return self._game.add(kind, period, time, details, **fields).id

        if label == "goal":
            helpers = filter(None, (said.get("assist1PlayerId"), said.get("assist2PlayerId")))
            causes = tuple(add("assist", helper, {}) for helper in helpers)
            add("goal", who, {} if in_shoot_out else {"variant": self._strength(play, team)}, causes=causes)
        elif label == "penalty":
            self._penalty(said, who, (period, time), add)
        elif label in ("shot-on-goal", "missed-shot", "failed-shot-attempt"):
            keeper = said.get("goalieInNetId") if label == "shot-on-goal" else None
            frame = next((part for part in ("crossbar", "post") if part in said.get("reason", "")), None)
            details = {
                "variant": frame,
                "on": self._names.get(keeper),
                REMARK: f"saved by {self._names[keeper]}" if keeper in self._names else None,
                IMPORTANCE: 6 if in_shoot_out else None if frame else _danger(said),
            }
            add(label, who, details)
        elif label == "blocked-shot" and (blocker := said.get("blockingPlayerId")):
            add(label, blocker, {}, team=self._sides.get(blocker))
        else:
            add(label, who, {})

    def _penalty(self, said: Play, who: int | None, when: tuple[int, float], add: Any) -> None:
        offence, rival = snake_case(said.get("descKey", "")), said.get("drawnByPlayerId")
        if offence != "fighting":
            kind = _PENALTIES.get(said.get("typeCode", ""), "penalty")
            add(kind, who, {"variant": offence if offence != kind else None})
        elif (*when, who) not in self._fights:  # Both fighters are penalised, for one fight.
            self._fights.add((*when, rival or 0))
            name = self._names.get(rival)
            add("fight", who, {"on": name, REMARK: name and f"against {name}"})

    def _strength(self, play: Play, team: str | None) -> str | None:
        """The code's digits count the away goalie, the away skaters, the home skaters and the home goalie."""
        code = str(play.get("situationCode", ""))
        if len(code) != 4 or not code.isdecimal():
            return None
        digits = [int(digit) for digit in (code if team == self._game.teams[1] else code[::-1])]
        our_goalie, ours, theirs, their_goalie = digits
        if ours + theirs == 1:
            return "penalty_shot"
        if not their_goalie:
            return "empty_net"
        ours -= not our_goalie  # An extra attacker is no power play.
        return "power_play" if ours > theirs else "short_handed" if ours < theirs else None


def _danger(said: Play) -> float | None:
    """From 0.3 for a long shot to 2 for one from the crease."""
    if said.get("zoneCode") != "O" or "xCoord" not in said or "yCoord" not in said:
        return 0.3
    feet = math.hypot(_NET - abs(said["xCoord"]), said["yCoord"])
    return round(min(max(_SLOT / max(feet, 1.0), 0.3), 2.0), 2)
