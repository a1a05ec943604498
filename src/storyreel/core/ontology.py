"""A domain: its classes of event, and what an editor knows about them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.names import NameMatcher, snake_case
from storyreel.core.time import LONGEST_TIME, format_seconds

DEFAULT_WINDOW = (7.0, 5.0)
SHORTEST_CLIP = 3.0
CLOSE_TO_LENGTH = 0.98
"""A reel is at least this share of the length asked for, where there is enough worth showing."""
LONGEST_WINDOW = 3600.0
DEEPEST_HIERARCHY = 32
HIGHEST_WORTH = 1000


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
    cause_from: Literal["anyone", "same_player", "other_team"] = "anyone"
    """Whose event a cause must be, where the feed names both."""
    recalls: str | None = None
    """A class whose earlier event by the same player explains this one, however long ago.

    Where this class has variants, only their events recall.
    """
    preposition: str = "by"
    """A shot is "by" a player, and a booking is "for" one."""
    resembles: str | None = None
    """What a model that never saw it takes it for, where the hierarchy would mislead."""
    points: int | None = None
    """What it adds to the score, if it is a scoring class; inherited when absent, or else 1."""
    worth: float | None = None
    """How much a fan wants to see it, beside an ordinary highlight's 1; inherited when absent."""


@dataclass(frozen=True)
class Domain:
    name: str
    classes: dict[str, EventClass] = field(default_factory=dict)
    must_keep: tuple[tuple[str, ...], ...] = ()
    """Tiers of classes that a reel must show, the most needed first."""
    periods: tuple[float, ...] = ()
    """Nominal seconds in each period."""
    period_names: tuple[str, ...] = ()
    overtime: float | None = None
    """Nominal seconds in each period after those, where there may be any number."""
    clock_counts: Literal["up", "down", "overs"] = "up"
    """Up through the match, down through each period, or in balls bowled."""
    clock_stops: bool = False
    """Whether the clock stops with the play, so that a recording runs longer than it does."""
    dead_ball: tuple[str, ...] = ()
    """Classes that take place while the clock stands still."""
    tally_period: int | None = None
    """The period from which there is a separate tally: a shoot-out."""
    tie_break_points: int = 0
    """What winning that adds to the final score."""
    scoring: tuple[str, ...] = ()
    points_name: str = "points"
    most_points: int = 0
    """An event's detail of that name overrides its class's points, if it is no more than this."""
    long_run: int | None = None
    """So many unanswered points are worth a mention."""
    dismissals: tuple[str, ...] = ()
    """Classes that count against the side that is batting. With these, the score is kept by innings."""
    signs: tuple[str, ...] = ()
    """Classes, or class/variant, of which a log must have one to be taken for this domain unasked."""
    disallowed: str | None = None
    """The class of a score that was given and then taken back."""
    positive: tuple[str, ...] = ()
    """Classes that are good for the event's team."""
    negative: tuple[str, ...] = ()
    chances: tuple[str, ...] = ()
    """Classes that a crowd's noise can place and lift."""
    announced: tuple[str, ...] = ()
    """Classes whose time is listened for in the commentary, besides chances and must-keeps."""
    reaction: str | None = None
    """The class of a moment at which a crowd roared, for no known reason."""
    surface: tuple[float, float] | None = None
    """The hues of the playing surface, in degrees, by which a recording with no feed is recognised."""
    usual_scores: tuple[int, int] | None = None
    """The range of the higher score late in a recording, by which its scoreboard is recognised."""
    lifts: dict[str, float] = field(default_factory=dict)
    """Factors on the odds of a class or class/variant being kept, used where a model never saw it."""
    plotlines: dict[str, str] = field(default_factory=dict)
    """A plotline's name, and the branch of classes that it dwells on."""
    routine: tuple[str, ...] = ()
    """Classes that a plotline does not lift, though they lie in its branch."""
    filler: tuple[str, ...] = ()
    """Classes that are not worth a clip of their own, unless the viewer asks for them."""
    tie_break: str = "shoot-out"
    tie_break_attempts: str = "kicks"
    """What the tally period is called, and the attempts in it."""

    aligned_by: tuple[str, ...] = ("clock",)
    """The detectors that find where each period starts, when the user does not say."""
    detectors: tuple[str, ...] = ("crowd",)
    scoreboard_lag: float = 20.0
    """Seconds that a broadcast may take to change the score, or to hide it for the replays."""
    ranker: Literal["events", "speech", "scenes"] = "events"
    """What the default method ranks."""
    grouping: str = "causes"
    styles: tuple[str, ...] = ()
    """Ways to tell it other than as highlights, the default first."""

    default_length: float = 180.0
    default_share: float | None = None
    """With this, the default length is that share of the recording, up to `default_length`."""
    join_gap: float = 2.0
    """Clips this close are joined, since a shorter jump looks like a glitch."""
    length_tolerance: float = 0.01
    """A reel short by no more than this share keeps its edges."""
    snap_edges: bool = True
    """Whether edges move to a shot change or a pause nearby."""
    padded: bool = True
    """Whether clips may run on past the last event when there is no video to say where time ends."""

    searched: tuple[str, ...] = ("text", "type", "team", "player", "details")
    """The fields or details of an event in which a viewer's words are looked for."""
    search_pictures: bool = True
    """Whether words that no event has are looked for in the pictures."""
    mentions: bool = False
    """Whether an event that names a favourite person in its text counts as theirs."""
    weighting: Literal["key_event", "duration"] = "key_event"
    """Whether an episode stands for its key event, or for all its events by how long they last."""
    quoted: bool = False
    """Whether a clip's reason quotes its event's text."""

    noun: str = "match"
    person: str = "player"
    """What a recording is called, and somebody in it."""
    affixes: tuple[str, ...] = ()
    """Words that do not tell one name from another, such as FC."""
    abbreviations: dict[str, str] = field(default_factory=dict)
    nicknames: dict[str, str] = field(default_factory=dict)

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
            if not 0 <= (kind.worth or 0) <= HIGHEST_WORTH:
                raise StoryreelError(f"class {name!r}: its worth must lie between 0 and {HIGHEST_WORTH}")
        lengths = (*self.periods, 1 if self.overtime is None else self.overtime, self.scoreboard_lag)
        if not all(0 < one <= LONGEST_TIME for one in (*lengths, *self.lifts.values())):
            raise StoryreelError(
                "periods, overtime, scoreboard_lag and lifts must be above zero, and times are in seconds"
            )
        shares = (self.length_tolerance, self.default_share or 0)
        if not (0 < self.default_length <= LONGEST_TIME and 0 <= self.join_gap <= LONGEST_WINDOW):
            raise StoryreelError("default_length must be above zero, and join_gap zero or more, in seconds")
        if not all(0 <= share <= 1 for share in shares):
            raise StoryreelError("length_tolerance and default_share must lie between 0 and 1")

    @cached_property
    def names(self) -> NameMatcher:
        return NameMatcher(self.affixes, self.abbreviations, self.nicknames)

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
    def _tiers(self) -> dict[str, int]:
        return {}

    @cached_property
    def _lineages(self) -> dict[str, tuple[str, ...]]:
        return {}

    def is_label(self, label: str) -> bool:
        """Return whether this is a class's name or alias, as it stands."""
        return snake_case(label) in self._labels

    def knows(self, label: str) -> bool:
        """Return whether the label names one of its classes."""
        return self.classify(label)[0] in self.classes

    def classify(self, label: str) -> tuple[str, str | None]:
        """The class and variant that a label names. An unknown label is a class of its own."""
        key = snake_case(label)
        spellings = (key, key.removesuffix("s"), key.removesuffix("es"), key.removesuffix("ies") + "y")
        return next(filter(None, map(self._labels.get, spellings)), (key, None))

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
        if name not in self._tiers:
            ranks = (rank for rank, tier in enumerate(self.must_keep) if self.is_a(name, *tier))
            self._tiers[name] = len(self.must_keep) - next(ranks, len(self.must_keep))
        return self._tiers[name]

    def need(self, event: Event) -> int:
        """Return the tier of an event's class: at least 1 if it decided the result, and 0 if suspected."""
        return 0 if event.is_suspected else max(self.tier(event.type), int(event.decides))

    def points(self, name: str) -> int:
        """Return what an event of this class adds to its team's score."""
        if not self.is_a(name, *self.scoring):
            return 0
        return next((kind.points for kind in self._inherited(name) if kind.points is not None), 1)

    def points_of(self, event: Event) -> int:
        """Return what this event adds to the score: what its feed states, or else its class's points."""
        if event.is_suspected:
            return 0
        stated = event.number(self.points_name) if self.most_points else None
        counts = stated is not None and self.is_a(event.type, *self.scoring, *self.dismissals)
        if counts and stated in range(self.most_points + 1):
            return int(stated or 0)
        return self.points(event.type)

    def worth(self, name: str) -> float:
        return next((kind.worth for kind in self._inherited(name) if kind.worth is not None), 0.0)

    @cached_property
    def has_worths(self) -> bool:
        """Whether it says what its classes are worth, so that the state of the game can rank them."""
        return any(kind.worth for kind in self.classes.values())

    def as_played(self, events: Iterable[Event]) -> "Domain":
        """Return the domain with full periods of overtime in place of a tie-break, if a log has those."""
        if not (self.overtime and self.tally_period and self.periods):
            return self
        is_open_play = any(
            event.period > self.tally_period or (event.team and not self.is_a(event.type, *self.chances))
            for event in events
            if event.period >= self.tally_period
        )
        return replace(self, overtime=self.periods[0], tally_period=None) if is_open_play else self

    def in_tie_break(self, event: Event) -> bool:
        return self._is_tie_break(event.period)

    @property
    def regular_periods(self) -> int:
        """How many periods there are before any extra time."""
        return self.periods.count(self.periods[0]) if self.periods else 0

    def period_length(self, period: int) -> float | None:
        """Return a period's nominal seconds, if it is played against a clock."""
        if self._is_tie_break(period):
            return None
        return self.periods[period - 1] if period <= len(self.periods) else self.overtime

    def period_name(self, period: int) -> str:
        if self._is_tie_break(period):
            return self.tie_break.capitalize()
        if period <= len(self.period_names):
            return self.period_names[period - 1]
        regular = self.regular_periods or period
        if period > regular and self.overtime:
            return f"{period - regular}OT" if period > regular + 1 else "OT"
        if period > regular:
            return f"Extra time {period - regular}"
        halves = regular == 2 and bool(self.periods)
        return ("First half", "Second half")[period - 1] if halves else f"Period {period}"

    def period_start(self, period: int) -> float:
        """What the match clock shows when the period starts."""
        return sum(self.periods[: period - 1])

    def clock(self, period: int, time: float) -> str:
        """An event time as people say it: 45+3', or Q4 0:08 on a clock that counts down."""
        if self._is_tie_break(period):
            return self.tie_break
        if self.clock_counts == "down" and time <= (length := self.period_length(period) or -math.inf):
            return f"{self.period_name(period)} {format_seconds(math.floor(length - max(time, 0.0) + 1e-6))}"
        if self.clock_counts != "up":
            return f"{self.period_name(period)}, {format_seconds(time)} in"
        if period > len(self.periods):
            return f"P{period} {format_seconds(time)}"
        minute = math.floor(max(time, 0.0) / 60) + 1
        first, regular = round(self.period_start(period) / 60), round(self.periods[period - 1] / 60)
        return f"{first + minute}'" if minute <= regular else f"{first + regular}+{minute - regular}'"

    def _is_tie_break(self, period: int) -> bool:
        return self.tally_period is not None and period >= self.tally_period

    def _inherited(self, name: str) -> list[EventClass]:
        return [self.classes[kind] for kind in self.lineage(name) if kind in self.classes]
