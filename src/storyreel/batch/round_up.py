"""One reel across many recordings, within one length.

A viewer follows the matches of their teams and players: those give highlights, and the others give only
their scoring. One selection over all the recordings decides what each is given of the length.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from storyreel.core.coverage import shows
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.time import Span, format_seconds, total_seconds
from storyreel.pipeline.story import Story
from storyreel.pipeline.valuers.base import Valuation
from storyreel.selection import Need, Target, select
from storyreel.selection.candidates import Stack
from storyreel.selection.needs import Floor


class RoundUp:
    def __init__(self, stories: Sequence[tuple[str, Story]]) -> None:
        self._stories = stories
        self._stack = lru_cache(maxsize=16)(Stack)

    def plan(self, profile: Profile, length: float | str | None) -> Plan:
        """Return one viewer's reel. With no length from the call or the profile, all the scoring fits."""
        stories = [story for _, story in self._stories]
        followed = [_follows(story, profile) for story in stories]
        known = any(followed)
        followed = followed if known else [True] * len(stories)
        seconds, chosen, scoring_left_out = self._choose(profile, length, followed)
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

    def _choose(
        self, profile: Profile, length: float | str | None, followed: list[bool]
    ) -> tuple[float, list[list[Span]], int]:
        """The length; each recording's spans; and how many scoring events are left out."""
        stories = [story for _, story in self._stories]
        seconds = stories[0].length_for(profile, length)
        valuations = [story.valuation(profile, seconds) for story in stories]
        table = self._stack(tuple(valuation.candidates for valuation in valuations))
        ranked: list[tuple[int, Need]] = []
        values, scoring = [], []
        for story, valuation, follows, start in zip(
            stories, valuations, followed, table.starts, strict=False
        ):
            goals = _scoring(story, valuation)
            rows = {need.targets[0].row for need in goals}
            rest = [need for need in valuation.needs if need not in goals and (follows or need.follows)]
            for rank, needs in ((1 - follows, goals), (2, rest), (3, valuation.extras if follows else ())):
                ranked += [(rank, _from_row(need, start)) for need in needs]
            values.append(
                valuation.values * (follows | np.isin(range(len(valuation.values)), list(rows)))[:, None]
            )
            scoring.append([event for need in goals for event in need.targets[0].events])
        ranked.sort(key=lambda pair: pair[0])
        if length is None and not profile.length:
            needed = Floor(table, needs=[need for rank, need in ranked if rank < 3]).seconds
            seconds = max(seconds, math.ceil(needed))
        chosen = table.apart(
            select(table, table.stacked(values), seconds, [need for _, need in ranked]).spans
        )
        pairs = zip(chosen, scoring, strict=True)
        return seconds, chosen, sum(not shows(spans, event) for spans, events in pairs for event in events)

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


def _scoring(story: Story, valuation: Valuation) -> list[Need]:
    """The recording's scores in open play. They come first in a round-up under any method."""
    domain = story.timeline.domain

    def scores(event: Event) -> bool:
        return bool(domain.points(event.type)) and not (event.is_suspected or domain.in_tie_break(event))

    if story.valuer.must_keep and domain.must_keep:
        return [need for need in valuation.needs if need.is_must_keep and scores(need.targets[0].events[0])]
    return [
        Need([Target(row, (event,))], is_must_keep=True)
        for row, episode in enumerate(valuation.candidates.episodes)
        for event in episode.events
        if scores(event) and valuation.weights[row]
    ]


def _from_row(need: Need, start: int) -> Need:
    return need._replace(
        targets=[target._replace(row=start + target.row) for target in need.targets], met_by=()
    )
