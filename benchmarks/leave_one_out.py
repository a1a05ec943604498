"""`storyreel evaluate --leave-one-out` over all the soccer matches, whole process, by each thesis method.

    python benchmarks/leave_one_out.py [--quick]

The budget is a minute each.
`--quick` takes eight matches.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import sources
from sources import DATA

SCRATCH = sources.SCRATCH / "cuts"
VARIANTS = [
    "--method markov",
    "--method markov --set features=weighted",
    "--method markov --grouping markov-best",
    "--method markov --grouping hmm-best",
    "--method cbr",
    "--method cbr --set retrieval=cross_category",
    "--method kmeans",
]


def evaluate(folder: Path, options: str) -> tuple[float, dict]:
    command = [sys.executable, "-m", "storyreel", "evaluate", str(folder), "--json", *options.split()]
    started = time.perf_counter()
    report = subprocess.run(command, check=True, capture_output=True).stdout
    return time.perf_counter() - started, json.loads(report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    folder = DATA / "soccer-cuts"
    if parser.parse_args().quick:
        SCRATCH.mkdir(parents=True, exist_ok=True)
        for path in sorted((folder / "train").iterdir())[:16]:
            shutil.copyfile(path, SCRATCH / path.name)
        folder = SCRATCH
    print(f"{'':46} matches  seconds  event F1")
    for options in VARIANTS:
        seconds, report = evaluate(folder, f"{options} --leave-one-out")
        matches, f1 = len(report["recordings"]), report["measures"]["event_f1"]["mean"]
        print(f"{options:46} {matches:7} {seconds:8.1f} {f1:9.3f}", flush=True)


if __name__ == "__main__":
    main()
