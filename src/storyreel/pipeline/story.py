"""A recording that has been analysed, and the road from there to one viewer's plan."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from storyreel.core.arrays import Floats
from storyreel.core.coverage import shows
from storyreel.core.episode import Episode, key_event
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import CLOSE_TO_LENGTH, SHORTEST_CLIP
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.registry import load_part
from storyreel.core.remedies import option
from storyreel.core.time import Span, format_seconds, intersect, merge_spans, parse_length, total_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe, listed
from storyreel.model import Model
from storyreel.pipeline.models import AnyModel
from storyreel.pipeline.options import Options
from storyreel.pipeline.valuers.base import Valuation, Valuer
from storyreel.selection import Candidates, Selection
from storyreel.selection.bounds import Bounds
from storyreel.selection.needs import Floor
from storyreel.taste.feedback import FeedbackModel
from storyreel.taste.index import EventIndex
from storyreel.taste.negation import with_negations_avoided
from storyreel.taste.traits import TraitExtractor
from storyreel.video.recording import Recording

if TYPE_CHECKING:
    from storyreel.pipeline.snapping import EdgeSnapper

VALUERS = {
    "events": "storyreel.pipeline.valuers.events:EventValuer",
    "speech": "storyreel.pipeline.valuers.talk:TalkValuer",
}
OUTLOOK = 60.0
NAMED_IN_OUTLOOK = 3
SHORTEST_DEFAULT = 10.0
CLEARLY_LIKED = 2.0
"""Feedback that weighs an episode this much shows it, even if its class is filler."""


class Story:
    """All that is the same for every viewer. `plan` takes milliseconds, however often it is called."""

    def __init__(
        self,
        timeline: Timeline,
        model: AnyModel,
        recording: Recording | None = None,
        options: Options = Options(),
        progress: Progress = silent,
        sources: Sequence[str] = (),
    ) -> None:
        self.timeline, self.options = timeline, options
        self.recording = recording or Recording()
        self.index = EventIndex(timeline)
        self.valuer = self._valuer(model, progress)
        self.template = Plan(
            (),
            title=timeline.scores[-1].text or timeline.name,
            method=model.method,
            style=options.style or next(iter(timeline.domain.styles), Plan.style),
            notes=timeline.notes,
            audio_track=options.audio_track,
            on_video_clock=timeline.on_video_clock,
            sources=tuple(sources),
            effects=options.effects,
        )
        """What every plan of this story has in common."""
        self._traits = TraitExtractor(timeline)
        self._valued = lru_cache(maxsize=16)(self._value)
        self.feedback_model = lru_cache(maxsize=16)(self._make_feedback_model)

    def plan(
        self,
        profile: Profile | None = None,
        length: float | str | None = None,
        *,
        keep: Sequence[Span] = (),
        drop: Sequence[Span] = (),
        snap: bool = True,
        to_frames: bool = True,
        outlook: bool = True,
    ) -> Plan:
        """Return one viewer's reel.

        Args:
            profile: The viewer's taste. Without one the reel is neutral.
            length: Seconds, or a time such as "3m". By default the profile's, or else the domain's.
            keep: Spans that are in the reel as they are.
            drop: Spans of which no second is in the reel.
            snap: Move edges to shot changes and pauses, which decodes the video around them.
            to_frames: Put edges on frame boundaries. Without it the video is not opened.
            outlook: Work out what one more minute would add.
        """
        profile = profile or Profile()
        seconds = self.length_for(profile, length)
        profile, notes = with_negations_avoided(profile, self.timeline.domain)
        valuation, kept = self.valuation(profile, seconds), merge_spans(keep)
        if total_seconds(kept) > seconds + 1e-6:
            raise StoryreelError(
                "the clips that you kept are longer than the reel: make it longer, or let one go"
            )
        rest, taste = valuation.beside(kept, drop), profile.stated_taste

        def choose(seconds: float, stretch: bool) -> list[Clip]:
            found = rest.select(seconds)
            spans = (
                self._stretched(found.spans, rest.candidates.bounds, rest.room(seconds))
                if stretch
                else found.spans
            )
            return self._clips(Selection(merge_spans([*spans, *kept]), found.chosen), valuation, taste)

        # Clips are lengthened to reach a length that was asked for, but not a default that is out of reach.
        is_asked, whole = length is not None or profile.length, valuation.candidates.bounds.seconds
        may_stretch = is_asked or self.valuer.pads or not valuation.candidates.most_seconds < seconds < whole
        clips = choose(seconds, bool(self.valuer.fills_length and may_stretch))
        if not clips:
            raise StoryreelError(_nothing_fits(valuation, seconds))
        if self.recording.sources:
            clips = self.recording.place(clips)
            if to_frames:
                clips = self._snapper.snap(
                    clips, seconds, snap and self.timeline.domain.snap_edges, kept, drop
                )
        notes = [*self.template.notes, *notes, *valuation.notes]
        if seconds > whole and self.valuer.fills_length:
            asked = format_seconds(seconds)
            notes.append(f"There is only {format_seconds(whole)} of the {asked} asked: this is all of it.")
        elif sum(clip.seconds for clip in clips) < CLOSE_TO_LENGTH * seconds and not (
            length is None and self.valuer.natural_length()
        ):
            notes.append("The reel is shorter than asked, as nothing else worth showing fits.")
        clips = [replace(clip, score=self.timeline.score_before(clip.span)) for clip in clips]
        plan = replace(
            self.template, clips=tuple(clips), viewer=profile.name, length=seconds, notes=tuple(notes)
        )
        if outlook:
            plan = replace(plan, one_more_minute=self._outlook(plan, choose(seconds + OUTLOOK, False), taste))
        return self.valuer.appraise(plan, taste, rest)

    def length_for(self, profile: Profile, length: float | str | None) -> float:
        """Return the seconds that a reel may last. A default grows until all that is needed fits."""
        if length is not None:
            return parse_length(length)
        if profile.length:
            return profile.length
        return max(
            self.default_length, math.ceil(self.valuation(profile, self.default_length).needed_seconds())
        )

    @cached_property
    def default_length(self) -> float:
        domain = self.timeline.domain
        if domain.default_share is None:
            return self.valuer.natural_length() or domain.default_length
        share = round(domain.default_share * self.valuer.usable_seconds())
        return min(max(share, SHORTEST_DEFAULT), domain.default_length)

    def valuation(self, profile: Profile, length: float) -> Valuation:
        """Return what there is to choose from, weighed by the profile and by what its feedback teaches."""
        return self._valued(profile, length)

    def _value(self, profile: Profile, length: float) -> Valuation:
        profile, _ = with_negations_avoided(profile, self.timeline.domain)
        valuation = self.valuer.valuation(profile.stated_taste, length)
        if not profile.feedback:
            return valuation
        learned = self.feedback_model(valuation.candidates).weights(profile.feedback)
        filler = None if valuation.filler is None else valuation.filler & (learned < CLEARLY_LIKED)
        return replace(valuation, weights=valuation.weights * learned, filler=filler)

    def _stretched(self, spans: list[Span], bounds: Bounds, length: float) -> list[Span]:
        if length >= bounds.seconds:
            return list(bounds.spans)
        return (bounds if self.valuer.pads else bounds.around(spans)).stretch(spans, length)

    def _valuer(self, model: AnyModel, progress: Progress) -> Valuer:
        if isinstance(model, Model):
            kind = load_part(VALUERS, self.timeline.domain.ranker, "ranker")
            return kind(self.index, model, self.recording, self.options, progress)
        from storyreel.pipeline.valuers.scenes import SceneValuer

        return SceneValuer(self.timeline, model, self.recording, self.options, progress)

    def _make_feedback_model(self, candidates: Candidates) -> FeedbackModel:
        return FeedbackModel(candidates.episodes, self._traits)

    @cached_property
    def _snapper(self) -> "EdgeSnapper":
        from storyreel.pipeline.snapping import EdgeSnapper

        return EdgeSnapper(self.recording, self.timeline.domain, self.timeline.observations)

    def _clips(self, selection: Selection, valuation: Valuation, profile: Profile) -> list[Clip]:
        behind = _episodes_by_clip(selection, valuation.candidates.episodes, valuation.weights)
        return [
            Clip(*span, reason=self.valuer.reason(span, episodes, profile), events=self.timeline.within(span))
            for span, episodes in zip(selection.spans, behind, strict=True)
        ]

    def _outlook(self, plan: Plan, longer: Sequence[Clip], profile: Profile) -> str:
        shown, domain = [clip.span for clip in plan.clips], self.timeline.domain

        def news(clip: Clip) -> list[str]:
            unseen = [event for event in clip.events if not shows(shown, event)]
            if intersect([clip.span], shown):
                notable = [e for e in unseen if domain.need(e) or domain.is_a(e.type, *domain.chances)]
                return [describe(key_event(domain, notable))] if notable else []
            return [clip.reason] if unseen or not self.timeline.events else []

        added = list(dict.fromkeys(what for clip in longer for what in news(clip)))
        grows = sum(clip.seconds for clip in longer) > plan.seconds + 1
        now, then = (
            self.valuer.utility({event for clip in clips for event in clip.events}, profile)
            for clips in (plan.clips, longer)
        )
        what = listed(added, NAMED_IN_OUTLOOK) or (
            "longer views of the same moments" if grows else "nothing new"
        )
        return what + (f" (utility {then - now:+g})" if then != now else "")


def _episodes_by_clip(
    selection: Selection, episodes: Sequence[Episode], weights: Floats
) -> list[list[Episode]]:
    """For each selected span, the chosen episodes that put it there, the one that matters most first."""
    starts = [(span.period, span.start) for span in selection.spans]
    rows: list[list[int]] = [[] for _ in starts]
    for row in sorted(selection.chosen, key=lambda row: -episodes[row].priority * weights[row]):
        for span in selection.chosen[row]:
            rows[bisect_right(starts, (span.period, (span.start + span.end) / 2)) - 1].append(row)
    return [[episodes[row] for row in dict.fromkeys(inside)] for inside in rows]


def _nothing_fits(valuation: Valuation, length: float) -> str:
    table = valuation.candidates
    must_keep = (need for need in valuation.needs if need.is_must_keep)
    alone = [seconds for need in must_keep if (seconds := Floor(table, needs=[need]).seconds)]
    shortest = min(alone or table.seconds[valuation.values > 0].tolist(), default=0.0)
    if (needed := max(shortest, SHORTEST_CLIP)) <= length:
        return (
            "nothing to select: all that is worth showing is avoided, dropped or outside the video; "
            f"check {option('avoid')} and {option('kickoff')}"
        )
    everything = math.ceil(valuation.needed_seconds(must_keep_only=True))
    remedy = f", or {format_seconds(everything)} for all that must be shown" * (
        everything > math.ceil(needed)
    )
    return (
        f"nothing fits in {length:g} s that is worth showing: the shortest clip needs {math.ceil(needed)} s, "
        f"so ask for that{remedy}"
    )
