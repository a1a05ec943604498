"""The feed's own groups and nothing more: a ticker's paragraphs, or a provider's possessions."""

from typing import ClassVar

from storyreel.core.episode import Group
from storyreel.core.event import Event
from storyreel.core.timeline import Timeline
from storyreel.grouping.single import SingleGrouper


class GivenGrouper(SingleGrouper):
    name: ClassVar[str] = "given"

    def group(self, timeline: Timeline) -> list[Group]:
        """An event that the feed puts in no group stands alone."""
        groups: dict[object, list[Event]] = {}
        for event in timeline.events:
            groups.setdefault(event.id if event.group is None else (event.period, event.group), []).append(
                event
            )
        return [tuple(group) for group in groups.values()]
