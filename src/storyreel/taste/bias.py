"""Personalisation by a biased training set (Dolbear 6.2 and 6.5): learn from the cuts that suit a viewer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.names import NameMatcher
from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile

CUTS_IN_A_BIASED_SET = 10


class TrainingCut(NamedTuple):
    teams: Sequence[str]
    classes: Mapping[str, int]
    """How many events of each class the editor showed."""


def biased_set(
    cuts: Sequence[TrainingCut],
    domain: Domain,
    profile: Profile | None = None,
    plotline: str | None = None,
    teams: Sequence[str] = (),
) -> list[int]:
    """The indices of the cuts to learn from, for a recording between `teams`. All, where nothing leans."""
    chosen: set[int] = set()
    if plotline:
        chosen |= _richest(_plotline_scores(cuts, domain, plotline))
    if profile:
        liked = [domain.classify(label)[0] for label in profile.events]
        chosen |= _richest([_count(cut, domain, liked) for cut in cuts])
        chosen |= _with_favourite_clubs(cuts, profile, teams, domain.names)
    return sorted(chosen) if chosen else list(range(len(cuts)))


def _plotline_scores(cuts: Sequence[TrainingCut], domain: Domain, plotline: str) -> list[float]:
    """The branch's share of each cut's plotline events.

    The thesis takes a difference. Where the other branch is far commoner, that finds only short cuts.
    """
    if plotline not in domain.plotlines:
        choices = ", ".join(domain.plotlines) or "none: add some to its domain file"
        raise StoryreelError(f"the {domain.name} domain has no plotline {plotline!r}; it has {choices}")
    branch = [domain.plotlines[plotline]]
    every = list(domain.plotlines.values())
    return [_count(cut, domain, branch) / max(_count(cut, domain, every), 1) for cut in cuts]


def _with_favourite_clubs(
    cuts: Sequence[TrainingCut], profile: Profile, teams: Sequence[str], names: NameMatcher
) -> set[int]:
    """Every cut of the viewer's clubs, when one of them is playing."""
    clubs = [club for club in (profile.team, *profile.other_teams) if club]
    if not any(names.resolve(club, teams) for club in clubs):
        return set()
    known = {team for cut in cuts for team in cut.teams}
    spellings = {name for club in clubs for name in names.resolve(club, known)}
    return {index for index, cut in enumerate(cuts) if spellings.intersection(cut.teams)}


def _count(cut: TrainingCut, domain: Domain, ancestors: Sequence[str]) -> int:
    return sum(count for kind, count in cut.classes.items() if domain.is_a(kind, *ancestors))


def _richest(scores: Sequence[float]) -> set[int]:
    """The ten highest; in a small training set the higher half, since all of it would be no bias."""
    if len(set(scores)) < 2:
        return set()
    size = min(CUTS_IN_A_BIASED_SET, len(scores) // 2)
    return set(sorted(range(len(scores)), key=lambda index: -scores[index])[:size])
