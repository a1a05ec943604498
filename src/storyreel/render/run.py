"""Making one reel's pieces on this machine's cores, and joining them as they come."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from storyreel.core.progress import Progress
from storyreel.render.mux import Labels, write_mp4
from storyreel.render.pieces import Coded, Damage
from storyreel.render.reel import Placed, Reel
from storyreel.render.takes import CELL
from storyreel.video.workers import Reader, cores, in_order

# Each worker holds the source's index and an encoder. Further cores go to the codecs' own threads.
_MOST_WORKERS = 4
_MOST_PIECES_AHEAD, _BYTES_AHEAD = 32, 100e6


def render(
    reel: Reel, labels: Labels, path: Path, progress: Progress, stage: str = "Rendering"
) -> list[Damage]:
    """Write the reel to `path` as an MP4, and return any damage found in its sources."""
    pieces = reel.pieces()
    workers = min(cores(), _MOST_WORKERS)
    piece_bytes = max(CELL * take.source.stamp[0] / take.source.duration for take in reel.takes)
    ahead = max(workers, min(_MOST_PIECES_AHEAD, int(_BYTES_AHEAD / piece_bytes)))
    with Reader(threads=min(cores() // workers, 4)) as reader, ThreadPoolExecutor(workers) as executor:

        def made() -> Generator[tuple[Placed, Coded], None, None]:
            results = in_order(executor, lambda placed: placed.piece.make(reader), pieces, ahead)
            with closing(results):
                for done, pair in enumerate(zip(pieces, results, strict=True)):
                    progress(stage, done / len(pieces))
                    yield pair

        with closing(made()) as stream:
            damage = write_mp4(path, reel, labels, stream)
    progress(stage, 1.0)
    return damage
