"""Moving the edges of twenty clips of real 720p footage, to pauses, keyframes and shot changes."""

import time
from statistics import median

import numpy as np
from sources import footage

from storyreel.core.plan import Clip
from storyreel.domains import load_domain
from storyreel.pipeline.snapping import EdgeSnapper
from storyreel.video.recording import Recording


def timed(recording: Recording, seed: int) -> tuple[float, float]:
    """Seconds, and CPU seconds, for twenty clips of 6 to 12 s that fill the length."""
    random = np.random.default_rng(seed)
    starts, lengths = np.arange(20) * 29 + random.uniform(2, 12, 20), random.uniform(6, 12, 20)
    clips = recording.place(
        [Clip(1, a, a + b) for a, b in zip(starts.tolist(), lengths.tolist(), strict=True)]
    )
    snapper = EdgeSnapper(recording, load_domain("soccer"))
    began = time.perf_counter(), time.process_time()
    snapper.snap(clips, float(lengths.sum()))
    return time.perf_counter() - began[0], time.process_time() - began[1]


def main() -> None:
    recording = Recording([footage(600)])
    seconds, cpu = zip(*(timed(recording, seed) for seed in range(5)), strict=True)
    print(
        f"Twenty clips: {median(seconds):.2f} s, at worst {max(seconds):.2f} s; {median(cpu):.2f} s of CPU."
    )


if __name__ == "__main__":
    main()
