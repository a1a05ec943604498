"""Which of a feed's teams a scoreboard means by LIV, MUN or Atl. Madrid."""

from collections.abc import Sequence

from storyreel.core.ontology import Domain


def spelled(shown: Sequence[str], teams: Sequence[str], domain: Domain) -> tuple[str, str] | None:
    """Return the two teams in the scoreboard's order, or None if its names do not tell which is which.

    One name is enough, since the other team is then the other.
    """
    if len(teams) != 2:
        return None
    straight, crossed = (_fit(shown, order, domain) for order in (teams, teams[::-1]))
    if straight == crossed:
        return None
    return (teams[0], teams[1]) if straight > crossed else (teams[1], teams[0])


def likeness(shown: Sequence[str], teams: Sequence[str], domain: Domain) -> float:
    """Return from 0 to 1 how well the worse of a scoreboard's two names fits these teams."""
    if len(teams) != 2:
        return 0.0
    return max(
        min(domain.names.code_fit(short, team) for short, team in zip(shown, order, strict=True))
        for order in (teams, teams[::-1])
    )


def _fit(shown: Sequence[str], teams: Sequence[str], domain: Domain) -> float:
    return sum(domain.names.code_fit(short, team) for short, team in zip(shown, teams, strict=True))
