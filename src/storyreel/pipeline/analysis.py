"""From files to a story: read, align, detect and fuse. Start reading here."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from storyreel.core.kickoff import Kickoff
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.stages import logged
from storyreel.core.time import parse_length
from storyreel.pipeline import inputs, models
from storyreel.pipeline.evidence import aligned, with_evidence
from storyreel.pipeline.options import File, Options
from storyreel.pipeline.story import Story
from storyreel.timeline.alignment import outside_notes
from storyreel.video.recording import Recording

log = logging.getLogger(__name__)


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
    **choices: Any,
) -> Plan:
    """Return one viewer's highlights of a video, a feed, or both.

    Args:
        length: Seconds, or a time such as "3m". By default the profile's, or else the domain's.
        profile: The viewer's taste, or the TOML file that holds it.
        prefer, avoid: Words to add to the profile's own.

    The other arguments are those of `analyse`.
    """
    viewer = _viewer(profile, prefer, avoid)
    seconds = None if length is None else parse_length(length)
    named: dict[str, Any] = {"kickoff": kickoff, "method": method, "model": model}
    story = analyse(video, events, **{name: value for name, value in named.items() if value}, **choices)
    with logged(log, "Planning"):
        plan = story.plan(viewer, seconds)
    if isinstance(profile, str | Path):
        return replace(plan, sources=(*plan.sources, str(Path(profile).absolute())))
    return plan


def analyse(
    video: File | Sequence[File] | None = None,
    events: File | None = None,
    *,
    options: Options | None = None,
    progress: Progress = silent,
    **choices: Any,
) -> Story:
    """Do all the work that is the same for every viewer, and return the story to plan reels from.

    Args:
        video: One file, or a recording's files in order. A feed may stand in its place.
        events: The feed.
        options: The choices of this run. Any of its fields may also be given as a keyword.
        progress: Called with a stage and the fraction done. It cancels the work by raising.
    """
    options = replace(options or Options(), **choices)
    videos, feed = inputs.split_inputs(video, events)
    options.require(has_feed=bool(feed), has_video=bool(videos))
    log.info("Options: %s", options.to_data())
    model = models.read_model(options)
    with logged(log, "Reading"):
        timeline = inputs.read_known(videos, feed, options, model.domain if model else None)
        recording = Recording(videos, options.audio_track)
    models.check_suits(model, timeline, options)

    recording, notes = aligned(recording, timeline, options, progress)
    timeline = with_evidence(timeline, recording, options, progress)
    if videos:
        notes += outside_notes(recording, timeline, bool(options.kickoff))
    timeline = replace(timeline, notes=(*timeline.notes, *notes))
    log.info("%s: %d events in the %s domain", timeline.name, len(timeline.events), timeline.domain.name)

    with logged(log, "Loading the model"):
        model = models.model_for(timeline, model, options)
    read = [*videos, *filter(None, [feed]), *filter(Path.is_file, options.files)]
    return Story(timeline, model, recording, options, progress, [str(file.absolute()) for file in read])


def _viewer(
    profile: File | Profile | None, prefer: str | Iterable[str], avoid: str | Iterable[str]
) -> Profile:
    if isinstance(profile, str | Path):
        from storyreel.storage.profile_file import read_profile

        profile = read_profile(Path(profile))
    viewer = profile or Profile()
    return replace(viewer, prefer=_joined(viewer.prefer, prefer), avoid=_joined(viewer.avoid, avoid))


def _joined(known: Iterable[str], more: str | Iterable[str]) -> tuple[str, ...]:
    phrases = (*known, *([more] if isinstance(more, str) else more))
    return tuple(dict.fromkeys(phrase.strip() for phrase in phrases if phrase.strip()))
