"""`storyreel render` against smartcut 1.7 on other codecs and sizes.

The ranges of `render.py`, as whole processes with a cold page cache. A command that is quick is run three
times, and its median is given.
"""

import argparse
from pathlib import Path
from statistics import median

import av
from peers import run, smartcut
from render import RANGES, edge_psnr, ours
from sources import SCRATCH, variant

SOURCES = ("HEVC", "VP9", "AV1", "1080p", "4K")
QUICK = 6


def timed(command: tuple[object, ...], video: Path) -> tuple[float, float]:
    runs = [run(*command, cold=video)]
    runs += [run(*command, cold=video) for _ in range(2 * (runs[0].seconds < QUICK))]
    return median(one.seconds for one in runs), median(one.cpu_seconds for one in runs)


def described(reel: Path) -> str:
    with av.open(str(reel)) as container:
        return f"{container.streams.video[0].codec.canonical_name}, {reel.stat().st_size / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SOURCES, action="append", help="just this source")
    names = parser.parse_args().only or SOURCES
    print("| Source | storyreel, s (CPU) | smartcut, s (CPU) | Times as fast | Our output | smartcut's |")
    print("|---|---|---|---|---|---|")
    reel, peers_reel = SCRATCH / "formats-storyreel.mp4", SCRATCH / "formats-smartcut.mp4"
    quality = ""
    for name in names:
        video = variant(name)
        peer, peer_cpu = timed(smartcut(video, RANGES, peers_reel), video)
        for flags in [(), ("--keep-codec",)] if name == "HEVC" else [()]:
            seconds, cpu = timed((*ours(video, RANGES, reel), *flags), video)
            cells = [" ".join([name, *flags]), f"{seconds:.2f} ({cpu:.1f})", f"{peer:.2f} ({peer_cpu:.1f})"]
            cells += [f"{peer / seconds:.1f}", described(reel), described(peers_reel)]
            print(f"| {' | '.join(cells)} |", flush=True)
            if flags:
                psnr = edge_psnr(video, RANGES, reel)
                quality = (
                    f"\n--keep-codec encoded {len(psnr)} frames, with a PSNR of {min(psnr):.1f} dB at worst."
                )
    print(quality)


if __name__ == "__main__":
    main()
