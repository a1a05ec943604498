"""Recorded calls beside their published notes (NAME.vtt, NAME.notes.csv), and outcome recall."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from storyreel.core.speech import Speech
from storyreel.core.time import Span
from storyreel.feeds.transcripts.captions import read_captions

OUTCOMES = ("decision", "action")
NEAR, FEWEST_WORDS, LETTERS = 60.0, 3, 6


class Note(NamedTuple):
    time: float
    kind: str
    text: str
    spoken: dict[str, list[float]]
    """Its words that were said near its time, each with the times at which it was."""

    @property
    def counts(self) -> bool:
        return len(self.spoken) >= FEWEST_WORDS


def read_notes(transcript: Path) -> list[Note]:
    cues, _ = read_captions(transcript.read_text(encoding="utf-8"), transcript)
    words = [timed for cue in cues for timed in _timed_words(cue)]
    notes = []
    with transcript.with_suffix(".notes.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            time, wanted = (
                float(row["time"]),
                {word for _, word in _timed_words(Speech(0, 0, None, row["text"]))},
            )
            spoken: dict[str, list[float]] = {}
            for at, word in words:
                if word in wanted and abs(at - time) <= NEAR:
                    spoken.setdefault(word, []).append(at)
            notes.append(Note(time, row["kind"], row["text"], spoken))
    return notes


def outcome_recalls(notes: Iterable[Note], cut: list[Span]) -> list[float]:
    """For each decision and action, the share of its spoken words that the cut holds."""

    def is_held(times: list[float]) -> bool:
        return any(span.start <= time <= span.end for time in times for span in cut)

    return [
        float(np.mean([is_held(times) for times in note.spoken.values()]))
        for note in notes
        if note.kind in OUTCOMES and note.counts
    ]


def shares(said: list[Speech], notes: Iterable[Note], weights: dict[str, float]) -> np.ndarray:
    """How much of the notes each sentence holds. A word that several sentences have counts less in each."""
    starts, ends = np.array([one[:2] for one in said]).T
    held = np.zeros(len(said))
    for note in (note for note in notes if note.counts):
        for times in note.spoken.values():
            holders = list({at for t in times for at in np.flatnonzero((starts <= t) & (t <= ends))[:1]})
            held[holders] += weights[note.kind] / len(note.spoken) / max(len(holders), 1) ** 0.5
    return held


def _timed_words(cue: Speech) -> list[tuple[float, str]]:
    words = re.findall(r"[a-z0-9]+", cue.text.lower())
    return [
        (cue.start + (cue.end - cue.start) * (place + 0.5) / len(words), word[:LETTERS])
        for place, word in enumerate(words)
        if len(word) > 1 and word not in ENGLISH_STOP_WORDS
    ]
