"""Find where each period kicks off: from the user, or else from the on-screen clock."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.kickoff import Anchor
from storyreel.core.observation import CLOCK, Observation
from storyreel.core.remedies import option
from storyreel.core.time import format_seconds
from storyreel.core.timeline import Timeline
from storyreel.timeline.clock_fit import Run, fit_periods
from storyreel.video.recording import Recording

ReadClock = Callable[[], Iterable[Observation]]
"""Observes the on-screen clock, timed on the files laid end to end."""
_SCORE_LAG, _CLEARLY_MORE = 120.0, 3


class KickoffNeeded(StoryreelError):
    """A period cannot be placed in the video until the user says where it kicks off."""


class PeriodStart(NamedTuple):
    time: float
    """Of the kick-off, on the joined recording. It lies before `file` if filming began late."""
    file: int
    """The index of the first file that shows the period."""


def find_anchors(
    recording: Recording, timeline: Timeline, kickoff: Mapping[int, Anchor], read_clock: ReadClock
) -> tuple[dict[int, PeriodStart], list[str]]:
    """Return anchors by period, and what to tell the user. Only a period plainly not filmed has none."""
    anchors = {period: given_start(period, time, recording) for period, time in kickoff.items()}
    if timeline.on_video_clock:
        if 1 in anchors:
            return anchors, [
                f"The feed has no periods, so its times are counted from {_as_option(anchors, recording)}"
            ]
        unused = f"The feed has no periods, so {option('kickoff')} is not used"
        return {1: PeriodStart(0.0, 0)}, [unused] * bool(anchors)
    played: dict[int, float] = {}
    for event in timeline.events:
        played[event.period] = max(played.get(event.period, 0.0), event.time)
    nominal = {
        period: max(played.get(period, 0.0), full) for period, full in enumerate(timeline.domain.periods, 1)
    }

    def lacking(lengths: Mapping[int, float]) -> list[int]:
        return [p for p in played if p not in anchors and _has_room(p, anchors, lengths, recording.seconds)]

    notes, why = [], "the on-screen clock does not show it"
    if lacking(played):
        try:
            read = _from_clock(recording, timeline, anchors, read_clock)
        except StoryreelError as error:
            read, why = {}, str(error)
        anchors |= read
        if read:
            notes.append(f"Read from the on-screen clock: {_as_option(read, recording)}")
    if unknown := lacking(played | nominal):
        options = option("kickoff", dict.fromkeys(unknown, "TIME"))
        example = "such as 12:34" if len(recording.sources) == 1 else "2@0:35 is 35 s into the second file"
        raise KickoffNeeded(
            f"{next(iter(recording.sources))}: give the video time of each kick-off "
            f"with {options} ({example}); {why}"
        )
    for (period, earlier), (later_period, later) in pairwise(sorted(anchors.items())):
        if later.file == earlier.file and later.time <= earlier.time:
            raise KickoffNeeded(
                f"period {later_period} cannot kick off before period {period}; check {option('kickoff')}"
            )
    notes += [
        f"The video is too short to hold period {period}; "
        f"if it does, add {option('kickoff', {period: 'TIME'})}"
        for period in played
        if period not in anchors
    ]
    return anchors, notes


def given_start(period: int, time: Anchor, recording: Recording) -> PeriodStart:
    """Return where a kick-off that the user gave lies on the joined recording."""
    if not isinstance(time, tuple):
        return PeriodStart(time, recording.file_at(time))
    number, seconds = time
    if not 1 <= number <= len(recording.sources):
        raise StoryreelError(
            f"{option('kickoff')} for period {period}: there is no file {number}; "
            f"count from 1 to {len(recording.sources)}"
        )
    return PeriodStart(recording.starts[number - 1] + seconds, number - 1)


def _has_room(
    period: int, anchors: Mapping[int, PeriodStart], lengths: Mapping[int, float], seconds: float
) -> bool:
    """Whether a fair part of the period could lie between the anchored ones around it."""
    if not anchors:
        return True
    ends = [anchor.time + lengths.get(other, 0.0) for other, anchor in anchors.items() if other < period]
    starts = [anchor.time for other, anchor in anchors.items() if other > period]
    return min([seconds, *starts]) - max([0.0, *ends]) > lengths[period] / 2


def _from_clock(
    recording: Recording, timeline: Timeline, given: Mapping[int, PeriodStart], read_clock: ReadClock
) -> dict[int, PeriodStart]:
    shown = [one for one in read_clock() if one.kind == CLOCK]
    readings = [(one.span.start, int(one.details["seconds"])) for one in shown]
    runs = fit_periods(readings, timeline.domain, known=set(given))
    if runs.keys() == {1} and not given:
        runs = {_period_by_score(shown, runs[1], timeline): runs[1]}
    anchors, reached = {}, -1
    for period, run in sorted(runs.items(), key=lambda item: item[1].first):
        # A half that was filmed from after its kick-off does not reach back into the other half's file.
        file = max(recording.file_at(run.kickoff), min(reached + 1, recording.file_at(run.first)))
        anchors[period], reached = PeriodStart(run.kickoff, file), recording.file_at(run.last)
    return {period: anchor for period, anchor in anchors.items() if period not in given}


def _period_by_score(shown: Sequence[Observation], run: Run, timeline: Timeline) -> int:
    """A clock that starts at zero may start again in each period, so the score on screen tells which."""
    points = [
        (one.span.start - run.kickoff, int(one.details["points"]))
        for one in shown
        if "points" in one.details and run.first <= one.span.start <= run.last
    ]

    def total(period: int, time: float) -> int:
        return sum(timeline.scores[sum((e.period, e.time) <= (period, time) for e in timeline.events)].points)

    def agreement(period: int) -> int:
        return sum(total(period, time - _SCORE_LAG) <= seen <= total(period, time) for time, seen in points)

    best = max(range(1, timeline.domain.regular_periods + 1), key=agreement, default=1)
    return best if agreement(best) >= max(0.8 * len(points), agreement(1) + _CLEARLY_MORE) else 1


def _as_option(anchors: Mapping[int, PeriodStart], recording: Recording) -> str:
    def written(time: float, file: int) -> str:
        return f"{file + 1}@" * (len(recording.sources) > 1) + format_seconds(time - recording.starts[file])

    return option("kickoff", {period: written(*anchor) for period, anchor in sorted(anchors.items())})
