"""Outcome recall and the precision of marks: python examples/meetings/evaluate_calls.py calls/validation"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from calls import NEAR, OUTCOMES, Note, outcome_recalls, read_notes

from storyreel.core.english import GENERAL
from storyreel.core.timeline import Timeline
from storyreel.detectors.dialogue import bundled_recogniser
from storyreel.evaluation.cuts import at_random
from storyreel.evaluation.report import markdown_table
from storyreel.feeds import read_feed
from storyreel.model import Model, bundled_model
from storyreel.pipeline.evidence import with_evidence
from storyreel.pipeline.options import Options
from storyreel.pipeline.story import Story
from storyreel.video.recording import Recording

LENGTH = 300


def recognised(timeline: Timeline) -> Timeline:
    return with_evidence(timeline, Recording(), Options())


def disguised(timeline: Timeline, kept: frozenset[str]) -> Timeline:
    """Every word but the `kept` ones becomes one that no model has seen."""

    def other(word: re.Match[str]) -> str:
        return word[0] if word[0].lower().replace("’", "'") in kept else f"{word[0][0]}zq{word[0][1:]}"

    speech = (one._replace(text=re.sub(r"[^\W\d][\w'’]{2,}", other, one.text)) for one in timeline.speech)
    return replace(timeline, speech=tuple(speech))


def recall_row(name: str, timelines: list[Timeline], notes: list[list[Note]], model: Model) -> list[str]:
    plans = (Story(timeline, model).plan(length=LENGTH, outlook=False) for timeline in timelines)
    by_call = [outcome_recalls(own, [c.span for c in p.clips]) for own, p in zip(notes, plans, strict=True)]
    sums, counts = np.array([(sum(one), len(one)) for one in by_call]).T
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    mean_of_calls = np.mean([np.mean(one) for one in by_call if one])
    return [name, f"{sums.sum() / counts.sum():.3f} ({low:.3f} to {high:.3f})", f"{mean_of_calls:.3f}"]


def mark_rows(timelines: list[Timeline], notes: list[list[Note]]) -> list[list[str]]:
    """A mark agrees with a published outcome that lies within a minute of it."""
    groups = {
        "Decision": ("decision", False),
        "Possible decision": ("decision", True),
        "Action": ("action", False),
        "Possible action": ("action", True),
    }
    rows = []
    for name, wanted in (*groups.items(), ("Any sentence", None)):
        near = [
            {note.kind for note in own if abs(note.time - event.middle) <= NEAR}
            for timeline, own in zip(timelines, notes, strict=True)
            for event in timeline.events
            if wanted in (None, (event.details.get("variant", event.type), event.is_suspected))
        ]
        kinds = ({"decision"}, {"action"}, set(OUTCOMES))
        rows.append([name, str(len(near)), *(f"{np.mean([bool(k & n) for n in near]):.2f}" for k in kinds)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path, help="a folder of NAME.vtt and NAME.notes.csv")
    parser.add_argument("--brief", action="store_true", help="score only the default")
    arguments = parser.parse_args()
    paths = sorted(arguments.split.glob("*.vtt"))
    notes, read, model = list(map(read_notes, paths)), list(map(read_feed, paths)), bundled_model("meeting")
    timelines = list(map(recognised, read))
    rows = [recall_row("Default", timelines, notes, model)]
    if not arguments.brief:
        hidden = {
            "Jargon disguised": bundled_recogniser().outcomes.vocabulary,
            "Every subject word disguised": GENERAL,
        }
        for name, kept in hidden.items():
            rows.append(recall_row(name, [recognised(disguised(one, kept)) for one in read], notes, model))
        rows.append(recall_row("Threads in random order", timelines, notes, at_random(model)))
    print(markdown_table(["Cut", "Outcome recall", "As a mean of calls"], rows), end="\n\n")
    headings = ["Mark", "Count", "Near a decision", "Near an action", "Near either"]
    print(markdown_table(headings, mark_rows(timelines, notes)))


if __name__ == "__main__":
    main()
