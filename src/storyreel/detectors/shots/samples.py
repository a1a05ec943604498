"""Sampling a video's frames, in chunks that run side by side and are cached as each one finishes."""

import functools
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import compress, islice, pairwise
from threading import Event
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span, merge_spans
from storyreel.detectors.shots.changes import ShotChanges
from storyreel.detectors.shots.sampling import STEP, Sampler, pictures
from storyreel.detectors.shots.thumbnails import representatives, thumbnail
from storyreel.ranking.multiranker.arrays import unit
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.edges import EdgeIndex
from storyreel.video.frame_index import FrameIndex
from storyreel.video.loudness import loudness
from storyreel.video.probe import Source
from storyreel.video.scenes.encoder import Encoder
from storyreel.video.workers import cores

VERSION = 1
CHUNK = 30.0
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

Ranges = Sequence[tuple[float, float]] | None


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
    """Not by frame: see `changes.encoded_cuts`."""


def sample_video(
    source: Source,
    encoder: Encoder,
    progress: Progress = silent,
    ranges: Ranges = None,
    audio_track: int | None = None,
) -> Samples:
    """Return samples of the whole video, or of only the chunks that some ranges of it touch."""
    (samples,) = sample_videos([(source, ranges)], encoder, progress, audio_track)
    return samples


def sample_videos(
    wanted: Sequence[tuple[Source, Ranges]],
    encoder: Encoder,
    progress: Progress = silent,
    audio_track: int | None = None,
) -> list[Samples]:
    """Return what `sample_video` does for each file. One whose pictures cannot be read has no samples."""
    sources = [source for source, _ in wanted]
    if sum(source.duration for source in sources) > LONGEST_VIDEO:
        raise StoryreelError(
            f"{sources[0].path}: over the limit of 24 hours for looking at pictures; split it"
        )
    caches = [
        Cache("samples", VERSION, fingerprint(one.path), encoder.fingerprint, audio_track) for one in sources
    ]
    chunks = [
        {number: Samples(**stored) if (stored := cache.get(number)) else None for number in _numbers(*each)}
        for each, cache in zip(wanted, caches, strict=True)
    ]
    missing = [
        (file, number) for file, own in enumerate(chunks) for number, chunk in own.items() if not chunk
    ]
    if missing:
        total, stop = sum(map(len, chunks)), Event()
        progress(STAGE, 1 - len(missing) / total)
        pool, index = ThreadPoolExecutor(min(map(_workers, sources))), functools.cache(FrameIndex.of)
        try:
            jobs = {
                pool.submit(
                    _sample, index(sources[file]), encoder, audio_track, number, caches[file], stop
                ): (file, number)
                for file, number in missing
            }
            for done, job in enumerate(as_completed(jobs), total - len(missing) + 1):
                file, number = jobs[job]
                chunks[file][number] = job.result()
                progress(STAGE, done / total)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    joined = [_joined([chunk for chunk in own.values() if chunk]) for own in chunks]
    if not any(len(whole.times) for whole in joined):
        raise StoryreelError(
            f"{sources[0].path}: none of its pictures can be read; it is damaged or too short"
        )
    return [
        whole._replace(embeddings=unit(whole.embeddings.astype(np.float32))) if len(whole.times) else whole
        for whole in joined
    ]


def _numbers(source: Source, ranges: Ranges) -> list[int]:
    """The chunks that these ranges touch. One begins and ends at a keyframe, after its nominal time."""
    return [
        number
        for number in range(math.ceil(source.duration / CHUNK))
        if ranges is None
        or any(start < (number + 1.5) * CHUNK and end > number * CHUNK for start, end in ranges)
    ]


def _sample(
    index: FrameIndex, encoder: Encoder, audio_track: int | None, number: int, cache: Cache, stop: Event
) -> Samples | None:
    start, end = (index.keyframe_from(edge * CHUNK) for edge in (number, number + 1))
    sampler = Sampler(index)
    decoded = pictures(index, sampler.choose(start, end), encoder.size)
    batches = []
    while batch := sorted(islice(decoded, BATCH), key=lambda pair: pair[0]):
        times = index.times[[row for row, _ in batch]]
        thumbnails = [thumbnail(pixels) for _, pixels in batch]
        chosen, shares = representatives(thumbnails, times, sampler.economy)
        if stop.is_set():
            return None
        embeddings = shares @ np.stack([encoder.picture(batch[row][1]) for row in chosen])
        batches.append(
            Samples(
                times,
                embeddings.astype(np.float16),
                np.isin(np.arange(len(batch)), chosen),
                np.stack([each.cells for each in thumbnails]),
                np.array([each.flaw for each in thumbnails]),
                _loudness(index.source, audio_track, times),
                np.zeros(0),
            )
        )
    chunk = _joined(batches)
    if batches:
        changes = ShotChanges(EdgeIndex(index.source))
        chunk = chunk._replace(cuts=changes.likely(index, start, end, _suspect_gaps(chunk, start, end)))
    cache.put(number, chunk._asdict())
    return chunk


def _loudness(source: Source, audio_track: int | None, times: Array) -> Array:
    starts = np.maximum(times - HEARD / 2, 0).tolist()
    levels = loudness(source, [(start, start + HEARD) for start in starts], round(1 / HEARD), audio_track)
    return np.maximum(np.concatenate(list(levels)), QUIET)


def _suspect_gaps(chunk: Samples, start: float, end: float) -> list[Span]:
    """The time between neighbours that differ, and out to the chunk's edges."""
    edges = [start, *chunk.times.tolist(), end]
    looks = unit(chunk.embeddings.astype(np.float32))
    differ = [True, *(np.sum(looks[1:] * looks[:-1], axis=1) < SAME_SHOT), True]
    return merge_spans(
        Span(1, *gap) for gap in compress(pairwise(edges), differ) if 0 < gap[1] - gap[0] <= UNSEEN
    )


def _joined(chunks: Sequence[Samples]) -> Samples:
    columns = (
        [chunk[field] for chunk in chunks if len(chunk[field])] for field in range(len(Samples._fields))
    )
    return Samples(*(np.concatenate(column) if column else np.zeros(0) for column in columns))


def _workers(source: Source) -> int:
    return max(min(cores(), MOST_WORKERS, PIXELS_IN_FLIGHT // max(source.width * source.height, 1)), 1)
