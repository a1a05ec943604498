"""Topic share, with a minute asked for by each title: python examples/meetings/evaluate_topics.py topics"""

import argparse
import csv
from pathlib import Path
from statistics import fmean

import storyreel
from storyreel.core.time import Span, intersect, merge_spans, total_seconds
from storyreel.evaluation.report import markdown_table

LENGTH, SHORTEST_TOPIC = 60, 120


def topic_shares(transcript: Path) -> list[tuple[float, int]]:
    """For each topic that is long enough, the share of its reel that lies inside it, and the clips."""
    topics: dict[str, list[Span]] = {}
    with transcript.with_suffix(".topics.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            topics.setdefault(row["topic"], []).append(Span(1, float(row["start"]), float(row["end"])))
    story, scores = storyreel.analyse(events=transcript), []
    for title, spans in topics.items():
        if total_seconds(merge_spans(spans)) >= SHORTEST_TOPIC:
            plan = story.plan(storyreel.Profile(prefer=(title,)), LENGTH, outlook=False)
            inside = intersect([clip.span for clip in plan.clips], merge_spans(spans))
            scores.append((total_seconds(inside) / plan.seconds, len(plan.clips)))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.vtt and NAME.topics.csv")
    by_name = {path.stem: topic_shares(path) for path in sorted(parser.parse_args().folder.glob("*.vtt"))}
    rows = []
    for name, endings in (("All", ""), ("Even-numbered", tuple("02468")), ("Odd-numbered", tuple("13579"))):
        scores = [score for stem, own in by_name.items() if stem.endswith(endings) for score in own]
        in_one_piece = fmean(clips == 1 for _, clips in scores)
        rows.append(
            [name, str(len(scores)), f"{fmean(share for share, _ in scores):.3f}", f"{in_one_piece:.2f}"]
        )
    print(markdown_table(["Meetings", "Topics", "Topic share", "In one piece"], rows))


if __name__ == "__main__":
    main()
