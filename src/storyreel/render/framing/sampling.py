"""Decoding the clips once for their cues and their cuts, which are cached for each second of the source."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.lib.stride_tricks import sliding_window_view

from storyreel.core.arrays import Array
from storyreel.core.progress import Progress
from storyreel.render.framing.cues import WIDTH, Cues, Picture, cues_of
from storyreel.render.settings import encoded_colours
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.container import open_media
from storyreel.video.display import DisplayFilter
from storyreel.video.frames import decode
from storyreel.video.probe import Source
from storyreel.video.workers import cores, in_order

VERSION = 2
"""Raise it when a change would alter the cues that are cached."""
RATE = 8
"""Samples a second."""
_LONGEST_RUN, _MOST_WORKERS = 12, 8
_CUT, _CUT_OVER_NEIGHBOURS = 5.0, 2.0
"""A cut changes the mean level by this much, and by this many times more than the frames around it do."""
_AROUND = 4
"""Frames on each side. Some sources repeat frames, so the nearest may not change at all."""

Second = dict[str, Array]


class Shot(NamedTuple):
    """The part of one camera shot that a clip shows."""

    start: float
    cues: Cues


def sampled_shots(ranges: Sequence[tuple[Source, float, float]], progress: Progress) -> Iterator[list[Shot]]:
    """Yield the shots of each (source, start, end). A range with no readable frame has none."""
    runs = [(source, run) for source, start, end in ranges for run in _runs(_seconds(start, end))]
    workers = min(cores(), _MOST_WORKERS)
    with (
        ThreadPoolExecutor(workers) as executor,
        closing(in_order(executor, lambda task: _looked_at(*task), runs, 2 * workers)) as results,
    ):
        for done, (_, start, end) in enumerate(ranges):
            progress("Finding the subject", done / len(ranges))
            seconds = [second for _ in _runs(_seconds(start, end)) for second in next(results) if second]
            yield _shots(seconds, start, end)


def _seconds(start: float, end: float) -> range:
    return range(math.floor(start), math.ceil(end))


def _runs(seconds: range) -> list[range]:
    size = math.ceil(len(seconds) / math.ceil(len(seconds) / _LONGEST_RUN))
    return [seconds[first : first + size] for first in range(0, len(seconds), size)]


def _shots(seconds: list[Second], start: float, end: float) -> list[Shot]:
    if not seconds:
        return []
    joined = {name: np.concatenate([second[name] for second in seconds]) for name in seconds[0]}
    cues = Cues(*(joined[name] for name in Cues._fields))
    around = sliding_window_view(np.pad(joined["changes"], (_AROUND, _AROUND + 1)), 2 * _AROUND + 1)[:-1]
    neighbours = np.delete(around, _AROUND, axis=1).max(axis=1)
    cuts = joined["change_times"][_is_cut(joined["changes"], neighbours)]
    shots = []
    for since, until in pairwise([-math.inf, *cuts.tolist(), math.inf]):
        rows = (since <= cues.time) & (cues.time < until)
        if rows.any() and since < end and until > start:
            shots.append(Shot(max(since, start), Cues(*(field[rows] for field in cues))))
    return shots


def _is_cut(change: Any, neighbours: Any) -> Any:
    return (change > _CUT) & (change > _CUT_OVER_NEIGHBOURS * neighbours)


@lru_cache(maxsize=256)
def _cache(source: Source) -> Cache:
    return Cache("framing", VERSION, fingerprint(source.path))


def _looked_at(source: Source, run: range) -> list[Second]:
    cache = _cache(source)
    known = {second: cache.get(second) for second in run}
    missing = [second for second in run if known[second] is None]
    if missing:
        for second, arrays in _look(source, missing[0], missing[-1] + 1):
            known[second] = arrays
            cache.put(second, arrays)
    return [known[second] or {} for second in run]


class _Sample(NamedTuple):
    time: float
    picture: Picture
    changes: list[tuple[float, float]]
    """For each later frame up to the next sample: its time, and how much it differs from the one before."""


def _look(source: Source, first: int, last: int) -> Iterator[tuple[int, Second]]:
    """Yield the arrays of each second. They do not depend on where the run began, so reels agree."""
    for second, pairs in groupby(pairwise(_samples(source, first, last)), lambda pair: int(pair[0].time)):
        if second >= last:
            return
        rows, changes, with_faces = [], [], True
        for sample, following in pairs:
            *others, largest = sorted([0.0, *(change for _, change in sample.changes), 0.0])
            ends_shot = _is_cut(largest / 2, others[-1]) and len(sample.changes) > 1
            other = sample if ends_shot else following
            rows.append(cues_of(sample.time, sample.picture, other.picture, with_faces))
            changes += sample.changes
            with_faces = ends_shot
        times, amounts = np.reshape(changes, (-1, 2)).T
        fields = dict(zip(Cues._fields, map(np.stack, zip(*rows, strict=True)), strict=True))
        yield second, {**fields, "change_times": times, "changes": amounts}


def _samples(source: Source, first: int, last: int) -> Iterator[_Sample]:
    """Yield the samples of these seconds, and then one more: the next, or else the last again."""
    height = min(max(4, round(WIDTH * source.height / source.width / 4) * 4), 2 * WIDTH)
    display = DisplayFilter(source, (WIDTH, height), encoded_colours(source), moving=False)
    shrink, before, sample = VideoReformatter(), None, None
    with open_media(source.path) as container:
        for frame in decode(
            container, source, source.tick(first), source.tick(min(last + 1, source.duration))
        ):
            time = float(source.time(frame.pts or 0))
            points = shrink.reformat(frame, 96, 54, "yuv420p", interpolation="POINT", threads=1).to_ndarray()
            thumbnail = cv2.resize(points, (32, 27), interpolation=cv2.INTER_AREA)
            if sample and before is not None:
                sample.changes.append((time, cv2.norm(thumbnail, before, cv2.NORM_L1) / thumbnail.size))
            before = thumbnail
            if not sample or int(time * RATE) > int(sample.time * RATE):
                if sample:
                    yield sample
                sample = _Sample(time, Picture(display.push(frame)[0].to_ndarray()), [])
                if time >= last:
                    break
    if sample:
        yield from (sample, sample)
