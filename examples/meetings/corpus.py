"""The calls, AMI and the invented sentences, as training data for outcomes and topics.

statements.csv is model-labelled: a language model read every training call, and some sentences of AMI.
"""

import csv
from collections import Counter
from pathlib import Path

import numpy as np
from ami import meetings
from ami_labels import labelled
from calls import OUTCOMES, read_notes, shares

from storyreel.core.speech import Speech
from storyreel.detectors.dialogue.minuted import Minuted
from storyreel.feeds.transcripts import read_sentences

HERE = Path(__file__).parent
FOLDS = 4
NOTE_WEIGHTS = {"decision": 1.0, "action": 1.0, "target": 0.5, "highlight": 0.15}
AMI_WEIGHT, AMI_SHARE = 0.15, 0.15
"""AMI's meetings are staged, and it marks every act that bears on an outcome, so each holds little of it."""


def read_calls(folder: Path) -> list[Minuted]:
    paths = sorted(folder.glob("*.vtt"))
    folds, labels, calls = _folds([path.name.split("_")[0] for path in paths]), _labels(), []
    for path, fold in zip(paths, folds, strict=True):
        said, notes = read_sentences(path)[0], read_notes(path)
        times = [note.time for note in notes if note.kind in OUTCOMES]
        statements = _placed(labels.get(path.stem, []), said)
        calls.append(Minuted(said, statements, shares(said, notes, NOTE_WEIGHTS), times, "calls", fold))
    return calls


def read_ami(folder: Path) -> list[Minuted]:
    acts_by_name = meetings(folder)
    folds, labels, read = _folds([name[:-1] for name in acts_by_name]), _labels(), []
    for (name, acts), fold in zip(acts_by_name.items(), folds, strict=True):
        sentences = labelled(acts, acts)
        said = [one.said for one in sentences]
        held = np.array([one.label in OUTCOMES for one in sentences])
        openers = {at: "topic" for at, one in enumerate(sentences) if one.opens_topic}
        statements = openers | _placed(labels.get(name, []), said)
        times = [said[at].start for at in np.flatnonzero(held)]
        read.append(Minuted(said, statements, AMI_SHARE * held, times, "ami", fold, False, AMI_WEIGHT))
    return read


def read_invented() -> list[tuple[str, str]]:
    sentences, label = [], ""
    for line in (HERE / "invented.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            sentences.append((line, label))
    return sentences


def _folds(series: list[str]) -> list[int]:
    """Whole series go to the emptiest fold, the longest first."""
    sizes, fold_of = [0] * FOLDS, {}
    for name, count in Counter(series).most_common():
        fold_of[name] = sizes.index(min(sizes))
        sizes[fold_of[name]] += count
    return [fold_of[name] for name in series]


def _labels() -> dict[str, list[tuple[float, str]]]:
    labels: dict[str, list[tuple[float, str]]] = {}
    with (HERE / "statements.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels.setdefault(row["meeting"], []).append((float(row["time"]), row["label"]))
    return labels


def _placed(labels: list[tuple[float, str]], said: list[Speech]) -> dict[int, str]:
    starts = np.array([one.start for one in said])
    return {int(np.abs(starts - time).argmin()): label for time, label in labels}
