"""How well drawn scoreboards are read, and what the scoreboard and replay passes cost on a broadcast.

    python benchmarks/scoreboard.py [BROADCAST]

The drawn boards use seeds that no rule was chosen on, and need the DejaVu fonts. The passes run with no feed
and an empty cache, and are timed in seconds of CPU.
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from PIL import ImageFont

from storyreel.core.progress import silent
from storyreel.core.timeline import Timeline
from storyreel.detectors import observe
from storyreel.detectors.scoreboard.layout import read_clock, search
from storyreel.detectors.scoreboard.survey import shows_match
from storyreel.domains import load_domain
from storyreel.pipeline.options import Options
from storyreel.timeline.fusion import fuse
from storyreel.video.recording import Recording

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.scoreboards import drawn_scoreboard

SEEDS = range(1000, 1220)
FONTS = [
    ImageFont.load_default,
    *(partial(ImageFont.truetype, f"DejaVuSans{style}.ttf") for style in ("-Bold", "Condensed-Bold", "Mono")),
]


def drawn() -> None:
    whole = right = wrong = clocks = 0
    for seed in SEEDS:
        truth = drawn_scoreboard(seed, FONTS[seed % len(FONTS)])
        boards, faces = search(truth.picture)
        scores = [board.score for board in boards]
        timed = [read_clock(truth.picture, face.box) for face in faces] == [truth.clock]
        right += scores == [truth.score]
        wrong += any(score != truth.score for score in scores)
        clocks += timed
        whole += timed and [board[:2] for board in boards] == [(truth.teams, truth.score)]
    print(f"Of {len(SEEDS)}: score right {right}, wrong {wrong}; clock right {clocks}; all exact {whole}")


def passes(video: Path) -> None:
    recording, known = Recording([video]), Timeline(load_domain("soccer"), (), on_video_clock=True)
    began = time.process_time()
    print(f"shows_match: {shows_match(recording.sources[str(video)])}, {time.process_time() - began:.1f} s")
    for name in ("clock", "scoreboard", "replays"):
        began = time.process_time()
        found = observe(name, recording, known, Options(), silent)
        print(f"{name}: {len(found)} observations, {time.process_time() - began:.1f} s")
        known = fuse(known, found)
    for event in known.events:
        print(f"  {event.type}, {event.team}, between {event.time:.0f} and {event.latest:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["STORYREEL_CACHE"]:
        if sys.argv[1:]:
            passes(Path(sys.argv[1]))
        else:
            drawn()
