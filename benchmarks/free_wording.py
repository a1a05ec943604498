"""How well a ticker in free wording is read: `python benchmarks/free_wording.py FOLDER`.

FOLDER is a split of the soccer-cuts data. Each match's commentary rows are written out as a live blog, with
whole minutes and no title, and what is read from it is compared with the match's labelled events.
"""

import csv
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.feeds import read_feed

KINDS = ("goal", "sending_off", "booking")
TOLERANCE = 120.0
"""Seconds; commentary is posted after its event."""


def matched(found: list[Event], true: list[Event]) -> int:
    """Return how many found events have a true one of their own near them."""
    left = list(true)
    for event in found:
        near = [
            one for one in left if one.period == event.period and abs(one.time - event.middle) <= TOLERANCE
        ]
        if near:
            left.remove(min(near, key=lambda one: abs(one.time - event.middle)))
    return len(true) - len(left)


def main(folder: Path) -> None:
    """Print precision and recall for each kind, and how many final scores are right."""
    with (folder.parent / "index.csv").open() as file:
        results = {row["name"]: row for row in csv.DictReader(file)}
    counts: Counter[tuple[str, str]] = Counter()
    scores: Counter[str] = Counter()
    for path in sorted(folder.glob("*.events.csv")):
        truth = read_feed(path)
        if not truth.commentary:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            blog = Path(scratch) / "blog.txt"
            lines = (f"{truth.clock(row.period, row.time)} {row.text}\n" for row in truth.commentary)
            blog.write_text("".join(lines), encoding="utf-8")
            try:
                read = read_feed(blog)
            except StoryreelError:
                read = replace(truth, events=(), teams=())
        for kind in KINDS:
            found, true = ([one for one in log.events if one.type == kind] for log in (read, truth))
            counts.update(
                {(kind, "found"): len(found), (kind, "true"): len(true), (kind, "both"): matched(found, true)}
            )
        row = results[truth.name]
        right = {row["home"]: int(row["home_goals"]), row["away"]: int(row["away_goals"])} == read.tally()
        is_noted = any("gives the score" in note or "No side" in note for note in read.notes)
        scores["right" if right else "wrong, with a note" if is_noted else "wrong"] += 1
    for kind in KINDS:
        found_count, true_count, both = (counts[kind, part] for part in ("found", "true", "both"))
        print(f"{kind}: precision {both / found_count:.2f}, recall {both / true_count:.2f} of {true_count}")
    print("Final scores:", dict(scores))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
