"""A spotter's trials over many matches, as tables or as JSON values."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

from storyreel.core.event import FOUND
from storyreel.evaluation.commentary.trials import Trial
from storyreel.evaluation.report import markdown_table

BANDS = (0.0, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1.0)
Row = dict[str, Any]


@dataclass(frozen=True)
class Report:
    trials: list[Trial]
    classes: list[str]
    """Those that are reported, the scoring class first."""

    def to_data(self) -> dict[str, Any]:
        """Return the rows of three tables. A figure that has no data is None."""
        languages = Counter(trial.language for trial in self.trials)
        by_language = [
            self._language(code, [trial for trial in self.trials if trial.language == code])
            for code, _ in languages.most_common()
        ]
        return {
            "version": 1,
            "languages": [self._language("all", self.trials), *by_language],
            "classes": [{"class": name, **_of_class(name, self.trials)} for name in self.classes],
            "calibration": [self._band(low, high) for low, high in pairwise(BANDS)],
        }

    def text(self) -> str:
        tables = (rows for rows in self.to_data().values() if isinstance(rows, list) and rows)
        return "\n\n".join(
            markdown_table(
                [key.replace("_", " ").replace("f1", "F1") for key in rows[0]],
                [[_written(value) for value in row.values()] for row in rows],
            )
            for rows in tables
        )

    def _language(self, code: str, trials: Sequence[Trial]) -> Row:
        counts = _pooled(trials)
        return {
            "language": code,
            "matches": counts["matches"],
            **{f"{name}_f1": _of_class(name, trials)["f1"] for name in self.classes[:1]},
            "cuts": counts["cuts"],
            "overlap_f1_alone": _share(counts["alone overlap"], counts["cuts"]),
            "overlap_f1_with_ticker": _share(counts["ticker overlap"], counts["cuts"]),
            "scores_shown_alone": _share(counts["alone shown"], counts["alone scores"]),
            "scores_shown_with_ticker": _share(counts["ticker shown"], counts["ticker scores"]),
        }

    def _band(self, low: float, high: float) -> Row:
        inside = [one for trial in self.trials for one in trial.confidences if low <= one[1] < high]
        scores = [true for name, _, true in inside if name in self.classes[:1]]
        return {
            "confidence": f"{low:g} to {high:g}",
            "events": len(inside),
            "true": fmean(true for *_, true in inside) if inside else None,
            "scores": len(scores),
            "true_scores": fmean(scores) if scores else None,
        }


def _of_class(name: str, trials: Sequence[Trial]) -> Row:
    counts = _pooled(trials)
    found = [
        true
        for trial in trials
        for kind, confidence, true in trial.confidences
        if kind == name and confidence >= FOUND
    ]
    return {
        "events": counts[f"{name} true"],
        "precision": _share(sum(found), len(found)),
        "recall": _share(sum(found), counts[f"{name} true"]),
        "f1": _share(2 * sum(found), len(found) + counts[f"{name} true"]),
        "placed_from_minute": _share(counts[f"{name} placed"], counts[f"{name} logged"]),
    }


def _pooled(trials: Sequence[Trial]) -> Counter[str]:
    return sum((trial.counts for trial in trials), Counter())


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _written(value: object) -> str:
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
