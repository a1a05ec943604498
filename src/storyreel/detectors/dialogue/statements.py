"""Whether a sentence's wording states a decision or an action, opens a topic, or takes a side."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.detectors.dialogue.minuted import Minuted
from storyreel.ranking.spoken.phrasing import Phrasing, Terms

STATEMENTS = ("decision", "action", "topic", "support", "oppose")
STANCES = ("support", "oppose")
"""Only invented sentences are labelled with these."""
INVENTED_WEIGHT, UNREAD_WEIGHT, OTHER_WEIGHT, STANCE_UNKNOWN = 2.0, 0.05, 0.4, 0.012
USUAL_SENTENCES, FEWEST_SENTENCES = 400, 50
_UNREAD = ""


def brevity(sentences: int) -> float:
    """Return what to add to a statement's log-odds: a short meeting has as many among fewer sentences."""
    return 0.75 * math.log(USUAL_SENTENCES / min(max(sentences, FEWEST_SENTENCES), USUAL_SENTENCES))


def fit_statements(
    meetings: Sequence[Minuted], said: Sequence[Sequence[Terms]], invented: Sequence[tuple[Terms, str]]
) -> tuple[Phrasing, list[Floats]]:
    """Return a model with log-odds for each of `STATEMENTS`, and its cross-fitted scores of the meetings."""

    def fit(chosen: list[int]) -> Phrasing:
        rows = [(terms, label, INVENTED_WEIGHT) for terms, label in invented]
        for index in chosen:
            meeting = meetings[index]
            unlabelled = OTHER_WEIGHT if meeting.is_complete else UNREAD_WEIGHT
            rows += [
                (terms, meeting.statements.get(at, _UNREAD), 1.0 if at in meeting.statements else unlabelled)
                for at, terms in enumerate(said[index])
                # A fifth of the unread sentences teach as much as all of them.
                if meeting.is_complete or at in meeting.statements or at % 5 == 0
            ]
        terms, labels, weights = zip(*rows, strict=True)
        telling = Counter(term for own, label, _ in rows if label in STATEMENTS for term in own)
        also = (term for term, count in telling.items() if count > 1)
        return Phrasing.fit(_OneAgainstRest(len(invented)), terms, labels, np.array(weights), 80, also)

    return Phrasing.cross_fit(fit, said, [meeting.fold for meeting in meetings])


class _OneAgainstRest:
    """A logistic regression for each statement, in the form of one of scikit-learn's linear models."""

    def __init__(self, invented: int) -> None:
        self._invented = invented

    def fit(self, rows: Any, labels: Sequence[str], weights: Array) -> None:
        from sklearn.linear_model import LogisticRegression

        stance_weights = np.where(np.arange(len(weights)) < self._invented, weights, STANCE_UNKNOWN)
        models = [
            LogisticRegression(C=8, max_iter=300, tol=1e-5).fit(
                rows, np.array(labels) == name, stance_weights if name in STANCES else weights
            )
            for name in STATEMENTS
        ]
        self.coef_ = np.concatenate([model.coef_ for model in models])
        self.intercept_ = np.concatenate([model.intercept_ for model in models])
