"""One reel across many recordings, within one length.

A viewer follows the matches of their teams and players: those give highlights, and the others give only
their scoring. One knapsack over all the recordings decides what each is given of the length.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyreel.core.errors import StoryreelError
from storyreel.core.must_keep import first_tier_level
from storyreel.core.ontology import Domain
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.time import Span, format_seconds, total_seconds
from storyreel.pipeline.story import Story
from storyreel.pipeline.valuers.base import Valuation
from storyreel.selection.knapsack import knapsack
from storyreel.selection.objective import Objective

_FIRST_TIER = 10**6
"""A level above any of a domain's own."""


class RoundUp:
    def __init__(self, stories: Sequence[tuple[str, Story]]) -> None:
        self._stories = stories

    def plan(self, profile: Profile, length: float | str | None) -> Plan:
        stories = [story for _, story in self._stories]
        seconds = stories[0].length_for(profile, length)
        followed = [_follows(story, profile) for story in stories]
        known = any(followed)
        followed = followed if known else [True] * len(stories)
        chosen, scoring_left_out = self._choose(profile, seconds, followed)
        plans: dict[int, Plan] = {}
        room = seconds
        # The followed matches come last, smallest first, and so take up whatever the others leave.
        for number in sorted(range(len(stories)), key=lambda n: (followed[n], total_seconds(chosen[n]))):
            spans, story = chosen[number], stories[number]
            if not spans:
                continue
            waiting = sum(total_seconds(later) for n, later in enumerate(chosen) if n not in plans)
            if followed[number]:
                plans[number] = story.plan(profile, room * total_seconds(spans) / waiting, outlook=False)
            else:
                plans[number] = story.plan(profile, total_seconds(spans), keep=spans, outlook=False)
            room -= plans[number].seconds
        if not plans:
            raise StoryreelError(
                f"nothing fits in a round-up of {format_seconds(seconds)}: ask for a longer one"
            )
        notes = [f"{scoring_left_out} scoring moment(s) did not fit."] * bool(scoring_left_out)
        if not known and (profile.team or profile.players):
            notes.append("None of this viewer's teams or players is in these recordings.")
        return self._joined(plans, profile, seconds, notes)

    def _choose(self, profile: Profile, seconds: float, followed: list[bool]) -> tuple[list[list[Span]], int]:
        """Each recording's spans; and how many episodes with scoring in them are left out."""
        valuations = [story.valuation(profile, seconds) for _, story in self._stories]
        parts = [
            _objective(valuation, story.timeline.domain, follows)
            for valuation, (_, story), follows in zip(valuations, self._stories, followed, strict=True)
        ]
        whole = Objective.stacked(parts)
        costs, step = whole.costs(seconds)
        columns = knapsack(whole.ranked(), costs, int(seconds / step))
        by_story = np.split(columns, np.cumsum([len(part.values) for part in parts])[:-1])
        chosen = [
            [span for spans in valuation.candidates.windows(picks).values() for span in spans]
            for valuation, picks in zip(valuations, by_story, strict=True)
        ]
        scoring = (met.any(axis=1) for level, met in whole.levels.items() if level >= _FIRST_TIER)
        return chosen, sum(int((rows & (columns == 0)).sum()) for rows in scoring)

    def _joined(self, plans: dict[int, Plan], profile: Profile, seconds: float, notes: list[str]) -> Plan:
        clips = [
            replace(clip, reason=f"{self._stories[number][0]}: {clip.reason}")
            for number in sorted(plans)
            for clip in plans[number].clips
        ]
        first = self._stories[0][1].template
        return Plan(
            tuple(clips),
            title="Round-up",
            viewer=profile.name,
            length=seconds,
            method=first.method,
            notes=tuple(notes),
            audio_track=first.audio_track,
            effects=first.effects,
            sources=tuple(dict.fromkeys(file for plan in plans.values() for file in plan.sources)),
        )


def _follows(story: Story, profile: Profile) -> bool:
    if story.options.only or not story.timeline.events:
        return True
    teams = (story.index.of_team(team) for team in (profile.team, *profile.other_teams) if team)
    return any(events.any() for events in (*teams, *map(story.index.of_player, profile.players)))


def _objective(valuation: Valuation, domain: Domain, followed: bool) -> Objective:
    """A recording's own, with its first tier above every other level, and higher still if it is followed."""
    table = valuation.candidates.with_rules(domain)
    own, first_tier = table.objective(valuation.weights, valuation.favour), first_tier_level(domain)
    levels = {level: met for level, met in own.levels.items() if followed or level == first_tier}
    if first_tier in levels:
        levels[_FIRST_TIER + followed] = levels.pop(first_tier)
    wanted = np.ones_like(own.exists) if followed else levels.get(_FIRST_TIER, np.zeros(own.values.shape)) > 0
    wanted[:, 0] = True
    return replace(own, levels=levels, exists=own.exists & wanted)
