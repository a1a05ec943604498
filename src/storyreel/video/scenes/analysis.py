"""Looking through a video once, in parts that run side by side and are kept as each one finishes."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import compress, islice, pairwise
from pathlib import Path
from threading import Event
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span, merge_spans
from storyreel.files import atomic
from storyreel.ranking.multiranker.arrays import unit
from storyreel.video.edges import Surroundings
from storyreel.video.loudness import loudness
from storyreel.video.probe import Source
from storyreel.video.scenes.cache import analysis_folder, fingerprint, prune
from storyreel.video.scenes.encoder import Encoder
from storyreel.video.scenes.glance import glance, stand_ins
from storyreel.video.scenes.sampling import STEP, SURE_CUT, FrameIndex, pictures
from storyreel.video.workers import cores

VERSION = 1
PART = 30.0
BATCH = 32
MOST_WORKERS = 8
PIXELS_IN_FLIGHT = 4 * 3840 * 2160
QUIET = -60.0
HEARD = 0.5
"""Seconds of sound around each frame. Hearing all of it would add a tenth to the work."""
LONGEST_VIDEO = 24 * 3600.0
SAME_SHOT = 0.9
"""Neighbours with a cosine above this are taken for one shot."""
UNSEEN = 3 * STEP
STAGE = "Looking at the video"


class Samples(NamedTuple):
    """A row for each frame that was looked at, in order."""

    times: Array
    embeddings: Array
    embedded: Array
    """Whether the embedding is the frame's own, and not a mix of its look-alikes'."""
    cells: Array
    flaws: Array
    loudness: Array
    """In decibels."""
    cuts: Array
    """Not by frame: see `FrameIndex.likely_cuts`."""


def look_through(
    source: Source,
    encoder: Encoder,
    progress: Progress = silent,
    ranges: Sequence[tuple[float, float]] | None = None,
) -> Samples:
    """The whole video, or only the parts that some ranges of it touch."""
    if source.duration > LONGEST_VIDEO:
        raise StoryreelError(f"{source.path}: over the limit of 24 hours for looking at pictures; split it")
    folder = analysis_folder(VERSION, fingerprint(source.path), encoder.fingerprint)
    numbers = [
        number
        for number in range(math.ceil(source.duration / PART))
        # A part begins and ends at a keyframe, somewhat after its nominal time.
        if ranges is None
        or any(start < (number + 1.5) * PART and end > number * PART for start, end in ranges)
    ]
    parts = {number: _load(folder / f"{number}.npz") for number in numbers}
    if missing := [number for number, part in parts.items() if part is None]:
        progress(STAGE, 1 - len(missing) / len(parts))
        index, stop = FrameIndex.of(source), Event()
        pool = ThreadPoolExecutor(_workers(source))
        try:
            jobs = {pool.submit(_look, index, encoder, number, folder, stop): number for number in missing}
            for done, job in enumerate(as_completed(jobs), len(parts) - len(missing) + 1):
                parts[jobs[job]] = job.result()
                progress(STAGE, done / len(parts))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
            prune(folder)
    whole = _joined([part for part in parts.values() if part])
    if not len(whole.times):
        raise StoryreelError(f"{source.path}: none of its pictures can be read; it is damaged or too short")
    return whole._replace(embeddings=unit(whole.embeddings.astype(np.float32)))


def _look(index: FrameIndex, encoder: Encoder, number: int, folder: Path, stop: Event) -> Samples | None:
    start, end = (index.keyframe_from(edge * PART) for edge in (number, number + 1))
    decoded = pictures(index, index.choose(start, end), encoder.size)
    batches = []
    while batch := sorted(islice(decoded, BATCH), key=lambda pair: pair[0]):
        times = index.times[[row for row, _ in batch]]
        glances = [glance(pixels) for _, pixels in batch]
        chosen, shares = stand_ins(glances, times, index.thrift)
        if stop.is_set():
            return None
        embeddings = shares @ np.stack([encoder.picture(batch[row][1]) for row in chosen])
        batches.append(
            Samples(
                times,
                embeddings.astype(np.float16),
                np.isin(np.arange(len(batch)), chosen),
                np.stack([each.cells for each in glances]),
                np.array([each.flaw for each in glances]),
                _loudness(index.source, times),
                np.zeros(0),
            )
        )
    part = _joined(batches)
    if batches:
        marked = index.marks_cuts
        part = part._replace(
            cuts=index.likely_cuts(start, end) if marked else _seen_cuts(index.source, part, start, end)
        )
    with atomic(folder / f"{number}.npz") as scratch, scratch.open("wb") as file:
        np.savez(file, **part._asdict())
    return part


def _loudness(source: Source, times: Array) -> Array:
    starts = np.maximum(times - HEARD / 2, 0).tolist()
    levels = loudness(source, [(start, start + HEARD) for start in starts], round(1 / HEARD))
    return np.maximum(np.concatenate(list(levels)), QUIET)


def _seen_cuts(source: Source, part: Samples, start: float, end: float) -> Array:
    """Decode between neighbours that differ, and out to the part's edges, to find each cut's own frame."""
    edges = [start, *part.times.tolist(), end]
    looks = unit(part.embeddings.astype(np.float32))
    differ = [True, *(np.sum(looks[1:] * looks[:-1], axis=1) < SAME_SHOT), True]
    gaps = merge_spans(
        Span(1, *gap) for gap in compress(pairwise(edges), differ) if 0 < gap[1] - gap[0] <= UNSEEN
    )
    around = Surroundings(source)
    around.read([time for gap in gaps for time in (*np.arange(gap.start, gap.end, 1.0), gap.end)], snap=False)
    found = [time for gap in gaps for time in around.shot_changes([(gap.start, gap.end)])[0]]
    return np.array([(time, time, SURE_CUT) for time in found])


def _joined(parts: Sequence[Samples]) -> Samples:
    columns = ([part[field] for part in parts if len(part[field])] for field in range(len(Samples._fields)))
    return Samples(*(np.concatenate(column) if column else np.zeros(0) for column in columns))


def _load(path: Path) -> Samples | None:
    try:
        with np.load(path) as stored:
            return Samples(**stored)
    except (OSError, ValueError, TypeError, EOFError, BadZipFile):
        return None


def _workers(source: Source) -> int:
    return max(min(cores(), MOST_WORKERS, PIXELS_IN_FLIGHT // max(source.width * source.height, 1)), 1)
