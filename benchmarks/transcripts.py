"""A cold `storyreel cut` of transcripts one, four and sixteen hours long, to show that time grows linearly.

    python benchmarks/transcripts.py [--quick]

The transcripts are AMI training meetings end to end, one cue per dialogue act: about three times as many
cues an hour as a Zoom call has. The peer is webvtt-py, which only parses the same file.
"""

import argparse
import gzip
import html
import json
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

from sources import DATA, SCRATCH


def transcript(hours: float) -> tuple[Path, int]:
    import webvtt
    from webvtt.models import Timestamp

    captions, offset = [], 0.0
    for meeting in cycle(sorted((DATA / "meetings" / "ami" / "train").glob("*.jsonl.gz"))):
        with gzip.open(meeting, "rt", encoding="utf-8") as lines:
            acts = [act for act in map(json.loads, lines) if act["text"]]
        for act in acts:
            if offset + act["end"] <= hours * 3600:
                start, end = (str(Timestamp.from_seconds(offset + act[edge])) for edge in ("start", "end"))
                captions.append(webvtt.Caption(start, end, f"<v {act['speaker']}>{html.escape(act['text'])}"))
        offset += max(act["end"] for act in acts)
        if offset >= hours * 3600:
            break
    path = SCRATCH / "transcripts" / f"{hours:g}-hours.vtt"
    path.parent.mkdir(parents=True, exist_ok=True)
    webvtt.WebVTT(captions=captions).save(str(path))
    return path, len(captions)


def best_seconds(arguments: list[str], runs: int) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - began)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a quarter of an hour and one hour, once each")
    quick = parser.parse_args().quick
    print(
        "| Hours | Cues | Seconds | Seconds per further hour | Times parsing alone |\n|---|---|---|---|---|"
    )
    before = None
    for hours in (0.25, 1) if quick else (1, 4, 16):
        path, cues = transcript(hours)
        runs = 1 if quick else 3
        ours = best_seconds(["-m", "storyreel", "cut", str(path), "-o", str(path.with_suffix(".md"))], runs)
        peer = best_seconds(["-c", "import sys, webvtt; webvtt.read(sys.argv[1])", str(path)], runs)
        slope = f"{(ours - before[1]) / (hours - before[0]):.2f}" if before else ""
        print(f"| {hours:g} | {cues} | {ours:.2f} | {slope} | {ours / peer:.1f} |", flush=True)
        before = hours, ours


if __name__ == "__main__":
    main()
