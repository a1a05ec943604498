"""Simulated viewers with hidden tastes: how much do a few keeps and drops improve cuts of other matches?

Nothing here is a measurement of people. The tastes are invented; the matches and their cuts are real.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev

import numpy as np

from storyreel.core.event import Event
from storyreel.core.plan import Clip
from storyreel.core.profile import Profile, Verdict
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span
from storyreel.evaluation.measures import overlap_f1
from storyreel.pipeline.story import Story
from storyreel.taste.feedback import verdict

LENGTH = 180.0
COUNTS = (0, 2, 4, 6, 10, 20)
PER_MATCH = 5
JUDGED_ON = 3
"""Other matches on which each viewer's cuts are scored."""
SLIPS = 0.1
CLUB, LIKED, DISLIKED = 2.0, 4.0, 0.25
COMMON_SHARE = 0.01


@dataclass(frozen=True)
class HiddenTaste:
    """Follows one club, and likes one kind of event and dislikes another. A kind is a class and a variant."""

    club: str
    liked: tuple[str, str | None]
    disliked: tuple[str, str | None]

    def appeal(self, events: Sequence[Event]) -> float:
        """Above 1 is a keep, and below 1 a drop."""
        kinds = {_kind(event) for event in events}
        sides = [1 if event.team == self.club else -1 for event in events if event.team]
        appeal = CLUB ** (fmean(sides) if sides else 0.0)
        return (
            appeal * (LIKED if self.liked in kinds else 1.0) * (DISLIKED if self.disliked in kinds else 1.0)
        )


@dataclass(frozen=True)
class Point:
    """Means over viewers, after this many verdicts each."""

    verdicts: int
    likeness: float
    """Overlap F1 with the cut that knowing the taste would give."""
    gain_error: float
    """The standard error of the gain in `likeness` since no verdicts."""
    wanted: float
    """The share of the reel that the viewer would keep."""
    improved: float
    """The share of viewers whose `likeness` has risen."""


def learning_curve(
    stories: Sequence[Story],
    viewers: int = 100,
    seed: int = 0,
    slips: float = SLIPS,
    progress: Progress = silent,
) -> tuple[list[Point], float]:
    """The curve, and the share wanted when the taste is known. `slips` of 0.5 are coin tosses."""
    kinds = _common_kinds(stories)
    by_club: dict[str, list[Story]] = {}
    for story in stories:
        for team in story.timeline.teams:
            by_club.setdefault(team, []).append(story)
    needed = JUDGED_ON + COUNTS[-1] // PER_MATCH
    clubs = sorted(club for club, played in by_club.items() if len(played) >= needed)
    scores, ceilings = [], []
    for number in range(viewers):
        progress("Simulating viewers", number / viewers)
        chance = random.Random(f"{seed}/{number}")
        taste = HiddenTaste(chance.choice(clubs), *chance.sample(kinds, 2))
        matches = chance.sample(by_club[taste.club], len(by_club[taste.club]))
        others, given = matches[:JUDGED_ON], _watch(matches[JUDGED_ON:], taste, chance, slips)
        ideals = [_ideal(story, taste) for story in others]
        ceilings.append(
            fmean(_wanted(story, ideal, taste) for story, ideal in zip(others, ideals, strict=True))
        )
        scores.append([_score(others, ideals, taste, given[:count]) for count in COUNTS])
    table = np.array(scores)
    gains = table[:, :, 0] - table[:, :1, 0]
    points = [
        Point(
            count,
            float(table[:, at, 0].mean()),
            stdev(gains[:, at].tolist()) / viewers**0.5,
            float(table[:, at, 1].mean()),
            float((gains[:, at] > 0).mean()),
        )
        for at, count in enumerate(COUNTS)
    ]
    return points, fmean(ceilings)


def _kind(event: Event) -> tuple[str, str | None]:
    return event.type, event.details.get("variant")


def _cut(story: Story, given: Sequence[Verdict]) -> tuple[Clip, ...]:
    return story.plan(Profile(feedback=tuple(given)), LENGTH, outlook=False).clips


def _common_kinds(stories: Sequence[Story]) -> list[tuple[str, str | None]]:
    """Kinds that a viewer meets in ordinary reels, without those that every reel must show."""
    domain = stories[0].timeline.domain
    clips = [{_kind(event) for event in clip.events} for story in stories for clip in _cut(story, ())]
    kinds = {kind for kinds in clips for kind in kinds if not domain.tier(kind[0])}
    return sorted((kind for kind in kinds if fmean(kind in clip for clip in clips) >= COMMON_SHARE), key=str)


def _watch(
    matches: Sequence[Story], taste: HiddenTaste, chance: random.Random, slips: float
) -> list[Verdict]:
    """Judge a few clips of each match's reel, which is cut with what the earlier matches taught."""
    given: list[Verdict] = []
    for story in matches:
        if len(given) >= COUNTS[-1]:
            break
        felt = [clip for clip in _cut(story, given) if taste.appeal(clip.events) != 1.0]
        for clip in chance.sample(felt, min(PER_MATCH, len(felt))):
            kept = (taste.appeal(clip.events) > 1.0) != (chance.random() < slips)
            given.append(verdict(clip.events, kept, story.timeline))
    return given


def _ideal(story: Story, taste: HiddenTaste) -> list[Span]:
    valuation = story.valuation(Profile(), LENGTH)
    weights = np.array([taste.appeal(episode.events) for episode in valuation.candidates.episodes])
    return replace(valuation, weights=weights).select(LENGTH).spans


def _wanted(story: Story, cut: Sequence[Span], taste: HiddenTaste) -> float:
    liked = [span for span in cut if taste.appeal(story.timeline.within(span)) > 1.0]
    return sum(span.seconds for span in liked) / sum(span.seconds for span in cut)


def _score(
    stories: Sequence[Story], ideals: Sequence[list[Span]], taste: HiddenTaste, given: Sequence[Verdict]
) -> tuple[float, float]:
    cuts = [[clip.span for clip in _cut(story, given)] for story in stories]
    return (
        fmean(overlap_f1(cut, ideal) for cut, ideal in zip(cuts, ideals, strict=True)),
        fmean(_wanted(story, cut, taste) for story, cut in zip(stories, cuts, strict=True)),
    )
