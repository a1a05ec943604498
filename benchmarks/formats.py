"""`storyreel render` against smartcut 1.7 on other codecs and sizes.

HEVC has the five ranges of `render.py`, and the other sources have two of them. Whole processes are timed,
with a cold page cache. One that is quick is run three times, and one that is very slow is stopped.
"""

import argparse
from pathlib import Path
from statistics import median

import av
from peers import run, smartcut
from render import RANGES, edge_psnr, ours
from sources import SCRATCH, variant

SOURCES = ("HEVC", "VP9", "AV1", "1080p", "4K")
QUICK, LIMIT = 4, 40


def timed(command: tuple[object, ...], video: Path) -> tuple[float, float]:
    runs = [run(*command, cold=video, limit=LIMIT)]
    runs += [run(*command, cold=video) for _ in range(2 * (runs[0].seconds < QUICK))]
    return median(one.seconds for one in runs), median(one.cpu_seconds for one in runs)


def described(reel: Path) -> str:
    with av.open(str(reel)) as container:
        codec = container.streams.video[0].codec_context.codec.canonical_name
    return f"{codec}, {reel.stat().st_size / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SOURCES, action="append", help="just this source")
    names = parser.parse_args().only or SOURCES
    print("| Source | storyreel, s (CPU) | smartcut, s (CPU) | Times as fast | Our output | smartcut's |")
    print("|---|---|---|---|---|---|")
    reel, peers_reel = SCRATCH / "formats-storyreel.mp4", SCRATCH / "formats-smartcut.mp4"
    quality = ""
    for name in names:
        video, ranges = variant(name), RANGES if name == "HEVC" else RANGES[1::2]
        peer, peer_cpu = timed(smartcut(video, ranges, peers_reel), video)
        over, theirs = ("over ", "stopped") if peer >= LIMIT else ("", described(peers_reel))
        for flags in [(), ("--keep-codec",)] if name == "HEVC" else [()]:
            seconds, cpu = timed((*ours(video, ranges, reel), *flags), video)
            cells = [f"{' '.join([name, *flags])}, {len(ranges)} x 20 s", f"{seconds:.2f} ({cpu:.1f})"]
            cells += [
                f"{over}{peer:.2f} ({peer_cpu:.1f})",
                f"{over}{peer / seconds:.1f}",
                described(reel),
                theirs,
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
            if flags:
                psnr = edge_psnr(video, ranges, reel)
                quality = (
                    f"\n--keep-codec encoded {len(psnr)} frames, with a PSNR of {min(psnr):.1f} dB at worst."
                )
    print(quality)


if __name__ == "__main__":
    main()
