"""A cold `storyreel cut` of a staged broadcast, beside faster-whisper transcribing the same file.

    python benchmarks/broadcast.py [MATCH]

Each is a whole process, on a model that is already on disk. It also counts the goals that each reel shows.
"""

import json
import sys
import tempfile
from pathlib import Path

from speech import PEER, PEERS, model, timed
from staged import Staged, staged

BATCHED = "faster-whisper, int8, batched, greedy"


def cut(match: Staged, cache: str, *more: object) -> tuple[float, float, str]:
    """Return the seconds, the peak megabytes, and what the reel shows."""
    output = Path(cache, "plan.json")
    command = ["-m", "storyreel", "cut", match.video, "--speech-model", model("int8"), "-o", output, *more]
    seconds, _, peak = timed(command, cache)
    plan = json.loads(output.read_text("utf-8"))
    clips = [(clip["video_start"], clip["video_end"]) for clip in plan["clips"]]
    shown = sum(any(start < time < end for start, end in clips) for time, _ in match.goals)
    return seconds, peak, f"{plan['title']}; {shown} of {len(match.goals)} goals in {len(clips)} clips"


def main() -> None:
    match = staged(*sys.argv[1:2])
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        call = PEER.format(call=PEERS[BATCHED])
        peer, _, peak = timed(["-c", call, model("float16"), match.video, Path(first, "speech.json")], first)
        print("| | Seconds | Share of faster-whisper's | Peak memory, MB | Reel |\n|---|---|---|---|---|")
        print(f"| {BATCHED} | {peer:.1f} | | {peak:,.0f} | |", flush=True)
        for name, arguments in {
            "With a minute ticker": (first, "--events", match.ticker),
            "With no feed": (second,),
            "A second cut with no feed, of five minutes": (second, "--length", "5m"),
        }.items():
            seconds, peak, reel = cut(match, *arguments)
            print(f"| {name} | {seconds:.1f} | {seconds / peer:.2f} | {peak:,.0f} | {reel} |", flush=True)


if __name__ == "__main__":
    main()
