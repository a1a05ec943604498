"""kloppy's events as actions: the part that is the same for every provider."""

import math
import re
from collections.abc import Mapping
from typing import Any

from storyreel.feeds.providers.action import KEEPER, TOUCH, Action, Spot, metres_from_goal

_SHORTEST_RUN = 15.0
"""Metres that a carry must gain to count as a dribble."""
_PLAIN = {
    "CLEARANCE": "clearance",
    "BALL_OUT": "ball_out",
    "FOUL_COMMITTED": "foul",
    "GOALKEEPER": KEEPER,
    "RECOVERY": TOUCH,
}
_NAMED = {"block": "block", "offside": "offside", "goal keeper": KEEPER, "goaldisallowed": "disallowed_goal"}
_SET_PIECES = {
    "KICK_OFF": "kick_off",
    "THROW_IN": "throw_in",
    "GOAL_KICK": "goal_kick",
    "CORNER_KICK": "corner",
    "FREE_KICK": "free_kick",
}
_PASS_TYPES = {
    "CROSS": "cross",
    "THROUGH_BALL": "through ball",
    "HEAD_PASS": "headed pass",
    "LONG_BALL": "long pass",
}
_FEET = {"LEFT_FOOT": "left", "RIGHT_FOOT": "right", "HEAD": "head"}
_SHOTS = {
    "SAVED": ("on_target", "saved"),
    "OFF_TARGET": ("off_target", "off target"),
    "BLOCKED": ("blocked", "blocked"),
    "POST": ("woodwork", "hits the woodwork"),
}


class Translator:
    """Converts the events of one kloppy data set to actions."""

    def __init__(self, dataset: Any, known_as: Mapping[str, str]) -> None:
        """`known_as` gives, by id, the names that fans use."""
        self.teams = dataset.metadata.teams
        self.orientation = dataset.metadata.orientation.name
        self.pitch = dataset.metadata.pitch_dimensions
        self.players = {
            str(player.player_id): _display_name(player, known_as)
            for team in self.teams
            for player in team.players
        }

    def name(self, player: Any) -> str | None:
        """Return the display name of a kloppy player, or None."""
        return self.players.get(str(player.player_id)) if player else None

    def action(self, event: Any) -> Action:
        """Return the action for a kloppy event. Its type is empty if the event is of no interest."""
        action = Action(
            "",
            event.period.id,
            event.timestamp.total_seconds(),
            event.team.name if event.team else None,
            self.name(event.player),
            self._spot(event, event.coordinates),
        )
        kind, result = event.event_type.name, event.result.name if event.result else ""
        marks = {getattr(qualifier.value, "name", "") for qualifier in event.qualifiers or ()}
        if kind == "PASS":
            self._pass(action, event, result, marks)
        elif kind == "SHOT":
            _shot(action, event, result, marks)
        elif kind == "CARRY":
            action.end = self._spot(event, event.end_coordinates)
            gain = (
                metres_from_goal(action.start) - metres_from_goal(action.end)
                if action.start and action.end
                else 0
            )
            action.type = "dribble" if gain >= _SHORTEST_RUN else TOUCH
            action.details = {"type": "run", "outcome": "complete"}
        elif kind == "TAKE_ON":
            action.type, action.details = "dribble", {"outcome": result.lower()}
        elif kind == "INTERCEPTION" and result == "SUCCESS":
            action.type, action.details = "tackle", {"type": "interception", "outcome": "won"}
        elif kind == "DUEL" and result == "WON" and marks.isdisjoint({"AERIAL", "LOOSE_BALL"}):
            action.type, action.details = "tackle", {"outcome": "won"}
        elif kind == "CARD" and event.card_type:
            action.type = "booking" if event.card_type.name == "FIRST_YELLOW" else "sending_off"
            action.details = {"variant": "second_booking"} if event.card_type.name == "SECOND_YELLOW" else {}
        elif kind == "SUBSTITUTION":
            action.type, action.details = "substitution", {"off": action.player or ""}
            action.player = self.name(event.replacement_player)
        else:
            action.type = _PLAIN.get(kind) or _NAMED.get(event.event_name.lower(), "")
        return action

    def _pass(self, action: Action, event: Any, result: str, marks: set[str]) -> None:
        restart = next((kind for mark, kind in _SET_PIECES.items() if mark in marks), None)
        action.type = restart or ("cross" if "CROSS" in marks else "pass")
        action.end = self._spot(event, event.receiver_coordinates)
        action.creates_chance = not marks.isdisjoint({"ASSIST", "SHOT_ASSIST"})
        action.details = {
            "outcome": result.lower(),
            "type": next((words for mark, words in _PASS_TYPES.items() if mark in marks), ""),
            "receiver": (result == "COMPLETE" and self.name(event.receiver_player)) or "",
        }

    def _spot(self, event: Any, point: Any) -> Spot | None:
        if point is None or point.x is None or point.y is None or not math.isfinite(point.x + point.y):
            return None
        along, across = self.pitch.x_dim, self.pitch.y_dim
        x, y = (
            (point.x - along.min) / (along.max - along.min),
            (point.y - across.min) / (across.max - across.min),
        )
        if self.orientation in ("HOME_AWAY", "AWAY_HOME"):
            home_attacks_right = (self.orientation == "HOME_AWAY") == (event.period.id % 2 == 1)
            if (event.team == self.teams[0]) != home_attacks_right:
                return 1 - x, 1 - y
        return x, y


def _shot(action: Action, event: Any, result: str, marks: set[str]) -> None:
    action.type = "goal" if result in ("GOAL", "OWN_GOAL") else "shot"
    action.expected_goals = next((stat.value for stat in event.statistics if stat.name == "xG"), None)
    action.details = {
        "foot": next((foot for mark, foot in _FEET.items() if mark in marks), ""),
        "following": "penalty" if "PENALTY" in marks else "free kick" if "FREE_KICK" in marks else "",
    }
    if result == "OWN_GOAL":
        action.details = {"own_goal": "yes"}
    elif result in _SHOTS:
        set_result(action, result)


def set_result(shot: Action, result: str) -> None:
    """Set a shot's `variant` and `outcome` from the name of its result."""
    shot.details["variant"], shot.details["outcome"] = _SHOTS[result]


def _display_name(player: Any, known_as: Mapping[str, str]) -> str:
    """`K. Mbappé` becomes `Kylian Mbappé`."""
    name = " ".join((known_as.get(str(player.player_id)) or player.full_name).split())
    first = (player.first_name or "").split()
    if first and re.match(rf"{re.escape(first[0][0])}\. ", name):
        return first[0] + name[2:]
    return name
