"""A session as plain data for the page. Times in a clip are event times unless they say `video`."""

from dataclasses import asdict
from typing import Any

from storyreel.core.episode import key_event
from storyreel.core.plan import Clip
from storyreel.core.profile import Profile
from storyreel.core.time import Span, format_seconds
from storyreel.core.timeline import Timeline
from storyreel.core.wording import describe
from storyreel.exports.summary import clip_rows
from storyreel.feeds import read_feed
from storyreel.pipeline.options import SPECS
from storyreel.timeline.anchors import KickoffNeeded
from storyreel.web.workspace.chart import notable_events
from storyreel.web.workspace.choices import choices, lessons
from storyreel.web.workspace.session import Cut, Session
from storyreel.web.workspace.videos import VideoFile

View = dict[str, Any]
TASTE = ("length", "team", "players", "events", "prefer", "avoid")


def opening_view(session: Session, settings: dict[str, Any]) -> View:
    """The recording and its cut; or, where it cannot be laid over its video, a request for kick-offs."""
    try:
        cut = session.set_up(**settings)
    except KickoffNeeded:
        return {"recording": _kickoff_view(session), "cut": None}
    viewers = {cut.viewer: cut.profile.name} | session.viewers.names()
    return {"recording": _recording_view(session), "cut": cut_view(session, cut), "viewers": viewers}


def _recording_view(session: Session) -> View:
    """All that stays the same while the viewer steers."""
    story, timeline, chart = session.story, session.story.timeline, session.chart
    videos = [str(video) for video in session.videos]
    placements = story.recording.placements
    timed = None if timeline.on_video_clock else timeline
    anchors = {place.span.period: (videos.index(place.video) + 1, place.offset) for place in placements[::-1]}
    return {
        "title": story.template.title,
        "kind": timeline.domain.noun,
        "style": story.template.style,
        "films": _films(session),
        "kickoffs": _kickoffs(timed, anchors | _anchors(session)) if timed and videos else [],
        "periods": [
            {
                **span._asdict(),
                "name": timed.domain.period_name(span.period) if timed else "",
                "clock": timed.domain.period_start(span.period) if timed else 0.0,
            }
            for span in chart.periods
        ],
        "placements": [
            {**place.span._asdict(), "film": videos.index(place.video), "offset": place.offset}
            for place in placements
        ],
        "events": _events(timeline),
        "usual_curve": chart.curve(story.valuation(Profile(), story.default_length), story.valuer.must_keep),
        "choices": asdict(choices(story)),
        "options": _options(session),
    }


def _kickoff_view(session: Session) -> View:
    """What is needed to ask for kick-offs, while there is no story yet."""
    timeline = read_feed(session.folder.file(session.project.feed or ""), session.options.domain)
    return {
        "title": timeline.name,
        "films": _films(session),
        "kickoffs": _kickoffs(timeline, _anchors(session)),
    }


def cut_view(session: Session, cut: Cut) -> View:
    story, plan, profile = session.story, cut.plan, cut.profile
    # A taste that cannot be met still needs a page on which to change it.
    seen = Profile() if cut.problem else profile
    valuation = story.valuation(seen, story.length_for(profile, None))
    more, less = lessons(story, valuation, seen)
    videos, timeline = [str(video) for video in session.videos], session.story.timeline
    headings, rows = clip_rows(plan) if plan.clips else ([], [])
    return {
        "viewer": cut.viewer,
        "viewer_name": profile.name,
        "profile_file": session.folder.name_of(session.viewers.path(cut.viewer)),
        "taste": {name: getattr(profile, name) for name in TASTE} | {"length": profile.length or plan.length},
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
        "curve": session.chart.curve(valuation, story.valuer.must_keep),
        "one_more_minute": plan.one_more_minute,
        "notes": [session.folder.plain(note) for note in plan.notes],
        "problem": session.folder.plain(cut.problem),
        "learned": {"verdicts": len(profile.feedback), "more": more, "less": less},
        "can_undo": bool(cut.draft.log),
        "can_redo": bool(cut.draft.undone),
        "digest": cut.digest,
    }


def film_view(film: VideoFile) -> View:
    return {
        "name": film.source.path.name,
        "seconds": film.source.duration,
        "has_picture": film.source.has_video,
        "stamp": film.stamp,
        "plays": film.media_type is not None,
        "has_proxy": film.proxy.exists(),
    }


def _options(session: Session) -> list[View]:
    """Those that can apply to this recording, but for the kick-offs, which have a page of their own."""
    project = session.project
    has = {"": True, "feed": bool(session.story.timeline.events), "video": bool(project.videos)}
    return [
        {"name": name, **spec._asdict(), "names": list(spec.names()), "value": project.options.get(name)}
        for name, spec in SPECS.items()
        if name != "kickoff" and has[spec.needs]
    ]


def _anchors(session: Session) -> dict[int, tuple[int, float]]:
    anchors = session.options.anchors.items()
    return {period: anchor if isinstance(anchor, tuple) else (1, anchor) for period, anchor in anchors}


def _films(session: Session) -> list[View]:
    return [film_view(VideoFile.of(session.folder, name)) for name in session.project.videos]


def _kickoffs(timeline: Timeline, anchors: dict[int, tuple[int, float]]) -> list[View]:
    """Each period with its anchor, and an event by which to check it."""
    views = []
    for period in sorted({event.period for event in timeline.events}):
        check = key_event(timeline.domain, [event for event in timeline.events if event.period == period])
        views.append(
            {
                "period": period,
                "name": timeline.domain.period_name(period),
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
            "scores": bool(timeline.domain.points(event.type)) and not event.is_suspected,
            "needed": timeline.domain.need(event) > 0,
        }
        for event in notable_events(timeline)
    ]


def _clip(clip: Clip, row: dict[str, str], videos: list[str], timeline: Timeline) -> View:
    point = key_event(timeline.domain, clip.events) if clip.events else None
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


def _when(span: Span, timeline: Timeline) -> str:
    if timeline.on_video_clock:
        return format_seconds(span.start)
    events = timeline.within(span)
    return (
        key_event(timeline.domain, events).clock if events else timeline.domain.clock(span.period, span.start)
    )
