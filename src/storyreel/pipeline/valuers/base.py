"""What a story asks of the stage that ranks and personalises."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.theme import Theme
from storyreel.core.time import Span
from storyreel.selection import Candidates


@dataclass(frozen=True)
class Valuation:
    """What there is to choose from, as one viewer values it."""

    candidates: Candidates
    weights: Floats
    """One for each episode."""
    favour: Floats | None = None
    """One for each event of the timeline."""
    notes: list[str] = field(default_factory=list)


class Valuer(ABC):
    must_keep: Domain | None = None
    """The domain, if the method honours its must-keep classes."""
    fills_length = True
    """Whether clips are lengthened until the reel is as long as asked."""

    @abstractmethod
    def valuation(self, profile: Profile, length: float) -> Valuation:
        """Return the episodes for a reel of about this length, weighed by a profile but not its feedback."""

    @abstractmethod
    def reason(self, span: Span, episodes: Sequence[Episode], profile: Profile) -> str:
        """Return why a clip is in the reel. `episodes` put it there, the one that matters most first."""

    @abstractmethod
    def themes(self) -> list[Theme]:
        """Return what the recording is about, in words that a viewer can prefer or avoid."""

    @abstractmethod
    def usable_seconds(self) -> float:
        """Return how much of the recording a reel could show."""

    def natural_length(self) -> float | None:
        """Return the length that the content itself sets, if it sets one."""
        return None

    def utility(self, events: Iterable[Event], profile: Profile) -> float:
        """Return what these events are worth to the viewer, by Dolbear's measure."""
        return 0.0

    def appraise(self, plan: Plan, profile: Profile) -> Plan:
        """Return the plan with its measures, and notes on what it lacks."""
        return plan
