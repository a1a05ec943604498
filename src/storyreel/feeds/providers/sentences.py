"""An action in words, as a ticker would put it."""

from storyreel.feeds.providers.action import Action, metres_from_goal

_YARD = 0.9144
_STRUCK = {"left": "left-footed shot", "right": "right-footed shot", "head": "header"}
_FOLLOWING = {
    "corner": " after a corner",
    "set piece": " after a free kick",
    "free kick": ", direct from a free kick",
}
_FAILURES = {"incomplete": ", cut out", "out": ", out of play", "offside": ", to a player who is offside"}


def sentence(action: Action) -> str:
    """Return a sentence that describes the action."""
    kind, details = action.type, action.details
    who = f"{action.player} ({action.team})" if action.player else action.team or "an unnamed player"
    if "own_goal" in details:
        return f"Own goal by {who}."
    if kind == "goal":
        if details.get("following") == "penalty":
            return f"Goal! {who} converts the penalty."
        return f"Goal! {who} scores with a {_strike(action)}." if action.player else f"Goal for {who}."
    if kind == "shot":
        outcome = f", {details['outcome']}" if details.get("outcome") else ""
        return _capitalised(f"{_strike(action, f' by {who}')}{outcome}.")
    if kind == "penalty":
        return f"Penalty taken by {who}, {details.get('outcome') or 'missed'}."
    if kind in ("booking", "sending_off") and not action.player:
        return f"{'Yellow' if kind == 'booking' else 'Red'} card for {who}."
    if kind == "booking":
        return f"{who} is shown the yellow card."
    if kind == "sending_off":
        return f"Second yellow card to {who}." if "variant" in details else f"{who} is shown the red card."
    if kind == "substitution":
        return f"Substitution: {who}{_part(' replaces ', details.get('off'))}."
    if kind == "assist":
        return f"Assist by {who}, with a {details['type']}."
    if kind in ("foul", "handball"):
        penalty = ": penalty" if details.get("resulting_in") else ""
        return f"{kind.capitalize()} by {who}{_part(' on ', details.get('on'))}{penalty}."
    if kind == "dribble" and details.get("type") != "run":
        return f"{who} {'tries to go' if action.failed else 'goes'} past an opponent."
    if kind in ("ball_out", "offside"):
        return "The ball goes out of play." if kind == "ball_out" else f"Offside against {who}."
    if kind == "disallowed_goal":
        return f"A goal by {who} is ruled out{_part(' on ', details.get('reason'))}."
    deed = (kind in ("pass", "dribble", "tackle") and details.get("type")) or kind.replace("_", " ")
    ending = _FAILURES.get(details.get("outcome", ""), "")
    return _capitalised(f"{deed} by {who}{_part(' to ', details.get('receiver'))}{ending}.")


def _strike(action: Action, by: str = "") -> str:
    distance = f" from {max(round(metres_from_goal(action.start) / _YARD), 1)} yards" if action.start else ""
    how = _STRUCK.get(action.details.get("foot", ""), "shot")
    return f"{how}{by}{distance}{_FOLLOWING.get(action.details.get('following', ''), '')}"


def _part(link: str, name: str | None) -> str:
    return f"{link}{name}" if name else ""


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
