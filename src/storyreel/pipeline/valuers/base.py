"""What a story asks of the stage that ranks and personalises."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from storyreel.core.arrays import Array, Floats
from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.theme import Theme
from storyreel.core.time import Span, total_seconds
from storyreel.selection import Candidates, Need, Selection, Target, select
from storyreel.selection.needs import Floor


@dataclass(frozen=True)
class Valuation:
    """What there is to choose from, as one viewer values it."""

    candidates: Candidates
    weights: Floats
    """One for each episode."""
    notes: list[str] = field(default_factory=list)
    needs: Sequence[Need] = ()
    """What the reel has to show, in order. The default length grows until they all fit."""
    extras: Sequence[Need] = ()
    """What comes next, before any other value."""
    needed_rows: Array | None = None
    """For a method that keeps the rules of a good cut: whether each episode has a must-keep event."""
    filler: Array | None = None
    """Whether each episode is too dull to be shown for its own sake."""
    event_rows: Array | None = None
    """For each event, the episode that shows it most briefly, or -1."""
    kept_seconds: float = 0.0
    """What the viewer's own clips take of the length."""
    lacks_model: bool = False
    """It was made without a model that could not be had."""

    @cached_property
    def values(self) -> Floats:
        """The value of each window of the candidates."""
        weights = self.weights if self.filler is None else self.weights * ~self.filler
        return self.candidates.weighted(weights, self.needed_rows)

    def beside(self, keep: Sequence[Span], drop: Sequence[Span]) -> "Valuation":
        """Return what is left to choose from once these spans have been kept, and those dropped."""
        if not keep and not drop:
            return self
        return replace(
            self, candidates=self.candidates.without((*keep, *drop)), kept_seconds=total_seconds(keep)
        )

    def room(self, length: float) -> float:
        """Return the seconds that are left to fill in a reel of this length."""
        return max(length - self.kept_seconds, 0.0)

    def select(self, length: float) -> Selection:
        """Return the best clips for a reel of this length."""
        return select(self.candidates, self.values, self.room(length), [*self.needs, *self.extras])

    def can_show(self, event: Event) -> bool:
        """Return whether a reel that was long enough could show the event."""
        row = -1 if self.event_rows is None else int(self.event_rows[event.index])
        return row >= 0 and bool(self.candidates.columns(Target(row, (event,))).any())

    def needed_seconds(self, must_keep_only: bool = False) -> float:
        """Return the length at which all of `needs` are met."""
        needs = [need for need in self.needs if need.is_must_keep or not must_keep_only]
        return self.kept_seconds + Floor(self.candidates, needs=needs).seconds


class Valuer(ABC):
    must_keep: Domain | None = None
    """The domain, if the method honours its must-keep classes."""
    fills_length = True
    """Whether clips are lengthened until the reel is as long as asked."""
    pads = False
    """Whether they may be lengthened without limit, as the thesis's methods are measured."""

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

    def appraise(self, plan: Plan, profile: Profile, valuation: Valuation) -> Plan:
        """Return the plan with its measures, and notes on what it lacks."""
        return plan
