"""No grouping: each event stands alone."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from storyreel.core.episode import Group
from storyreel.core.timeline import Example, Timeline


class SingleGrouper:
    """Puts each event in a group of its own."""

    name: ClassVar[str] = "single"

    def fit(self, examples: Sequence[Example]) -> Self:
        return self

    def group(self, timeline: Timeline) -> list[Group]:
        return [(event,) for event in timeline.events]

    def to_data(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls()
