"""What every ranking method offers, and the further abilities that some have."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.profile import Profile
from storyreel.core.timeline import Example, Timeline
from storyreel.grouping.base import Grouper


class Ranker(Protocol):
    """Constructors only hold settings, each a keyword with a default."""

    honours_must_keep: ClassVar[bool]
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


class Unfitted:
    """The rest of a `Ranker` that learns nothing and has no settings."""

    honours_must_keep: ClassVar[bool] = True
    uses_length: ClassVar[bool] = False

    def fit(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        return self

    def to_data(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls()


@runtime_checkable
class HasLengthBands(Ranker, Protocol):
    def usual_length(self, length: float) -> float:
        """Return a length that ranks as this one does, so that similar lengths share one ranking."""
        ...


@runtime_checkable
class Biasable(Ranker, Protocol):
    ranks_by_profile: ClassVar[bool]
    """Whether a profile's favourite classes always bias it, and not only when that is asked for."""

    def biased(
        self,
        domain: Domain,
        profile: Profile | None = None,
        plotline: str | None = None,
        teams: Sequence[str] = (),
    ) -> Self:
        """Return a ranker that leans towards this viewer or plotline, for a recording between `teams`."""
        ...


@runtime_checkable
class Styleable(Ranker, Protocol):
    def styled(self, style: str) -> Self:
        """Return a ranker for one of the domain's styles."""
        ...

    @property
    def is_exhaustive(self) -> bool:
        """Whether a cut in its style holds all that has a value and no more, so needs no set length."""
        ...


@runtime_checkable
class ReportsOmissions(Ranker, Protocol):
    def omissions(self, left_out: Sequence[Event], can_show: Callable[[Event], bool]) -> list[str]:
        """Return notes on what matters among these events. A longer reel could hold those it `can_show`."""
        ...


@runtime_checkable
class Retaining(Ranker, Protocol):
    def retain(self, examples: Sequence[Example], grouper: Grouper) -> Self:
        """Learn from further examples, without the earlier ones."""
        ...


@runtime_checkable
class HasSolution(Ranker, Protocol):
    def solution(self, ranked: Sequence[Episode]) -> list[Episode]:
        """Return the episodes of the cut that the method itself makes, whatever its length."""
        ...
