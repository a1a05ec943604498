"""The protocol that every grouping follows."""

from collections.abc import Sequence
from typing import Any, ClassVar, Protocol, Self

from storyreel.core.episode import Group
from storyreel.core.timeline import Example, Timeline


class Grouper(Protocol):
    """Divides a timeline's events into context groups."""

    name: ClassVar[str]

    def fit(self, examples: Sequence[Example]) -> Self:
        """Return a grouper that has learned from these examples."""

    def group(self, timeline: Timeline) -> list[Group]:
        """Return the groups, in the order of their first events. Every event is in exactly one."""
        ...

    def to_data(self) -> dict[str, Any]:
        """Return the settings and what was learned, as JSON values."""
        ...

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        """Return the grouper that `to_data` described."""
