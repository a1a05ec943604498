"""What the readers of play-by-play share: making the timeline, and checking it against the file's score."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.timeline import Timeline
from storyreel.core.wording import listed
from storyreel.feeds.fixture import recording_name
from storyreel.feeds.source import FeedFile

_NAMED = 5


@dataclass
class Game:
    """A game's events, as a reader finds them."""

    file: FeedFile
    domain: Domain
    teams: Sequence[str]
    played_on: date | None = None
    events: list[Event] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)
    """The kinds of row that the reader does not know."""
    notes: list[str] = field(default_factory=list)
    is_unfinished: bool = False

    def add(self, kind: str, period: int, time: float, details: Mapping[str, object], **fields: Any) -> Event:
        """Add an event and return it. Details that are empty are left out."""
        given = {name: str(value) for name, value in details.items() if value not in (None, "")}
        name, variant = self.domain.classify(kind)
        given = ({"variant": variant} if variant else {}) | given
        self.events.append(Event(name, time, period, details=given, id=len(self.events), **fields))
        return self.events[-1]

    def timeline(self, stated: Sequence[int] | None = None, result: str = "") -> Timeline:
        """Return the timeline. `stated` is the score that the file gives, in the order of `teams`."""
        if not self.events:
            raise StoryreelError(f"{self.file.path}: it has no plays; download it again after the game")
        timeline = Timeline.of(
            self.domain,
            self.events,
            self.teams,
            name=recording_name(self.file.path),
            played_on=self.played_on,
            result=result,
            is_unfinished=self.is_unfinished,
            on_game_clock=True,
        )
        notes, found = list(self.notes), timeline.scores[-1].points
        if self.is_unfinished:
            notes.append("The file stops before the end of the game, so the score is not the final one.")
        if self.unknown:
            kinds = [f"{kind[:30]!r} ({count})" for kind, count in self.unknown.most_common()]
            notes.append(f"Rows of a kind that is not known were left out: {listed(kinds, _NAMED, ', ')}.")
        if len(self.teams) != 2 and not self.domain.dismissals:
            notes.append(f"Its plays name {len(self.teams)} teams and not two, so there is no score.")
        elif stated is not None and tuple(stated) != found:
            said, added = ("{}-{}".format(*score) for score in (stated, found))
            notes.append(f"The file gives the score as {said}, but its plays add up to {added}.")
        return replace(timeline, notes=tuple(notes))
