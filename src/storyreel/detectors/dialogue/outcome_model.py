"""What each sentence states, where topics open, and how salient it is: fitted on calls and AMI together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.detectors.dialogue import topics
from storyreel.detectors.dialogue.marks import Marks
from storyreel.detectors.dialogue.minuted import Minuted
from storyreel.detectors.dialogue.roles import place_in_topic, roles
from storyreel.detectors.dialogue.salience import Salience
from storyreel.detectors.dialogue.statements import STATEMENTS, fit_statements
from storyreel.detectors.dialogue.wording import shared_words, wording
from storyreel.ranking.spoken.phrasing import Phrasing
from storyreel.ranking.spoken.signals import Utterances
from storyreel.ranking.trees import Trees

_TOPIC = STATEMENTS.index("topic")


class Reading(NamedTuple):
    chances: dict[str, Floats]
    """For each of `STATEMENTS`, the chance that each sentence is one."""
    openers: dict[int, float]
    salience: Floats


@dataclass(frozen=True)
class OutcomeModel:
    vocabulary: frozenset[str]
    statements: Phrasing
    topics: Trees
    salience: Salience
    marks: Marks

    @classmethod
    def fit(cls, meetings: Sequence[Minuted], invented: Sequence[tuple[str, str]]) -> Self:
        """`invented` are single sentences with their labels, from no meeting."""
        vocabulary = shared_words(meetings, (text for text, _ in invented))
        talks = [Utterances.of(meeting.said) for meeting in meetings]
        said = [[wording(one.text, vocabulary) for one in meeting.said] for meeting in meetings]
        examples = [(wording(text, vocabulary), label) for text, label in invented]
        statements, stated = fit_statements(meetings, said, examples)
        who = list(map(roles, talks))
        tables = [topics.describe(t, s[:, _TOPIC], r) for t, s, r in zip(talks, stated, who, strict=True)]
        opens = [
            np.array([m.statements.get(at) == "topic" for at in range(len(m.said))]) * 1.0 for m in meetings
        ]
        trees = topics.fit_topics(tables, opens, [np.full(len(one.said), one.weight) for one in meetings])
        others = [
            np.column_stack([own, place_in_topic(talk, topics.find_openers(trees, talk, table))])
            for talk, table, own in zip(talks, tables, who, strict=True)
        ]
        salience, tables = Salience.fit(meetings, talks, said, stated, others)
        marks = Marks.fit(meetings, tables, stated, list(map(salience.trees.predict, tables)))
        return cls(vocabulary, statements, trees, salience, marks)

    def read(self, talk: Utterances) -> Reading:
        said = [wording(event.text, self.vocabulary) for event in talk.events]
        stated, who = self.statements.scores(said), roles(talk)
        openers = topics.find_openers(self.topics, talk, topics.describe(talk, stated[:, _TOPIC], who))
        others = np.column_stack([who, place_in_topic(talk, openers)])
        table = self.salience.describe(talk, said, stated, others)
        salience = self.salience.trees.predict(table)
        odds = dict(zip(STATEMENTS, stated.T, strict=True)) | self.marks.odds(table, stated, salience)
        return Reading({name: 1 / (1 + np.exp(-of)) for name, of in odds.items()}, openers, salience)

    def to_data(self) -> dict[str, Any]:
        return {
            "vocabulary": sorted(self.vocabulary),
            "statements": self.statements.to_data(),
            "topics": self.topics.to_data(),
            "salience": self.salience.to_data(),
            "marks": self.marks.to_data(),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            frozenset(data["vocabulary"]),
            Phrasing.from_data(data["statements"]),
            Trees.from_data(data["topics"]),
            Salience.from_data(data["salience"]),
            Marks.from_data(data["marks"]),
        )
