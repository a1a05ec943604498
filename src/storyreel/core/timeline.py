"""Everything known about one recording, in order."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Self

from storyreel.core.event import COMMENTARY, DECISIVE, MINUTE, Event
from storyreel.core.innings import OVER
from storyreel.core.observation import Observation
from storyreel.core.ontology import Domain
from storyreel.core.score import Score, running_scores
from storyreel.core.speech import Speech
from storyreel.core.stakes import Stake, stakes
from storyreel.core.time import Span, format_seconds


@dataclass(frozen=True)
class Timeline:
    domain: Domain
    events: tuple[Event, ...]
    commentary: tuple[Event, ...] = ()
    teams: tuple[str, ...] = ()
    """Home first, where the feed says which is home."""
    on_video_clock: bool = False
    """Times are already video times, so no kick-off is needed."""
    name: str = ""
    played_on: date | None = None
    importance: dict[str, float] = field(default_factory=dict)
    """Background knowledge: how much each team or player matters, from 0 to 1."""
    lineup: dict[str, str | None] = field(default_factory=dict)
    """People who may take part, besides those that the events name, and their teams where known."""
    notes: tuple[str, ...] = ()
    """What the reader wants the user to know, such as how many lines it did not understand."""

    speech: tuple[Speech, ...] = ()
    """What is said in the recording, by sentence or by phrase."""
    observations: tuple[Observation, ...] = ()
    """Evidence from the recording that is not an event, such as its shots."""
    unavailable: tuple[str, ...] = ()
    """Why each detector that could not run was left out."""
    has_feed: bool = False
    """A feed listed its events, so it is not for detectors to say what the score was."""
    opening_score: tuple[int, ...] = ()
    """With no feed, the first score on its scoreboard. With neither, the score is not known."""
    result: str = ""
    """How the feed says that it ended, where the score does not tell: `Hills won by 4 wickets`."""
    is_unfinished: bool = False
    """The feed stops before the game did."""
    on_game_clock: bool = False
    """Its times are known to be those of a clock that stops, or of balls bowled, and so fit no recording."""

    @classmethod
    def of(cls, domain: Domain, rows: Iterable[Event], teams: Sequence[str] = (), **fields: Any) -> Self:
        """Return the timeline of a feed's rows, with commentary set apart and the events numbered in order.

        Rows at one time keep their order. `causes` may refer to any ids that the rows came with.
        """
        ordered = sorted(rows, key=_in_time)
        events = [row for row in ordered if row.type != COMMENTARY]
        commentary = tuple(row for row in ordered if row.type == COMMENTARY)
        sides = tuple(teams) or _teams_in(events)
        empty = cls(domain.as_played(events), (), commentary, sides, **{"has_feed": bool(events), **fields})
        return empty._holding(events, range(len(events)))

    def with_events(self, events: Iterable[Event]) -> Self:
        """Return this timeline with other events, which keep their ids and get their clock and score anew."""
        ordered = sorted(events, key=_in_time)
        timeline = replace(self, teams=self.teams or _teams_in(ordered))
        return timeline._holding(ordered, [event.id for event in ordered])

    def _holding(self, events: Sequence[Event], ids: Sequence[int]) -> Self:
        domain = self.domain
        new_ids = {event.id: id for event, id in zip(events, ids, strict=True)}
        scores = self._scores(events)
        at_stake = stakes(domain, events, scores, not self.on_video_clock, self._is_whole)
        entered = (
            replace(
                event,
                id=id,
                index=index,
                causes=tuple(new_ids[cause] for cause in event.causes if cause in new_ids),
                clock=self._clock_of(event),
                score=score.shown,
                decides=stake.decides or event.details.get(DECISIVE) == "yes",
                preposition=domain.classes.get(event.type, event).preposition,
            )
            for index, (event, id, score, stake) in enumerate(
                zip(events, ids, scores[1:], at_stake, strict=True)
            )
        )
        return replace(self, events=tuple(entered))

    def clock(self, period: int, time: float) -> str:
        """Return a time as people say it: on the match clock, or as a time in the video."""
        return format_seconds(time) if self.on_video_clock else self.domain.clock(period, time)

    @property
    def _is_whole(self) -> bool:
        return self.has_feed and not self.is_unfinished

    def _clock_of(self, event: Event) -> str:
        if self.domain.clock_counts == "overs" and OVER in event.details and not self.on_video_clock:
            return f"{self.domain.period_name(event.period)} {event.details[OVER]}"
        return self.clock(event.period, event.game_time)

    @cached_property
    def by_id(self) -> dict[int, Event]:
        return {event.id: event for event in self.events}

    @cached_property
    def scores(self) -> list[Score]:
        """The score before each event, and then the final score."""
        *before, last = self._scores(self.events)
        period = self.events[-1].period if self.events else 1
        in_overtime = self.domain.overtime and period > self.domain.regular_periods
        result = self.result or (self.domain.period_name(period) if in_overtime else "")
        return [*before, replace(last, result=result)]

    @cached_property
    def stakes(self) -> list[Stake]:
        """What each event meant for the game."""
        return stakes(self.domain, self.events, self.scores, not self.on_video_clock, self._is_whole)

    def _scores(self, events: Iterable[Event]) -> list[Score]:
        sides = self.teams if self.has_feed or self.opening_score else ()
        return running_scores(self.domain, events, sides, self.opening_score)

    @cached_property
    def _by_middle(self) -> tuple[list[tuple[int, float]], list[Event]]:
        ordered = sorted(self.events, key=lambda event: (event.period, event.middle))
        return [(event.period, event.middle) for event in ordered], ordered

    def within(self, span: Span) -> tuple[Event, ...]:
        """Return the events that a clip of this span shows: `coverage.shows`, by bisection."""
        keys, ordered = self._by_middle
        shown = ordered[
            bisect_left(keys, (span.period, span.start)) : bisect_right(keys, (span.period, span.end))
        ]
        return tuple(sorted(shown, key=lambda event: event.index))

    def score_before(self, span: Span) -> str:
        """Return the score before any event that a clip of this span shows."""
        keys, ordered = self._by_middle
        earlier = bisect_left(keys, (span.period, span.start))
        return ordered[earlier - 1].score if earlier else self.scores[0].text

    def to_the_minute(self) -> Self:
        """As a ticker would have timed it."""

        def rounded(rows: Sequence[Event]) -> tuple[Event, ...]:
            return tuple(
                replace(row, time=row.time // MINUTE * MINUTE, precision=MINUTE, end=None) for row in rows
            )

        return replace(self, events=rounded(self.events), commentary=rounded(self.commentary))

    def tally(self, tie_break: bool = False) -> dict[str, int]:
        """Return the final score by team, or that of the tie-break."""
        final = self.scores[-1]
        points = final.tie_break if tie_break else final.points
        return dict.fromkeys(self.teams, 0) | dict(zip(self.teams, points, strict=False))


@dataclass(frozen=True)
class Example:
    """A recording, and the cut that an editor made of it."""

    timeline: Timeline
    cut: tuple[Span, ...]


def _in_time(event: Event) -> tuple[int, float]:
    return event.period, event.time


def _teams_in(events: Iterable[Event]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(event.team for event in events if event.team))
