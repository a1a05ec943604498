"""`storyreel render` against smartcut 1.7 and an ffmpeg re-encode; the quality of its edges; its memory.

Five 20 s ranges of ten minutes of real 720p footage with 2 s GOPs. Whole processes, with a cold page cache.
"""

import argparse
from pathlib import Path
from statistics import median

import av
import numpy as np
from peers import STORYREEL, run, smartcut
from sources import SCRATCH, footage

from storyreel.video.frames import frames_between
from storyreel.video.probe import probe

Ranges = list[tuple[float, float]]

# No edge is on a keyframe, and they fall at different depths in their GOPs.
RANGES = [(start, start + 20) for start in (30.3, 140.7, 251.1, 361.5, 501.9)]


def ours(video: Path, ranges: Ranges, output: Path) -> tuple[object, ...]:
    table = output.with_suffix(".csv")
    table.write_text("start,end\n" + "".join(f"{start},{end}\n" for start, end in ranges))
    return *STORYREEL, "render", table, "--video", video, "-o", output


def re_encode(video: Path, ranges: Ranges, output: Path) -> tuple[object, ...]:
    inputs = [part for start, end in ranges for part in ("-ss", start, "-t", end - start, "-i", video)]
    graph = f"concat=n={len(ranges)}:v=1:a=1"
    return (
        "ffmpeg",
        "-nostdin",
        "-y",
        *inputs,
        "-filter_complex",
        graph,
        "-preset",
        "veryfast",
        "-crf",
        18,
        output,
    )


def edge_psnr(video: Path, ranges: Ranges, reel: Path) -> list[float]:
    """Luma PSNR of each frame that differs from its source. A missing or extra frame is an error."""
    source = probe(video)
    wanted = (frame for start, end in ranges for _, frame in frames_between(source, start, end))
    with av.open(str(reel)) as container:
        errors = [
            np.mean((a.to_ndarray()[: a.height].astype(np.float32) - b.to_ndarray()[: b.height]) ** 2)
            for a, b in zip(wanted, container.decode(video=0), strict=True)
        ]
    return [float(10 * np.log10(255**2 / error)) for error in errors if error]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="two short ranges, once")
    quick = parser.parse_args().quick
    video, ranges = footage(600), [(30.3, 33.3), (141.5, 144.5)] if quick else RANGES
    print("| Tool | Seconds | CPU seconds | Against storyreel | Output, MB |\n|---|---|---|---|---|")
    baseline = 0.0
    for name, command in (("storyreel", ours), ("smartcut", smartcut), ("ffmpeg", re_encode)):
        output = SCRATCH / f"render-{name}.mp4"
        repeats = 1 if quick or name == "ffmpeg" else 5
        runs = [run(*command(video, ranges, output), cold=video) for _ in range(repeats)]
        seconds, cpu = median(r.seconds for r in runs), median(r.cpu_seconds for r in runs)
        baseline = baseline or seconds
        size = output.stat().st_size / 1e6
        print(f"| {name} | {seconds:.2f} | {cpu:.2f} | {seconds / baseline:.1f}x | {size:.1f} |", flush=True)
    psnr = edge_psnr(video, ranges, SCRATCH / "render-storyreel.mp4")
    print(f"\n{len(psnr)} frames were encoded: PSNR {min(psnr):.1f} dB at worst, {np.mean(psnr):.1f} mean.")
    minutes = 10 if quick else 90
    spread = [(start + 0.7, start + 12.7) for start in range(0, minutes * 60, 360)]
    peak = run(*ours(footage(minutes * 60), spread, SCRATCH / "render-long.mp4")).megabytes
    print(f"{len(spread)} clips of a {minutes}-minute source peak at {peak:.0f} MB of memory.")


if __name__ == "__main__":
    main()
