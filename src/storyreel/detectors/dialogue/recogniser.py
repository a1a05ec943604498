"""Three small models in a row: the class of a sentence, its link, and the start of a topic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.event import Event
from storyreel.core.speech import Speech
from storyreel.detectors.dialogue.decisions import announced, proposal_behind
from storyreel.detectors.dialogue.links import fit_links, likeliest_links
from storyreel.detectors.dialogue.stances import stance
from storyreel.detectors.dialogue.titles import topic_titles
from storyreel.detectors.dialogue.topics import TopicFinder
from storyreel.ranking.spoken.phrasing import Phrasing, Terms, size, terms
from storyreel.ranking.spoken.signals import Utterances, shifted
from storyreel.ranking.trees import Trees

VARIANTS = {"filler": "information", "action": "decision"}
"""Labels that are a kind of one of the ten classes. Filler is what the thesis's typist left out."""
RESPONSES = ("answer", "support", "oppose")
FAVOUR_RARE = 0.3
"""0 picks the likeliest label, which is hardly ever a rare one; 1 treats all labels as equally common."""
SURE_LINK = 0.25
SURE_DECISION = 0.35
ANNOUNCED = 0.9


class Labelled(NamedTuple):
    said: Speech
    label: str
    """A class, or a key of `VARIANTS`."""
    answers: int | None
    """The index of the sentence that it responds to."""
    opens_topic: bool


@dataclass(frozen=True)
class Recogniser:
    labels: dict[str, float]
    """With how common each is."""
    acts: Phrasing
    links: Trees
    topics: TopicFinder

    @classmethod
    def fit(cls, meetings: Sequence[Sequence[Labelled]]) -> Self:
        from sklearn.linear_model import LogisticRegression

        talks = [_talk([sentence.said for sentence in meeting]) for meeting in meetings]
        said = [_in_context(talk) for talk in talks]
        # The topic finder names agenda items; by their words they are information.
        labels = [s.label.replace("agenda_item", "information") for meeting in meetings for s in meeting]
        estimator = LogisticRegression(C=4, max_iter=500, tol=1e-4)
        acts = Phrasing.fit(estimator, [row for rows in said for row in rows], labels)
        shares = {str(name): round(labels.count(name) / len(labels), 5) for name in estimator.classes_}
        chances = [_softmax(acts.scores(rows)) for rows in said]
        links = fit_links(talks, chances, [[s.answers for s in meeting] for meeting in meetings])
        topics = TopicFinder.fit(talks, [[s.opens_topic for s in meeting] for meeting in meetings])
        return cls(shares, acts, links, topics)

    def recognise(self, said: Sequence[Speech]) -> list[Event]:
        talk = _talk(said)
        chances = _softmax(self.acts.scores(_in_context(talk)))
        targets, sureness = likeliest_links(self.links, talk, chances)
        labels = self._labels(talk, chances, sureness)
        openers = self.topics.find(talk)
        titles = topic_titles(talk, openers)
        events: list[Event] = []
        for index, event in enumerate(talk.events):
            label, confidence = labels[index]
            causes: tuple[int, ...] = (int(targets[index]),) if sureness[index] >= SURE_LINK else ()
            if label in RESPONSES:
                label = _response(label, events[targets[index]])
            if label in ("decision", "action"):
                settled = {cause for cause in causes if events[cause].type == "proposal"}
                causes = tuple(sorted(settled.union(proposal_behind(event, titles[index], events))))
            elif side := stance(event, events):
                label, confidence, causes = side[0], ANNOUNCED, (side[1],)
            elif openers.get(index, 0) > (confidence if label == "meeting_opening" else 0):
                label, confidence, causes = "agenda_item", openers[index], ()
            details = {"topic": titles[index]} | ({"variant": label} if label in VARIANTS else {})
            kind = VARIANTS.get(label, label)
            events.append(
                replace(event, type=kind, confidence=round(confidence, 3), causes=causes, details=details)
            )
        return events

    def _labels(self, talk: Utterances, chances: Floats, sureness: Floats) -> list[tuple[str, float]]:
        names = list(self.labels)
        scores = chances / np.array(list(self.labels.values())) ** FAVOUR_RARE
        for column, name in enumerate(names):
            if name in RESPONSES:
                scores[:, column] *= sureness >= SURE_LINK
            if name in ("decision", "action"):
                scores[:, column] *= (chances[:, column] >= SURE_DECISION) * (1 - talk.asks)
        return [
            (kind, ANNOUNCED) if (kind := announced(event.text)) else (names[best], float(row[best]))
            for event, best, row in zip(talk.events, scores.argmax(axis=1), chances, strict=True)
        ]

    def to_data(self) -> dict[str, Any]:
        return {
            "version": 1,
            "labels": self.labels,
            "acts": self.acts.to_data(),
            "links": self.links.to_data(),
            "topics": self.topics.to_data(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["labels"],
            Phrasing.from_data(data["acts"]),
            Trees.from_data(data["links"]),
            TopicFinder.from_data(data["topics"]),
        )


def _talk(said: Sequence[Speech]) -> Utterances:
    return Utterances(
        [
            Event(
                "information",
                speech.start,
                end=speech.end,
                player=speech.speaker,
                text=speech.text,
                id=index,
                index=index,
            )
            for index, speech in enumerate(said)
        ]
    )


def _response(label: str, cause: Event) -> str:
    """Whatever replies to a question answers it, and only a question is answered."""
    if cause.type == "question":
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
