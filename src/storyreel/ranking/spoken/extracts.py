"""The chance that a person who makes an extract of a meeting keeps an utterance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.english import SUBJECT, masked, tokens
from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span, merge_spans
from storyreel.core.timeline import Example
from storyreel.ranking.spoken.delivery import delivery
from storyreel.ranking.spoken.phrasing import Phrasing, Terms, size, terms
from storyreel.ranking.spoken.signals import Utterances, shifted
from storyreel.ranking.spoken.standing import standing
from storyreel.ranking.trees import Trees

FOLDS = 6
MOST_LABELS = 16
OUTCOMES = {"decision", "action"}
"""The recogniser learned these from the extracts that train this model, which would over-trust them."""
FAMILIAR = 0.6
"""Subject words count only in a meeting that takes this share of its own from the training meetings'."""
SUBJECTS_WEIGHT = 0.35


@dataclass(frozen=True)
class Extracts:
    labels: list[str]
    phrasing: Phrasing
    trees: Trees
    typical_share: float
    """How much of a meeting an extract keeps. People differ widely, so the trees are told it."""
    subjects: Phrasing
    """A second opinion from all the words, for meetings on the training meetings' own subject."""

    @classmethod
    def fit(cls, examples: Sequence[Example], rounds: int) -> Self:
        talks = [Utterances(example.timeline.events) for example in examples]
        kept = [_share_inside(talk, example.cut) for talk, example in zip(talks, examples, strict=True)]
        shares = [float(np.average(k, weights=_weights(talk))) for talk, k in zip(talks, kept, strict=True)]
        labels = sorted({label for talk in talks for label in _labels(talk)} - OUTCOMES)[:MOST_LABELS]

        said = [[terms(event.text) for event in talk.events] for talk in talks]

        def fit_phrasing(chosen: Sequence[int]) -> Phrasing:
            rows = [row for index in chosen for row in said[index]]
            return _ridge(rows, [kept[i] - shares[i] for i in chosen], [talks[i] for i in chosen])

        folds = [index * FOLDS // len(talks) for index in range(len(talks))]
        everything, wordings = Phrasing.cross_fit(fit_phrasing, said, folds)
        rows = [
            _describe(talk, wording[:, 0], labels, share)
            for talk, wording, share in zip(talks, wordings, shares, strict=True)
        ]
        trees = _fit_trees(np.concatenate(rows), np.concatenate(kept), talks, rounds)
        return cls(labels, everything, trees, round(float(np.median(shares)), 3), _fit_subjects(talks, kept))

    def chances(self, talk: Utterances) -> Floats:
        wording = self.phrasing.scores([terms(event.text) for event in talk.events])[:, 0]
        logits = self.trees.logits(_describe(talk, wording, self.labels, self.typical_share))
        if self.is_familiar(talk):
            by_words = self.subjects.scores([_all_words(event.text) for event in talk.events])[:, 0]
            logits += SUBJECTS_WEIGHT * (by_words - logits)
        return 1 / (1 + np.exp(-logits))

    def is_familiar(self, talk: Utterances) -> bool:
        """Return whether the meeting is on the same subject as the training meetings."""
        said = (word for event in talk.events for word in tokens(event.text))
        known = [word in self.subjects for word in said if masked(word) == SUBJECT]
        return sum(known) / max(len(known), 200) >= FAMILIAR

    def to_data(self) -> dict[str, Any]:
        return {
            "labels": self.labels,
            "phrasing": self.phrasing.to_data(),
            "trees": self.trees.to_data(),
            "typical_share": self.typical_share,
            "subjects": self.subjects.to_data(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["labels"],
            Phrasing.from_data(data["phrasing"]),
            Trees.from_data(data["trees"]),
            float(data["typical_share"]),
            Phrasing.from_data(data["subjects"]),
        )


def _fit_trees(table: Floats, kept: Floats, talks: Sequence[Utterances], rounds: int) -> Trees:
    return Trees.fit(
        table,
        kept,
        rounds,
        np.concatenate([_weights(talk) for talk in talks]),
        learning_rate=0.04,
        num_leaves=20,
        min_data_in_leaf=int(np.clip(len(table) // 500, 5, 100)),
        lambda_l2=min(len(table) / 700, 100),
        feature_fraction=0.25,
        extra_trees=True,
        max_bin=63,
    )


def _share_inside(talk: Utterances, cut: Sequence[Span]) -> Floats:
    spans = merge_spans(cut)
    if not spans:
        return np.zeros(len(talk.events))
    edges = [edge for span in spans for edge in (span.start, span.end)]
    so_far = np.cumsum([part for span in spans for part in (0.0, span.seconds)])
    inside = np.interp(talk.ends, edges, so_far) - np.interp(talk.starts, edges, so_far)
    return np.clip(inside / np.maximum(talk.seconds, 1e-3), 0, 1)


def _weights(talk: Utterances) -> Floats:
    return np.clip(talk.seconds, 0.01, 15)


def _ridge(said: Sequence[Terms], targets: Sequence[Floats], talks: Sequence[Utterances]) -> Phrasing:
    from sklearn.linear_model import Ridge

    weights = np.concatenate([_weights(talk) for talk in talks])
    return Phrasing.fit(Ridge(30, tol=1e-3), said, list(np.concatenate(targets)), weights)


def _all_words(text: str) -> Terms:
    words = tokens(text)
    return tuple(dict.fromkeys([*words, *map(" ".join, pairwise(words)), f"size {size(len(words))}"]))


def _fit_subjects(talks: Sequence[Utterances], kept: Sequence[Floats]) -> Phrasing:
    from sklearn.linear_model import LogisticRegression

    said = [_all_words(event.text) for talk in talks for event in talk.events]
    # A lone "yeah" is inside a cut only by overlapping it.
    labels = (np.concatenate(kept) > 0.5) & (np.concatenate([talk.words for talk in talks]) > 1)
    if labels.all() or not labels.any():
        raise StoryreelError(
            "the cuts keep every sentence or none: check that their times are the transcripts'"
        )
    return Phrasing.fit(LogisticRegression(solver="liblinear", random_state=0), said, list(labels), rarest=4)


def _labels(talk: Utterances) -> list[str]:
    return [event.details.get("variant", event.type) for event in talk.events]


def _describe(talk: Utterances, wording: Floats, known: list[str], share: float) -> Floats:
    weights = _weights(talk)
    labels = np.array(_labels(talk))
    confidence = np.array([event.confidence for event in talk.events])
    kinds = [(labels == label) * confidence for label in known]
    causes = [cause for causes in talk.causes for cause in causes]
    answers = np.array([causes[-1] if causes else -1 for causes in talk.causes])
    topics = np.array([event.details.get("topic", "") for event in talk.events])
    topic = np.cumsum(np.concatenate([[False], topics[1:] != topics[:-1]]))
    return np.column_stack(
        [
            np.full(len(topic), share),
            talk.signals,
            standing(talk),
            delivery(talk),
            wording,
            *(shifted(wording, step) for step in (-2, -1, 1, 2)),
            *(
                talk.around(wording * weights, *reach) / talk.around(weights, *reach)
                for reach in ((15, 0), (0, 15), (60, 60))
            ),
            *kinds,
            *(talk.around(kind, 45, 45) for kind in kinds),
            np.bincount(np.array(causes, dtype=int), minlength=len(topic)),
            np.where(answers >= 0, wording[answers], -1),
            talk.starts - talk.starts[np.searchsorted(topic, topic)],
            talk.starts[np.searchsorted(topic, topic, side="right") - 1] - talk.starts,
        ]
    ).astype(np.float32)
