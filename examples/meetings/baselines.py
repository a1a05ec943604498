"""Rankings of single acts with no rules on clips: the best acts are taken until the length is reached."""

import numpy as np
from ami import extract
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from storyreel.core.time import Span, merge_spans, total_seconds


def best_first(acts: list[dict], spans: list[Span], scores: np.ndarray) -> list[Span]:
    cut: list[Span] = []
    length = total_seconds(extract(acts))
    for index in np.argsort(-scores, kind="stable"):
        cut = merge_spans([*cut, spans[index]])
        if sum(span.seconds for span in cut) >= length:
            break
    return cut


def logistic_scores(training: list[list[dict]], validation: list[list[dict]]) -> list[np.ndarray]:
    """Logistic regression on tf-idf of words and their pairs, length and position."""
    words = TfidfVectorizer(min_df=3, ngram_range=(1, 2), sublinear_tf=True)
    words.fit(act["text"] for acts in training for act in acts)

    def table(meetings: list[list[dict]]):
        numbers = [
            [np.log1p(len(a["text"].split())), np.log1p(a["end"] - a["start"]), a["start"] / acts[-1]["end"]]
            for acts in meetings
            for a in acts
        ]
        return hstack([words.transform(act["text"] for acts in meetings for act in acts), np.array(numbers)])

    labels = [act["in_summary"] for acts in training for act in acts]
    model = LogisticRegression(solver="liblinear", random_state=0).fit(table(training), labels)
    return [model.decision_function(table([acts])) for acts in validation]
