"""One reel across many recordings, within one length.

A viewer follows the matches of their teams and players: those give highlights, and the others give only
their scoring. One knapsack over all the recordings decides what each is given of the length.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyreel.api.event_story import EventStory
from storyreel.api.story import Story
from storyreel.core.arrays import Floats
from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.time import Span, format_seconds, total_seconds
from storyreel.selection import Menu
from storyreel.selection.knapsack import knapsack

_STEP = 0.5
_MOST_STEPS = 4000


class _Table(NamedTuple):
    """A menu's windows, a row for each episode. Column 0 is the choice of none."""

    spans: list[list[tuple[Span, ...]]]
    values: Floats
    seconds: Floats
    scores: NDArray[np.int64]
    """How many scoring events each window shows."""


class RoundUp:
    def __init__(self, stories: Sequence[tuple[str, Story]]) -> None:
        self._stories = stories
        self._table = lru_cache(maxsize=16 * len(stories))(_table)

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
        offers = [story.offer(profile, seconds) for _, story in self._stories]
        tables = [
            self._table(offer.menu, story) for offer, (_, story) in zip(offers, self._stories, strict=True)
        ]
        width = max(table.values.shape[1] for table in tables)
        worth, lengths, scores = (
            np.concatenate(
                [np.pad(table[part], ((0, 0), (0, width - table.values.shape[1]))) for table in tables]
            )
            for part in (1, 2, 3)
        )
        counts = [len(table.spans) for table in tables]
        weights = np.concatenate([offer.weights for offer in offers])[:, None]
        is_followed = np.repeat(followed, counts)[:, None]
        scores = scores * (weights > 0)
        values = worth * weights / ((worth * weights).max(axis=1).sum() or 1.0)
        # Any scoring outweighs all other play, and any in a followed match outweighs all scoring elsewhere.
        values += scores * np.where(is_followed, 2.0 + 2.0 * scores.max(axis=1).sum(), 2.0)
        values[(lengths == 0) | (weights == 0) | ~(is_followed | (scores > 0))] = -np.inf
        values[:, 0] = 0.0
        step = max(_STEP, seconds / _MOST_STEPS)
        columns = knapsack(values, np.ceil(lengths / step - 1e-9).astype(np.int64), int(seconds / step))
        chosen = [
            [span for row in np.flatnonzero(picks) for span in table.spans[row][picks[row]]]
            for table, picks in zip(tables, np.split(columns, np.cumsum(counts)[:-1]), strict=True)
        ]
        return chosen, int((scores.any(axis=1) & (columns == 0)).sum())

    def _joined(self, plans: dict[int, Plan], profile: Profile, seconds: float, notes: list[str]) -> Plan:
        clips = [
            replace(clip, reason=f"{self._stories[number][0]}: {clip.reason}")
            for number in sorted(plans)
            for clip in plans[number].clips
        ]
        first = self._stories[0][1].blank
        return Plan(
            tuple(clips),
            title="Round-up",
            viewer=profile.name,
            length=seconds,
            method=first.method,
            notes=tuple(notes),
            audio_track=first.audio_track,
            sources=tuple(dict.fromkeys(file for plan in plans.values() for file in plan.sources)),
        )


def _follows(story: Story, profile: Profile) -> bool:
    if not isinstance(story, EventStory) or story.angle.only:
        return True
    teams = (story.index.of_team(team) for team in (profile.team, *profile.other_teams) if team)
    return any(events.any() for events in (*teams, *map(story.index.of_player, profile.players)))


def _table(menu: Menu, story: Story) -> _Table:
    domain = story.timeline.domain if isinstance(story, EventStory) else None
    shape = (len(menu.episodes), 1 + max((len(episode.windows) for episode in menu.episodes), default=0))
    table = _Table([], np.zeros(shape), np.zeros(shape), np.zeros(shape, np.int64))
    for row, episode in enumerate(menu.episodes):
        scoring = [
            event
            for event in episode.events
            if domain and domain.is_a(event.type, *domain.scoring) and event.period != domain.tally_period
        ]
        table.spans.append([(), *(menu.bounds.fit(window.spans) for window in episode.windows)])
        for column, window in enumerate(episode.windows, 1):
            spans = table.spans[row][column]
            table.values[row, column], table.seconds[row, column] = window.value, total_seconds(spans)
            table.scores[row, column] = sum(
                any(span.period == event.period and span.start <= event.middle <= span.end for span in spans)
                for event in scoring
            )
    return table


def narrowed(story: Story, only: str | None) -> Story | None:
    """The story of one player's involvement; None where they did not take part."""
    if not only:
        return story
    if not isinstance(story, EventStory) or not story.index.of_player(only).any():
        return None
    theirs = EventStory(story.timeline, story.model, story.footage, replace(story.angle, only=only))
    theirs.blank = story.blank
    return theirs
