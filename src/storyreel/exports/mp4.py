"""The reel itself, with a chapter for each clip and a subtitle track."""

import warnings
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Clip, Plan
from storyreel.core.progress import Progress, silent
from storyreel.core.time import format_seconds
from storyreel.exports.captions import captions
from storyreel.video.mux import Cue, Labels
from storyreel.video.pieces import describe_damage
from storyreel.video.probe import probe
from storyreel.video.reel import Reel
from storyreel.video.render import render
from storyreel.video.settings import settings_for
from storyreel.video.takes import take
from storyreel.video.workers import Reader

_FORGIVEN_OVERSHOOT = 0.25  # A header's duration often includes a little sound after the last frame.


class Layout(NamedTuple):
    reel: Reel
    clips: list[Clip]
    """The plan's clips that have a take, in the same order."""
    notes: list[str]


def write(plan: Plan, path: Path, progress: Progress = silent) -> None:
    with Reader() as reader:
        layout = lay_out(plan, reader)
    reel = layout.reel._replace(with_picture=path.suffix.lower() != ".m4a")
    if not reel.with_picture and not reel.settings.channels:
        raise StoryreelError(f"{path}: the recording has no sound; write an .mp4 instead")
    damage = render(reel, labels_of(plan, layout), path, progress)
    for note in (*layout.notes, *describe_damage(damage)):
        warnings.warn(note, stacklevel=2)


def lay_out(plan: Plan, reader: Reader) -> Layout:
    """Find each clip's frames. A part that its file does not hold is left out, and named in the notes."""
    if not plan.clips:
        raise StoryreelError("there are no clips to render: give a cut with at least one range")
    ranges = [_range(number, clip) for number, clip in enumerate(plan.clips, 1)]
    sources = {video: probe(video) for video in dict.fromkeys(video for video, _, _ in ranges)}
    settings = settings_for(list(sources.values()), plan.audio_track)
    takes, clips, notes = [], [], []
    for clip, (video, start, end) in zip(plan.clips, ranges, strict=True):
        source = sources[video]
        first, last = max(start, 0.0), min(end, source.duration)
        if last <= first or (end - start) - (last - first) > _FORGIVEN_OVERSHOOT:
            lacking = (start, min(end, 0.0)) if start < 0 else (max(start, source.duration), end)
            notes.append(
                f"{video}: {' to '.join(map(format_seconds, lacking))} is missing; "
                f"the recording can be read only from 0:00 to {format_seconds(source.duration)}"
            )
        if first < last:
            takes.append(take(reader, source, settings, first, last))
            clips.append(clip)
    if not takes:
        raise StoryreelError(f"{notes[0]}, so there is nothing to render; check the times and the video")
    return Layout(Reel(settings, tuple(takes), plan.audio_track), clips, notes)


def labels_of(plan: Plan, layout: Layout) -> Labels:
    """Chapters and captions on reel time."""
    chapters: list[Cue] = []
    cues = []
    spans = pairwise(_milliseconds(layout.reel.starts()))
    for clip, taken, (start, end) in zip(layout.clips, layout.reel.takes, spans, strict=True):
        chapters.append(Cue(start, end, clip.reason or f"Clip {len(chapters) + 1}"))
        zero = start / 1000 + (clip.video_start or 0.0) - float(taken.start)
        for since, until, text in captions(clip, spoken=plan.style != "highlights"):
            first, last = _milliseconds((zero + since, zero + until))
            cue = Cue(max(first, start) if since else start, min(last, end), text)
            if cue.start < cue.end:
                cues.append(cue)
    return Labels(plan.title, chapters, cues)


def _milliseconds(times: Sequence[Fraction | float]) -> list[int]:
    return [round(time * 1000) for time in times]


def _range(number: int, clip: Clip) -> tuple[str, float, float]:
    if clip.video is None or clip.video_start is None or clip.video_end is None:
        raise StoryreelError(
            f"clip {number} has no place in a video: give --video, with --kickoff if it asks"
        )
    if not clip.video_start < clip.video_end:
        raise StoryreelError(f"clip {number} does not end after it starts: check its times")
    return clip.video, clip.video_start, clip.video_end
