"""A domain: its classes of event, and what an editor knows about them."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from storyreel.core.errors import StoryreelError
from storyreel.core.names import snake_case
from storyreel.core.time import LONGEST_TIME, format_seconds

DEFAULT_WINDOW = (7.0, 5.0)
SHORTEST_CLIP = 3.0
LONGEST_WINDOW = 3600.0
DEEPEST_HIERARCHY = 32


@dataclass(frozen=True)
class EventClass:
    parent: str | None = None
    aliases: tuple[str, ...] = ()
    variants: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Aliases that say more than the class does; the key becomes the event's `variant` detail."""
    window: tuple[float, float] | None = None
    """Seconds to show before and after; inherited when absent."""
    shortest: float | None = None
    """How far its clip may shrink; inherited when absent."""
    caused_by: dict[str, float] = field(default_factory=dict)
    """Classes that lead to this one, and within how many seconds."""
    recalls: str | None = None
    """A class whose earlier event by the same player explains this one, however long ago.

    Where this class has variants, only their events recall.
    """
    preposition: str = "by"
    """A shot is "by" a player, and a booking is "for" one."""
    resembles: str | None = None
    """What a model that never saw it takes it for, where the hierarchy would mislead."""


@dataclass(frozen=True)
class Domain:
    name: str
    classes: dict[str, EventClass] = field(default_factory=dict)
    must_keep: tuple[tuple[str, ...], ...] = ()
    """Tiers of classes that a reel must show, the most needed first."""
    periods: tuple[float, ...] = ()
    """Nominal seconds in each period."""
    tally_period: int | None = None
    """A period with a tally of its own: a shoot-out."""
    scoring: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    """Classes that are good for the event's team."""
    negative: tuple[str, ...] = ()
    chances: tuple[str, ...] = ()
    """Classes that a crowd's noise can place and lift."""
    lifts: dict[str, float] = field(default_factory=dict)
    """Factors on the odds of a class or class/variant being kept, used where a model never saw it."""
    plotlines: dict[str, str] = field(default_factory=dict)
    """A plotline's name, and the branch of classes that it dwells on."""
    routine: tuple[str, ...] = ()
    """Classes that a plotline does not lift, though they lie in its branch."""
    spoken: bool = False
    """Events are utterances with their own start and end."""
    maps_to: str | None = None
    """The domain whose model this one borrows, through `mapping`."""
    mapping: dict[str, str] = field(default_factory=dict)
    version: int = 1

    __pydantic_config__: ClassVar[dict[str, Any]] = {"allow_inf_nan": False, "extra": "forbid"}

    def __post_init__(self) -> None:
        for name, kind in self.classes.items():
            self.lineage(name)
            seconds = (*(kind.window or ()), kind.shortest or 0, *kind.caused_by.values())
            if not all(0 <= one <= LONGEST_WINDOW for one in seconds):
                raise StoryreelError(
                    f"class {name!r}: its seconds must lie between 0 and {LONGEST_WINDOW:.0f}"
                )
        if not all(0 < one <= LONGEST_TIME for one in (*self.periods, *self.lifts.values())):
            raise StoryreelError("periods and lifts must be above zero, and a period is in seconds")

    @cached_property
    def _labels(self) -> dict[str, tuple[str, str | None]]:
        labels: dict[str, tuple[str, str | None]] = {}
        for name, kind in self.classes.items():
            labels |= {
                snake_case(alias): (name, None) for alias in (name, name.replace("_", ""), *kind.aliases)
            }
            for variant, aliases in kind.variants.items():
                labels |= {snake_case(alias): (name, variant) for alias in aliases}
        return labels

    @cached_property
    def _lineages(self) -> dict[str, tuple[str, ...]]:
        return {}

    def classify(self, label: str) -> tuple[str, str | None]:
        """The class and variant that a label names. An unknown label is a class of its own."""
        key = snake_case(label)
        return self._labels.get(key) or self._labels.get(key.removesuffix("s")) or (key, None)

    def lineage(self, name: str) -> tuple[str, ...]:
        """The class, its parent, and so on up."""
        if name not in self._lineages:
            line = [name]
            while (kind := self.classes.get(line[-1])) and kind.parent:
                line.append(kind.parent)
                if len(line) > DEEPEST_HIERARCHY:
                    raise StoryreelError(
                        f"the parents of class {name!r} form a loop or go over {DEEPEST_HIERARCHY} deep"
                    )
            self._lineages[name] = tuple(line)
        return self._lineages[name]

    def is_a(self, name: str, *ancestors: str) -> bool:
        return any(kind in ancestors for kind in self.lineage(name))

    def relatives(self, name: str) -> list[str]:
        """Other classes that share an ancestor with this one, the nearest first."""
        line = self.lineage(name)

        resembles = self.classes[name].resembles if name in self.classes else None

        def distance(other: str) -> float:
            if other == resembles:
                return 0.5
            steps = [up + line.index(kind) for up, kind in enumerate(self.lineage(other)) if kind in line]
            return min(steps, default=math.inf)

        return sorted((other for other in self.classes if 0 < distance(other) < math.inf), key=distance)

    def window(self, name: str) -> tuple[float, float]:
        return next((kind.window for kind in self._inherited(name) if kind.window), DEFAULT_WINDOW)

    def shortest(self, name: str) -> float:
        return max(
            SHORTEST_CLIP, next((kind.shortest for kind in self._inherited(name) if kind.shortest), 0.0)
        )

    def tier(self, name: str) -> int:
        """How badly a reel needs this class: 0 for not at all, highest for the first tier."""
        tiers = self.must_keep
        return next((len(tiers) - rank for rank, tier in enumerate(tiers) if self.is_a(name, *tier)), 0)

    def period_start(self, period: int) -> float:
        """What the match clock shows when the period starts."""
        return sum(self.periods[: period - 1])

    def clock(self, period: int, time: float) -> str:
        """An event time as people say it: 45+3'."""
        if period == self.tally_period:
            return "shoot-out"
        if period > len(self.periods):
            return f"P{period} {format_seconds(time)}"
        minute = math.floor(max(time, 0.0) / 60) + 1
        first, regular = round(self.period_start(period) / 60), round(self.periods[period - 1] / 60)
        return f"{first + minute}'" if minute <= regular else f"{first + regular}+{minute - regular}'"

    def _inherited(self, name: str) -> list[EventClass]:
        return [self.classes[kind] for kind in self.lineage(name) if kind in self.classes]
