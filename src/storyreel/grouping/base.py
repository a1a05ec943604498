"""What every way of grouping offers."""

from collections.abc import Sequence
from typing import Any, ClassVar, Protocol, Self

from storyreel.core.episode import Group
from storyreel.core.timeline import Example, Timeline


class Grouper(Protocol):
    name: ClassVar[str]

    def fit(self, examples: Sequence[Example]) -> Self: ...

    def group(self, timeline: Timeline) -> list[Group]:
        """Every event in exactly one group, and groups in the order of their first events."""
        ...

    def to_data(self) -> dict[str, Any]:
        """Settings and what was learned, as JSON values."""
        ...

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...
