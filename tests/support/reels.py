"""Plans made of plain ranges, and what a finished reel says."""

from fractions import Fraction

import av
import numpy as np
from support.media import beep_times, read_wave

from storyreel.core.plan import Clip, Plan


def plan_of(*ranges, **fields):
    """Each range is (video, start, end)."""
    clips = [Clip(1, start, end, str(video), start, end, f"From {start:g}") for video, start, end in ranges]
    return Plan(tuple(clips), **fields)


def render(video, ranges, name="reel.mp4", **fields):
    return plan_of(*((video, start, end) for start, end in ranges), **fields).save(video.with_name(name))


def frames_asked(ranges, rate=25):
    return [number for start, end in ranges for number in range(round(start * rate), round(end * rate))]


def beep_errors(reel, ranges, rate=25):
    """Seconds by which each beep that is well inside a range is out of step with its picture."""
    heard, errors, at = np.array(beep_times(*read_wave(reel))), [], Fraction(0)
    for start, end in ranges:
        first, last = (Fraction(round(time * rate)) / rate for time in (start, end))
        seconds = range(int(first + 0.1) + 1, int(last - 0.05) + 1)
        errors += [np.abs(heard - float(at + second - first)).min() for second in seconds]
        at += last - first
    return np.array(errors)


def chapters_of(reel):
    with av.open(f"file:{reel}") as container:
        return [
            (float(c["start"] * c["time_base"]), float(c["end"] * c["time_base"]), c["metadata"]["title"])
            for c in container.chapters()
        ]


def captions_of(reel):
    with av.open(f"file:{reel}") as container:
        return [
            (float(p.pts * p.time_base), float((p.pts + p.duration) * p.time_base), bytes(p)[2:].decode())
            for p in container.demux(container.streams.subtitles[0])
            if p.size > 2
        ]
