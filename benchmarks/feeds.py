"""Reading speed, beside the least that any reader must do: csv.DictReader, or kloppy alone.

python benchmarks/feeds.py [--quick]
"""

import argparse
import csv
import gzip
import random
import time
from pathlib import Path

import sources
from sources import DATA

from storyreel.feeds import read_feed
from storyreel.storage.profile_file import read_profiles

SCRATCH = sources.SCRATCH / "feeds"
TYPES = ["Ball out of play", "Throw-in", "Foul", "Clearance", "Corner", "Shots on target", "Goal"]


def event_table(name: str, rows: int, seconds: int) -> Path:
    chance = random.Random(name)
    lines = [
        f"{1 + 2 * row // rows},{chance.randrange(seconds)},{chance.choice(TYPES)},{chance.choice('AB')},,"
        for row in range(rows)
    ]
    return written(name, ["period,time,type,team,player,text", *lines])


def written(name: str, lines: list[str]) -> Path:
    path = SCRATCH / name
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def plain_rows(path: Path) -> object:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def all_profiles(path: Path) -> object:
    return [entry.load() for entry in read_profiles(path)]


def kloppy_alone(path: Path) -> object:
    from kloppy import statsbomb

    lineup = path.with_name(path.name.replace("event", "lineup"))
    return statsbomb.load(gzip.decompress(path.read_bytes()), gzip.decompress(lineup.read_bytes()))


def compare(job: str, paths: list[Path], ours, peer) -> None:
    seconds = []
    for read in (ours, peer):
        read(paths[0])  # Imports are not what is measured.
        start = time.perf_counter()
        for path in paths:
            read(path)
        seconds.append(time.perf_counter() - start)
    print(f"| {job} | {seconds[0]:.2f} s | {seconds[1]:.2f} s | {seconds[0] / seconds[1]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a hundredth of the size")
    share = 100 if parser.parse_args().quick else 1
    SCRATCH.mkdir(parents=True, exist_ok=True)
    print("| Job | storyreel | Peer | Ratio |\n|---|---|---|---|")
    matches = [event_table(f"{number}.events.csv", 300, 2700) for number in range(2000 // share)]
    compare(f"{len(matches):,} event tables", matches, read_feed, plain_rows)
    rows = 36_000 // share
    compare(f"a ten-hour log of {rows:,} rows", [event_table("log.csv", rows, 18_000)], read_feed, plain_rows)
    fans = [f"Fan {number},3m,A,Ann Lee;Bea Cole,goal;save" for number in range(100_000 // share)]
    compare(
        f"{len(fans):,} profiles",
        [written("fans.csv", ["name,length,team,players,events", *fans])],
        all_profiles,
        plain_rows,
    )
    if feeds := sorted(DATA.glob("providers/statsbomb/*_event.json.gz"))[:1]:
        compare("a StatsBomb match (peer: kloppy)", feeds, read_feed, kloppy_alone)


if __name__ == "__main__":
    main()
