"""One viewer's reel."""

from storyreel.core.episode import key_event
from storyreel.core.plan import Clip
from storyreel.core.profile import Profile
from storyreel.core.time import Span, format_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe
from storyreel.exports.summary import score_figures
from storyreel.web.views import View
from storyreel.web.views.finish import finish_view
from storyreel.web.workspace.choices import learned_likes
from storyreel.web.workspace.cuts import Cut
from storyreel.web.workspace.session import Session, Work

TASTE = ("length", "team", "players", "events", "prefer", "avoid")


def cut_view(session: Session, work: Work) -> View:
    cut = work.reel
    story, plan, profile = cut.story, cut.plan, cut.profile
    # A taste that cannot be met still needs a page on which to change it.
    seen = Profile() if cut.problem else profile
    valuation = story.valuation(seen, plan.length or story.default_length)
    more, less = learned_likes(story, valuation, seen)
    videos = [str(session.folder.path(name)) for name in session.project.videos]
    return {
        "taste": {name: getattr(profile, name) for name in TASTE} | {"length": profile.length or plan.length},
        "has_own_taste": work.state.viewer != work.state.profile,
        "seconds": plan.seconds,
        "clips": [_clip(clip, cut, videos) for clip in plan.clips],
        "finish": finish_view(plan) if videos else None,
        "dropped": [
            {
                **mark.span._asdict(),
                "mark": id,
                "reason": mark.reason or _subject(mark.span, story.timeline),
                "when": _when(mark.span, story.timeline),
            }
            for id, mark in cut.marks.items()
            if mark.kind == "drop"
        ],
        "curve": work.analysis.chart.curve(valuation, story.valuer.must_keep),
        "one_more_minute": plan.one_more_minute.partition(" (utility")[0],
        "notes": [session.folder.plain(note) for note in plan.notes],
        "lacks_model": cut.lacks_model,
        "problem": session.folder.plain(cut.problem),
        "learned": {"verdicts": len(profile.feedback), "more": more, "less": less},
    }


def _clip(clip: Clip, cut: Cut, videos: list[str]) -> View:
    timeline = cut.story.timeline
    point = key_event(timeline.domain, clip.events) if clip.events else None
    return {
        **clip.span._asdict(),
        "film": videos.index(clip.video) if clip.video else None,
        "video_start": clip.video_start,
        "video_end": clip.video_end,
        "moment": point.middle if point else (clip.start + clip.end) / 2,
        "when": _when(clip.span, timeline),
        "score": score_figures(clip),
        "reason": clip.reason,
        "words": _words(clip.span, timeline) if timeline.domain.quoted else [],
        "mark": cut.keep_at(clip.span),
        "crop": clip.crop[0][1] if clip.crop else None,
    }


def _words(span: Span, timeline: Timeline) -> list[list[str]]:
    """Each turn that is heard in the span, as its speaker and its words."""
    said = timeline.within(span) or [
        event for event in timeline.events if event.time < span.end and span.start < event.latest
    ]
    turns: list[list[str]] = []
    for event in (event for event in said if event.text):
        if turns and turns[-1][0] == (event.player or ""):
            turns[-1][1] += f" {event.text}"
        else:
            turns.append([event.player or "", event.text])
    return turns


def _subject(span: Span, timeline: Timeline) -> str:
    events = timeline.within(span)
    return describe(key_event(timeline.domain, events)) if events else ""


def _when(span: Span, timeline: Timeline) -> str:
    if timeline.on_video_clock:
        return format_seconds(span.start)
    events = timeline.within(span)
    return (
        key_event(timeline.domain, events).clock if events else timeline.domain.clock(span.period, span.start)
    )
