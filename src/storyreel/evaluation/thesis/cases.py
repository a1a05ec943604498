"""Chapter 4: tables 4.1 to 4.4, with the thesis's figures for broadcast highlights."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from storyreel.evaluation.cuts import at_random
from storyreel.evaluation.thesis.experiments import COLUMNS, Experiments, beside, percent, section
from storyreel.ranking.cbr import CbrRanker, coverage
from storyreel.training import Recipe

BY_RETRIEVAL = {"unweighted": (40, 47, 6.2), "cross_category": (42, 48, 7.2), "inclusion": (46, 52, 5.6)}
BY_K = {
    1: (48, 49, 63),
    10: (44, 49, 10.7),
    25: (46, 52, 5.6),
    50: (45, 51, 3.3),
    75: (44, 49, 2.5),
    100: (47, 51, 1.9),
    125: (46, 51, 1.9),
}
BY_SIZE = {
    125: ((47, 52, 47), 0.02, 0.98),
    53: ((55, 45, 44), 0.04, 0.98),
    29: ((61, 42, 39), 0.21, 0.93),
    16: ((66, 44, 40), 0.38, 1.0),
    10: ((70, 45, 41), 0.60, 1.0),
    5: ((71, 46, 41), 0.40, 1.0),
}


def cbr(grouping: str | None = None, **settings: object) -> Recipe:
    """Return a `cbr` recipe. Defaults are left out, so that a variant which two tables share is run once."""
    given = {key: str(value) for key, value in settings.items() if value != getattr(CbrRanker, key)}
    return Recipe("cbr", grouping, settings=given)


def sections(experiments: Experiments) -> Iterator[str]:
    """Yield this chapter's tables as Markdown sections."""
    yield experiments.table(
        "Table 4.1: retrieval weights",
        {name: (cbr(retrieval=name), published) for name, published in BY_RETRIEVAL.items()},
    )
    adaptations = {
        "Random events": (
            experiments.by_thesis_rules(at_random(experiments.model(cbr("single")))),
            (9, 5, 12.4),
        ),
        "By event": (experiments.scores(cbr("single")), (42, 23, 7)),
        "By group": (experiments.scores(cbr()), (46, 52, 5.6, 82, 88)),
    }
    rows = [[name, *beside(*results)] for name, results in adaptations.items()]
    yield section("Table 4.2: adaptation", ["", *COLUMNS.values()], rows)
    yield experiments.table(
        "Table 4.3: cases retrieved",
        {f"k = {min(k, len(experiments.training))}": (cbr(k=k), published) for k, published in BY_K.items()},
    )
    yield _coverage(experiments)


def _coverage(experiments: Experiments) -> str:
    """Return table 4.4.

    A case's usefulness is judged inside the training set. The thesis judged it on the queries that it scored.
    """
    rows = {}
    for size, (published, solution, distribution) in BY_SIZE.items():
        recipe = cbr(k=1, prune_to=size if size < max(BY_SIZE) else 0)
        model = experiments.model(recipe)
        ranker = cast(CbrRanker, model.ranker)
        f1 = coverage.adaptation_table(experiments.test, model.grouper, ranker.cases)
        distances = np.array([ranker.distances(example.timeline) for example in experiments.test])
        rows[len(ranker.cases)] = [
            str(len(ranker.cases)),
            *beside(experiments.scores(recipe), published)[:3],
            f"{coverage.problem_solution_regularity(distances, f1):.2f} ({solution:.2f})",
            f"{coverage.problem_distribution_regularity(distances):.2f} ({distribution:.2f})",
            percent(float(f1.max(axis=1).mean())),
        ]
    regularities = ["Problem-solution regularity", "Problem-distribution regularity"]
    headings = ["Cases", *list(COLUMNS.values())[:3], *regularities, "F1 of the best case"]
    return section("Table 4.4: size of the case base, k = 1", headings, list(rows.values()))
