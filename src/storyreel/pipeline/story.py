"""A recording that has been analysed, and the road from there to one viewer's plan."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.core.time import Span, format_seconds, intersect, merge_spans, parse_length, total_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import listed
from storyreel.model import Model
from storyreel.pipeline.models import AnyModel
from storyreel.pipeline.options import Options
from storyreel.pipeline.valuers.base import Valuation, Valuer
from storyreel.pipeline.valuers.events import EventValuer
from storyreel.selection import Candidates, Selection
from storyreel.taste.feedback import FeedbackModel
from storyreel.taste.index import EventIndex
from storyreel.video.recording import Recording

if TYPE_CHECKING:
    from storyreel.pipeline.snapping import EdgeSnapper

OUTLOOK = 60.0
NAMED_IN_OUTLOOK = 3
SHORTEST_DEFAULT = 10.0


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
        valuation = self.valuation(profile, seconds)
        candidates, kept = valuation.candidates, merge_spans(keep)
        if total_seconds(kept) > seconds + 1e-6:
            raise StoryreelError(
                "the clips that you kept are longer than the reel: make it longer, or let one go"
            )
        if kept or drop:
            candidates = candidates.without((*kept, *drop))

        def choose(seconds: float, stretch: bool) -> list[Clip]:
            room = max(seconds - total_seconds(kept), 0.0)
            found = candidates.choose(room, valuation.weights, valuation.favour, stretch)
            return self._clips(
                Selection(merge_spans([*found.spans, *kept]), found.chosen), valuation, profile
            )

        clips = choose(seconds, self.valuer.fills_length)
        if not clips:
            raise StoryreelError(_nothing_fits(candidates.episodes, valuation.weights, seconds))
        if self.recording.sources:
            clips = self.recording.place(clips)
            if to_frames:
                clips = self._snapper.snap(
                    clips, seconds, snap and self.timeline.domain.snap_edges and not kept
                )
        notes = [*self.template.notes, *valuation.notes]
        if seconds > valuation.candidates.bounds.seconds and self.valuer.fills_length:
            whole = format_seconds(valuation.candidates.bounds.seconds)
            notes.append(f"There is only {whole} of the {format_seconds(seconds)} asked: this is all of it.")
        plan = replace(
            self.template, clips=tuple(clips), viewer=profile.name, length=seconds, notes=tuple(notes)
        )
        if outlook:
            plan = replace(
                plan, one_more_minute=self._outlook(plan, choose(seconds + OUTLOOK, False), profile)
            )
        return self.valuer.appraise(plan, profile)

    def length_for(self, profile: Profile, length: float | str | None) -> float:
        """Return the seconds that a reel may last."""
        return parse_length(length) if length is not None else profile.length or self.default_length

    @cached_property
    def default_length(self) -> float:
        domain = self.timeline.domain
        if domain.default_share is None:
            return self.valuer.natural_length() or domain.default_length
        share = round(domain.default_share * self.valuer.usable_seconds())
        return min(max(share, SHORTEST_DEFAULT), domain.default_length)

    def valuation(self, profile: Profile, length: float) -> Valuation:
        """Return what there is to choose from, weighed by the profile and by what its feedback teaches."""
        valuation = self.valuer.valuation(profile, length)
        if not profile.feedback:
            return valuation
        learned = self.feedback_model(valuation.candidates).weights(profile.feedback)
        return replace(valuation, weights=valuation.weights * learned)

    def _valuer(self, model: AnyModel, progress: Progress) -> Valuer:
        if isinstance(model, Model):
            return EventValuer(self.index, model, self.recording, self.options, progress)
        from storyreel.pipeline.valuers.scenes import SceneValuer

        return SceneValuer(self.timeline, model, self.options, progress)

    def _make_feedback_model(self, candidates: Candidates) -> FeedbackModel:
        return FeedbackModel(candidates.episodes, self.timeline)

    @cached_property
    def _snapper(self) -> "EdgeSnapper":
        from storyreel.pipeline.snapping import EdgeSnapper

        return EdgeSnapper(self.recording, self.timeline.domain)

    def _clips(self, selection: Selection, valuation: Valuation, profile: Profile) -> list[Clip]:
        behind = _episodes_by_clip(selection, valuation.candidates.episodes, valuation.weights)
        return [
            Clip(*span, reason=self.valuer.reason(span, episodes, profile), events=self.timeline.within(span))
            for span, episodes in zip(selection.spans, behind, strict=True)
        ]

    def _outlook(self, plan: Plan, longer: Sequence[Clip], profile: Profile) -> str:
        shown = [clip.span for clip in plan.clips]
        added = [clip.reason for clip in longer if not intersect([clip.span], shown)]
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


def _nothing_fits(episodes: Sequence[Episode], weights: Floats, length: float) -> str:
    wanted = [episode for episode, weight in zip(episodes, weights, strict=True) if weight > 0]
    shortest = min((window.seconds for episode in wanted for window in episode.windows), default=0.0)
    if (needed := max(shortest, SHORTEST_CLIP)) > length:
        return f"nothing fits in {length:g} s: the shortest clip needs {needed:g} s, so ask for a longer reel"
    return (
        "nothing to select: all is avoided, dropped or outside the video; "
        f"check {option('avoid')} and {option('kickoff')}"
    )
