"""Runs each variant once, and lays results out beside the published ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from storyreel.core.progress import Progress
from storyreel.core.timeline import Example
from storyreel.evaluation.cuts import Conditions, HeldOut, Scores, score_all
from storyreel.evaluation.report import estimate, markdown_table
from storyreel.model import Model
from storyreel.training import Recipe

COLUMNS = {
    "precision": "Precision",
    "recall": "Recall",
    "length_error": "Length error",
    "class_precision": "Class precision",
    "class_recall": "Class recall",
    "event_f1": "F1",
}
THESIS_WINDOWS = "until_next"

Published = Sequence[float | None]
"""Percentages in the order of COLUMNS, as far as the thesis gives them."""


@dataclass
class Experiments:
    """Fits and scores recipes on one training and test set, and remembers the results."""

    training: Sequence[Example]
    test: Sequence[Example]
    progress: Progress
    _models: dict[str, Model] = field(default_factory=dict)
    _scores: dict[str, list[Scores]] = field(default_factory=dict)

    def model(self, recipe: Recipe) -> Model:
        """Return the recipe's model, fitted on the training set."""
        if repr(recipe) not in self._models:
            self._models[repr(recipe)] = recipe.fit(self.training)
        return self._models[repr(recipe)]

    def held_out(self, model: Model) -> HeldOut:
        """Return each test example paired with this model."""
        return [(model, example) for example in self.test]

    def by_thesis_rules(self, model: Model, conditions: Conditions = Conditions()) -> list[Scores]:
        """Return each test example's scores under the thesis's rules.

        An event lasts until the next, and the summary is filled until its length is reached.
        """
        held_out = self.held_out(replace(model, windows=THESIS_WINDOWS))
        return score_all(held_out, replace(conditions, fill=True), self.progress)

    def scores(self, recipe: Recipe, as_cut: bool = False) -> list[Scores]:
        """Return each test example's scores, under the thesis's rules or, with `as_cut`, those of `cut`."""
        key = f"{recipe} {as_cut}"
        if key not in self._scores:
            model = self.model(recipe)
            self._scores[key] = (
                score_all(self.held_out(model), Conditions(), self.progress)
                if as_cut
                else self.by_thesis_rules(model)
            )
        return self._scores[key]

    def table(self, title: str, rows: Mapping[str, tuple[Recipe, Published]]) -> str:
        """Return a Markdown section with a row for each recipe, beside its published figures."""
        cells = [
            [
                name,
                *beside(self.scores(recipe), published),
                percent(mean(self.scores(recipe, True), "event_f1")),
            ]
            for name, (recipe, published) in rows.items()
        ]
        return section(title, ["", *COLUMNS.values(), "F1 as `cut`"], cells)

    def difference(self, one: Recipe, other: Recipe) -> list[str]:
        """Return two recipes' paired difference in F1, under the thesis's rules and as `cut` runs."""
        return [
            paired(self.scores(one, as_cut), self.scores(other, as_cut), "event_f1", 100)
            for as_cut in (False, True)
        ]


def mean(scores: Sequence[Scores], measure: str) -> float:
    """Return the mean of one measure over recordings."""
    return fmean(row[measure] for row in scores)


def percent(share: float, published: float | None = None) -> str:
    """Return a share as a percentage, with any published figure in brackets."""
    return f"{100 * share:.0f}" + ("" if published is None else f" ({published:g})")


def beside(scores: Sequence[Scores], published: Published) -> list[str]:
    """Return a cell for each measure, with the published figure in brackets."""
    theirs = dict(zip(COLUMNS, published, strict=False))
    return [percent(mean(scores, measure), theirs.get(measure)) for measure in COLUMNS]


def paired(ones: Sequence[Scores], others: Sequence[Scores], measure: str, scale: float = 1.0) -> str:
    """Return the mean difference in a measure, paired by recording, with its interval."""
    differences = [scale * (one[measure] - other[measure]) for one, other in zip(ones, others, strict=True)]
    return "{:+.1f} [{:+.1f}, {:+.1f}]".format(*estimate(differences))


def section(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a Markdown heading and table."""
    return f"### {title}\n\n{markdown_table(headings, rows)}"
