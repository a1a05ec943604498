"""Gradual changes of shot, found in a run of thumbnails.

A logo's wipe brings colours that are in neither the shot before nor the shot after. In a dissolve, each
picture is a mix of an earlier one and a later one. In a plain wipe, each part is one or the other.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from storyreel.core.arrays import Array, Floats

SIZE = (64, 36)
CONTEXT = 2.0
"""Seconds of thumbnails that are needed on each side of a transition."""

_LOGO_REACH = 0.9
"""A logo fills the screen for less than this many seconds."""
_FOREIGN = 0.3
"""The share of a picture that is in such colours at the height of a wipe."""
_ANIMATED = 0.17
"""The share of its colours that a wipe changes from one thumbnail to the next, three times or more."""
_LEVELS = 4
_OTHER_SHOT = 0.5
"""The pictures on either side of a transition correlate by less than this in their detail."""
_LEAST_CHANGE = 12.0
"""Out of 255."""
_REACHES = {0.05: 0.22, 0.1: 0.2, 0.2: 0.15, 0.35: 0.12, 0.6: 0.1}
"""Seconds to the two ends of a blend, and the most of their difference that a mix may leave unexplained.

It is less for far ends, since a slow pan over grass looks much like a mix of them.
"""
_SPLIT = 0.02
"""The same, for a picture that is part one end and part the other."""
_SPREAD = 0.3
"""The change in a typical region, as a share of the mean. A caption that fades changes few regions."""
_DIP = 0.72
"""An even mix of two pictures has half their contrast, where a moving camera keeps all of it."""
_LONGEST, _MARGIN = 2.25, 0.2


class Transition(NamedTuple):
    start: float
    end: float
    style: Literal["wipe", "dissolve"]


def find_transitions(times: Floats, thumbnails: Array) -> list[Transition]:
    """Return the wipes and dissolves in RGB thumbnails of `SIZE`, a sixth of a second apart or less."""
    if len(times) < 3:
        return []
    grey = thumbnails.mean(axis=3, dtype=np.float32)
    details = np.diff(grey, axis=1)[:, :, 1:] + np.diff(grey, axis=2)[:, 1:]
    found: list[Transition] = []
    for one in sorted([*_logo_wipes(times, thumbnails, details), *_blends(times, thumbnails, details)]):
        if found and one.start <= found[-1].end:
            style = "wipe" if "wipe" in (one.style, found[-1].style) else one.style
            found[-1] = Transition(found[-1].start, max(one.end, found[-1].end), style)
        else:
            found.append(one)
    return [
        Transition(round(start - _MARGIN, 3), round(end + _MARGIN, 3), style)
        for start, end, style in found
        if end - start <= _LONGEST
    ]


def _logo_wipes(times: Floats, thumbnails: Array, details: Array) -> Iterator[Transition]:
    colours = _histograms(thumbnails)
    far, near = (np.searchsorted(times, times - reach) for reach in (_LOGO_REACH * 1.5, _LOGO_REACH / 1.5))
    soon, late = (np.searchsorted(times, times + reach) for reach in (_LOGO_REACH / 1.5, _LOGO_REACH * 1.5))
    for row in range(1, len(times) - 1):
        before = slice(far[row], max(near[row], far[row] + 1))
        after = slice(min(soon[row], len(times) - 1), max(late[row], soon[row] + 1))
        usual = np.maximum(colours[before].max(axis=0), colours[after].max(axis=0))
        if (peak := np.maximum(colours[row] - usual, 0).sum()) < _FOREIGN:
            continue
        if not _differ(details[before.stop - 1], details[after.start]):
            continue
        first = last = row
        foreign = np.maximum(colours - usual, 0).sum(axis=1) > peak / 4
        while first > before.stop and foreign[first - 1]:
            first -= 1
        while last < after.start - 1 and foreign[last + 1]:
            last += 1
        # A short shot between two cuts changes the colours twice, and an animation keeps changing them.
        steps = np.sort(np.abs(np.diff(colours[first - 1 : last + 2], axis=0)).sum(axis=1) / 2)
        if len(steps) < 3 or steps[-3] < _ANIMATED or foreign[first - 1] or foreign[last + 1]:
            continue
        # A mix has new colours too, but they lie between those of its two ends.
        ends = thumbnails[[first - 1, last + 1]]
        outside = np.abs(
            thumbnails[row].clip(ends.min(axis=0), ends.max(axis=0)) - thumbnails[row].astype(int)
        )
        if outside.mean() >= _LEAST_CHANGE / 2:
            yield Transition(times[first - 1], times[last + 1], "wipe")


def _blends(times: Floats, thumbnails: Array, details: Array) -> Iterator[Transition]:
    pixels = thumbnails.reshape(len(times), -1, 3).astype(np.float32)
    # By band of the picture, since a caption that fades loses contrast too, in one band.
    contrast = np.stack([np.square(band).mean(axis=(1, 2)) for band in np.array_split(details, 3, axis=1)], 1)
    for row in range(1, len(times) - 1):
        for reach, most_mixed in _REACHES.items():
            first = max(int(np.searchsorted(times, times[row] - reach, "right")) - 1, 0)
            last = min(int(np.searchsorted(times, times[row] + reach)), len(times) - 1)
            change, so_far = pixels[last] - pixels[first], pixels[row] - pixels[first]
            energy = float(np.vdot(change, change))
            if energy < _LEAST_CHANGE**2 * change.size:
                continue
            share = float(np.vdot(so_far, change)) / energy
            if not 0.25 < share < 0.75:
                continue
            gone, to_come = np.square(so_far).sum(axis=1), np.square(change - so_far).sum(axis=1)
            mixed, split = gone.sum() / energy - share**2, np.minimum(gone, to_come).sum() / energy
            dip = contrast[row] / ((1 - share) * contrast[first] + share * contrast[last] + 1e-6)
            is_mix = mixed < most_mixed and np.median(dip) < _DIP
            if not (is_mix or split < _SPLIT):
                continue
            regions = np.square(change).reshape(4, SIZE[1] // 4, 4, -1).sum(axis=(1, 3))
            if np.median(regions) >= _SPREAD * regions.mean() and _differ(details[first], details[last]):
                yield Transition(times[first], times[last], "dissolve" if is_mix else "wipe")


def _histograms(thumbnails: Array) -> Array:
    levels = thumbnails.reshape(len(thumbnails), -1, 3).astype(np.intp) * _LEVELS // 256
    bins = levels @ np.array([_LEVELS**2, _LEVELS, 1])
    return np.array([np.bincount(one, minlength=_LEVELS**3) for one in bins]) / bins.shape[1]


def _differ(one: Array, other: Array) -> bool:
    """Whether two pictures are of different shots: their detail does not match, however it is shifted."""
    best = np.fft.irfft2(np.fft.rfft2(one) * np.fft.rfft2(other).conj(), one.shape).max()
    return bool(best <= _OTHER_SHOT * np.linalg.norm(one) * np.linalg.norm(other))
