"""One loader per provider: kloppy's reading, and what it leaves out, taken from the raw events."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.feeds.providers import pairs
from storyreel.feeds.providers.action import Action
from storyreel.feeds.providers.translate import Translator, set_result
from storyreel.feeds.structured import parse_json, parse_xml, without_declaration

# Opta's event types and qualifiers, and Wyscout's tags.
_OPTA_POST, _OPTA_GOAL = 14, 16
_OPTA_DISALLOWED, _OPTA_HANDBALL, _OPTA_FOUL = 8, 10, 4
_WYSCOUT_GOAL, _WYSCOUT_OWN_GOAL = 101, 102
_WYSCOUT_KEY_PASSES = {301, 302}
_WYSCOUT_TAKE_ONS = {503, 504}
_ESCAPE = re.compile(r"\\\\(u[0-9a-fA-F]{4})")


class File(NamedTuple):
    """A provider's file and its decoded text."""

    path: Path
    text: str

    def checked(self) -> bytes:
        """Return the content, once a safe parser has accepted it.

        kloppy is given the content and not the path, because it might take a path for a URL.
        """
        if self.text.lstrip().startswith("<"):
            parse_xml(self.text, self.path)
        return without_declaration(self.text).strip().encode()


class Loaded(NamedTuple):
    """kloppy's data set, and the actions that were made from it."""

    dataset: Any
    actions: list[Action]


Correction = Callable[[Action, Any, Translator], None]


def _translated(dataset: Any, correct: Correction, known_as: Mapping[str, str] | None = None) -> Loaded:
    translator = Translator(dataset, known_as or {})
    actions = []
    for event in dataset.events:
        action = translator.action(event)
        if event.raw_event:
            correct(action, event.raw_event, translator)
        if action.type:
            actions.append(action)
    return Loaded(dataset, actions)


def _statsbomb(events: File, lineup: File) -> Loaded:
    from kloppy import statsbomb

    squads = parse_json(lineup.text, lineup.path)
    nicknames = {
        str(one["player_id"]): one.get("player_nickname") for team in squads for one in team["lineup"]
    }
    # In its own coordinates: kloppy spends a third of its time on converting them.
    dataset = statsbomb.load(events.checked(), lineup.checked(), coordinates="statsbomb")
    return _translated(dataset, _correct_statsbomb, nicknames)


def _correct_statsbomb(action: Action, raw: Any, translator: Translator) -> None:
    kind = raw["type"]["name"]
    if action.type == "foul" and raw.get("foul_committed", {}).get("type", {}).get("name") == "Handball":
        action.type = "handball"
    elif kind == "Foul Won":
        action.type = "fouled"
    elif action.type == "goal" and not action.player:
        action.player = raw.get("player", {}).get("name")


def _opta(events: File, lineup: File) -> Loaded:
    from kloppy import opta

    return _translated(opta.load(lineup.checked(), events.checked()), _correct_opta)


def _stats_perform(events: File, lineup: File) -> Loaded:
    from kloppy import statsperform

    return _translated(statsperform.load_event(lineup.checked(), events.checked()), _correct_opta)


def _correct_opta(action: Action, raw: Any, translator: Translator) -> None:
    if raw.type_id == _OPTA_POST:
        set_result(action, "POST")
    elif raw.type_id == _OPTA_GOAL and _OPTA_DISALLOWED in raw.qualifiers:
        action.type = "disallowed_goal"
    elif action.type == "foul" and _OPTA_HANDBALL in raw.qualifiers:
        action.type = "handball"
    elif raw.type_id == _OPTA_FOUL and not action.type:
        action.type = "fouled"


def _sportec(events: File, lineup: File) -> Loaded:
    from kloppy import sportec

    return _translated(sportec.load_event(events.checked(), lineup.checked()), _correct_sportec)


def _correct_sportec(action: Action, raw: Any, translator: Translator) -> None:
    if action.type in ("shot", "goal") and "xG" in raw:
        action.expected_goals = float(raw["xG"])
    elif action.type == "foul" and raw.get("FoulType") == "handBall":
        action.type = "handball"
    elif action.type == "foul":
        action.details["on"] = translator.players.get(raw.get("Fouled"), "")


def _wyscout(events: File, lineup: File) -> Loaded:
    from kloppy import wyscout

    # The public data set escapes the accents in its names twice.
    match = parse_json(_ESCAPE.sub(r"\\\1", events.text), events.path)
    if not isinstance(match, dict) or not {"events", "teams", "players"} <= match.keys():
        raise StoryreelError(
            f"{events.path}: a Wyscout feed needs events, teams and players in one file; export all three"
        )
    players = [one["player"] for squad in match["players"].values() for one in squad if one]
    for side in match["teams"].values():
        side["team"]["officialName"] = side["team"].get("name") or side["team"]["officialName"]
    listed = {
        (team, one["player"]["wyId"]) for team, squad in match["players"].items() for one in squad if one
    }
    for raw in match["events"]:
        if "playerId" in raw and (str(raw["teamId"]), raw["playerId"]) not in listed:
            raw["playerId"] = 0  # Wyscout's "nobody": kloppy stops at a player who is not listed.
    short_names = {str(one["wyId"]): one.get("shortName") for one in players}
    return _translated(wyscout.load(json.dumps(match).encode()), _correct_wyscout, short_names)


def _correct_wyscout(action: Action, raw: Any, translator: Translator) -> None:
    """Correct an action from Wyscout version 2's tags, which kloppy reads only on shots."""
    tags, kind = {tag["id"] for tag in raw.get("tags", ())}, raw.get("subEventName")
    action.creates_chance |= bool(tags & _WYSCOUT_KEY_PASSES)
    if _WYSCOUT_OWN_GOAL in tags:
        action.type, action.details = "goal", {"own_goal": "yes"}
    elif _WYSCOUT_GOAL in tags and raw["eventName"] == "Save attempt":
        action.type = "conceded"
    elif _WYSCOUT_GOAL in tags and action.type in ("corner", "cross", "free_kick"):
        action.type, action.details = "goal", {}
    elif kind == "Hand foul" and action.type == "foul":
        action.type = "handball"
    elif kind == "Ground attacking duel" and action.details == {"outcome": "won"}:
        action.type, action.details = (
            ("dribble", {"outcome": "complete"}) if tags & _WYSCOUT_TAKE_ONS else ("", {})
        )
    elif kind == "Touch" and action.type != "tackle":
        action.type = ""  # As often a deflection as a control.


LOADERS: dict[pairs.Provider, Callable[[File, File], Loaded]] = {
    pairs.STATSBOMB: _statsbomb,
    pairs.OPTA: _opta,
    pairs.STATS_PERFORM: _stats_perform,
    pairs.SPORTEC: _sportec,
    pairs.WYSCOUT: _wyscout,
}
