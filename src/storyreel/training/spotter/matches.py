"""Folders of matches, each with its events and what its commentators said."""

from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.cuts.cut_table import read_cut
from storyreel.feeds import read_feed
from storyreel.feeds.transcripts import read_speech
from storyreel.timeline.speech_timing import with_speech
from storyreel.training.folders import EVENTS_ENDING, cuts_in, speech_pairs
from storyreel.video.recording import Recording


class SpokenMatch(NamedTuple):
    timeline: Timeline
    """Its true events, and its speech."""
    cut: tuple[Span, ...] = ()
    """An editor's, if there is one."""


def read_matches(
    folder: Path, domain: Domain | None = None, cuts: Path | None = None, progress: Progress = silent
) -> list[SpokenMatch]:
    """Return the folder's matches. Their editors' cuts are looked for beside them, or else in `cuts`."""
    if not (pairs := speech_pairs(folder)):
        raise StoryreelError(
            f"{folder}: no speech in it; put NAME.speech.csv or NAME.vtt beside each NAME{EVENTS_ENDING}"
        )
    cut_files = cuts_in(cuts or folder)
    matches = []
    for done, (events, speech) in enumerate(pairs):
        progress("Reading", done / len(pairs))
        timeline = read_feed(events, domain)
        domain, said = timeline.domain, read_speech(speech, timeline.domain)
        if said.on_video_clock != timeline.on_video_clock:
            raise StoryreelError(
                f"{speech}: it and {events.name} are on different clocks; "
                "give both a period column, or neither"
            )
        cut = cut_files.get(events.name.removesuffix(EVENTS_ENDING))
        matches.append(
            SpokenMatch(
                with_speech(timeline, said, Recording(), {}),
                read_cut(cut, may_assume=True).spans if cut else (),
            )
        )
    if cuts and not any(match.cut for match in matches):
        raise StoryreelError(f"{cuts}: no cut in it has the name of a match in {folder}; check the folder")
    return matches
