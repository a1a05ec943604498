"""Values threads of talk as the people who make extracts do, and then by what the style is for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode, Group
from storyreel.core.event import Event
from storyreel.core.timeline import Example, Timeline
from storyreel.core.wording import listed
from storyreel.grouping.base import Grouper
from storyreel.ranking.settings import require_choice, require_count, settings_of
from storyreel.ranking.spoken.exchanges import Needs, Stretches, whole_exchanges
from storyreel.ranking.spoken.extracts import Extracts
from storyreel.ranking.spoken.signals import Utterances
from storyreel.ranking.spoken.styles import (
    STYLES,
    debate_worth,
    is_outcome,
    leans_on_its_cause,
    minutes_worth,
)

NAMED_OMISSIONS = 8


@dataclass
class SpokenEditor:
    honours_must_keep: ClassVar[bool] = True
    uses_length: ClassVar[bool] = True

    style: str = "debate"
    rounds: int = 400
    """How many trees to fit."""

    _extracts: Extracts = field(init=False, repr=False)
    _seen: tuple[Utterances, Floats] | None = field(init=False, repr=False, compare=False, default=None)
    """The last meeting's chances, which are the same at every length."""

    def __post_init__(self) -> None:
        require_choice("style", self.style, STYLES)
        require_count("rounds", self.rounds, 1)

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        self._extracts, self._seen = Extracts.fit(examples, self.rounds), None
        return self

    def styled(self, style: str) -> Self:
        editor = replace(self, style=style)
        editor._extracts = self._extracts
        return editor

    @property
    def is_exhaustive(self) -> bool:
        return self.style == "minutes"

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        seen = self._seen
        if not seen or seen[0].events is not timeline.events:
            talk = Utterances(timeline.events)
            seen = self._seen = talk, self._extracts.chances(talk)
        talk, chances = seen
        is_debate = self.style == "debate"
        worth = debate_worth(talk, chances, length) if is_debate else minutes_worth(talk, chances)
        stretches = Stretches(talk, worth)
        ranked = []
        for episode in episodes:
            point = max(episode.events, key=lambda event: worth[event.index])
            priority = max(float(worth[point.index] / max(point.latest - point.time, 1)), 1e-6)
            needs = (
                whole_exchanges(episode.events, talk) if is_debate else _outcomes(episode.events, talk, worth)
            )
            windows = stretches.windows(needs)
            ranked.append(replace(episode, windows=windows, priority=priority, point=point))
        return ranked

    def omissions(self, events: Sequence[Event], shown: Collection[Event]) -> list[str]:
        lacking = [event.clock for event in events if is_outcome(event) and event not in shown]
        times = listed(lacking, NAMED_OMISSIONS, ", ")
        return (
            [f"Decisions left out: {len(lacking)}, at {times}. Ask for longer to have them."]
            if lacking
            else []
        )

    def to_data(self) -> dict[str, Any]:
        return {"settings": settings_of(self), "extracts": self._extracts.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        editor = cls(**data["settings"])
        editor._extracts = Extracts.from_data(data["extracts"])
        return editor


def _outcomes(group: Group, talk: Utterances, worth: Floats) -> Needs:
    """Minutes take no side, so a decision brings nothing but the proposal that it cannot be read without."""
    rows = {event.index for event in group}
    needs = {
        event.index: [
            cause for cause in talk.causes[event.index] if cause in rows and leans_on_its_cause(event)
        ]
        for event in group
        if worth[event.index] > 0
    }
    return {cause: [] for causes in needs.values() for cause in causes} | needs
