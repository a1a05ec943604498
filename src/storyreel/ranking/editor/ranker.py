"""Two models in a row: one for events, and one for seconds that is told what the first one thought."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, ClassVar, Self

import numpy as np

from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.time import total_seconds
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper
from storyreel.ranking.editor.arrays import VAGUE, Classes, EventArrays
from storyreel.ranking.editor.features import (
    FEATURE_FAMILIES,
    CommentaryScores,
    event_rows,
    second_rows,
    seconds_near,
)
from storyreel.ranking.editor.fitting import Fitting
from storyreel.ranking.editor.lifts import lifted
from storyreel.ranking.editor.window_builder import WindowBuilder
from storyreel.ranking.editor.wording import Wording
from storyreel.ranking.trees import Trees

LENGTH_BANDS = 3


class Editor:
    honours_must_keep: ClassVar[bool] = True
    uses_length: ClassVar[bool] = True

    def __init__(self, without: str = "", rounds: int = 350) -> None:
        """`without` names what to leave out, joined by +: families of features, `length` or `edges`."""
        self.without, self.rounds = without, rounds
        self._left_out = set(filter(None, without.split("+")))
        if unknown := self._left_out - {*FEATURE_FAMILIES, "length", "edges"}:
            raise StoryreelError(
                f"without={min(unknown)} is not known: use {', '.join(FEATURE_FAMILIES)}, length or edges"
            )

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        self._classes = Classes.fit(examples)
        lengths = [total_seconds(example.cut) for example in examples]
        bands = 1 if "length" in self._left_out else max(min(LENGTH_BANDS, len(examples) // 10), 1)
        self._lengths = np.quantile(lengths, (np.arange(bands) + 0.5) / bands).round().tolist()
        fitting = Fitting(examples, self._classes, self._left_out, self.rounds)
        self._wording, self._events = fitting.words(), fitting.events()
        usual = [self.usual_length(length) for length in lengths]
        self._seconds = None if "edges" in self._left_out else fitting.seconds(usual)
        return self

    def usual_length(self, length: float) -> float:
        """The nearest of a few lengths that editors cut to. Short reels have their own shape."""
        return min(self._lengths, key=lambda usual: abs(usual - length))

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        log = EventArrays(timeline, (episode.events for episode in episodes), self._classes)
        commentary = CommentaryScores(log, self._wording)
        keep = self._events.predict(event_rows(log, commentary, self._classes, self._left_out))
        keep = lifted(keep, log, self._classes)
        seconds = curve = np.zeros(0)
        if self._seconds and np.any(log.precision <= VAGUE):
            seconds = seconds_near(log)
            rows = second_rows(log, commentary, keep, self.usual_length(length), seconds)
            curve = np.convolve(self._seconds.predict(rows), [0.25, 0.5, 0.25], "same")
        by_event = dict(zip(log.events, keep.tolist(), strict=True))
        return WindowBuilder(timeline, by_event, seconds, curve).shape(episodes)

    def to_data(self) -> dict[str, Any]:
        return {
            "without": self.without,
            "rounds": self.rounds,
            "lengths": self._lengths,
            "classes": asdict(self._classes),
            "wording": asdict(self._wording),
            "events": self._events.to_data(),
            "seconds": self._seconds and self._seconds.to_data(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        editor = cls(data["without"], data["rounds"])
        editor._classes, editor._wording = Classes(**data["classes"]), Wording(**data["wording"])
        editor._lengths = data["lengths"]
        editor._events = Trees.from_data(data["events"])
        editor._seconds = Trees.from_data(data["seconds"]) if data["seconds"] else None
        return editor
