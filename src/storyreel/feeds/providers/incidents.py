"""One event for each incident, where providers spread one over several rows or pack several in one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from storyreel.feeds.providers.action import KEEPER, RESTARTS, Action

_NEARBY = 12
"""Rows of one incident lie no further apart than this."""
_OFFENCES = ("foul", "handball")


def complete(actions: Sequence[Action], teams: Sequence[str]) -> list[Action]:
    """Return the actions in order, with saves, assists, penalties and offsides added, and each goal once."""
    completed: list[Action] = []
    for index, action in enumerate(actions):
        before, after = completed[: -_NEARBY - 1 : -1], actions[index + 1 : index + 1 + _NEARBY]
        other_side = next((team for team in teams if team != action.team), None)
        if action.type == "conceded":
            near = [
                *(one for one in before if action.follows(one, 20)),
                *(one for one in after if one.follows(action, 5)),
            ]
            if not any(one.type == "goal" for one in near):
                completed.append(Action("goal", action.period, action.time, other_side))
        elif action.type == "fouled":
            around = (one for one in (*before[:2], *after[:2]) if abs(one.time - action.time) <= 3)
            if foul := _first(around, lambda one: one.type == "foul"):
                foul.details["on"] = action.player or ""
        elif action.type in ("goal", "shot"):
            if not _is_repeat(action, before):
                completed += _attempt(action, completed, after, other_side)
        elif action.type != KEEPER and not _is_repeat(action, before):
            completed.append(action)
            if action.details.get("outcome") == "offside":
                completed.append(Action("offside", action.period, action.time, action.team))
    return completed


def _first(actions: Iterable[Action], fits: Callable[[Action], bool]) -> Action | None:
    return next(filter(fits, actions), None)


def _is_repeat(action: Action, before: list[Action]) -> bool:
    """Return whether this repeats the action before, as when both teams have a row for a ball going out."""
    if action.type not in ("goal", "ball_out", "offside") or action.details.get("following") == "penalty":
        return False
    # The flag goes up some time after the pass.
    apart = 10 if action.type == "offside" else 3
    return any(one.type == action.type and action.follows(one, apart) for one in before)


def _attempt(
    shot: Action, completed: list[Action], after: Sequence[Action], other_side: str | None
) -> list[Action]:
    following = shot.details.get("following")
    parts = [shot]
    if following == "penalty":
        parts = _penalty(shot, completed)
    elif following == "free kick":
        parts = [replace(shot, type="free_kick", details={"variant": "direct"}, expected_goals=None), shot]
    elif "own_goal" not in shot.details:
        parts = [*_assist(shot, completed), shot]
    if shot.details.get("outcome") == "saved":
        keeper = _first(
            after, lambda one: one.type == KEEPER and one.team == other_side and one.follows(shot, 6)
        )
        name = keeper.player if keeper else shot.details.get("saved_by") or None
        save = Action("save", shot.period, (keeper or shot).time, other_side, name)
        # Seen from the attacker's side, so that a save is worth as much as the chance that it stops.
        save.start, save.expected_goals = shot.start, shot.expected_goals
        parts.append(save)
    return parts


def _penalty(shot: Action, completed: list[Action]) -> list[Action]:
    foul = _first(completed[: -2 * _NEARBY : -1], lambda one: one.type in _OFFENCES and one.team != shot.team)
    if foul and shot.follows(foul, 480):
        foul.details["resulting_in"] = "penalty"
    if shot.type == "goal":
        return [replace(shot, type="penalty", details=shot.details | {"outcome": "scored"}), shot]
    shot.type = "penalty"
    shot.details["variant"] = "saved" if shot.details.get("outcome") == "saved" else "missed"
    return [shot]


def _assist(shot: Action, completed: list[Action]) -> list[Action]:
    """Credit the pass that the provider marks as an assist, or the last by the player whom the shot names.

    A restart keeps its class and gains an assist event.
    """
    named = shot.details.get("assisted_by")

    def sets_up(one: Action) -> bool:
        return (
            one.player == named and one.type in ("pass", "cross", *RESTARTS) if named else one.creates_chance
        )

    last = _first(completed[: -_NEARBY - 1 : -1], lambda one: sets_up(one) or one.type in ("shot", "penalty"))
    if not last or not sets_up(last) or not shot.follows(last, 20):
        return []
    if last.team != shot.team or last.player in (None, shot.player):
        return []
    shot.details["assisted_by"] = last.player or ""
    if last.type in ("corner", "free_kick"):
        shot.details["following"] = "corner" if last.type == "corner" else "set piece"
    if shot.type != "goal":
        return []
    details = {"type": last.details.get("type") or "pass", "receiver": shot.player or ""}
    if last.type in RESTARTS:
        return [replace(last, type="assist", details=details | {"type": last.type.replace("_", " ")})]
    last.type, last.details = "assist", details
    return []
