"""From files to a story: read, align, detect and fuse. Start reading here."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.kickoff import Kickoff
from storyreel.core.ontology import Domain
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.core.stages import logged
from storyreel.core.time import parse_length
from storyreel.core.timeline import Timeline
from storyreel.feeds import is_feed
from storyreel.pipeline import inputs, models
from storyreel.pipeline.evidence import require_events, with_evidence, with_transcript
from storyreel.pipeline.options import File, Options
from storyreel.pipeline.placing import placed
from storyreel.pipeline.recognition import evidence_notes, recognised_domain, recognition_note
from storyreel.pipeline.story import Story
from storyreel.storage.files import require_file
from storyreel.timeline.alignment import outside_notes
from storyreel.timeline.shown_score import score_notes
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
    """Return one viewer's highlights of a video, a feed, a transcript, or any of them together.

    Args:
        length: Seconds, or a time such as "3m". By default the profile's, or else the domain's.
        profile: The viewer's taste, or the TOML file that holds it.
        prefer, avoid: Words to add to the profile's own.

    The other arguments are those of `analyse`.
    """
    viewer = _viewer(profile, prefer, avoid)
    seconds = None if length is None else parse_length(length)
    named: dict[str, Any] = {"kickoff": kickoff, "method": method, "model": model}
    given = {name: value for name, value in named.items() if value}
    story = analyse(video, events, people=viewer.players, **given, **choices)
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
    people: Iterable[str] = (),
    progress: Progress = silent,
    **choices: Any,
) -> Story:
    """Do all the work that is the same for every viewer, and return the story to plan reels from.

    Args:
        video: One file, a recording's files in order, or a folder. A feed may stand in its place.
        events: The feed.
        options: The choices of this run. Any of its fields may also be given as a keyword.
        people: Names to listen for in the commentary, where there is no line-up.
        progress: Called with a stage and the fraction done. It cancels the work by raising.
    """
    options = replace(options or Options(), **choices)
    given = inputs.gather_inputs(video, events, options.transcript)
    videos, feed = given.videos, given.feed
    model = models.read_model(options)
    timeline, recording = _observed_as_recognised(videos, feed, options, model, people, progress)
    with logged(log, "Loading the model"):
        model = models.model_for(require_events(timeline, recording), model, options)
    read = [*videos, *filter(None, [feed]), *filter(Path.is_file, options.files)]
    return Story(
        given.named(timeline), model, recording, options, progress, [str(file.absolute()) for file in read]
    )


def detect(source: File, *, options: Options = Options(), progress: Progress = silent) -> Timeline:
    """Return the events that a domain's detectors find in a recording, or in the transcript of one."""
    if is_feed(source):
        if options.transcript:
            raise StoryreelError(f"{source} is not a recording: leave out {option('transcript')}")
        options = replace(options, transcript=source)
    videos = [] if is_feed(source) else [require_file(Path(source))]
    options = replace(options, domain=options.domain or _recognised(videos, options, progress))
    if inputs.domain_without_feed(options, None).ranker == "scenes":
        raise StoryreelError(f"{source}: say which events to look for, such as {option('domain', 'soccer')}")
    return _observed(videos, None, options, None, (), progress)[0]


def _observed_as_recognised(
    videos: Sequence[Path],
    feed: Path | None,
    options: Options,
    model: "models.AnyModel | None",
    people: Iterable[str],
    progress: Progress,
) -> tuple[Timeline, Recording]:
    """A recording that nothing describes is observed as what it seems to be, if that yields events."""
    domain = None if feed or options.domain else _recognised(videos, options, progress)
    if domain and domain.ranker == "speech" and (options.encoder or options.transcript):
        domain = None
    if not domain or (model and model.domain.name != domain.name):
        return _observed(videos, feed, options, model, people, progress)
    timeline, recording = _observed(
        videos, None, replace(options, domain=domain.name), model, people, progress
    )
    if not recording.has_picture:
        return timeline, recording
    notes = (recognition_note(domain, bool(timeline.events)), *timeline.notes)
    if not timeline.events:
        timeline, recording = _observed(videos, None, options, model, people, progress)
        notes += timeline.notes
    return replace(timeline, notes=notes), recording


def _recognised(videos: Sequence[Path], options: Options, progress: Progress) -> Domain | None:
    with logged(log, "Recognising"):
        return recognised_domain(Recording(videos, options.audio_track), progress)


def _observed(
    videos: Sequence[Path],
    feed: Path | None,
    options: Options,
    model: "models.AnyModel | None",
    people: Iterable[str],
    progress: Progress,
) -> tuple[Timeline, Recording]:
    """The feed and the detectors' findings on one timeline, and the recording aligned with it."""
    carried = model.domain if model else None
    has_events = (
        bool(feed or options.transcript) or inputs.domain_without_feed(options, carried).ranker != "scenes"
    )
    options.require(has_feed=has_events, has_video=bool(videos))
    log.info("Options: %s", options.to_data())
    with logged(log, "Reading"):
        timeline = inputs.read_known(videos, feed, options, carried)
        timeline = replace(timeline, lineup=timeline.lineup or dict.fromkeys(people))
        recording = Recording(videos, options.audio_track)
    models.check_suits(model, timeline, options)

    timeline, recording, notes = placed(timeline, recording, options, progress)
    timeline = with_evidence(with_transcript(timeline, recording, options), recording, options, progress)
    if videos:
        notes += outside_notes(recording, timeline, bool(options.kickoff))
    notes += [*evidence_notes(timeline), *score_notes(timeline)]
    log.info("%s: %d events in the %s domain", timeline.name, len(timeline.events), timeline.domain.name)
    return replace(timeline, notes=(*timeline.notes, *notes)), recording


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
