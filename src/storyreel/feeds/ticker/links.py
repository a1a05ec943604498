"""Context groups for tickers that put each event on a line of its own: a line joins its cause's group."""

from collections.abc import Callable, Sequence

from storyreel.feeds.ticker.mention import Mention

_OFFENCES = ("foul", "handball")
_CARDS = ("booking", "sending_off")
_LOOK_BACK = 24
"""Mentions; more than any eight minutes hold."""


def link_lines(mentions: Sequence[Mention]) -> list[Mention]:
    """Return the mentions, each in its cause's group. Two lines about the same event become one mention."""
    kept: list[Mention] = []
    joined: dict[int, int] = {}
    for mention in mentions:
        recent = kept[: -_LOOK_BACK - 1 : -1]
        if _absorbed(mention, recent):
            continue
        if mention.group not in joined:
            cause = _cause(mention, recent)
            joined[mention.group] = cause.group if cause else mention.group
        mention.group = joined[mention.group]
        kept.append(mention)
    return kept


def _absorbed(mention: Mention, recent: list[Mention]) -> bool:
    """Merge a mention into a recent one about the same event, and return whether it was merged.

    For example, `X draws a foul` and `Penalty conceded by Y` are one foul, and a second yellow card and its
    red are one card.
    """
    for other in recent:
        if mention.type == other.type == "sending_off" and mention.player and mention.player == other.player:
            other.details = mention.details | other.details
            return True
        halves = bool(mention.player) != bool(other.player) and mention.team == other.team
        if halves and _concedes_penalty(mention) and _concedes_penalty(other) and mention.follows(other, 1):
            conceded, drawn = (mention, other) if mention.player else (other, mention)
            other.text = f"{drawn.text} {conceded.text}"
            other.type, other.player = conceded.type, conceded.player
            other.details |= mention.details
            return True
    return False


def _cause(mention: Mention, recent: list[Mention]) -> Mention | None:
    def latest(
        minutes: int, fits: Callable[[Mention], bool], among: list[Mention] = recent
    ) -> Mention | None:
        return next((other for other in among if mention.follows(other, minutes) and fits(other)), None)

    def own(*kinds: str) -> Callable[[Mention], bool]:
        return lambda other: other.type in kinds and other.team == mention.team

    outcome, following = mention.details.get("outcome", ""), mention.details.get("following", "")
    if mention.type in ("foul", "free_kick") and (pair := _counterpart(mention, recent)):
        return pair
    if mention.type in _CARDS:
        if "celebration" in mention.details.get("reason", ""):
            return latest(3, own("goal"))
        minutes = 5 if mention.type == "sending_off" else 3 if "reason" in mention.details else 1
        return latest(minutes, lambda other: other.type in _OFFENCES and other.player == mention.player)
    if mention.type == "penalty" or (mention.type == "var" and "penalty" in outcome):
        return latest(8, lambda other: _concedes_penalty(other) and other.team != mention.team)
    if mention.type == "var":
        reviewed = ("goal", "disallowed_goal") if "goal" in outcome else _CARDS if "card" in outcome else ()
        return latest(8, lambda other: other.type in reviewed)
    if mention.type == "disallowed_goal":
        return latest(1, own("offside", *_OFFENCES), recent[:2])
    if mention.type in ("offside", *_OFFENCES):
        return latest(0, own("disallowed_goal"), recent[:1])
    if following == "corner":
        return latest(1, own("corner"))
    if following in ("free kick", "set piece situation"):
        return latest(2, own("free_kick"))
    return None


def _counterpart(mention: Mention, recent: list[Mention]) -> Mention | None:
    """Return the foul for a free kick, or the reverse. They are adjacent, in either order."""
    for other in recent[:3]:
        foul, kick = (mention, other) if mention.type == "foul" else (other, mention)
        if (
            (foul.type, kick.type) == ("foul", "free_kick")
            and mention.follows(other, 0)
            and foul.team != kick.team
            and "on" not in other.details
        ):
            foul.details["on"], kick.details["on"] = kick.player or "", foul.player or ""
            return other
    return None


def _concedes_penalty(mention: Mention) -> bool:
    return mention.details.get("resulting_in") == "penalty"
