"""A sitting as plain data for the page. Times in a clip are event times unless they say `video`."""

from dataclasses import asdict
from typing import Any

from storyreel.api.footage import KickoffNeeded
from storyreel.api.viewing.chart import notable_events, period_name
from storyreel.api.viewing.choices import choices, lessons
from storyreel.api.viewing.pictures import Film
from storyreel.api.viewing.sitting import Cut, Sitting
from storyreel.core.episode import key_event
from storyreel.core.plan import Clip
from storyreel.core.profile import Profile
from storyreel.core.time import Span, format_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe
from storyreel.exports.summary import clip_rows
from storyreel.feeds import read_feed

View = dict[str, Any]
TASTE = ("length", "team", "players", "events", "prefer", "avoid")


def opening_view(sitting: Sitting, settings: dict[str, Any]) -> View:
    """The recording and its cut; or, where it cannot be laid over its video, a request for kick-offs."""
    try:
        cut = sitting.set_up(**settings)
    except KickoffNeeded:
        return {"recording": _kickoff_view(sitting), "cut": None}
    viewers = {cut.viewer: cut.profile.name} | sitting.viewers.names()
    return {"recording": _recording_view(sitting), "cut": cut_view(sitting, cut), "viewers": viewers}


def _recording_view(sitting: Sitting) -> View:
    """All that stays the same while the viewer steers."""
    story, timeline, chart = sitting.story, sitting.timeline, sitting.chart
    videos = [str(video) for video in sitting.videos]
    placements = story.footage.placements if story.footage else []
    timed = timeline if timeline and not timeline.on_video_clock else None
    anchors = {place.span.period: (videos.index(place.video) + 1, place.offset) for place in placements[::-1]}
    return {
        "title": story.blank.title,
        "kind": "video" if not timeline else "meeting" if timeline.domain.spoken else "match",
        "style": story.blank.style,
        "films": _films(sitting),
        "kickoffs": _kickoffs(timed, anchors | sitting.project.kickoff) if timed and videos else [],
        "periods": [
            {
                **span._asdict(),
                "name": period_name(timed.domain, span.period) if timed else "",
                "clock": timed.domain.period_start(span.period) if timed else 0.0,
            }
            for span in chart.periods
        ],
        "placements": [
            {**place.span._asdict(), "film": videos.index(place.video), "offset": place.offset}
            for place in placements
        ],
        "events": _events(timeline) if timeline else [],
        "usual_curve": chart.curve(story.offer(Profile(), story.default_length), story.must_keep),
        "choices": asdict(choices(story, timeline)),
    }


def _kickoff_view(sitting: Sitting) -> View:
    """What is needed to ask for kick-offs, while there is no story yet."""
    timeline = read_feed(sitting.folder.file(sitting.project.feed or ""))
    return {
        "title": timeline.name,
        "films": _films(sitting),
        "kickoffs": _kickoffs(timeline, sitting.project.kickoff),
    }


def cut_view(sitting: Sitting, cut: Cut) -> View:
    story, plan, profile = sitting.story, cut.plan, cut.profile
    # A taste that cannot be met still needs a page on which to change it.
    seen = Profile() if cut.problem else profile
    offer = story.offer(seen, story.length_for(profile, None))
    more, less = lessons(story, offer, seen)
    videos, timeline = [str(video) for video in sitting.videos], sitting.timeline
    headings, rows = clip_rows(plan) if plan.clips else ([], [])
    return {
        "viewer": cut.viewer,
        "viewer_name": profile.name,
        "profile_file": sitting.folder.name_of(sitting.viewers.path(cut.viewer)),
        "taste": {name: getattr(profile, name) for name in TASTE},
        "seconds": plan.seconds,
        "clips": [
            _clip(clip, dict(zip(headings, row, strict=True)), videos, timeline)
            | {"kept": cut.draft.kept_at(clip.span) is not None}
            for clip, row in zip(plan.clips, rows, strict=True)
        ],
        "dropped": [
            {**mark.span._asdict(), "reason": mark.reason, "when": _when(mark.span, timeline)}
            for mark in cut.draft.marks
            if mark.kind == "drop"
        ],
        "curve": sitting.chart.curve(offer, story.must_keep),
        "one_more_minute": plan.one_more_minute,
        "notes": [sitting.folder.plain(note) for note in plan.notes],
        "problem": sitting.folder.plain(cut.problem),
        "learned": {"verdicts": len(profile.feedback), "more": more, "less": less},
        "can_undo": bool(cut.draft.log),
        "can_redo": bool(cut.draft.undone),
        "digest": cut.digest,
    }


def film_view(film: Film) -> View:
    return {
        "name": film.source.path.name,
        "seconds": film.source.duration,
        "has_picture": film.source.has_video,
        "stamp": film.stamp,
        "plays": film.media_type is not None,
        "has_proxy": film.proxy.exists(),
    }


def _films(sitting: Sitting) -> list[View]:
    return [film_view(Film.of(sitting.folder, name)) for name in sitting.project.videos]


def _kickoffs(timeline: Timeline, anchors: dict[int, tuple[int, float]]) -> list[View]:
    """Each period with its anchor, and an event by which to check it."""
    views = []
    for period in sorted({event.period for event in timeline.events}):
        check = key_event(timeline.domain, [event for event in timeline.events if event.period == period])
        views.append(
            {
                "period": period,
                "name": period_name(timeline.domain, period),
                "anchor": anchors.get(period),
                "check": {"time": check.middle, "label": f"{check.clock} {describe(check)}"},
            }
        )
    return views


def _events(timeline: Timeline) -> list[View]:
    return [
        {
            "period": event.period,
            "time": event.middle,
            "label": f"{event.clock} {describe(event)}",
            "side": timeline.teams.index(event.team) if event.team in timeline.teams[:2] else None,
            "scores": timeline.domain.is_a(event.type, *timeline.domain.scoring),
            "needed": timeline.domain.tier(event.type) > 0,
        }
        for event in notable_events(timeline)
    ]


def _clip(clip: Clip, row: dict[str, str], videos: list[str], timeline: Timeline | None) -> View:
    point = key_event(timeline.domain, clip.events) if timeline and clip.events else None
    return {
        **clip.span._asdict(),
        "film": videos.index(clip.video) if clip.video else None,
        "video_start": clip.video_start,
        "video_end": clip.video_end,
        "moment": point.middle if point else (clip.start + clip.end) / 2,
        "when": _when(clip.span, timeline),
        "score": row.get("Score", ""),
        "reason": clip.reason,
    }


def _when(span: Span, timeline: Timeline | None) -> str:
    if not timeline or timeline.on_video_clock:
        return format_seconds(span.start)
    events = timeline.within(span)
    return (
        key_event(timeline.domain, events).clock if events else timeline.domain.clock(span.period, span.start)
    )
