"""What one shot is of: the ball and the play, whoever speaks, or else what moves or stands out."""

import cv2
import numpy as np

from storyreel.core.arrays import Array
from storyreel.render.framing.cues import COLUMNS, ROWS, Cues
from storyreel.render.framing.pitch import LEAST_GRASS

CENTRES = (np.arange(COLUMNS) + 0.5) / COLUMNS
_TOGETHER = 480
"""Samples of a long shot that are weighed at once, which bounds the memory."""
_NOISE = 3
"""Levels of change that a still picture has too."""
_LEAST_SCORE, _NEW_TRACK, _LONGEST_GAP = 0.1, 0.7, 16
"""For a ball's track: what a spot must score to count, the cost of starting afresh, and unseen samples."""
_FAST, _FLIGHT = 0.15, 0.3
"""Widths of the picture a second, and the seconds for which such a ball flies on unseen."""
_FACE_HELD = 5.0
"""Seconds for which a face is taken to be where it was last seen."""
_SPEAKER = 0.2
"""The share of the picture's height above which a face is the subject even beside a slide."""


def is_slide(cues: Cues, width: float) -> bool:
    """Return whether a shot is still, mostly of even colour, and has sharp detail that a crop would lose."""
    detail = cues.detail.mean(axis=0)
    held = np.convolve(detail, np.ones(max(1, round(width * COLUMNS)))).max()
    changes = cues.motion > _NOISE
    (at_rest, moving), often = np.quantile(changes.mean(axis=(1, 2)), (0.2, 0.5)), changes.mean(axis=0)
    # A presenter's inset moves in one place and a shared screen in bursts, but players go on, all over.
    roams = at_rest > 0.002 and often[often > 0.3].sum() < 0.3 * often.sum()
    is_play = roams or (moving > 0 and np.median(cues.grass) > 0.3)
    has_speaker = (cues.faces[:, :, 3].max(axis=1) > _SPEAKER).sum() > 0.4 * np.ptp(cues.time)
    is_graphic = np.median(cues.flat) > 0.55 and moving < 0.04 and not is_play
    return bool(is_graphic and detail.mean() > 0.003 and held < 0.85 * detail.sum() and not has_speaker)


def interest(cues: Cues) -> Array:
    """Return how much it matters that each column is shown, with a row for each sample."""
    firsts = range(0, len(cues.time), _TOGETHER)
    parts = (Cues(*(field[first : first + _TOGETHER] for field in cues)) for first in firsts)
    return np.concatenate([_interest(part) for part in parts])


def _interest(cues: Cues) -> Array:
    on_pitch = (cues.grass > LEAST_GRASS)[:, None]
    # A camera that follows something keeps it away from the edges.
    framed = 0.25 + np.exp(-0.5 * ((CENTRES - 0.5) / 0.25) ** 2)
    moving = (cues.motion.astype(np.float32) - _NOISE).clip(0).mean(axis=1)
    action = np.where(on_pitch, 255 * cues.players, moving)
    action = _shares(_over_time(action, 5) ** 1.5 * framed, floor=0.5)
    detail = _shares(cues.detail * framed, floor=0.05)
    faces = _speakers(cues) * np.where(on_pitch, 0.4, 1)
    return 3 * _ball(cues) + 2.5 * faces + action + 0.25 * detail + 0.15 * _shares(framed[None] ** 4)


def _shares(values: Array, floor: float = 0.0) -> Array:
    """Rows that sum to 1, or to less where they hold little more than `floor`."""
    return values / (values.sum(axis=1, keepdims=True) + floor + 1e-9)


def _over_time(values: Array, samples: int) -> Array:
    return cv2.blur(np.ascontiguousarray(values, np.float32), (1, samples), borderType=cv2.BORDER_REPLICATE)


def _at(positions: Array, spread: Array | float = 0.012) -> Array:
    return _shares(np.exp(-0.5 * ((CENTRES - positions[:, None]) / np.reshape(spread, (-1, 1))) ** 2))


def _ball(cues: Cues) -> Array:
    samples, spots = ball_track(cues)
    if not len(samples):
        return np.zeros((len(cues.time), COLUMNS))
    times, places, scores = _with_flights(cues.time[samples], spots[:, 0], spots[:, 2]).T
    unseen = np.abs(cues.time[:, None] - times)
    trust = (np.exp(-unseen / 0.9) * (scores / 0.4).clip(0, 1)).max(axis=1)
    positions = np.interp(cues.time, times, places)
    return trust[:, None] * _at(positions, 0.012 + 0.04 * unseen.min(axis=1).clip(0, 2))


def _with_flights(times: Array, places: Array, scores: Array) -> Array:
    """The three as rows, with a ball carried on if it is lost in flight, as in a net or against a crowd."""
    rows = list(zip(times, places, scores, strict=True))
    gaps = np.diff(times, append=np.inf)
    for last in np.flatnonzero(gaps > 2 * _FLIGHT):
        if last and gaps[last - 1] < _FLIGHT:
            speed = (places[last] - places[last - 1]) / gaps[last - 1]
            landing = np.clip(places[last] + np.clip(speed, -0.5, 0.5) * _FLIGHT, 0, 1)
            waits = np.arange(_FLIGHT, min(gaps[last] - _FLIGHT, 1.2), 0.25) if abs(speed) > _FAST else ()
            rows += [(times[last] + wait, landing, min(scores[last - 1 : last + 1])) for wait in waits]
    return np.array(sorted(rows))


def ball_track(cues: Cues) -> tuple[Array, Array]:
    """Return the samples in which the ball is seen, and its spot in each: the best chain of candidates."""
    balls = cues.balls.astype(float)
    # There is one ball, so what the fourth best spot scores is what boots and marks score in this picture.
    balls[:, :, 2] -= 0.7 * balls[:, 3:4, 2]
    samples, ranks = np.nonzero(balls[:, :, 2] > _LEAST_SCORE)
    spots = balls[samples, ranks]
    worth, before = 3 * spots[:, 2] ** 2, np.full(len(spots), -1)
    firsts, lasts = np.searchsorted(samples, samples - _LONGEST_GAP), np.searchsorted(samples, samples)
    best, weighed = -1, 0
    for spot, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        for earlier in range(weighed, last):
            best = earlier if worth[earlier] > (worth[best] if best >= 0 else 0) else best
        weighed = last
        seconds = cues.time[samples[spot]] - cues.time[samples[first:last]]
        distance = np.hypot(*((spots[first:last, :2] - spots[spot, :2]) * [1, 0.56]).T)
        joined = worth[first:last] - 0.1 * (distance / (0.015 + 0.22 * seconds)) ** 2 - 0.15 * seconds
        afresh = (worth[best] if best >= 0 else 0) - _NEW_TRACK
        continues = len(joined) and joined.max() > afresh
        before[spot] = first + joined.argmax() if continues else best
        worth[spot] += joined.max() if continues else afresh
    chain = [int(worth.argmax())] if len(worth) and worth.max() > 0 else []
    while chain and before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return samples[chain[::-1]], spots[chain[::-1]]


def _speakers(cues: Cues) -> Array:
    """The faces, each by its size and by how much its mouth moves."""
    tracks = _face_tracks(cues)
    if not tracks:
        return np.zeros((len(cues.time), COLUMNS))
    weights, places, presences = [], [], []
    for samples, boxes in tracks:
        seen = cues.time[samples]
        x, y, width, height = (np.interp(cues.time, seen, column) for column in boxes.T)
        # One sighting in a long shot is more often a pattern than a person.
        trust = min(1, len(seen) / min(3, 1 + np.ptp(cues.time))) ** 2
        presence = trust * (2 - 2 * np.abs(cues.time[:, None] - seen).min(axis=1) / _FACE_HELD).clip(0, 1)
        mouth = _motion_in(cues.motion, x, y + 0.3 * height, 0.45 * width, 0.3 * height)
        brow = _motion_in(cues.motion, x, y - 0.15 * height, 0.7 * width, 0.3 * height)
        talking = _over_time((mouth / (1 + 0.15 * brow))[:, None], 13)[:, 0]
        weights.append(presence * height * (0.3 + talking) ** 3)
        places.append(_at(x, width / 3))
        presences.append(presence)
    return (
        np.einsum("sf,fsc->sc", _shares(np.transpose(weights)), places) * np.max(presences, axis=0)[:, None]
    )


def _face_tracks(cues: Cues) -> list[tuple[list[int], Array]]:
    tracks: list[tuple[list[int], list[Array]]] = []
    for sample, rank in zip(*np.nonzero(cues.faces[:, :, 2]), strict=True):
        box = cues.faces[sample, rank]
        for samples, boxes in tracks:
            if (np.abs(boxes[-1][:2] - box[:2]) < 0.8 * np.maximum(box[2:], boxes[-1][2:])).all():
                if samples[-1] != sample:
                    samples.append(sample)
                    boxes.append(box)
                break
        else:
            tracks.append(([sample], [box]))
    return [(samples, np.array(boxes)) for samples, boxes in tracks]


def _motion_in(motion: Array, x: Array, y: Array, width: Array, height: Array) -> Array:
    """The mean change in each sample's box."""
    down = np.abs((np.arange(ROWS) + 0.5) / ROWS - y[:, None]) <= height[:, None] / 2 + 0.5 / ROWS
    along = np.abs(CENTRES - x[:, None]) <= width[:, None] / 2 + 0.5 / COLUMNS
    return np.einsum("src,sr,sc->s", motion, _shares(down), _shares(along))
