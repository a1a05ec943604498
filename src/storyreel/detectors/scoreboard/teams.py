"""Which of a feed's teams a scoreboard means by LIV, MUN or Atl. Madrid."""

from collections.abc import Sequence

from anyascii import anyascii
from rapidfuzz import fuzz

from storyreel.core.names import words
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
        min(_stands_for(short, team, domain) for short, team in zip(shown, order, strict=True))
        for order in (teams, teams[::-1])
    )


def _fit(shown: Sequence[str], teams: Sequence[str], domain: Domain) -> float:
    return sum(_stands_for(short, team, domain) for short, team in zip(shown, teams, strict=True))


def _stands_for(short: str, team: str, domain: Domain) -> float:
    if domain.names.resolve(short, [team]):
        return 1.0
    others = [name for pair in domain.nicknames.items() if team in pair for name in pair]
    letters = "".join(words(anyascii(short)))
    return max(_abbreviates(letters, words(anyascii(name))) for name in (team, *others))


def _abbreviates(letters: str, name: Sequence[str]) -> float:
    """The starts of words fit best (MCI, BHA), then letters in order (MNU), then a near spelling."""
    if not letters:
        return 0.0
    if _from_starts(letters, name):
        return 0.9
    for first in range(len(name)):
        rest = iter("".join(name[first:]))
        if letters[0] == name[first][0] and all(letter in rest for letter in letters):
            return 0.6
    return 0.4 if len(letters) > 3 and fuzz.partial_ratio(letters, "".join(name)) >= 70 else 0.0


def _from_starts(letters: str, name: Sequence[str]) -> bool:
    if not letters or not name:
        return not letters
    cuts = (cut for cut in range(len(letters) + 1) if name[0].startswith(letters[:cut]))
    return any(_from_starts(letters[cut:], name[1:]) for cut in cuts)
