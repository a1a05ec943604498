"""Wyscout's events, of version 2 or 3, in one file with their teams and players."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.feeds.providers.action import Action, Match
from storyreel.feeds.providers.loading import File, translated
from storyreel.feeds.providers.translate import Translator
from storyreel.feeds.structured import parse_json

# Version 2's tags.
_GOAL, _OWN_GOAL = 101, 102
_KEY_PASSES = {301, 302}
_TAKE_ONS = {503, 504}
_CARDS = ("yellow_card", "red_card")
_PERIODS = {"1H": 1, "2H": 2, "E1": 3, "1E": 3, "E2": 4, "2E": 4}
_ESCAPE = re.compile(r"\\\\(u[0-9a-fA-F]{4})")


def load(events: File, lineup: File) -> Match:
    """Return the match in the event file, which is its own line-up."""
    from kloppy import wyscout

    # The public data set escapes the accents in its names twice.
    data = parse_json(_ESCAPE.sub(r"\\\1", events.text), events.path)
    if not isinstance(data, dict) or not {"events", "teams", "players"} <= data.keys():
        raise StoryreelError(
            f"{events.path}: a Wyscout feed needs events, teams and players in one file; export all three"
        )
    sides = (data.get("match") or {}).get("teamsData") or {}
    home_first = sorted(data["teams"], key=lambda team: sides.get(team, {}).get("side") == "away")
    data["teams"] = {team: _team(data["teams"][team]) for team in home_first}
    data["players"] = {team: [*map(_player, filter(None, squad))] for team, squad in data["players"].items()}
    squads = [(team, one["player"]) for team, squad in data["players"].items() for one in squad]
    listed = {(team, player["wyId"]) for team, player in squads}
    for raw in data["events"]:
        if "playerId" in raw and (str(raw["teamId"]), raw["playerId"]) not in listed:
            raw["playerId"] = 0  # Wyscout's "nobody": kloppy stops at a player who is not listed.
    data["events"] = list(_with_cards_apart(data["events"]))
    dataset = wyscout.load(json.dumps(data).encode())
    translator = Translator(dataset, {str(player["wyId"]): player.get("shortName") for _, player in squads})
    match = translated(dataset, _correct, translator)
    if not any(action.type == "substitution" for action in match.actions):
        match.actions.extend(_substitutions(data, translator))
    scores = [max(sides[team]["score"], sides[team].get("scoreET") or 0) for team in home_first if sides]
    return replace(match, score=(scores[0], scores[1])) if scores else match


def _team(entry: dict[str, Any]) -> dict[str, Any]:
    """The team both wrapped, as newer exports have it, and bare, as older ones do."""
    team = entry.get("team", entry)
    team = team | {"officialName": team.get("name") or team["officialName"]}
    return team | {"team": team}


def _player(entry: dict[str, Any]) -> dict[str, Any]:
    player = entry.get("player", entry)
    return entry | {"playerId": player["wyId"], "player": player}


def _with_cards_apart(rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Give version 3's fouls and cards a row each: from a row that has both, kloppy takes only the foul."""
    booked = set()
    for raw in rows:
        if raw.get("type", {}).get("primary") != "infraction":
            yield raw
            continue
        kinds, player = raw["type"]["secondary"], raw["player"]["id"]
        yellow, red = (card in kinds for card in _CARDS)
        if "foul" in kinds:
            yield raw | {"type": {"primary": "infraction", "secondary": ["foul"]}}
        if yellow or red:
            second = yellow and (red or player in booked)
            card = {"primary": "infraction", "secondary": [_CARDS[red or second]]}
            yield raw | {"type": card, "secondYellow": second}
            booked |= {player} - {0}


def _substitutions(data: dict[str, Any], translator: Translator) -> Iterator[Action]:
    """Version 3 lists them apart from the events: by team, period and second."""
    for team, periods in (data.get("substitutions") or {}).items():
        for period, changes in (periods or {}).items():
            for second, change in changes.items() if period in _PERIODS else ():
                for pair in zip(change.get("in", ()), change.get("out", ()), strict=False):
                    on, off = (translator.players.get(str(one["playerId"]), "") for one in pair)
                    # Of several changes at once, it does not say who replaced whom.
                    details = {"off": off} if len(change["in"]) == 1 else {}
                    side = data["teams"][team]["officialName"]
                    yield Action("substitution", _PERIODS[period], float(second), side, on, details=details)


def _correct(action: Action, raw: Any, translator: Translator) -> None:
    if "eventName" in raw:
        _correct_from_tags(action, raw)
    elif raw.get("secondYellow"):
        action.details["variant"] = "second_booking"
    elif action.type == "foul" and (infraction := raw.get("infraction")):
        action.type = "handball" if infraction.get("type") == "hand_foul" else "foul"
        action.details["on"] = translator.players.get(str((infraction.get("opponent") or {}).get("id")), "")
    elif "conceded_goal" in raw["type"]["secondary"]:
        action.type = "conceded"


def _correct_from_tags(action: Action, raw: Any) -> None:
    """Correct an action from version 2's tags, which kloppy reads only on shots."""
    tags, kind = {tag["id"] for tag in raw.get("tags", ())}, raw.get("subEventName")
    action.creates_chance |= bool(tags & _KEY_PASSES)
    if _OWN_GOAL in tags:
        action.type, action.details = "goal", {"own_goal": "yes"}
    elif _GOAL in tags and raw["eventName"] == "Save attempt":
        action.type = "conceded"
    elif _GOAL in tags and action.type in ("corner", "cross", "free_kick"):
        action.type, action.details = "goal", {}
    elif kind == "Hand foul" and action.type == "foul":
        action.type = "handball"
    elif kind == "Ground attacking duel" and action.details == {"outcome": "won"}:
        action.type, action.details = ("dribble", {"outcome": "complete"}) if tags & _TAKE_ONS else ("", {})
    elif kind == "Touch" and action.type != "tackle":
        action.type = ""  # As often a deflection as a control.
