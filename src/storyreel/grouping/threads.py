"""Context groups of speech: question and answer; proposal, support, opposition and decision."""

from dataclasses import dataclass
from typing import ClassVar

from storyreel.core.event import Event
from storyreel.grouping.causes import CauseGrouper


@dataclass
class ThreadGrouper(CauseGrouper):
    """Groups sentences by the links between them, or by the paragraphs of a typed ticker."""

    name: ClassVar[str] = "threads"

    gap: float = 2.0
    """A speaker who carries on within this many seconds stays in the group."""
    longest: float = 30.0

    def _continues(self, first: Event, previous: Event, event: Event) -> bool:
        return (
            event.group is None
            and event.player == previous.player
            and event.type != "agenda_item"
            and event.time - previous.latest <= self.gap
            and event.time - first.time <= self.longest
        )
