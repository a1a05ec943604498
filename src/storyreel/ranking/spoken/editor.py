"""Values threads of talk as the people who make extracts do, and then by what the style is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.timeline import Example, Timeline
from storyreel.core.wording import listed
from storyreel.grouping.base import Grouper
from storyreel.ranking.settings import require_choice, require_count, settings_of
from storyreel.ranking.spoken.exchanges import Stretches, outcomes_alone, whole_exchanges, with_context
from storyreel.ranking.spoken.extracts import Extracts
from storyreel.ranking.spoken.signals import Utterances
from storyreel.ranking.spoken.styles import (
    STYLES,
    debate_worth,
    is_outcome,
    minutes_worth,
    plain_worth,
)

NAMED_OMISSIONS = 8
BRIEF, BRIEF_SHARE = 300.0, 0.2
"""A cut that is longer than both leaves few gaps, so its sentences need no context added."""
FAMILIAR_SALIENCE = 0.15
"""On the training meetings' own subject, their cuts are the better guide."""


@dataclass
class SpokenEditor:
    honours_must_keep: ClassVar[bool] = True
    uses_length: ClassVar[bool] = True

    style: str = "debate"
    rounds: int = 400
    """How many trees to fit."""
    salience: float = 0.3
    """From 0 to 1: how much a sentence's part in the outcomes counts, beside what the cuts teach."""

    _extracts: Extracts = field(init=False, repr=False)
    _seen: tuple[Utterances, Floats] | None = field(init=False, repr=False, compare=False, default=None)
    """What a second of each sentence of the last meeting is worth, which is the same at every length."""

    def __post_init__(self) -> None:
        require_choice("style", self.style, STYLES)
        require_count("rounds", self.rounds, 1)
        if not (isinstance(self.salience, int | float) and 0 <= self.salience <= 1):
            raise StoryreelError(f"salience is a number from 0 to 1, not {self.salience!r}")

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

    def usual_length(self, length: float) -> float:
        """Every brief cut is ranked alike."""
        return max(length, BRIEF)

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        talk, plain = self._valued(timeline.events)
        is_brief = self.is_exhaustive or length <= max(
            BRIEF, BRIEF_SHARE * (talk.ends.max() - talk.starts[0])
        )
        debate = debate_worth(talk, plain)
        worth = minutes_worth(talk, plain) if self.is_exhaustive else debate
        stretches = Stretches(talk, worth, is_brief)
        ranked = []
        for episode in episodes:
            rows = [event.index for event in episode.events]
            # Minutes give a thread no worth, but keep its windows for a viewer who asks for it.
            by = worth if worth[rows].any() else debate
            point = max(episode.events, key=lambda event: by[event.index])
            priority = max(float(by[point.index] / max(point.latest - point.time, 1)), 1e-6)
            if self.is_exhaustive:
                needs = outcomes_alone([row for row in rows if worth[row]] or [point.index], talk)
            else:
                needs = whole_exchanges(episode.events, talk)
            windows = stretches.windows(with_context(needs, talk, is_brief), set(rows))
            ranked.append(replace(episode, windows=windows, priority=priority, point=point))
        return ranked

    def _valued(self, events: Sequence[Event]) -> tuple[Utterances, Floats]:
        if not self._seen or self._seen[0].events is not events:
            talk = Utterances(events)
            weight = self.salience * (FAMILIAR_SALIENCE if self._extracts.is_familiar(talk) else 1)
            self._seen = talk, plain_worth(talk, self._extracts.chances(talk), weight)
        return self._seen

    def omissions(self, left_out: Sequence[Event], can_show: Callable[[Event], bool]) -> list[str]:
        lacking = list(filter(is_outcome, left_out))
        times = listed([event.clock for event in lacking], NAMED_OMISSIONS, ", ")
        helped = sum(map(can_show, lacking))
        which = "them" if helped == len(lacking) else f"{helped} of them"
        remedy = f" Ask for longer to have {which}." if helped else ""
        return [f"Decisions left out: {len(lacking)}, at {times}.{remedy}"] if lacking else []

    def to_data(self) -> dict[str, Any]:
        return {"settings": settings_of(self), "extracts": self._extracts.to_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        editor = cls(**data["settings"])
        editor._extracts = Extracts.from_data(data["extracts"])
        return editor
