"""From files to a story, and from a story to a plan: the one road of `storyreel cut`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from storyreel.api.kickoff import Kickoff, parse_kickoff
from storyreel.api.story import Story
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.time import parse_length
from storyreel.files import require_file

File = str | Path


def cut(
    video: File | Sequence[File] | None = None,
    events: File | None = None,
    length: float | str | None = None,
    profile: File | Profile | None = None,
    prefer: str | Iterable[str] = (),
    avoid: str | Iterable[str] = (),
    kickoff: Kickoff | None = None,
    method: str | None = None,
    model: File | None = None,
    **options: Any,
) -> Plan:
    """One viewer's highlights of a video, a feed, or both. `options` are those of `analyse`."""
    viewer = _viewer(profile, prefer, avoid)
    seconds = None if length is None else parse_length(length)
    plan = analyse(video, events, kickoff=kickoff, method=method, model=model, **options).plan(
        viewer, seconds
    )
    if isinstance(profile, str | Path):
        return replace(plan, sources=(*plan.sources, str(Path(profile).absolute())))
    return plan


def analyse(
    video: File | Sequence[File] | None = None,
    events: File | None = None,
    *,
    kickoff: Kickoff | None = None,
    method: str | None = None,
    model: File | None = None,
    domain: File | Domain | None = None,
    mapping: File | None = None,
    lineup: File | None = None,
    results: File | None = None,
    squads: File | None = None,
    grouping: str | None = None,
    windows: str | None = None,
    plotline: str | None = None,
    style: str | None = None,
    only: str | None = None,
    personalise: str = "weights",
    encoder: File | None = None,
    audio_track: int | None = None,
    progress: Progress = silent,
) -> Story:
    """Do all that is the same for every viewer. `video` is one file, or a recording's files in order."""
    videos, feed = split_inputs(video, events)
    anchors = parse_kickoff(kickoff)
    story: Story
    if feed:
        from storyreel.api.event_story import Angle, EventStory
        from storyreel.api.reading import read_ranked

        timeline, fitted = read_ranked(
            feed, method, model, domain, mapping, lineup, results, squads, grouping, windows
        )
        footage = look = None
        if videos:
            from storyreel.api.footage import Footage
            from storyreel.api.looking import PictureLooker

            footage = Footage.tie(videos, timeline, anchors, progress)
            timeline = footage.listen(timeline, progress)
            look = None if timeline.domain.spoken else PictureLooker(footage, encoder, progress)
        story = EventStory(timeline, fitted, footage, Angle(plotline, style, only, personalise), look)
    else:
        from storyreel.api.video_story import VideoStory

        given: dict[str, object] = {
            "kickoff": anchors,
            "domain": domain,
            "mapping": mapping,
            "plotline": plotline,
            "style": style,
        }
        given |= {"only": only, "results": results, "method": method not in (None, "editor", "multiranker")}
        if option := next((name for name, value in given.items() if value), None):
            raise StoryreelError(f"--{option} needs a feed of events: add --events FEED, or leave it out")
        story = VideoStory.of(videos, encoder, model, progress)
    read = (*videos, feed, model, domain, mapping, lineup, results, squads)
    sources = tuple(
        str(Path(file).absolute()) for file in read if isinstance(file, str | Path) and Path(file).is_file()
    )
    story.blank = replace(story.blank, sources=sources, audio_track=audio_track)
    return story


def split_inputs(video: File | Sequence[File] | None, events: File | None) -> tuple[list[Path], Path | None]:
    """The videos and the feed. A feed may stand in the place of a video."""
    from storyreel.feeds import is_feed

    inputs = [
        require_file(Path(file)) for file in ([video] if isinstance(video, str | Path) else video or ())
    ]
    feeds = [file for file in inputs if is_feed(file)] + ([require_file(Path(events))] if events else [])
    if len(feeds) > 1:
        raise StoryreelError(f"{feeds[0]} and {feeds[1]} are both feeds: give one feed, and videos beside it")
    if not inputs and not feeds:
        raise StoryreelError("nothing to cut: give a video, a feed of events, or both")
    return [file for file in inputs if file not in feeds], feeds[0] if feeds else None


def _viewer(
    profile: File | Profile | None, prefer: str | Iterable[str], avoid: str | Iterable[str]
) -> Profile:
    if isinstance(profile, str | Path):
        from storyreel.feeds.profile_file import read_profile

        profile = read_profile(Path(profile))
    viewer = profile or Profile()
    return replace(viewer, prefer=_joined(viewer.prefer, prefer), avoid=_joined(viewer.avoid, avoid))


def _joined(known: Iterable[str], more: str | Iterable[str]) -> tuple[str, ...]:
    phrases = (*known, *([more] if isinstance(more, str) else more))
    return tuple(dict.fromkeys(phrase.strip() for phrase in phrases if phrase.strip()))
