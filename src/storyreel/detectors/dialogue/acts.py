"""The dialogue act of each sentence, and the earlier sentence that it responds to. Fitted on AMI."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.speech import Speech
from storyreel.detectors.dialogue.links import fit_links, likeliest_links
from storyreel.ranking.spoken.phrasing import Phrasing, Terms, size, terms
from storyreel.ranking.spoken.signals import Utterances, shifted
from storyreel.ranking.trees import Trees

RESPONSES = ("answer", "support", "oppose")
FAVOUR_RARE = 0.3
"""0 picks the likeliest label, which is hardly ever a rare one; 1 treats all labels as equally common."""
SURE_LINK = 0.25


class Labelled(NamedTuple):
    said: Speech
    label: str
    """A class, or a variant of one."""
    answers: int | None
    """The index of the sentence that it responds to."""
    opens_topic: bool


class Act(NamedTuple):
    label: str
    confidence: float
    causes: tuple[int, ...] = ()


@dataclass(frozen=True)
class ActModel:
    labels: dict[str, float]
    """With how common each is."""
    acts: Phrasing
    links: Trees

    @classmethod
    def fit(cls, meetings: Sequence[Sequence[Labelled]]) -> Self:
        from sklearn.linear_model import LogisticRegression

        talks = [Utterances.of([sentence.said for sentence in meeting]) for meeting in meetings]
        said = [_in_context(talk) for talk in talks]
        # Another model finds agenda items; by their words they are information.
        labels = [s.label.replace("agenda_item", "information") for meeting in meetings for s in meeting]
        estimator = LogisticRegression(C=4, max_iter=500, tol=1e-4)
        acts = Phrasing.fit(estimator, [row for rows in said for row in rows], labels)
        shares = {str(name): round(labels.count(name) / len(labels), 5) for name in estimator.classes_}
        chances = [_softmax(acts.scores(rows)) for rows in said]
        return cls(shares, acts, fit_links(talks, chances, [[s.answers for s in one] for one in meetings]))

    def recognise(self, talk: Utterances) -> list[Act]:
        """Return an act for each sentence. None is a decision or an action, which another model finds."""
        chances = _softmax(self.acts.scores(_in_context(talk)))
        targets, sureness = likeliest_links(self.links, talk, chances)
        names, is_linked = list(self.labels), sureness >= SURE_LINK
        scores = chances / np.array(list(self.labels.values())) ** FAVOUR_RARE
        scores[:, np.isin(names, RESPONSES)] *= is_linked[:, None]
        scores[:, np.isin(names, ("decision", "action"))] = 0
        acts: list[Act] = []
        for row, best, target, linked in zip(chances, scores.argmax(axis=1), targets, is_linked, strict=True):
            label = _response(names[best], acts[target]) if names[best] in RESPONSES else names[best]
            acts.append(Act(label, float(row[best]), (int(target),) if linked else ()))
        return acts

    def to_data(self) -> dict[str, Any]:
        return {"labels": self.labels, "acts": self.acts.to_data(), "links": self.links.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(data["labels"], Phrasing.from_data(data["acts"]), Trees.from_data(data["links"]))


def _response(label: str, cause: Act) -> str:
    """Whatever replies to a question answers it, and only a question is answered."""
    if cause.label == "question":
        return "answer"
    return "information" if label == "answer" else label


def _in_context(talk: Utterances) -> list[Terms]:
    """A sentence's own terms, and how it stands to the turn before it."""
    firsts = np.searchsorted(talk.turns, talk.turns)
    keeps_floor = shifted(talk.turns, -1, -1) == talk.turns
    since, until = talk.starts - talk.starts[0], talk.ends.max() - talk.ends
    rows = []
    for index, event in enumerate(talk.events):
        own = terms(event.text)
        place = min(index - firsts[index], 3)
        recent = range(index - 1, max(index - 6, -1), -1)
        others = [at for at in recent if talk.voices[at] != talk.voices[index]]
        heard = next((at for at in others if talk.words[at] > 2 or talk.asks[at]), None)
        context = [
            f"place {place} {keeps_floor[index]} {talk.words[index] > 2}",
            f"lasts {size(talk.seconds[index] * 2)}",
            f"pause {np.sign(talk.pauses[index])} {size(abs(talk.pauses[index]) * 2)}",
            f"since {size(since[index] / 10)}",
            f"until {size(until[index] / 10)}",
        ]
        if heard is not None:
            gap = talk.starts[index] - talk.ends[heard]
            context += [
                f"heard {talk.asks[heard]} {place} {gap > -1} {size(gap)}",
                f"heard {talk.asks[heard]} {own[-3][:5]}",
                f"after {terms(talk.events[heard].text)[-3]}",
                f"echo {bool(talk.subjects[heard] & talk.subjects[index])}",
            ]
        rows.append((*own, *context))
    return rows


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)
