"""The figures of docs/results/meetings.md: python examples/meetings/evaluate_ami.py ami [--only PART]

Each validation meeting is written as plain WebVTT, read as a user's file is, and cut to its extract's length.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from ami import extract, meetings, turns, webvtt
from ami_labels import labelled
from ami_scores import counts, pooled
from baselines import best_first, logistic_scores

from storyreel.core.english import GENERAL
from storyreel.core.time import Span, total_seconds
from storyreel.core.timeline import Example, Timeline
from storyreel.detectors.dialogue.recogniser import VARIANTS
from storyreel.evaluation.cuts import at_random
from storyreel.evaluation.report import markdown_table
from storyreel.model import Model, bundled_model, fit_model
from storyreel.pipeline.evidence import read_timeline
from storyreel.pipeline.story import Story
from storyreel.ranking.likeness import Likeness
from storyreel.ranking.mapping import with_mapping

NEAR_BOUNDARY = 30.0


def read(cues: list[dict]) -> Timeline:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "meeting.vtt")
        path.write_text(webvtt(cues), encoding="utf-8")
        return read_timeline(path)


def on_another_subject(acts: list[dict]) -> list[dict]:
    """Every word of the meeting's subject becomes one that no model has seen."""

    def disguised(word: str) -> str:
        plain = word.lower().strip(".,?!'")
        return word if plain in GENERAL or len(plain) < 4 else f"{word[0]}zq{word[1:]}"

    return [act | {"text": " ".join(map(disguised, act["text"].split()))} for act in acts]


def row(name: str, validation: list[list[dict]], timelines: list[Timeline], model: Model) -> list[str]:
    scored = []
    for acts, timeline in zip(validation, timelines, strict=True):
        plan = Story(timeline, model).plan(length=total_seconds(extract(acts)), outlook=False)
        scored.append(counts(acts, [clip.span for clip in plan.clips]))
    return [name, *(f"{value:.3f}" for value in pooled(scored).values())]


def default(validation: list[list[dict]], _: Path) -> str:
    scores = row("Default", validation, [read(acts) for acts in validation], bundled_model("meeting"))
    return markdown_table(["Cut", *counts(validation[0], [])], [scores])


def summaries(validation: list[list[dict]], _: Path) -> str:
    editor = bundled_model("meeting")
    timelines = [read(acts) for acts in validation]
    human = pooled([counts(acts, extract(acts)) for acts in validation])
    rows = [
        row("Default, one cue per act", validation, timelines, editor),
        row("Subject words disguised", validation, [read(on_another_subject(a)) for a in validation], editor),
        row("Cues merged into turns", validation, [read(turns(acts)) for acts in validation], editor),
        row("Random order", validation, timelines, at_random(editor)),
        ["The annotators' extracts", *(f"{value:.3f}" for value in human.values())],
    ]
    return markdown_table(["Cut", *human], rows)


def baselines(validation: list[list[dict]], folder: Path) -> str:
    spans = [[Span(1, act["start"], act["end"]) for act in acts] for acts in validation]
    rankings = {
        "Longest acts first": [np.array([span.seconds for span in one]) for one in spans],
        "Logistic regression": logistic_scores(list(meetings(folder / "train").values()), validation),
    }
    rows = []
    for name, scores in rankings.items():
        cuts = map(best_first, validation, spans, scores)
        rows.append(
            [name, *(f"{value:.3f}" for value in pooled(list(map(counts, validation, cuts))).values())]
        )
    return markdown_table(["Single acts, no rules on clips", *counts(validation[0], [])], rows)


def mappings(validation: list[list[dict]], folder: Path) -> str:
    training = [Example(read(acts), tuple(extract(acts))) for acts in meetings(folder / "train").values()]
    native = fit_model(training, "markov")
    proposal = Likeness(native.chain, bundled_model("soccer", "markov").chain).propose({})
    timelines = [read(acts) for acts in validation]
    rows = []
    for name, table in (("Table 7.1", native.domain.mapping), ("Proposed mapping", proposal.mapping)):
        domain = with_mapping(native.domain, {"maps_to": "soccer", "mapping": table})
        mapped = [replace(timeline, domain=domain) for timeline in timelines]
        for method in ("markov", "editor"):
            rows.append(
                row(f"{name}, soccer's `{method}`", validation, mapped, bundled_model("soccer", method))
            )
    rows.append(row("Native `markov`", validation, timelines, native))
    rows.append(row("Native `editor`", validation, timelines, bundled_model("meeting")))
    table = markdown_table(["Ranking", *counts(validation[0], [])], rows)
    return f"{table}\n\nProposed, with likeness {proposal.likeness:.2f}: {proposal.mapping}"


def recognition(validation: list[list[dict]], _: Path) -> str:
    found: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    agreements, commonest = [], Counter[str]()
    for acts in validation:
        events, truth = read(acts).events, labelled(acts, acts)
        for event, sentence in zip(events, truth, strict=True):
            theirs, ours = VARIANTS.get(sentence.label, sentence.label), event.type
            agreements.append(ours == theirs)
            commonest[theirs] += 1
            found.update([ours] + ["(links)"] * bool(event.causes))
            wanted.update([theirs] + ["(links)"] * (sentence.answers is not None))
            right.update([ours] * (ours == theirs) + ["(links)"] * (sentence.answers in event.causes))
        changes = [e.time for before, e in pairwise(events) if e.details["topic"] != before.details["topic"]]
        boundaries = [sentence.said.start for sentence in truth if sentence.opens_topic]
        found["(topic changes)"] += len(changes)
        wanted["(topic changes)"] += len(boundaries)
        right["(topic changes)"] += sum(any(abs(a - b) <= NEAR_BOUNDARY for b in boundaries) for a in changes)
    rows = [
        [name, str(count), f"{right[name] / max(found[name], 1):.2f}", f"{right[name] / count:.2f}"]
        for name, count in wanted.most_common()
    ]
    return (
        markdown_table(["Class", "In the annotation", "Precision", "Recall"], rows)
        + f"\n\nAccuracy over the ten classes: {np.mean(agreements):.3f}; "
        f"always the commonest class: {max(commonest.values()) / len(agreements):.3f}"
    )


def main() -> None:
    parts = {part.__name__: part for part in (summaries, baselines, recognition, mappings)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds train/ and validation/")
    parser.add_argument("--only", choices=[*parts, "default"])
    arguments = parser.parse_args()
    validation = list(meetings(arguments.folder / "validation").values())
    for name in [arguments.only] if arguments.only else parts:
        print(parts.get(name, default)(validation, arguments.folder), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
