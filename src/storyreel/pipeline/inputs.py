"""Telling a run's videos from its feed, and reading what is known before any detector runs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.domains import WITH_TRANSCRIPT, WITHOUT_FEED, is_bundled, load_domain
from storyreel.feeds import is_feed, read_feed
from storyreel.feeds.fixture import recording_name
from storyreel.feeds.lineup import read_lineup
from storyreel.pipeline.options import File, Options
from storyreel.storage.files import check_version, read_toml, require_file


def split_inputs(
    video: File | Sequence[File] | None, events: File | None, transcript: File | None = None
) -> tuple[list[Path], Path | None]:
    """Return the videos and the feed. A feed may stand in the place of a video, and a transcript alone."""
    inputs = [
        require_file(Path(file)) for file in ([video] if isinstance(video, str | Path) else video or ())
    ]
    feeds = [file for file in inputs if is_feed(file)] + ([require_file(Path(events))] if events else [])
    if len(feeds) > 1:
        raise StoryreelError(
            f"{feeds[0]} and {feeds[1]} are both feeds: give one feed, and videos beside it; "
            f"if one is a transcript, give it as {option('transcript')}"
        )
    if not (inputs or feeds or transcript):
        raise StoryreelError("nothing to cut: give a video, a feed of events, or both")
    return [file for file in inputs if file not in feeds], feeds[0] if feeds else None


def domain_without_feed(options: Options, carried: Domain | None) -> Domain:
    """Return the domain of a recording or a transcript that no feed describes."""
    if options.domain or not options.transcript:
        return load_domain(options.domain or WITHOUT_FEED)
    return carried or load_domain(WITH_TRANSCRIPT)


def read_known(
    videos: Sequence[Path], feed: Path | None, options: Options, carried: Domain | None
) -> Timeline:
    """Return the feed's timeline with its background, or an empty one if there is no feed.

    `carried` is the domain of the user's model, which is used if it is their own.
    """
    if feed:
        own = carried if carried and not is_bundled(carried) and not options.mapping else None
        timeline = read_feed(feed, options.domain or own, options.lineup)
    else:
        domain = domain_without_feed(options, carried)
        lineup = read_lineup(Path(options.lineup)) if options.lineup else {}
        if len(videos) > 1 and domain.ranker == "scenes":
            raise StoryreelError(
                f"several videos need a feed of events: add {option('events')}, or cut them one at a time"
            )
        name = videos[0].stem if videos else recording_name(Path(options.transcript or ""))
        timeline = Timeline(
            domain,
            (),
            teams=tuple(dict.fromkeys(filter(None, lineup.values()))),
            on_video_clock=set(options.anchors) <= {1},
            name=name,
            lineup=lineup,
        )
    if options.mapping:
        from storyreel.ranking.mapping import with_mapping

        path = Path(options.mapping)
        check_version(data := read_toml(path), 1, "mapping", path)
        timeline = replace(timeline, domain=with_mapping(timeline.domain, data, path))
    if options.results or options.squads:
        from storyreel.feeds.league import with_background

        timeline = with_background(timeline, options.results, options.squads)
    return timeline
