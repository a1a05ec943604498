"""Laying a composition out as takes, chapters and captions on reel time."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from storyreel.core.english import is_english
from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.core.time import format_seconds
from storyreel.render.coding import coding
from storyreel.render.composition import Composition, Item
from storyreel.render.finishing import finished
from storyreel.render.mixing import mixed
from storyreel.render.mux import Cue, Labels
from storyreel.render.reel import Reel
from storyreel.render.settings import settings_for
from storyreel.render.takes import take
from storyreel.video.probe import probe
from storyreel.video.workers import Reader

_FORGIVEN_OVERSHOOT = 0.25  # A header's duration often includes a little sound after the last frame.
_SHORTEST_CUE = 300


class Layout(NamedTuple):
    """A composition after its frames have been found, with notes on anything that was left out."""

    reel: Reel
    items: list[Item]
    """The composition's items that have a take, in the same order."""
    notes: list[str]


def lay_out(
    composition: Composition, reader: Reader, progress: Progress = silent, streamed: bool = False
) -> Layout:
    """Return the layout of a composition. A part that its file lacks is left out, and named in the notes.

    A `streamed` reel has no header, so its frames are upright H.264.
    """
    sources = {video: probe(video) for video in dict.fromkeys(item.video for item in composition.items)}
    finish = composition.finish
    settings = settings_for(
        [sources[item.video] for item in composition.items], composition.audio_track, finish.aspect
    )
    if finish.music:
        settings = settings._replace(channels=2)
    present, notes = [], []
    for item in composition.items:
        video, start, end = item.video, item.start, item.end
        source = sources[video]
        first, last = max(start, 0.0), min(end, source.duration)
        if last <= first or (end - start) - (last - first) > _FORGIVEN_OVERSHOOT:
            lacking = (start, min(end, 0.0)) if start < 0 else (max(start, source.duration), end)
            notes.append(
                f"{video}: {' to '.join(map(format_seconds, lacking))} is missing; "
                f"the recording can be read only from 0:00 to {format_seconds(source.duration)}"
            )
        if first < last:
            present.append(item)
    if not present:
        raise StoryreelError(f"{notes[0]}, so there is nothing to render; check the times and the video")
    items, remarks = finished(replace(composition, items=tuple(present)), sources, settings, progress)
    settings, said = coding(settings, finish, [(sources[one.video], one.effects) for one in items], streamed)
    takes = (
        take(reader, source, settings, max(item.start, 0.0), min(item.end, source.duration), item.effects)
        for item in items
        for source in [sources[item.video]]
    )
    reel = Reel(settings, tuple(takes), composition.audio_track)
    return Layout(mixed(reel, finish.music, reader), items, notes + remarks + said)


def labels_of(title: str, layout: Layout) -> Labels:
    """Return the chapters and captions on reel time."""
    chapters: list[Cue] = []
    cues = []
    spans = pairwise(_milliseconds(layout.reel.starts()))
    for item, taken, (start, end) in zip(layout.items, layout.reel.takes, spans, strict=True):
        chapters.append(Cue(start, end, item.chapter or f"Clip {len(chapters) + 1}"))
        zero = start / 1000 + item.start - float(taken.start)
        for caption in item.captions:
            first, last = _milliseconds((zero + caption.start, zero + caption.end))
            cue = Cue(max(first, start) if caption.start else start, min(last, end), caption.subtitle)
            if cue.end - cue.start >= min(_SHORTEST_CUE, end - start):
                cues.append(cue)
    said = (caption.text for item in layout.items for caption in item.captions if caption.is_speech)
    return Labels(title, chapters, cues, "eng" if is_english(said) else "und")


def _milliseconds(times: Sequence[Fraction | float]) -> list[int]:
    return [round(time * 1000) for time in times]
