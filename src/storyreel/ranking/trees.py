"""Boosted trees that LightGBM fits and numpy runs, so that a cut never pays for importing LightGBM."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
MOST_LEAVES = 32
ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Tree:
    """Splits and leaves in left-to-right order. A row goes left up to and at the threshold."""

    features: list[int]
    thresholds: list[float]
    left_leaves: list[int]
    """For each split, a bit for every leaf on its left."""
    leaves: list[float]


class Trees:
    """Boosted trees that give a probability for each row. A missing value is out of range, and never NaN."""

    def __init__(self, trees: list[Tree]) -> None:
        self.trees = trees

    @classmethod
    def fit(
        cls,
        rows: Floats,
        labels: Floats,
        rounds: int,
        weights: Floats | None = None,
        offsets: Floats | None = None,
        **settings: Any,
    ) -> Self:
        """Return trees fitted to labels between 0 and 1.

        They learn what to add to the log-odds in `offsets`.
        `settings` are LightGBM's, with at most 32 leaves.
        """
        import lightgbm

        fixed = {"objective": "cross_entropy", "verbose": -1, "deterministic": True, "force_col_wise": True}
        parameters = {**fixed, "seed": 0, "use_missing": False, **settings}
        parameters["num_leaves"] = min(parameters.get("num_leaves", 15), MOST_LEAVES)
        booster = lightgbm.train(
            parameters, lightgbm.Dataset(rows, labels, weight=weights, init_score=offsets), rounds
        )
        return cls([_flatten(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]])

    def logits(self, rows: Floats) -> NDArray[np.float64]:
        """Return the log-odds for each row."""
        chunks = np.array_split(rows, max(len(rows) // ROWS_AT_ONCE, 1))
        return np.concatenate(
            [self._logits(np.ascontiguousarray(chunk.T, dtype=np.float32)) for chunk in chunks]
        )

    def predict(self, rows: Floats) -> NDArray[np.float64]:
        """Return the probability for each row."""
        return 1 / (1 + np.exp(-self.logits(rows)))

    def _logits(self, columns: Floats) -> NDArray[np.float64]:
        # Every split that a row passes on the right rules out the leaves on its left, and the row's leaf is
        # the first that remains (Lucchese et al. 2015, QuickScorer). So a tree needs no walk.
        total = np.zeros(columns.shape[1])
        for tree in self.trees:
            goes_right = columns[tree.features] > np.array(tree.thresholds, dtype=np.float32)[:, None]
            ruled_out = np.bitwise_or.reduce(
                goes_right * np.array(tree.left_leaves, dtype=np.uint32)[:, None]
            )
            total += np.array(tree.leaves)[np.bitwise_count(ruled_out ^ (ruled_out + np.uint32(1))) - 1]
        return total

    def to_data(self) -> list[dict[str, Any]]:
        return [vars(tree) for tree in self.trees]

    @classmethod
    def from_data(cls, data: list[dict[str, Any]]) -> Self:
        return cls([Tree(**tree) for tree in data])


def _flatten(root: dict[str, Any]) -> Tree:
    tree = Tree([], [], [], [])

    def visit(node: dict[str, Any]) -> None:
        if "leaf_value" in node:
            tree.leaves.append(round(node["leaf_value"], 5))
            return
        first = len(tree.leaves)
        visit(node["left_child"])
        tree.features.append(node["split_feature"])
        tree.thresholds.append(float(f"{node['threshold']:.6g}"))
        tree.left_leaves.append((1 << len(tree.leaves)) - (1 << first))
        visit(node["right_child"])

    visit(root)
    return tree
