"""What every ranking method offers."""

from collections.abc import Sequence
from typing import Any, ClassVar, Protocol, Self

from storyreel.core.episode import Episode
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper


class Ranker(Protocol):
    """Constructors only hold settings, each a keyword with a default."""

    keeps_essentials: ClassVar[bool]
    """Whether its cuts honour the domain's must-keep classes. The thesis's methods rank as published."""
    uses_length: ClassVar[bool]
    """Whether `rank` must run again for another length."""

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self: ...

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        """The same episodes, in the same order, with their worth.

        They come with priority 1 and windows valued by their seconds: `episode.scaled(priority)` will do.
        """
        ...

    def to_data(self) -> dict[str, Any]:
        """Settings and what was learned, as JSON values."""
        ...

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self: ...
