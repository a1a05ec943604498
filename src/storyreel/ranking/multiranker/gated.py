"""The default heads: one shared ranker that adapts to the kind of video, gated by each preference.

A head scores `gate * softplus(shared + own)`. The gate is 1 for the preference that a segment most likely
has and falls to 0 for the others, so no weight is spent on telling preferences apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from storyreel.core.arrays import Array
from storyreel.ranking.multiranker.context import contrast, signals, smooth, strength
from storyreel.ranking.multiranker.kinds import Kinds
from storyreel.ranking.multiranker.loss import draw_pairs
from storyreel.ranking.multiranker.problem import REDRAWS, Problem, gated, raw_scores
from storyreel.ranking.multiranker.tuning import choose, tune

MOST_ANCHORS = 64
SIGNAL_WEIGHT = 0.17
CONTRAST_WEIGHTS = (0.84, 0.07)
GATE_GAIN = 10.0
"""Larger inputs weaken the gate's penalty, whose own setting changes name between scikit-learn releases."""


@dataclass(frozen=True)
class GatedHeads:
    centre: Array
    """The mean of the training features. Empty for heads that look only at the context signals."""
    scale: Array
    subjects: Array
    styles: Array
    style_scale: Array
    whitening: Array
    """These four are the `Kinds`."""
    gate: Array
    shared: Array
    own: Array
    smoothing: Array
    penalty: Array
    contrast_weights: Array | None = None
    """The weights of `contrast` and of the signals. Without them, all videos' features share one scale."""

    @classmethod
    def fit(
        cls,
        features: Sequence[Array],
        importance: Sequence[Array],
        labels: Sequence[Array],
        heads: int,
        balance: float,
        pairs: int,
        appearance: bool,
        rng: np.random.Generator,
    ) -> Self:
        seen = [video if appearance else video[:, :0] for video in features]
        blank = cls._blank(np.vstack(seen))
        blank = replace(
            blank, gate=_fit_gate(blank._standard(np.vstack(seen)), np.concatenate(labels), heads)
        )
        standard = [blank._standard(video) for video in features]
        plain = blank._with_kinds(standard, 0, rng)
        designs = [plain]
        if appearance and len(features) > 1:
            # The first suits an encoder's embeddings. The others suit columns whose own size has a meaning.
            adapting = blank._with_kinds(standard, MOST_ANCHORS, rng)
            designs = [replace(adapting, contrast_weights=np.array(CONTRAST_WEIGHTS)), adapting, plain]
        trials = [tune(features, importance, *design._view(features), pairs) for design in designs]
        best = choose({number: trial.taus for number, trial in enumerate(trials)}, usual=0, errors=2)
        design, (penalty, smoothing, _) = designs[best], trials[best]
        gates = np.vstack([blank._gates(video) for video in features])
        problem = Problem(
            *design._view(features), gates, draw_pairs(importance, labels, heads, pairs, rng, REDRAWS)
        )
        # Only the pairs within a preference teach its head, so the local loss holds less than the global.
        teaching = balance + (1 - balance) / heads
        shared, own = problem.split(problem.solve(balance, penalty * teaching).astype(np.float32))
        return replace(
            design, shared=shared, own=own, smoothing=np.array(smoothing), penalty=np.array(penalty)
        )

    def scores(self, features: Array) -> Array:
        raw = raw_scores(self._inputs(features), self._kind(features), self.shared, self.own)
        return gated(smooth(raw, features, *self.smoothing), self._gates(features))

    @classmethod
    def _blank(cls, rows: Array) -> Self:
        centre, spread = rows.mean(axis=0), rows.std(axis=0)
        # Columns get comparable sizes, but one that hardly ever varies is not blown up.
        scale = spread + (np.median(spread[spread > 0]) if spread.any() else 1)
        scale *= max(float(np.linalg.norm(spread / scale)), 1e-6)
        return cls(centre, scale, *[np.zeros(0)] * 9)

    def _with_kinds(self, standard: Sequence[Array], anchors: int, rng: np.random.Generator) -> Self:
        return replace(self, **Kinds.fit(standard, anchors, rng)._asdict())

    def _view(self, videos: Sequence[Array]) -> tuple[list[Array], Array]:
        """Each video's inputs, and its kind."""
        return [self._inputs(video) for video in videos], np.stack([self._kind(video) for video in videos])

    def _standard(self, features: Array) -> Array:
        return (features[:, : len(self.centre)] - self.centre) / self.scale

    def _inputs(self, features: Array) -> Array:
        context = np.hstack([signals(features), *([strength(features)] if self.centre.size else [])])
        if self.contrast_weights is not None:
            of_contrast, of_context = self.contrast_weights.tolist()
            return np.hstack([of_contrast * contrast(features), of_context * context])
        standard = self._standard(features)
        return np.hstack([standard - standard.mean(axis=0), SIGNAL_WEIGHT * context])

    def _kind(self, features: Array) -> Array:
        return Kinds(self.subjects, self.styles, self.style_scale, self.whitening).of(
            self._standard(features)
        )

    def _gates(self, features: Array) -> Array:
        logits = (self._standard(features) @ self.gate[:-1] + self.gate[-1]).astype(float)
        return np.exp(logits - logits.max(axis=1, keepdims=True))


def _fit_gate(rows: Array, labels: Array, heads: int) -> Array:
    """Logistic regression of the labels: columns are heads, and the last row holds the biases."""
    from sklearn.linear_model import LogisticRegression

    gate = np.zeros((rows.shape[1] + 1, heads), np.float32)
    if heads > 1:
        fitted = LogisticRegression(max_iter=1000).fit(GATE_GAIN * rows, labels)
        # For two classes scikit-learn gives only the second's column.
        gate[:, -len(fitted.coef_) :] = np.vstack([GATE_GAIN * fitted.coef_.T, fitted.intercept_])
    return gate
