"""Making one reel's pieces on this machine's cores, and joining them as they come."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from storyreel.core.progress import Progress
from storyreel.video.mux import Labels, write_mp4
from storyreel.video.pieces import Coded, Damage
from storyreel.video.reel import Placed, Reel
from storyreel.video.workers import Reader, cores, in_order

# Each worker holds the source's index and an encoder. Further cores go to the codecs' own threads.
_MOST_WORKERS = 4
_PIECES_AHEAD = 16


def render(
    reel: Reel, labels: Labels, path: Path, progress: Progress, stage: str = "Rendering"
) -> list[Damage]:
    pieces = reel.pieces()
    workers = min(cores(), _MOST_WORKERS)
    with Reader(threads=min(cores() // workers, 4)) as reader, ThreadPoolExecutor(workers) as executor:

        def made() -> Iterator[tuple[Placed, Coded]]:
            results = in_order(executor, lambda placed: placed.piece.make(reader), pieces, _PIECES_AHEAD)
            with closing(results):  # type: ignore[type-var]
                for done, pair in enumerate(zip(pieces, results, strict=True)):
                    progress(stage, done / len(pieces))
                    yield pair

        with closing(made()) as stream:  # type: ignore[type-var]
            damage = write_mp4(path, reel, labels, stream)
    progress(stage, 1.0)
    return damage
