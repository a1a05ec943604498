"""Working out a ticker's teams, the team of each goal, and which goals were overturned."""

from collections import Counter
from collections.abc import Sequence

from storyreel.core.names import NameMatcher
from storyreel.feeds.ticker.mention import Mention
from storyreel.feeds.ticker.opta_wording import SHOOT_OUT

_LONGEST_REVIEW_MINUTES = 8


def named_teams(mentions: Sequence[Mention]) -> list[str]:
    """Return the teams that the mentions name, with the most often named first."""
    named = Counter(team for mention in mentions for team in (mention.team, mention.against) if team)
    return [team for team, _ in named.most_common()]


def stated_fixtures(mentions: Sequence[Mention]) -> list[tuple[str, str]]:
    """Return the (home, away) pairs in the score lines, with the most often stated first."""
    stated = Counter((mention.score.home, mention.score.away) for mention in mentions if mention.score)
    return [fixture for fixture, _ in stated.most_common()]


def assign_teams(mentions: Sequence[Mention], sides: Sequence[str], names: NameMatcher) -> None:
    """Spell each team as the score lines do, and fill in those that a sentence only implies."""
    spelled = {
        team: found[0] for team in named_teams(mentions) if len(found := names.resolve(team, sides)) == 1
    }
    strangers = [team for team in named_teams(mentions) if team not in spelled]
    unnamed = [side for side in sides if side not in spelled.values()]
    if len(strangers) == len(unnamed) == 1:
        spelled[strangers[0]] = unnamed[0]
    before = (0, 0)
    for mention in mentions:
        if mention.team:
            mention.team = spelled.get(mention.team, mention.team)
        elif mention.against in spelled:
            mention.team = next((side for side in sides if side != spelled[mention.against]), None)
        if mention.score and mention.type != "var":
            risen = [
                side
                for side, now, then in zip(sides, mention.score.goals, before, strict=False)
                if now > then
            ]
            if mention.type == "goal" and mention.team not in sides and len(risen) == 1:
                mention.team = risen[0]
            before = mention.score.goals


def disallow_overturned_goals(mentions: Sequence[Mention], sides: Sequence[str]) -> None:
    """Mark as disallowed each goal that a later review overturned.

    Text that was pasted during the match still has such a goal's `Goal!` line.
    """
    standing: list[Mention] = []
    for index, mention in enumerate(mentions):
        if mention.type == "goal":
            standing.append(mention)
        elif standing and _rules_out(mention) and _is_overturned(standing, mentions, index, sides):
            goal = standing.pop()
            goal.type, goal.score, goal.text = "disallowed_goal", None, f"Ruled out: {goal.text}"
            mention.type = "var"
            mention.details["outcome"] = "no goal"
            for part in mentions:
                if part.group == goal.group and part.type == "assist":
                    part.type = "pass"


def missing_goals(mentions: Sequence[Mention], sides: Sequence[str]) -> list[str]:
    """Return a note if the last score that the ticker states differs from the sum of its goals."""
    last = max((index for index, mention in enumerate(mentions) if mention.score), default=None)
    score = None if last is None else mentions[last].score
    if last is None or score is None:
        return []
    goals = [one.team for one in mentions[: last + 1] if one.type == "goal" and one.period != SHOOT_OUT]
    told = tuple(goals.count(side) for side in sides)
    if told == score.goals:
        return []
    return [
        f"The ticker gives the score as {sides[0]} {score.goals[0]}-{score.goals[1]} {sides[1]}, "
        f"but the goals that it tells make {told[0]}-{told[1]}; paste the whole of it."
    ]


def _rules_out(mention: Mention) -> bool:
    return mention.type == "disallowed_goal" or mention.details.get("outcome") == "no goal"


def _is_overturned(
    standing: list[Mention], mentions: Sequence[Mention], index: int, sides: Sequence[str]
) -> bool:
    """Return whether the ruling overturns the latest goal.

    The next stated score decides, since a player may score twice and lose only the second.
    """
    goal, ruling = standing[-1], mentions[index]
    if not ruling.follows(goal, _LONGEST_REVIEW_MINUTES):
        return False
    stated = next((one for one in mentions[index:] if one.score), None)
    if stated and stated.score and goal.team in sides:
        counted = [*standing, stated] if stated.type == "goal" and stated.period != SHOOT_OUT else standing
        return stated.score.goals[sides.index(goal.team)] < sum(one.team == goal.team for one in counted)
    between = mentions[mentions.index(goal) : index]
    return ruling.player in (None, goal.player) and not any(map(_rules_out, between))
