"""All that stays the same while a viewer steers."""

from dataclasses import asdict

from storyreel.core.coverage import inside_cut
from storyreel.core.episode import key_event
from storyreel.core.profile import Profile
from storyreel.core.time import format_seconds
from storyreel.core.wording import describe
from storyreel.domains import bundled_names, load_domain
from storyreel.pipeline.options import SPECS
from storyreel.web.views import View
from storyreel.web.views.events import class_views, event_views
from storyreel.web.workspace.analysis import Analysis
from storyreel.web.workspace.choices import Choices, choices
from storyreel.web.workspace.session import Session
from storyreel.web.workspace.videos import VideoFile

MISFIT = 0.7
"""The share of a feed's events that, outside the video, is more than one half that was not filmed."""


def recording_view(session: Session, analysis: Analysis) -> View:
    project, story, timeline = session.project, analysis.story, analysis.timeline
    films = [VideoFile.of(session.folder, name) for name in project.videos]
    videos, domain = [str(film.source.path) for film in films], timeline.domain
    has_clock = not timeline.on_video_clock
    counts_down = (
        has_clock and domain.clock_counts == "down" and all(event.played is None for event in timeline.events)
    )
    has = {"": True, "feed": domain.ranker != "scenes", "video": bool(videos), "both": False}
    return {
        "stamp": analysis.stamp,
        "basis": analysis.found.stamp,
        "needs": analysis.needs,
        "title": story.template.title if story else timeline.name,
        "kind": domain.noun,
        "domain": domain.name,
        "domains": domain_views(),
        "has_feed": bool(project.feed),
        "is_tagged": project.is_tagged,
        "is_spoken": domain.ranker == "speech",
        "style": story.template.style if story else "",
        "styles": domain.styles,
        "troubles": _troubles(session, analysis, films),
        "films": list(map(film_view, films)),
        "kickoffs": _kickoffs(analysis, videos) if has_clock and videos else [],
        "periods": [
            {
                **span._asdict(),
                "name": domain.period_name(span.period) if has_clock else "",
                "clock": domain.period_start(span.period) if has_clock else 0.0,
                "counts_from": domain.period_length(span.period) if counts_down else None,
            }
            for span in analysis.chart.periods
        ],
        "placements": [
            {**place.span._asdict(), "film": videos.index(place.video), "offset": place.offset}
            for place in analysis.found.recording.placements
        ],
        "events": event_views(analysis),
        "classes": class_views(timeline),
        "usual_curve": _usual_curve(analysis),
        "choices": asdict(choices(story) if story else Choices()),
        "options": [
            {"name": name, **spec._asdict(), "names": list(spec.names())}
            for name, spec in SPECS.items()
            if has[spec.needs]
        ],
    }


def domain_views() -> list[View]:
    """Return what a recording can be said to be."""
    domains = map(load_domain, bundled_names())
    return [{"name": each.name, "noun": each.noun, "is_sport": each.ranker == "events"} for each in domains]


def film_view(film: VideoFile) -> View:
    source = film.source
    return {
        "name": source.path.name,
        "seconds": source.duration,
        "has_picture": source.has_video,
        "size": source.size,
        "tracks": len(source.tracks),
        "stamp": film.stamp,
        "plays": film.media_type is not None,
        "has_proxy": film.proxy.exists(),
    }


def _usual_curve(analysis: Analysis) -> list[float]:
    if not (story := analysis.story):
        return []
    return analysis.chart.curve(story.valuation(Profile(), story.default_length), story.valuer.must_keep)


def _troubles(session: Session, analysis: Analysis, films: list[VideoFile]) -> list[str]:
    """Signs that the files are not the ones that were meant."""
    troubles = [
        f"{film.source.path.name} is incomplete: it stops at {format_seconds(film.source.duration)} of "
        f"{format_seconds(promised)}. Copy or download it again."
        for film in films
        if (promised := film.promised)
    ]
    if films and session.project.feed and analysis.story:
        events = analysis.found.timeline.events
        outside = inside_cut(events, analysis.found.recording.spans).count(False)
        if outside > MISFIT * len(events):
            troubles.append(
                f"{session.project.feed} does not fit this video: {outside} of its {len(events)} events lie "
                "outside it. Check that both are of the same recording."
            )
    return troubles


def _kickoffs(analysis: Analysis, videos: list[str]) -> list[View]:
    """Each period with its anchor, and an event by which to check it."""
    found, views = analysis.found, []
    timeline, placed = found.timeline, found.recording.placements if found.story else []
    anchors = {place.span.period: (videos.index(place.video) + 1, place.offset) for place in placed[::-1]}
    anchors |= {
        period: at if isinstance(at, tuple) else (1, at) for period, at in found.options.anchors.items()
    }
    for period in sorted({event.period for event in timeline.events}):
        check = key_event(timeline.domain, [event for event in timeline.events if event.period == period])
        start, end = (check.logged or check.possible)[1:]
        views.append(
            {
                "period": period,
                "name": timeline.domain.period_name(period),
                "anchor": anchors.get(period),
                "check": {"time": start, "within": end - start, "label": f"{check.clock} {describe(check)}"},
            }
        )
    return views
