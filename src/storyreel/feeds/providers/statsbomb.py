"""StatsBomb's events and line-ups."""

from typing import Any

from storyreel.feeds.providers.action import Action, Match
from storyreel.feeds.providers.loading import File, translated
from storyreel.feeds.providers.translate import Translator
from storyreel.feeds.structured import parse_json


def load(events: File, lineup: File) -> Match:
    """Return the match in the two files."""
    from kloppy import statsbomb

    squads = parse_json(lineup.text, lineup.path)
    nicknames = {
        str(one["player_id"]): one.get("player_nickname") for team in squads for one in team["lineup"]
    }
    # In its own coordinates: kloppy spends a third of its time on converting them.
    dataset = statsbomb.load(events.checked(), lineup.checked(), coordinates="statsbomb")
    return translated(dataset, _correct, Translator(dataset, nicknames))


def _correct(action: Action, raw: Any, translator: Translator) -> None:
    kind = raw["type"]["name"]
    if action.type == "foul" and raw.get("foul_committed", {}).get("type", {}).get("name") == "Handball":
        action.type = "handball"
    elif kind == "Foul Won":
        action.type = "fouled"
    elif action.type == "goal" and not action.player:
        player = raw.get("player", {})
        action.player = translator.players.get(str(player.get("id"))) or player.get("name")
