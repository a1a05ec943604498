"""A cold `storyreel transcribe` beside faster-whisper: time, memory and word error rate.

    python benchmarks/speech.py [--runs N] [--hours H]

Each is a whole process, on a model that is already on disk. faster-whisper gets `base` in float16, as its
own download has it. `--hours` also transcribes the commentary looped to that length, to show peak memory.
"""

import argparse
import csv
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sources import DATA, SCRATCH, ffmpeg

COMMENTARY, MEETING = DATA / "speech" / "commentary_es.opus", DATA / "speech" / "ami_four_speakers.flac"
PEER = """
import json, sys
from faster_whisper import BatchedInferencePipeline, WhisperModel
model, sound, output = sys.argv[1:]
segments, _ = {call}
json.dump({{"text": " ".join(segment.text for segment in segments)}}, open(output, "w"))
"""
CORES = len(os.sched_getaffinity(0))
PEERS = {
    "faster-whisper, defaults": f"WhisperModel(model, cpu_threads={CORES}).transcribe(sound)",
    "faster-whisper, int8, batched, greedy": "BatchedInferencePipeline("
    f"WhisperModel(model, compute_type='int8', cpu_threads={CORES})).transcribe(sound, beam_size=1)",
}
OURS = "`storyreel transcribe`"
PREPARE = """
import sys
from pathlib import Path
from storyreel.detectors.speech.conversion import convert
from storyreel.detectors.speech.model import original
convert(original("base"), Path(sys.argv[1]), sys.argv[2])
"""


def model(quantization: str) -> Path:
    """Converted in another process, since a child's peak memory starts from its parent's."""
    folder = SCRATCH / f"whisper-base-{quantization}"
    if not (folder / "tokenizer.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([sys.executable, "-c", PREPARE, folder, quantization], check=True)
    return folder


def run(tool: str, sound: Path) -> tuple[float, float, float, str]:
    """Return the seconds, the seconds of CPU, the peak megabytes and the text."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "speech.json")
        if tool == OURS:
            arguments = [
                "-m",
                "storyreel",
                "transcribe",
                sound,
                "--speech-model",
                model("int8"),
                "-o",
                output,
            ]
        else:
            arguments = ["-c", PEER.format(call=PEERS[tool]), model("float16"), sound, output]
        return *timed(arguments, scratch), json.loads(output.read_text("utf-8"))["text"]


def timed(arguments: list[object], cache: str) -> tuple[float, float, float]:
    """Run Python, and return the seconds, the seconds of CPU and the peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments],
        env=os.environ | {"STORYREEL_CACHE": cache},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"this failed: {arguments}")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def reference(sound: Path) -> str:
    if sound == MEETING:
        return json.loads(sound.with_suffix(".json").read_text("utf-8"))["text"]
    with sound.with_suffix(".csv").open(encoding="utf-8") as rows:
        return " ".join(row["text"] for row in csv.DictReader(rows))


def word_error_rate(said: str, heard: str) -> float:
    """Case and punctuation aside. Accents, numerals and hesitations all count."""
    from rapidfuzz.distance import Levenshtein

    truth, found = (re.findall(r"[\w']+", text.lower()) for text in (said, heard))
    return Levenshtein.distance(truth, found) / len(truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1, help="the medians of so many runs")
    parser.add_argument("--hours", type=float, help="also transcribe so many hours")
    asked = parser.parse_args()
    print("| Sound | Tool | Seconds | Against storyreel | CPU seconds | Peak memory, MB | Word error rate |")
    print("|---|---|---|---|---|---|---|")
    for sound in (COMMENTARY, MEETING):
        ours = None
        for tool in (OURS, *PEERS):
            runs = [run(tool, sound) for _ in range(asked.runs)]
            figures = [(*each[:3], word_error_rate(reference(sound), each[3])) for each in runs]
            seconds, cpu, peak, errors = map(statistics.median, zip(*figures, strict=True))
            ours = ours or seconds
            cells = f"{seconds:.1f} | {seconds / ours:.2f}x | {cpu:.1f} | {peak:,.0f} | {errors:.3f}"
            print(f"| {sound.name} | {tool} | {cells} |", flush=True)
    if asked.hours:
        long = SCRATCH / "long-commentary.mka"
        ffmpeg("-stream_loop", -1, "-i", COMMENTARY, "-t", asked.hours * 3600, "-c", "copy", long)
        seconds, cpu, peak, _ = run(OURS, long)
        print(f"| {asked.hours:g} hours | {OURS} | {seconds:.1f} | | {cpu:.1f} | {peak:,.0f} | |")


if __name__ == "__main__":
    main()
