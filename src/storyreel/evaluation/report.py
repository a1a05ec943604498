"""Scores over many recordings: means with bootstrap intervals, as a table or as JSON values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.evaluation.cuts import Conditions, HeldOut, Scores, at_random, score_all
from storyreel.pipeline.options import Options

RESAMPLES = 2000
TITLES = {
    "precision": "Precision",
    "recall": "Recall",
    "event_f1": "Event F1",
    "class_precision": "Correct-class precision",
    "class_recall": "Correct-class recall",
    "overlap_f1": "Overlap F1",
    "length_error": "Length error",
    "coherence": "Coherence",
    "utility": "Utility",
}


class Estimate(NamedTuple):
    """A mean over recordings, and its 95% interval."""

    mean: float
    low: float
    high: float


def estimate(values: Sequence[float]) -> Estimate:
    """Return the mean of the values, with its bootstrap interval."""
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    return Estimate(float(np.mean(values)), *np.quantile(means, (0.025, 0.975)).tolist())


def estimates(scores: Sequence[Scores]) -> dict[str, Estimate]:
    """Return an estimate of each measure, from one set of scores for each recording."""
    return {name: estimate([row[name] for row in scores]) for name in TITLES}


def markdown_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a Markdown table, padded so that it lines up in a terminal too."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    lines = [headings, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


@dataclass(frozen=True)
class Report:
    """The results of one evaluation."""

    method: str
    protocol: str
    """Where the model came from."""
    conditions: Conditions
    names: list[str]
    scores: list[Scores]
    random: list[Scores]

    def to_data(self) -> dict[str, Any]:
        """Return the results as JSON values."""
        measures, random = (
            {name: found._asdict() for name, found in estimates(scores).items()}
            for scores in (self.scores, self.random)
        )
        return {
            "version": 1,
            "method": self.method,
            "protocol": self.protocol,
            "conditions": self._conditions(),
            "measures": measures,
            "random": random,
            "recordings": [{"name": name, **row} for name, row in zip(self.names, self.scores, strict=True)],
        }

    def text(self) -> str:
        """Return the results as a table to print."""
        ours, random = estimates(self.scores), estimates(self.random)
        rows = [
            [
                title,
                f"{ours[name].mean:.3f}",
                "{1:.3f} to {2:.3f}".format(*ours[name]),
                f"{random[name].mean:.3f}",
            ]
            for name, title in TITLES.items()
        ]
        heading = f"{self.method}, {self.protocol}: {len(self.names)} recordings, {self._conditions()}"
        note = (
            ""
            if ours["utility"].mean
            else f"\n\nUtility counts a viewer's favourites: give {option('profile')}."
        )
        return f"{heading}\n\n{markdown_table(['Measure', 'Mean', '95% interval', 'Random'], rows)}{note}"

    def _conditions(self) -> str:
        given = self.conditions
        parts = {
            f"cut to {given.length:g} s" if given.length else "each cut to its editor's length": True,
            "filled until that is reached": given.fill,
            "without commentary": not given.commentary,
            "times to the minute": given.minutes,
            f"plotline {given.options.plotline}": bool(given.options.plotline),
        }
        return ", ".join(part for part, holds in parts.items() if holds)


def report_on(
    held_out: HeldOut, protocol: str, conditions: Conditions, progress: Progress = silent
) -> Report:
    """Cut each held-out example, and return the report. `protocol` says how the models were trained."""
    plain = replace(conditions, personal=False, options=Options())
    return Report(
        held_out[0][0].method,
        protocol,
        conditions,
        [example.timeline.name for _, example in held_out],
        score_all(held_out, conditions, progress),
        score_all([(at_random(model), example) for model, example in held_out], plain, progress),
    )
