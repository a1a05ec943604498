"""`storyreel batch`: 100 MP4 reels against smartcut, HLS for growing audiences, and what a season needs.

The match is a real ticker, with seeded seconds for its minutes, laid over looped real 720p footage. Each
viewer has a seeded team, two players and three classes. smartcut is timed on a sample of the viewers' plans.
"""

import argparse
import csv
import json
import os
import random
import shutil
from pathlib import Path
from statistics import mean

from peers import STORYREEL, Run, run, smartcut
from sources import DATA, SCRATCH, footage

from storyreel.feeds import read_feed

CLASSES = ["goal", "shot", "foul", "booking", "corner", "offside", "substitution", "free_kick"]
MATCHES, VIEWERS = 50, 1_000_000
REEL_SECONDS = 100


class Bench:
    """One match, squeezed into a video of this many seconds."""

    def __init__(self, seconds: int, reel_seconds: int) -> None:
        self.video, self.reel_seconds = footage(seconds), reel_seconds
        self.folder = SCRATCH / f"batch-{seconds}s"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        ticker = min((DATA / "tickers" / "espn").iterdir())
        self.timeline, chance = read_feed(ticker), random.Random(0)
        times = [
            3000 * (e.period - 1) + e.time + chance.uniform(0, e.precision) for e in self.timeline.events
        ]
        scale = (seconds - 20) / max(times)
        rows = [
            (f"{10 + t * scale:.1f}", e.type, e.team, e.player)
            for t, e in zip(times, self.timeline.events, strict=True)
        ]
        self.events = self._table("events.csv", ["time", "type", "team", "player"], rows)

    def batch(self, viewers: int, kind: str) -> tuple[Run, Path]:
        chance = random.Random(1)
        players = sorted({event.player for event in self.timeline.events if event.player})
        rows = (
            (
                f"fan{n}",
                chance.choice(self.timeline.teams),
                ";".join(chance.sample(players, 2)),
                ";".join(chance.sample(CLASSES, 3)),
            )
            for n in range(viewers)
        )
        fans = self._table("fans.csv", ["name", "team", "players", "events"], rows)
        output = self.folder / f"{kind}-{viewers}"
        os.environ["STORYREEL_CACHE"] = str(self.folder / f"cache-{kind}-{viewers}")
        command = (*STORYREEL, "batch", self.video, "--events", self.events, "--profiles", fans, "-o", output)
        return run(*command, "--length", self.reel_seconds, "--format", kind, cold=self.video), output

    def _table(self, name: str, headings: list[str], rows) -> Path:
        with (self.folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(headings)
            writer.writerows(rows)
        return self.folder / name


def megabytes(folder: Path, pattern: str) -> float:
    return sum(path.stat().st_size for path in folder.glob(pattern)) / 1e6


def against_smartcut(bench: Bench, viewers: int, sample: int) -> tuple[float, float]:
    """Print the comparison, and return the CPU seconds and megabytes of one reel."""
    ours, reels = bench.batch(viewers, "mp4")
    plans = [
        json.loads(path.read_text())["clips"]
        for path in sorted(bench.batch(viewers, "json")[1].glob("*.json"))
    ]
    cuts = [[(clip["video_start"], clip["video_end"]) for clip in clips] for clips in plans]
    runs = [run(*smartcut(bench.video, ranges, bench.folder / "smartcut.mp4")) for ranges in cuts[:sample]]
    theirs = mean(one.seconds for one in runs) * viewers
    print(
        f"{viewers} MP4 reels of {bench.reel_seconds} s ({len(set(map(tuple, cuts)))} different cuts of "
        f"{mean(map(len, cuts)):.1f} clips): {ours.seconds:.1f} s, {ours.cpu_seconds:.1f} CPU seconds.\n"
        f"smartcut, from {sample} of those cuts: {theirs:.0f} s for all, "
        f"which is {theirs / ours.seconds:.0f}x as long.\n",
        flush=True,
    )
    size = megabytes(reels, "*.mp4") / viewers
    shutil.rmtree(reels)
    return ours.cpu_seconds / viewers, size


def audiences(bench: Bench, counts: list[int]) -> list[tuple[int, Run, float, float]]:
    print("| HLS viewers | Seconds | CPU seconds | Peak memory, MB | Segments | Pool, MB | Playlist, kB |")
    print("|---|---|---|---|---|---|---|")
    rows = []
    for viewers in counts:
        done, folder = bench.batch(viewers, "hls")
        segments, pool = len(list(folder.glob("segments/*.ts"))), megabytes(folder, "segments/*.ts")
        # Playlists and captions, whether they lie in the pool or not.
        playlist = 1000 * (megabytes(folder, "**/*.m3u8") + megabytes(folder, "segments/*.vtt")) / viewers
        print(
            f"| {viewers:,} | {done.seconds:.1f} | {done.cpu_seconds:.1f} | {done.megabytes:.0f} "
            f"| {segments} | {pool:.0f} | {playlist:.1f} |",
            flush=True,
        )
        rows.append((viewers, done, pool, playlist))
        shutil.rmtree(folder)
    return rows


def season(rows: list[tuple[int, Run, float, float]], reel_cpu: float, reel_megabytes: float) -> None:
    (fewer, before, _, _), (more, after, pool, playlist) = rows[-2:]
    further = max(0.0, after.cpu_seconds - before.cpu_seconds) / (more - fewer)
    once = after.cpu_seconds - more * further
    print(f"\nA further HLS viewer costs {1000 * further:.1f} ms of CPU; a match costs {once:.0f} s once.\n")
    print(f"| {MATCHES} matches, {VIEWERS:,} viewers | Core-hours | Storage, GB |\n|---|---|---|")
    for name, reels in (("one match each", VIEWERS), ("every match each", VIEWERS * MATCHES)):
        hls = (MATCHES * once + reels * further) / 3600, MATCHES * pool / 1e3 + reels * playlist / 1e6
        print(f"| HLS, {name} | {hls[0]:,.1f} | {hls[1]:,.0f} |")
        print(
            f"| MP4, {name}, at most | {reels * reel_cpu / 3600:,.0f} | {reels * reel_megabytes / 1e3:,.0f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few short reels of a short video")
    if parser.parse_args().quick:
        bench = Bench(120, 15)
        reel, rows = against_smartcut(bench, 4, 1), audiences(bench, [10, 100])
    else:
        reel = against_smartcut(Bench(600, REEL_SECONDS), 100, 4)
        rows = audiences(Bench(5400, REEL_SECONDS), [100, 1000, 10000])
    season(rows, *reel)


if __name__ == "__main__":
    main()
