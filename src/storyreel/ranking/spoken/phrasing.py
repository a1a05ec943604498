"""A linear model over a sentence's terms, and terms for how it is said that are blind to its subject."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.english import masked, tokens

Terms = tuple[str, ...]


@lru_cache(maxsize=65536)
def terms(text: str) -> Terms:
    """General words, their pairs, how the sentence opens and closes, and its size."""
    words = [masked(word) for word in tokens(text)]
    pairs = (f"{first} {second}" for first, second in pairwise(["^", *words, "$"]))
    ending = text.rstrip("\"'”’) ")[-1:]
    shape = [
        f"^{' '.join(words[:3])}",
        f"size {size(len(words))}",
        f"mark {ending if ending in '?.' else ''}",
    ]
    return tuple(dict.fromkeys([*words, *pairs, *shape]))


def size(amount: float) -> int:
    """A bucket that widens as the amount grows."""
    return min(int(2 * np.log2(1 + max(amount, 0))), 11)


class Phrasing:
    def __init__(self, vocabulary: Sequence[str], weights: Floats, bias: Floats) -> None:
        self._rows = {term: row for row, term in enumerate(vocabulary)}
        self.weights, self.bias = weights, bias

    @classmethod
    def fit(
        cls,
        estimator: Any,
        said: Sequence[Terms],
        labels: Sequence[Any],
        weights: Floats | None = None,
        rarest: int = 12,
        also: Iterable[str] = (),
    ) -> Self:
        """`estimator` is one of scikit-learn's linear models. The terms of `also` are kept, however rare."""
        from scipy.sparse import csr_array

        counts = Counter(term for sentence in said for term in sentence)
        common = (term for term, count in counts.items() if count >= rarest)
        vocabulary = sorted({*common, *also}) or ["^ $"]
        rows, columns, values = cls(vocabulary, np.zeros(0), np.zeros(0))._entries(said)
        estimator.fit(csr_array((values, (rows, columns)), (len(said), len(vocabulary))), labels, weights)
        fitted = np.atleast_2d(estimator.coef_).T.round(3)
        return cls(vocabulary, fitted, np.atleast_1d(estimator.intercept_).round(3))

    @classmethod
    def cross_fit(
        cls, fit: Callable[[list[int]], Self], said: Sequence[Sequence[Terms]], folds: Sequence[int]
    ) -> tuple[Self, list[Floats]]:
        """Return the model of all meetings, and each meeting's scores by a model that never saw its fold.

        A later model must learn how far to trust this one on new meetings. `fit` takes meetings' indices.
        """
        everything = fit(list(range(len(said))))
        models = {
            fold: fit(rest) if (rest := [at for at, own in enumerate(folds) if own != fold]) else everything
            for fold in sorted(set(folds))
        }
        return everything, [models[fold].scores(one) for fold, one in zip(folds, said, strict=True)]

    def __contains__(self, term: str) -> bool:
        return term in self._rows

    def scores(self, said: Sequence[Terms]) -> Floats:
        """A row for each sentence, a column for each output."""
        rows, columns, values = self._entries(said)
        outputs = [np.bincount(rows, values * output[columns], len(said)) for output in self.weights.T]
        return np.column_stack(outputs) + self.bias

    def _entries(self, said: Sequence[Terms]) -> tuple[NDArray[np.int32], NDArray[np.int32], Floats]:
        known = [[row for term in sentence if (row := self._rows.get(term)) is not None] for sentence in said]
        counts = np.array([len(sentence) for sentence in known])
        rows = np.repeat(np.arange(len(said), dtype=np.int32), counts)
        columns = np.array([row for sentence in known for row in sentence], dtype=np.int32)
        return rows, columns, 1 / np.sqrt(counts[rows])

    def to_data(self) -> dict[str, Any]:
        return {"vocabulary": list(self._rows), "weights": self.weights.tolist(), "bias": self.bias.tolist()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(data["vocabulary"], np.array(data["weights"]), np.array(data["bias"]))
