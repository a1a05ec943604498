"""Grouping a match's actions into possessions and moves, and rating the threat of each."""

import math
from collections.abc import Iterator, Sequence

from storyreel.feeds.providers.action import RESTARTS, TOUCH, Action, Spot, metres_from_goal

LONGEST_MOVE = 20.0
"""Seconds. A longer possession is told as several moves."""
_DANGER_METRES = 14.0
_PENALTY_CHANCE = 0.76
_ON_THE_BALL = ("pass", "cross", "assist", "dribble", "shot", "goal")
_ATTEMPTS = ("shot", "goal", "disallowed_goal")
_STOPS = ("foul", "handball", "offside", "ball_out", "goal")
_OFF_THE_BALL = ("booking", "sending_off", "substitution")


def group_moves(actions: Sequence[Action]) -> None:
    """Set each action's group to the number of its move, and give each attempt its `move_start`."""
    number = 0
    for possession in _possessions([action for action in actions if action.type not in _OFF_THE_BALL]):
        for move in _moves(possession):
            number += 1
            for action in move:
                action.group = number
    _join_fouls(actions, number)


def _join_fouls(actions: Sequence[Action], number: int) -> None:
    """A card or a penalty joins the group of its foul; other events off the ball stand alone."""
    fouls: dict[tuple[str | None, str | None], Action] = {}
    conceded: Action | None = None
    renumbered: dict[int, int] = {}
    for action in actions:
        if action.type in ("foul", "handball"):
            fouls[action.team, action.player] = action
            conceded = action if action.details.get("resulting_in") == "penalty" else conceded
        elif action.type == "penalty" and conceded:
            renumbered[action.group], conceded = conceded.group, None
        elif action.type in _OFF_THE_BALL:
            foul = fouls.get((action.team, action.player)) if action.type != "substitution" else None
            number += 1
            action.group = foul.group if foul and action.follows(foul, 90) else number
        action.group = renumbered.get(action.group, action.group)


def threat(action: Action) -> float:
    """Return, from 0 to 1, how good the chance was, or how much nearer to one the action brought the ball."""
    if action.type == "goal":
        return 0.0 if "own_goal" in action.details else 1.0
    if action.type == "assist":
        return 0.9
    if action.type in ("shot", "save", "penalty"):
        usual = _PENALTY_CHANCE if action.type == "penalty" else _danger(action.start) ** 2
        # The root lifts an ordinary shot (about 0.1) to the level of a good pass.
        return math.sqrt(min(max(action.expected_goals or usual, 0.0), 1.0))
    if action.type in ("tackle", "block", "clearance") and action.start:
        return _danger((1 - action.start[0], action.start[1])) * (0.25 if action.type == "clearance" else 0.5)
    if action.type == "dribble" and not action.end:
        return 0.0 if action.failed else min(_danger(action.start) + 0.1, 1.0)
    gain = max(_danger(action.end) - _danger(action.start), 0.0)
    return gain / 5 if action.failed else gain


def _danger(spot: Spot | None) -> float:
    return math.exp(-metres_from_goal(spot) / _DANGER_METRES) if spot else 0.0


def _possessions(actions: Sequence[Action]) -> Iterator[list[Action]]:
    """Yield the possessions. One ends when play stops, or when the other team plays the ball."""
    possession: list[Action] = []
    owner, stopped = None, False
    for action in actions:
        controls = action.type in RESTARTS or (action.type in _ON_THE_BALL and not action.failed)
        controls = controls and "own_goal" not in action.details
        if possession and (
            action.type in RESTARTS
            or not action.follows(possession[-1], 5 if stopped else LONGEST_MOVE)
            or (controls and owner not in (None, action.team))
        ):
            won = [] if action.type in RESTARTS else _ball_won(possession, action)
            yield possession[: len(possession) - len(won)]
            possession, owner, stopped = won, None, False
        possession.append(action)
        owner = action.team if controls else owner
        stopped = stopped or action.type in _STOPS
    yield possession


def _ball_won(possession: list[Action], action: Action) -> list[Action]:
    """The tackle or recovery that ends one possession belongs to the next."""
    count = 0
    for earlier in reversed(possession):
        if (
            earlier.team != action.team
            or earlier.type not in ("tackle", TOUCH)
            or not action.follows(earlier, 8)
        ):
            break
        count += 1
    return possession[len(possession) - count :]


def _moves(possession: list[Action]) -> list[list[Action]]:
    """Cut where each attempt's move begins, and wherever else a move would grow too long."""
    starts = {0}
    attacks: set[int] = set()
    for index, action in enumerate(possession):
        if action.type in _ATTEMPTS:
            first = _move_start(possession, index)
            action.details["move_start"] = f"{possession[first].time:.2f}"
            starts |= {first} - attacks
            attacks |= {
                within
                for within in range(first, len(possession))
                if within <= index or possession[within].follows(action, 4)
            }
    moves: list[list[Action]] = []
    for index, action in enumerate(possession):
        if index in starts or (
            index not in attacks and (index - 1 in attacks or _is_full(moves[-1], action))
        ):
            moves.append([])
        moves[-1].append(action)
    return moves


def _is_full(move: list[Action], action: Action) -> bool:
    return not action.follows(move[0], LONGEST_MOVE)


def _move_start(possession: list[Action], index: int) -> int:
    """Where the attackers last had the ball furthest from goal."""
    attempt = possession[index]
    own_goal = "own_goal" in attempt.details
    first, furthest = index, 0.0
    for earlier in range(index - 1, -1, -1):
        action = possession[earlier]
        if not attempt.follows(action, LONGEST_MOVE):
            break
        attacking = (action.team == attempt.team) != own_goal
        if attacking and action.start and metres_from_goal(action.start) >= furthest:
            first, furthest = earlier, metres_from_goal(action.start)
    return first
