"""Valuing the context groups of a timeline's events."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np

from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.must_keep import Standing, must_keep
from storyreel.core.observation import TRANSITION
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress
from storyreel.core.remedies import option
from storyreel.core.theme import Theme
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.grouping.links import all_causes
from storyreel.model import Model
from storyreel.pipeline import shortfalls
from storyreel.pipeline.options import Options
from storyreel.pipeline.reasons import Reasons
from storyreel.pipeline.valuers.base import Valuation, Valuer
from storyreel.pipeline.valuers.followed import Followed
from storyreel.pipeline.valuers.needs import EventNeeds, refused_spans
from storyreel.pipeline.valuers.pictures import PictureSearch
from storyreel.ranking.base import Biasable, ReportsOmissions, Styleable
from storyreel.ranking.replays import as_one_camera, with_replays
from storyreel.ranking.touches import Touches
from storyreel.selection import Candidates
from storyreel.selection.bounds import Bounds
from storyreel.taste.index import EventIndex
from storyreel.taste.weights import EpisodeEvents, Taste, Wish
from storyreel.video.recording import Recording

PICTURED = 2.0
"""An episode that its pictures weigh this much shows what the viewer asked for."""


class EventValuer(Valuer):
    def __init__(
        self, index: EventIndex, model: Model, recording: Recording, options: Options, progress: Progress
    ) -> None:
        self._index, self._timeline = index, index.timeline
        self._recording, self._options = recording, options
        domain = self._timeline.domain
        _check(options, index, model)
        ranker = model.ranker
        if isinstance(ranker, Styleable) and options.style:
            ranker = ranker.styled(options.style)
        self._model = replace(model, ranker=ranker)
        self._is_exhaustive = isinstance(ranker, Styleable) and ranker.is_exhaustive
        self._biasable = ranker if isinstance(ranker, Biasable) else None
        self.must_keep = domain if ranker.honours_must_keep else None
        self._followed = Followed(index, options.followed)
        self.fills_length = not self._followed.has_people and not self._is_exhaustive
        self.pads = not self.must_keep
        searches = domain.search_pictures and recording.sources
        self._pictures = PictureSearch(recording, self._timeline, options, progress) if searches else None
        self._candidates = lru_cache(maxsize=16)(self._make_candidates)
        self._taste = lru_cache(maxsize=16)(self._make_taste)

    def valuation(self, profile: Profile, length: float) -> Valuation:
        taste = weighing = self._taste(profile)
        by_bias = self._options.personalise == "bias"
        biases = by_bias or (self._biasable and self._biasable.ranks_by_profile and profile.events)
        bias = profile if biases else None
        candidates, members, needs = self._candidates(self._model.ranking_length(length), bias)
        if by_bias:
            # The thesis keeps the weight on scoring under either way of personalising (6.5).
            domain = self._timeline.domain
            first = tuple(
                label for label in profile.events[:1] if domain.classify(label)[0] in domain.scoring
            )
            weighing = self._taste(Profile(events=first, prefer=profile.prefer, avoid=profile.avoid))
        weights = weighing.episode_weights(members, published=not self.must_keep)
        notes = [*taste.notes, *self._followed.notes]
        prefer, avoid = (
            [p for p in phrases if p in taste.unmatched] for phrases in (profile.prefer, profile.avoid)
        )
        if (prefer or avoid) and self._pictures:
            by_pictures, remarks = self._pictures.weights(prefer, avoid, candidates.episodes)
            weights, notes = weights * by_pictures, notes + remarks
        else:
            notes += [f'Nothing in the feed matches "{phrase}".' for phrase in (*prefer, *avoid)]
        refused, needed = self._refused(profile), self._needed(profile)
        table = candidates.without(refused_spans(self._timeline, refused, needed if self.must_keep else ()))
        if not self.must_keep:
            return Valuation(table, weights, notes, event_rows=needs.rows)
        wishes = self._wishes(profile)
        needed_rows = np.isin(np.arange(len(weights)), needs.rows_of(needed))
        essential, further = needs.in_order(needed, wishes, taste.event_weights, (weights > 0) | needed_rows)
        asked = np.logical_or.reduce([self._index.none, *(wish.events for wish in wishes)])
        dull = members.all_of(self._index.of_class(*self._timeline.domain.filler) & ~asked)
        if (prefer or avoid) and self._pictures:
            dull &= by_pictures < PICTURED
        if len(dull) and dull.all():
            dull, notes = ~dull, [*notes, "The feed holds only routine events, so those are shown."]
        return Valuation(table, weights, notes, essential, further, needed_rows, dull, needs.rows)

    def reason(self, span: Span, episodes: Sequence[Episode], profile: Profile) -> str:
        return Reasons(self._timeline, self._taste(profile), self._causes, self._followed.people).of(
            span, episodes
        )

    def themes(self) -> list[Theme]:
        events = self._timeline.events
        runs = ((name, list(run)) for name, run in groupby(events, lambda event: event.details.get("topic")))
        whole = max(events[-1].latest - events[0].time, 1.0)
        return [
            Theme(name, run[0].time, (run[-1].latest - run[0].time) / whole, False)
            for name, run in runs
            if name
        ]

    def usable_seconds(self) -> float:
        return self.valuation(Profile(), self._timeline.domain.default_length).candidates.bounds.seconds

    def natural_length(self) -> float | None:
        if not self._is_exhaustive:
            return None
        return math.ceil(
            self.valuation(Profile(), self._timeline.domain.default_length).candidates.most_seconds
        )

    def utility(self, events: Iterable[Event], profile: Profile) -> float:
        return self._taste(profile).utility(events)

    def appraise(self, plan: Plan, profile: Profile, valuation: Valuation) -> Plan:
        domain, model = self._timeline.domain, self._model
        shown = dict.fromkeys(event for clip in plan.clips for event in clip.events)
        needed, refused = self._needed(profile), self._refused(profile)
        notes = list(plan.notes)
        lacking = self._without_causes([event for event in needed if event not in shown])
        notes += shortfalls.missing(domain, lacking, valuation, plan.length or 0.0)
        if self._reports_omissions:
            settled = {event.index for event in (*refused, *shown)}
            left_out = [event for event in self._followed.events if event.index not in settled]
            notes += self._reports_omissions.omissions(left_out, valuation.can_show)
        notes += shortfalls.unmet(self._wishes(profile), shown, refused, self._timeline, valuation)
        notes += shortfalls.refusals(domain, refused, shown)
        return replace(
            plan,
            utility=self.utility(shown, profile),
            coherence=model.chain.coherence([self._in_model_classes[e.index] for e in shown], model.domain),
            notes=tuple(notes),
        )

    def _without_causes(self, events: Sequence[Event]) -> list[Event]:
        """A scored penalty is named once, as its goal."""
        causes = {cause for event in events for cause in self._causes.get(event, ())}
        return [event for event in events if event not in causes]

    def _wishes(self, profile: Profile) -> list[Wish]:
        return [*self._followed.wishes, *self._taste(profile).wishes]

    def _refused(self, profile: Profile) -> dict[Event, None]:
        """What the viewer avoids. Must-keep events that are cause and effect go together."""
        events, need = self._timeline.events, self._timeline.domain.need
        avoided = dict.fromkeys(events[at] for at in np.flatnonzero(self._taste(profile).event_weights == 0))
        pairs = ((cause, effect) for effect in self._must_keep for cause in self._causes.get(effect, ()))
        linked = [pair for pair in pairs if avoided and need(pair[0]) and not avoided.keys().isdisjoint(pair)]
        return avoided | dict.fromkeys(event for pair in linked for event in pair)

    def _needed(self, profile: Profile) -> dict[Event, Standing]:
        refused = self._refused(profile)
        return {event: standing for event, standing in self._must_keep.items() if event not in refused}

    def _make_taste(self, profile: Profile) -> Taste:
        return Taste(self._index, profile, None if self._biasable else self._options.plotline)

    def _make_candidates(
        self, length: float, bias: Profile | None
    ) -> tuple[Candidates, EpisodeEvents, EventNeeds]:
        timeline, model, plotline = self._timeline, self._model, self._options.plotline
        if (bias or plotline) and self._biasable:
            model = replace(
                model, ranker=self._biasable.biased(timeline.domain, bias, plotline, timeline.teams)
            )
        episodes = with_replays(model.episodes(timeline, length), timeline.observations, timeline.domain)
        if self.must_keep and self._is_one_camera:
            episodes = list(map(as_one_camera, episodes))
        if self._options.only:
            episodes = self._followed.episodes(episodes)
        elif self.must_keep:
            episodes += Touches(timeline, episodes).notable()
        spans, rules = self._recording.spans or _extent(timeline, episodes), self.must_keep
        bounds = Bounds(spans, rules.join_gap, rules.length_tolerance) if rules else Bounds(spans)
        return Candidates(episodes, bounds), EpisodeEvents(episodes), EventNeeds(timeline, episodes)

    @cached_property
    def _is_one_camera(self) -> bool:
        """A broadcast has a wipe or a dissolve after some of its big moments."""
        seen = {one.kind for one in self._timeline.observations}
        return (
            "replays" in self._timeline.domain.detectors
            and self._recording.has_picture
            and TRANSITION not in seen
        )

    @cached_property
    def _reports_omissions(self) -> ReportsOmissions | None:
        ranker = self._model.ranker
        return ranker if isinstance(ranker, ReportsOmissions) else None

    @cached_property
    def _must_keep(self) -> dict[Event, Standing]:
        followed = set(self._followed.events)
        return {event: standing for event, standing in must_keep(self._timeline).items() if event in followed}

    @cached_property
    def _causes(self) -> dict[Event, list[Event]]:
        return all_causes(self._timeline)

    @cached_property
    def _in_model_classes(self) -> tuple[Event, ...]:
        return self._model.in_own_classes(self._timeline).events


def _check(options: Options, index: EventIndex, model: Model) -> None:
    domain = index.domain
    if options.plotline and options.plotline not in domain.plotlines:
        known = " or ".join(domain.plotlines) or "none; add a [plotlines] table to its file"
        raise StoryreelError(f"there is no plotline {options.plotline!r}: {domain.name} has {known}")
    if options.style and options.style not in domain.styles:
        known = " or ".join(domain.styles) or "none, as styles are for transcripts"
        raise StoryreelError(f"{option('style', options.style)} does not apply: {domain.name} has {known}")
    for name, ability in (("style", Styleable), ("personalise", Biasable)):
        if name in options.given and not isinstance(model.ranker, ability):
            raise StoryreelError(
                f"the {model.method} method does not take {option(name, options.given[name])}: "
                f"leave it out, or choose another {option('method')}"
            )


def _extent(timeline: Timeline, episodes: Sequence[Episode]) -> list[Span]:
    """With no video, a period reaches as far as its nominal length, its events and their windows."""
    nominal = dict(enumerate(() if timeline.on_video_clock else timeline.domain.periods, 1))
    spans = [Span(event.period, event.time, event.latest) for event in timeline.events]
    if timeline.domain.padded:
        spans += [span for episode in episodes for window in episode.windows[-1:] for span in window.spans]
    extent: dict[int, Span] = {}
    for period, start, end in spans:
        known = extent.get(period) or Span(period, 0.0, nominal.get(period, 0.0))
        extent[period] = Span(
            period, 0.0 if timeline.on_video_clock else min(known.start, start), max(known.end, end)
        )
    return list(extent.values())
