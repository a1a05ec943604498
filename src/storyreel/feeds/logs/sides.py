"""The two sides of a log, and the side of each entry that does not name its own."""

from collections import defaultdict
from collections.abc import Sequence

from storyreel.core.event import COMMENTARY
from storyreel.core.ontology import Domain
from storyreel.feeds.logs.entry import THEM, US, Entry
from storyreel.feeds.logs.names import AWAY, HOME


def is_one_sided(entries: Sequence[Entry], teams: Sequence[str], domain: Domain) -> bool:
    """Return whether the log is one side's own. A neutral one also says "we" and "they" now and then."""
    if any(entry.team in (US, THEM) and entry.points(domain) for entry in entries):
        return True
    if len(teams) == 2 and set(teams) <= {entry.team for entry in entries}:
        return False
    scores = [entry for entry in entries if entry.points(domain)]
    theirs = [entry for entry in scores if entry.team]
    if (
        len(teams) == 2
        and 0 < len(theirs) < len(scores)
        and all(bool(one.player) != bool(one.team) for one in scores)
        and not any(one.score and one.score.names for one in scores)
    ):
        return True  # "Goal Sam" beside "Goal for Albion": the writer knows only one side's players.
    return any(
        (entry.team in (US, THEM) and entry.type != COMMENTARY)
        or (entry.score and entry.score.leader in ("us", "them"))
        for entry in entries
    )


def choose_sides(
    entries: Sequence[Entry], teams: Sequence[str], one_sided: bool, domain: Domain
) -> tuple[tuple[str, ...], str, list[str]]:
    """Return the two sides, the one from which the log is written, and notes."""
    named = {entry.team for entry in entries}
    if not teams and named & {HOME, AWAY}:
        teams = (HOME, AWAY)
    if len(teams) == 2:
        # Someone who writes "goal Sam" and "goal Albion" is not with Albion.
        unnamed = [team for team in teams if team not in named]
        ours = US if US in teams else unnamed[0] if len(unnamed) == 1 else teams[0]
        says = one_sided and US not in teams
        return tuple(teams), ours, [f"The log was read as written from the side of {ours}."] if says else []
    if len(teams) > 2 or not (one_sided or any(entry.score for entry in entries)):
        return (), "", []
    if teams and THEM in named:
        return (teams[0], THEM), teams[0], []
    unsided = any(entry.points(domain) and entry.team in (None, US) for entry in entries)
    if teams and not unsided:
        return (teams[0], THEM), teams[0], []
    return (US, teams[0] if teams else THEM), US, []


def name_teams(
    entries: Sequence[Entry], sides: Sequence[str], ours: str, one_sided: bool, domain: Domain
) -> None:
    """Replace `us`, `them`, `home` and `away` with the sides, and fill in the teams that follow from them."""
    other = {sides[0]: sides[1], sides[1]: sides[0]}
    meant = {US: ours, THEM: other[ours], HOME: sides[0], AWAY: sides[1]} | {side: side for side in sides}
    for entry in entries:
        entry.team = meant.get(entry.team or "", entry.team)
    sides_from_players(entries, sides)
    for entry in entries:
        if entry.against and entry.team in other:
            entry.team = other[entry.team]
        elif (
            one_sided
            and not entry.team
            and not entry.is_own
            and not entry.score
            and (entry.player or entry.points(domain))
        ):
            entry.team = ours


def sides_from_players(entries: Sequence[Entry], sides: Sequence[str]) -> None:
    """Give an entry that has only a player the team that other entries give that player."""
    teams = defaultdict(set)
    for entry in entries:
        if entry.player and entry.team in sides and not entry.is_own and not entry.player.startswith("#"):
            teams[entry.player].add(entry.team)
    for entry in entries:
        if not entry.team and len(known := teams.get(entry.player or "", ())) == 1:
            entry.team, entry.against = next(iter(known)), entry.is_own
