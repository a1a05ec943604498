"""From sentences to events: what the models find in each, with its links and its topic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from storyreel.core.event import FOUND, Event
from storyreel.core.speech import Speech
from storyreel.detectors.dialogue.acts import Act, ActModel
from storyreel.detectors.dialogue.outcome_model import OutcomeModel
from storyreel.detectors.dialogue.outcomes import with_outcomes_linked
from storyreel.detectors.dialogue.statements import STANCES
from storyreel.detectors.dialogue.titles import OPENING, topic_titles
from storyreel.ranking.spoken.signals import Utterances

VARIANTS = {"filler": "information", "action": "decision"}
"""Labels that are a kind of one of the ten classes. Filler is what the thesis's typist left out."""
POSSIBLE = {"decision": 0.25, "action": 0.35}
"""The chance from which an outcome is worth a reader's look."""
EMPHATIC = 0.9
TAKES_A_SIDE = 0.3
"""Enough, just after a proposal, for support or opposition to count as found."""
SUREST = 0.99
"""Only a person's own label is certain."""
LONGEST_WAIT, MOST_SENTENCES_BACK = 60.0, 20


@dataclass(frozen=True)
class Recogniser:
    acts: ActModel
    outcomes: OutcomeModel

    def recognise(self, said: Sequence[Speech]) -> list[Event]:
        """Return an event for each sentence, with the details `topic` and `salience`."""
        talk = Utterances.of(said)
        acts, reading = self.acts.recognise(talk), self.outcomes.read(talk)
        chances = reading.chances
        events: list[Event] = []
        for index, (event, act) in enumerate(zip(talk.events, acts, strict=True)):
            outcome = max(POSSIBLE, key=lambda name: chances[name][index])
            stance = max(STANCES, key=lambda name: chances[name][index])
            opens = reading.openers.get(index, 0.0)
            if chances[outcome][index] >= max(POSSIBLE[outcome], opens):
                act = Act(outcome, chances[outcome][index])
            elif chances[stance][index] >= TAKES_A_SIDE and (proposal := _open_proposal(event, events)):
                act = Act(stance, max(chances[stance][index], FOUND), proposal)
            elif opens > (act.confidence if act.label == "meeting_opening" else 0):
                act = Act("agenda_item", opens)
            details = event.details | {"salience": f"{reading.salience[index]:.4f}"}
            events.append(
                replace(
                    event,
                    type=VARIANTS.get(act.label, act.label),
                    confidence=min(round(float(act.confidence), 3), SUREST),
                    causes=act.causes,
                    details=details | ({"variant": act.label} if act.label in VARIANTS else {}),
                )
            )
        titled = zip(events, topic_titles(events, reading.openers), strict=True)
        return with_outcomes_linked([_under(event, title) for event, title in titled])

    def to_data(self) -> dict[str, Any]:
        return {"version": 2, "acts": self.acts.to_data(), "outcomes": self.outcomes.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(ActModel.from_data(data["acts"]), OutcomeModel.from_data(data["outcomes"]))


def _under(event: Event, title: str) -> Event:
    """The event in its topic. Before the first topic, "let's" only gets the meeting going."""
    is_greeting = title == OPENING and event.type == "decision" and "variant" not in event.details
    kind = "meeting_opening" if is_greeting and event.confidence < EMPHATIC else event.type
    return replace(event, type=kind, details={"topic": title} | event.details)


def _open_proposal(event: Event, earlier: Sequence[Event]) -> tuple[int, ...]:
    """The id of somebody else's latest proposal, on which a sentence takes a side."""
    for other in reversed(earlier[-MOST_SENTENCES_BACK:]):
        by_another = other.player is None or other.player != event.player
        if other.type == "proposal" and by_another and event.time - other.latest <= LONGEST_WAIT:
            return (other.id,)
    return ()
