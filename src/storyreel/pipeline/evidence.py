"""Running a domain's detectors: first to align the recording, and then to add to the timeline."""

from dataclasses import replace
from pathlib import Path

from storyreel.core.errors import ModelUnavailableError, StoryreelError
from storyreel.core.observation import Observation
from storyreel.core.ontology import Domain
from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.detectors import observe
from storyreel.feeds import read_feed
from storyreel.pipeline.options import File, Options
from storyreel.storage.files import require_file
from storyreel.timeline.alignment import align
from storyreel.timeline.fusion import fuse
from storyreel.timeline.speech_timing import with_speech
from storyreel.video.recording import Recording

HEARD_SHARE = 0.4


def aligned(
    recording: Recording, timeline: Timeline, options: Options, progress: Progress = silent
) -> tuple[Recording, list[str]]:
    """Return the recording with the timeline's periods placed in it, and notes for the user."""

    def read_clock() -> list[Observation]:
        names = timeline.domain.aligned_by
        return [one for name in names for one in observe(name, recording, timeline, options, progress)]

    return align(recording, timeline, options.anchors, read_clock) if recording.sources else (recording, [])


def with_transcript(timeline: Timeline, recording: Recording, options: Options) -> Timeline:
    """Return the timeline with the speech of the transcript that the options name, if they name one."""
    if not options.transcript:
        return timeline
    from storyreel.feeds.transcripts import read_speech

    path = require_file(Path(options.transcript))
    if timeline.speech:
        raise StoryreelError(f"{timeline.name} is a transcript already: leave out {option('transcript')}")
    return with_speech(timeline, read_speech(path, timeline.domain), recording, options.anchors)


def with_evidence(
    timeline: Timeline, recording: Recording, options: Options, progress: Progress = silent
) -> Timeline:
    """Return the timeline fused with what its domain's detectors find, each in turn.

    A detector whose model cannot be had is left out, with a note, unless the ranker needs that model too.
    """
    for name in timeline.domain.detectors:
        try:
            fused = fuse(timeline, observe(name, recording, timeline, options, progress))
            is_newly_heard = fused.speech and not timeline.speech and fused.domain.ranker == "speech"
            timeline = _as_transcript(fused) if is_newly_heard else fused
        except ModelUnavailableError as error:
            if timeline.domain.ranker == "scenes":
                raise
            notes = (*timeline.notes, f"The {name} was not used: {error}.")
            timeline = replace(timeline, notes=notes, unavailable=(*timeline.unavailable, str(error)))
    return timeline


def _as_transcript(timeline: Timeline) -> Timeline:
    """Phrases that were heard, as whole sentences. A short recording still gets a summary by default."""
    from storyreel.feeds.transcripts.sentences import language_notes, sentences

    said = tuple(one for one in sentences(timeline.speech) if one.end > one.start)
    domain = replace(timeline.domain, default_share=timeline.domain.default_share or HEARD_SHARE)
    notes = (*timeline.notes, *language_notes(said, timeline.name))
    return replace(timeline, speech=said, domain=domain, notes=notes)


def require_events(timeline: Timeline, recording: Recording | None = None) -> Timeline:
    """Return the timeline, unless its domain ranks events and none was found."""
    if not (timeline.events or timeline.speech) and timeline.domain.ranker == "speech":
        is_blind = recording and not recording.has_picture
        unheard = (
            f"{'it has no picture, and ' * bool(is_blind)}no speech was heard in it; give a recording of talk"
        )
        cause = next(iter(timeline.unavailable), unheard)
        raise StoryreelError(f"{timeline.name}: {cause}, or give a transcript as {option('events')}")
    if not timeline.events and timeline.domain.ranker != "scenes":
        raise StoryreelError(
            f"{timeline.name}: the {timeline.domain.name} domain finds no events in this "
            f"{'transcript' if timeline.speech else 'recording'}; "
            f"give a feed as {option('events')}, or leave out {option('domain')}"
        )
    return timeline


def read_timeline(feed: File, domain: File | Domain | None = None) -> Timeline:
    """Return a feed's timeline, with the events that can be found in it without a video."""
    return require_events(with_evidence(read_feed(feed, domain), Recording(), Options()))
