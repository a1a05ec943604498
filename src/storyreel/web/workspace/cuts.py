"""The reel that a viewer's taste and marks give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from storyreel.core.errors import ModelUnavailableError, StoryreelError
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.time import Span
from storyreel.pipeline.story import Story
from storyreel.web.workspace.marks import Mark, excluded_spans, kept_spans, overlaps


@dataclass(frozen=True)
class Cut:
    story: Story
    profile: Profile
    marks: dict[str, Mark]
    """By id, in event time."""
    plan: Plan
    problem: str = ""
    """Why the plan has no clips."""
    lacks_model: bool = False
    """A download failed or was declined, and may be tried again."""

    @classmethod
    def of(cls, story: Story, profile: Profile, marks: dict[str, Mark], effects: dict[str, str]) -> "Cut":
        """Return the cut. Choices that leave nothing to show give one that has a problem."""
        try:
            plan, problem = _plan(story, profile, marks, is_final=False), ""
            lacks_model = story.valuation(profile, plan.length or story.default_length).lacks_model
        except StoryreelError as error:
            plan, problem = replace(story.template, length=profile.length or story.default_length), str(error)
            lacks_model = isinstance(error, ModelUnavailableError)
        lacks_model |= bool(story.timeline.unavailable)
        return cls(story, profile, marks, replace(plan, effects=effects), problem, lacks_model)

    def final(self) -> Plan:
        """Return the plan with its edges moved as the command moves them, which opens the video."""
        return replace(_plan(self.story, self.profile, self.marks, is_final=True), effects=self.plan.effects)

    def keep_at(self, span: Span) -> str | None:
        """Return the id of the keep that overlaps this span, or None."""
        return _keep_at(self.marks, span)


def _plan(story: Story, profile: Profile, marks: dict[str, Mark], is_final: bool) -> Plan:
    kept, excluded = kept_spans(marks.values()), excluded_spans(list(marks.values()))
    plan = story.plan(profile, keep=kept, drop=excluded, snap=is_final, to_frames=is_final)
    clips = (part for clip in plan.clips for part in _parted(clip, kept, story))
    return replace(plan, clips=tuple(_as_marked(clip, marks) for clip in clips))


def _keep_at(marks: dict[str, Mark], span: Span) -> str | None:
    return next((id for id, mark in marks.items() if mark.kind == "keep" and overlaps(mark.span, span)), None)


def _parted(clip: Clip, kept: list[Span], story: Story) -> Iterator[Clip]:
    """Keeps that touch are planned as one span, but stay the viewer's separate clips."""
    starts = [span.start for span in kept if overlaps(span, clip.span)][1:]
    if not starts:
        yield clip
        return
    for start, end in pairwise([clip.start, *starts, clip.end]):
        span = Span(clip.period, start, end)
        part = Clip(*span, events=story.timeline.within(span), score=story.timeline.score_before(span))
        part = replace(part, reason=story.valuer.reason(span, [], Profile()))
        yield from story.recording.place([part]) or [part]


def _as_marked(clip: Clip, marks: dict[str, Mark]) -> Clip:
    if not (id := _keep_at(marks, clip.span)):
        return clip
    mark = marks[id]
    crop = () if mark.crop is None else ((clip.video_start or 0.0, mark.crop),)
    return replace(clip, reason=mark.reason or clip.reason, crop=crop)
