"""A vertical, captioned and titled reel against ffmpeg making a fixed crop of the same ranges and size.

Five 10 s ranges of real 720p soccer, as whole processes. Our first run has an empty cache, so it includes
finding the subject. Quality is the luma PSNR of a fixed crop against that crop before it was encoded.
"""

import argparse
import os
import re
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
from peers import STORYREEL, run
from sources import SCRATCH, footage

from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.render.effects.crop import Crop
from storyreel.render.planes import planes_of
from storyreel.video.frames import frames_between
from storyreel.video.probe import probe

Ranges = list[tuple[float, float]]
RANGES = [(start, start + 10) for start in (30.3, 140.7, 251.1, 361.5, 501.9)]
FIXED_CROP = "crop=404:720,scale=720:1280,setsar=1"


def plan_of(video: Path, ranges: Ranges) -> Plan:
    clips = []
    for goals, (start, end) in enumerate(ranges):
        before, after = (f"Rovers {count}-0 Town" for count in (goals, goals + 1))
        goal = Event("goal", (start + end) / 2, team="Rovers", player="Zoë Lane", clock="9'", score=after)
        clips.append(Clip(1, start, end, str(video), start, end, "Goal", (goal,), score=before))
    return Plan(tuple(clips), title=after)


def fixed_crop(video: Path, ranges: Ranges, crf: int, output: Path) -> tuple[object, ...]:
    inputs = [part for start, end in ranges for part in ("-ss", start, "-t", end - start, "-i", video)]
    graph = f"concat=n={len(ranges)}:v=1:a=1[all][a];[all]{FIXED_CROP}[v]"
    encoding = ("-map", "[v]", "-map", "[a]", "-preset", "veryfast", "-crf", crf)
    return "ffmpeg", "-nostdin", "-y", *inputs, "-filter_complex", graph, *encoding, output


def our_psnr(video: Path, start: float, end: float) -> float:
    crop = Crop((720, 1280), ((0, 0.5),))
    clip = replace(plan_of(video, [(start, end)]).clips[0], crop=crop.path)
    reel = Plan((clip,), effects={"aspect": "9:16"}).save(SCRATCH / "posting-quality.mp4")
    wanted = (crop.apply(frame, time) for time, frame in frames_between(probe(video), start, end))
    with av.open(str(reel)) as container:
        pairs = zip(wanted, container.decode(video=0), strict=True)
        errors = [cv2.norm(planes_of(a)[0], planes_of(b)[0], cv2.NORM_L2SQR) / (720 * 1280) for a, b in pairs]
    return float(10 * np.log10(255**2 / np.mean(errors)))


def their_psnr(video: Path, start: float, end: float, crf: int) -> float:
    reel = SCRATCH / "posting-quality.mp4"
    run(*fixed_crop(video, [(start, end)], crf, reel))
    graph = f"[1:v]{FIXED_CROP},settb=1/30,setpts=N[wanted];[0:v]settb=1/30,setpts=N[made];[made][wanted]psnr"
    inputs = ("-i", reel, "-ss", start, "-t", end - start, "-i", video)
    command = ("ffmpeg", "-nostdin", *inputs, "-filter_complex", graph, "-an", "-f", "null", "-")
    log = subprocess.run([*map(str, command)], capture_output=True, text=True, check=True).stderr
    return float(re.findall(r"PSNR y:([\d.]+)", log)[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="two short ranges")
    ranges = [(30.3, 33.3), (141.5, 144.5)] if parser.parse_args().quick else RANGES
    video, output, sample = footage(600), SCRATCH / "posting.mp4", (10, 10 + min(6, len(ranges) * 1.5))
    plan = plan_of(video, ranges).save(SCRATCH / "posting.json")
    ours = (*STORYREEL, "render", plan, "-o", output, "--captions")
    vertical, quality = (*ours, "--titles", "--aspect", "9:16"), f"{our_psnr(video, *sample):.1f}"
    rows = {
        "storyreel 9:16, captions and titles": (vertical, quality),
        "The same again, with the subject cached": (vertical, quality),
        **{
            f"ffmpeg fixed crop, veryfast, CRF {crf}": (
                fixed_crop(video, ranges, crf, output),
                f"{their_psnr(video, *sample, crf):.1f}",
            )
            for crf in (18, 23)
        },
        "storyreel 16:9, captions": (ours, ""),
    }
    print("| Reel | Seconds | CPU seconds | PSNR, dB | Output, MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as os.environ["STORYREEL_CACHE"]:
        for name, (command, psnr) in rows.items():
            seconds, cpu, _ = run(*command, cold=video)
            print(
                f"| {name} | {seconds:.1f} | {cpu:.1f} | {psnr} | {output.stat().st_size / 1e6:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
