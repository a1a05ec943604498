"""The story of a recording that has a feed: a match, a meeting, any log of events."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from storyreel.api.clips import episodes_by_clip
from storyreel.api.reasons import reason, what_is_missing
from storyreel.api.story import Offer, Story
from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.model import Model
from storyreel.ranking.touches import involvement, notable_touches
from storyreel.selection import Menu, Selection
from storyreel.taste.index import EventIndex
from storyreel.taste.weights import Members, Taste

if TYPE_CHECKING:
    from storyreel.api.footage import Footage
    from storyreel.taste.feedback import Learner

MATCH_LENGTH, MEETING_LENGTH = 180.0, 300.0
STYLES = ("debate", "minutes")
PERSONALISATIONS = ("weights", "bias")

Looker = Callable[[Sequence[str], Sequence[str], Sequence[Episode]], tuple[Floats, list[str]]]
"""From preferred and avoided phrases to a weight per episode by its pictures, and notes on them."""


@dataclass(frozen=True)
class Angle:
    """How the story is told, for every viewer."""

    plotline: str | None = None
    style: str | None = None
    only: str | None = None
    personalise: str = "weights"


class EventStory(Story):
    def __init__(
        self,
        timeline: Timeline,
        model: Model,
        footage: "Footage | None" = None,
        angle: Angle = Angle(),
        look: Looker | None = None,
    ) -> None:
        domain = timeline.domain
        self.timeline, self.footage, self.angle, self._look = timeline, footage, angle, look
        self.index = EventIndex(timeline)
        self._check(model)
        if angle.style:
            model = replace(model, ranker=_ability(model, "styled", "--style")(angle.style))
        self.model = model
        self.must_keep = domain if model.ranker.keeps_essentials else None
        self.stretches = not angle.only and angle.style != "minutes"
        self.default_length = MEETING_LENGTH if domain.spoken else MATCH_LENGTH
        self.blank = Plan(
            (),
            title=_title(timeline),
            method=model.method,
            style=angle.style or (STYLES[0] if domain.spoken else "highlights"),
            notes=(*timeline.notes, *(footage.notes if footage else ())),
            on_video_clock=timeline.on_video_clock,
        )
        self._menu = lru_cache(maxsize=16)(self._make_menu)
        self._taste = lru_cache(maxsize=16)(self._make_taste)
        self.learner = lru_cache(maxsize=16)(self._make_learner)
        if angle.style == "minutes":
            # Minutes are as long as they need to be, so that no decision is dropped unasked.
            self.default_length = math.ceil(self.offer(Profile(), MEETING_LENGTH).menu.most_seconds)

    def offer(self, profile: Profile, length: float) -> Offer:
        ranker, taste = self.model.ranker, self._taste(profile)
        mixes_heads = self.model.method == "multiranker" and bool(profile.events)
        bias = (
            replace(profile, name="", length=None, feedback=())
            if self._biases_profile or mixes_heads
            else None
        )
        menu, members = self._menu(self.model.ranking_length(length), bias)
        if self._biases_profile:
            # The thesis keeps the weight on scoring under either way of personalising (6.5).
            first = profile.events[:1] if profile.events and self._scores(profile.events[0]) else ()
            weighing = self._taste(Profile(events=first, prefer=profile.prefer, avoid=profile.avoid))
        else:
            weighing = taste
        weights = weighing.episode_weights(members, published=not ranker.keeps_essentials)
        notes = list(taste.notes)
        prefer, avoid = (
            [p for p in phrases if p in taste.unmatched] for phrases in (profile.prefer, profile.avoid)
        )
        if (prefer or avoid) and self._look:
            by_pictures, remarks = self._look(prefer, avoid, menu.episodes)
            weights, notes = weights * by_pictures, notes + remarks
        else:
            notes += [f'Nothing in the feed matches "{phrase}".' for phrase in (*prefer, *avoid)]
        if profile.feedback:
            weights = weights * self.learner(menu).weights(profile.feedback)
        return Offer(menu, weights, taste.event_weights, notes)

    @property
    def _biases_profile(self) -> bool:
        return self.angle.personalise == "bias"

    def _scores(self, label: str) -> bool:
        domain = self.timeline.domain
        return domain.classify(label)[0] in domain.scoring

    def _check(self, model: Model) -> None:
        angle, domain = self.angle, self.timeline.domain
        if angle.plotline and angle.plotline not in domain.plotlines:
            known = " or ".join(domain.plotlines) or "none; add a [plotlines] table to its file"
            raise StoryreelError(f"there is no plotline {angle.plotline!r}: {domain.name} has {known}")
        if angle.style and not (domain.spoken and angle.style in STYLES):
            raise StoryreelError(f"--style is {' or '.join(STYLES)}, and is for transcripts")
        if angle.personalise not in PERSONALISATIONS:
            raise StoryreelError(
                f"--personalise is {' or '.join(PERSONALISATIONS)}, not {angle.personalise!r}"
            )
        if self._biases_profile:
            _ability(model, "biased", "--personalise bias")
        if angle.only and not self.index.of_player(angle.only).any():
            raise StoryreelError(
                self.index.not_found(angle.only, self.index.players) + " Check the name after --only."
            )

    def _make_taste(self, profile: Profile) -> Taste:
        by_weight = not hasattr(self.model.ranker, "biased")
        return Taste(self.index, profile, self.angle.plotline if by_weight else None)

    def _make_menu(self, length: float, bias: Profile | None) -> tuple[Menu, Members]:
        timeline, model, plotline = self.timeline, self.model, self.angle.plotline
        if (bias or plotline) and hasattr(model.ranker, "biased"):
            model = replace(
                model, ranker=model.ranker.biased(timeline.domain, bias, plotline, timeline.teams)
            )
        episodes = model.episodes(timeline, length)
        if self.angle.only:
            episodes = involvement(timeline, episodes, self._followed)
        elif self.must_keep:
            episodes += notable_touches(timeline, episodes)
        bounds = (
            [placement.span for placement in self.footage.placements]
            if self.footage
            else _extent(timeline, episodes)
        )
        return Menu(episodes, bounds, self.must_keep), Members(episodes)

    def _make_learner(self, menu: Menu) -> "Learner":
        from storyreel.taste.feedback import Learner

        return Learner(menu.episodes, self.timeline)

    @cached_property
    def _followed(self) -> list[Event]:
        events = self.timeline.events
        return (
            [events[at] for at in np.flatnonzero(self.index.of_player(self.angle.only))]
            if self.angle.only
            else list(events)
        )

    @cached_property
    def _essentials(self) -> list[Event]:
        return [event for event in self._followed if self.timeline.domain.tier(event.type)]

    @cached_property
    def _in_model_classes(self) -> tuple[Event, ...]:
        return self.model.in_own_classes(self.timeline).events

    def _clips(self, selection: Selection, offer: Offer, profile: Profile) -> list[Clip]:
        taste = self._taste(profile)
        clips = []
        for span, episodes in zip(
            selection.spans, episodes_by_clip(selection, offer.menu.episodes, offer.weights), strict=True
        ):
            shown = self.timeline.within(span)
            clips.append(
                Clip(*span, reason=reason(self.timeline, span, shown, episodes, taste), events=shown)
            )
        return clips

    def _appraise(self, plan: Plan, profile: Profile) -> Plan:
        shown = {event.id or 0: event for clip in plan.clips for event in clip.events}
        notes = list(plan.notes)
        if lacking := [event for event in self._essentials if event.id not in shown]:
            notes.append(what_is_missing(self.timeline.domain, lacking))
        if hasattr(self.model.ranker, "omissions"):
            notes += self.model.ranker.omissions(self._followed, shown.keys())
        if self.angle.only and plan.length and plan.seconds < 0.98 * plan.length:
            notes.append(f"The reel is shorter than asked: no more of {self.angle.only} fits.")
        return replace(
            plan,
            utility=self._taste(profile).utility(shown.values()),
            coherence=self.model.chain.coherence(
                [self._in_model_classes[at] for at in shown], self.model.domain
            ),
            notes=tuple(notes),
        )

    def _outlook(self, plan: Plan, longer: Sequence[Clip], profile: Profile) -> str:
        utility = self._taste(profile).utility
        now, then = (
            utility({event for clip in clips for event in clip.events}) for clips in (plan.clips, longer)
        )
        return super()._outlook(plan, longer, profile) + (
            f" (utility {then - now:+g})" if then != now else ""
        )


def _ability(model: Model, name: str, option: str) -> Any:
    if not hasattr(model.ranker, name):
        raise StoryreelError(
            f"the {model.method} method does not take {option}: leave it out, or choose another --method"
        )
    return getattr(model.ranker, name)


def _title(timeline: Timeline) -> str:
    return timeline.events[-1].score or timeline.name


def _extent(timeline: Timeline, episodes: Sequence[Episode]) -> list[Span]:
    """With no video, a period reaches as far as its nominal length, its events and their windows."""
    nominal = dict(enumerate(() if timeline.on_video_clock else timeline.domain.periods, 1))
    spans = [Span(event.period, event.time, event.latest) for event in timeline.events]
    if not timeline.domain.spoken:
        spans += [span for episode in episodes for window in episode.windows[-1:] for span in window.spans]
    extent: dict[int, Span] = {}
    for period, start, end in spans:
        known = extent.get(period) or Span(period, 0.0, nominal.get(period, 0.0))
        extent[period] = Span(
            period, 0.0 if timeline.on_video_clock else min(known.start, start), max(known.end, end)
        )
    return list(extent.values())
