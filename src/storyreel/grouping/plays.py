"""A group for each play, for logs that have an event every few seconds."""

from dataclasses import dataclass
from typing import ClassVar

from storyreel.core.event import Event
from storyreel.grouping.causes import CauseGrouper


@dataclass
class PlayGrouper(CauseGrouper):
    """Joins events by the feed's groups and the domain's causes, but not for being close in time."""

    name: ClassVar[str] = "plays"

    def _continues(self, first: Event, previous: Event, event: Event) -> bool:
        return event.possible == previous.possible and event.precision > self.gap
