"""The feed's own groups and nothing more: a ticker's paragraphs, or a provider's possessions."""

from typing import ClassVar

from storyreel.core.episode import Group
from storyreel.core.event import Event
from storyreel.core.timeline import Timeline
from storyreel.grouping.single import SingleGrouper


class GivenGrouper(SingleGrouper):
    """Uses the groups that the feed gives."""

    name: ClassVar[str] = "given"

    def group(self, timeline: Timeline) -> list[Group]:
        """Return the feed's groups. An event that is in none is a group of its own."""
        groups: dict[object, list[Event]] = {}
        for event in timeline.events:
            groups.setdefault(event.id if event.group is None else (event.period, event.group), []).append(
                event
            )
        return [tuple(group) for group in groups.values()]
