"""Telling a run's videos from its feed, and reading what is known before any detector runs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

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

_DEFAULT_OUTPUT = re.compile(r"\.reel(-\d+)?\.mp4$")
_MOST_NOTES = 10


class Inputs(NamedTuple):
    videos: list[Path]
    """In the order in which they are laid end to end."""
    feed: Path | None
    notes: list[str]
    """Which files were left out, and why."""
    name: str
    """That of the folder, if one was given."""

    def named(self, timeline: Timeline) -> Timeline:
        """Return the timeline with these notes, and with the folder's name unless a feed gives it one."""
        name = timeline.name if self.feed else self.name or timeline.name
        return replace(timeline, name=name, notes=(*self.notes, *timeline.notes))


def split_inputs(
    video: File | Sequence[File] | None, events: File | None, transcript: File | None = None
) -> tuple[list[Path], Path | None]:
    """Return the videos and the feed that `gather_inputs` finds."""
    return gather_inputs(video, events, transcript)[:2]


def gather_inputs(
    video: File | Sequence[File] | None, events: File | None, transcript: File | None = None
) -> Inputs:
    """Return the videos and the feed. A feed may stand in the place of a video, and a transcript alone.

    A folder stands for the videos in it. They go in order of filming, as do any that nothing describes.
    """
    given = [Path(file) for file in ([video] if isinstance(video, str | Path) else video or ())]
    inputs = [file if file.is_dir() else require_file(file) for file in given]
    feeds = [file for file in inputs if is_feed(file) and not file.is_dir()]
    feeds += [require_file(Path(events))] if events else []
    if len(feeds) > 1:
        raise StoryreelError(
            f"{feeds[0]} and {feeds[1]} are both feeds: give one feed, and videos beside it; "
            f"if one is a transcript, give it as {option('transcript')}"
        )
    if not (inputs or feeds or transcript):
        raise StoryreelError("nothing to cut: give a video, a feed of events, or both")
    videos, notes = footage([file for file in inputs if file not in feeds], bool(feeds or transcript))
    name = next((file.resolve().name for file in inputs if file.is_dir()), "")
    return Inputs(videos, feeds[0] if feeds else None, notes, name)


def footage(given: Sequence[Path], keep_order: bool) -> tuple[list[Path], list[str]]:
    """Return the videos that these files and folders stand for, and notes on any that are left out."""
    folders = list(filter(Path.is_dir, given))
    if len(given) < 2 and not folders:
        return list(given), []
    from storyreel.video.folder import is_reel, videos_in
    from storyreel.video.order import chunks_in_order, filming_order, is_listing
    from storyreel.video.probe import probe

    def is_stray(file: Path) -> bool:
        """`*.mp4` also lists the reels that were written there before. A trimmed half has only one clip."""
        if _DEFAULT_OUTPUT.search(file.name):
            return is_reel(probe(file))
        return is_listed and is_reel(probe(file), clips=2)

    is_listed = is_listing(given)
    reels = [file for file in given if file not in folders and is_stray(file)]
    reels = reels if len(reels) < len(given) else []
    videos: list[Path] = []
    notes = [f"{reel.name} is left out: it is an earlier reel." for reel in reels]
    for file in chunks_in_order(
        [file for file in given if file not in reels], lambda file: probe(file).filmed_at
    ):
        found, left_out = videos_in(file) if file in folders else ([file], [])
        videos, notes = videos + found, notes + left_out
    if folders or not keep_order:
        videos = [videos[index] for index in filming_order(list(map(probe, videos)))]
    return videos, notes[:_MOST_NOTES] + [f"{len(notes) - _MOST_NOTES} more files are left out."] * (
        len(notes) > _MOST_NOTES
    )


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
        name = videos[0].stem if videos else recording_name(Path(options.transcript or ""))
        if len(videos) > 1 and domain.ranker == "scenes":
            name = f"{len(videos)} videos"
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
