"""Goals, and the score, from a broadcast's scoreboard.

`survey` finds the graphic, `readings` samples it and bisects for each change, and `scores` tells which
changes were real. Here they become observations.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from storyreel.core.event import TEAM_TOTAL, Event
from storyreel.core.observation import SCORE, SCORE_HIDDEN, Observation
from storyreel.core.ontology import Domain
from storyreel.core.time import Span, intersect, merge_spans
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.scoreboard.readings import Reading, Readings
from storyreel.detectors.scoreboard.scores import Change, hidden_ranges, live_only, score_history
from storyreel.detectors.scoreboard.survey import Layout, main_layouts, survey
from storyreel.detectors.scoreboard.teams import spelled
from storyreel.video.recording import Recording

_BEFORE, _AFTER = 60.0, 120.0
"""Seconds that are read around a feed's goal. A ticker runs late, and replays hide the new score."""
_WELL_TIMED = 5.0
"""Seconds of doubt that a scoreboard cannot better."""
_NEAR = 10.0
"""Seconds by which a change may miss the feed's time and still be its goal."""
_SETTLED, _BRIEF, _ONE_OF_SEVERAL, _TAKEN_BACK, _WITHOUT_CLOCK = 0.97, 0.8, 0.6, 0.7, 0.85
"""Confidences, and the factor on them where no running clock shows that the play is live. By judgement."""
_MOST_AT_ONCE = 2
"""A jump of more scores than this is a misreading, or a part of the match that was not recorded."""

Sides = tuple[str | None, str | None]


class _Scan(NamedTuple):
    layout: Layout
    readings: list[Reading]
    """Timed on the files laid end to end."""


class ScoreboardDetector(Detector):
    name = "scoreboard"

    def spans(self, recording: Recording, known: Timeline) -> list[Span]:
        """With a feed, the time around each goal that it places only roughly. With none, everywhere."""
        if not known.domain.scoring:
            return []
        if not known.has_feed:
            return recording.spans
        logged = (event.logged or event.possible for event in _scores_in(known))
        return merge_spans(
            Span(period, start - _BEFORE, end + _AFTER)
            for period, start, end in logged
            if end - start > _WELL_TIMED
        )

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        unconfirmed = _scores_in(known)
        for scan in self._scans(recording, spans, known):
            assert scan.layout.board
            shown = scan.layout.board.teams
            named = spelled(shown, known.teams, known.domain)
            sides: Sides = named or ((None, None) if known.has_feed else shown)
            runs_on = not known.domain.clock_stops
            readings = live_only(scan.readings, scan.layout.direction) if runs_on else scan.readings
            held, changes = score_history(readings, scan.layout.direction, known.domain.scoreboard_lag)
            for change in changes:
                for one in self._scored(change, sides, scan.layout, recording, known.domain):
                    if not known.has_feed:
                        yield one
                    elif claimed := _claimed(one, unconfirmed, known.domain):
                        yield replace(one, kind=claimed.type, details={})
            for stretch in held:
                details = {
                    f"{place}_{what}": str(value)
                    for place, team, points in zip(
                        ("first", "second"), named or shown, stretch.score, strict=True
                    )
                    for what, value in (("team", team), ("score", points))
                }
                for span in on_timeline(recording, stretch.first.time, stretch.last.time):
                    yield Observation(self.name, SCORE, span, lasts=True, details=details)
            for start, end in hidden_ranges(readings):
                for span in on_timeline(recording, start, end):
                    yield Observation(self.name, SCORE_HIDDEN, span, lasts=True)

    def _scans(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> list[_Scan]:
        """One for each unbroken stretch of the recording, which may cross periods and files."""
        begins = dict(zip(recording.sources, recording.starts, strict=True))
        ranges = merge_spans(
            Span(0, begins[placement.video] + part.start, begins[placement.video] + part.end)
            for placement, parts in recording.parts(spans)
            for part in parts
        )
        total, done = sum(one.seconds for one in ranges), 0.0
        scans: dict[Span, _Scan] = {}
        for name, source in recording.sources.items():
            begin = begins[name]
            parts = {one: intersect([one], [Span(0, begin, begin + source.duration)]) for one in ranges}
            found = survey(source, self.progress) if any(parts.values()) else []
            if not (layouts := main_layouts(found, known.teams, known.domain)):
                continue
            with Readings(source, layouts) as readings:
                for whole, part in ((whole, part[0]) for whole, part in parts.items() if part):
                    samples = []
                    for time in readings.sample_times(max(part.start - begin, 0.0), part.end - begin):
                        self.progress("Reading the scoreboard", min(done / total, 1.0))
                        samples.append(readings.at(time, readings.step))
                        readings.save()
                        done += readings.step
                    scans.setdefault(whole, _Scan(layouts[0], [])).readings.extend(
                        one._replace(time=one.time + begin) for one in readings.refined(samples)
                    )
            self.progress("Reading the scoreboard", 1.0)
        return list(scans.values())

    def _scored(
        self, change: Change, sides: Sides, layout: Layout, recording: Recording, domain: Domain
    ) -> Iterator[Observation]:
        scores = [
            (team, kind)
            for team, gain in zip(sides, change.gains, strict=True)
            for kind in _kinds(gain, domain)
        ]
        spans = on_timeline(recording, *change.when)
        if not spans or len(scores) > _MOST_AT_ONCE:
            return
        if not change.stood:
            scores, confidence = (
                [(team, domain.disallowed) for team, _ in scores[:1] if domain.disallowed],
                _TAKEN_BACK,
            )
        elif len(scores) > 1:
            confidence = _ONE_OF_SEVERAL
        else:
            confidence = _SETTLED if change.is_settled else _BRIEF
        confidence = round(confidence * (1.0 if layout.clock else _WITHOUT_CLOCK), 2)
        # A score that is first shown after a break was made before it.
        span = merge_spans(one for one in spans if one.period == spans[0].period)[0]
        totals = dict(zip(sides, change.before.score, strict=True))
        for ordinal, (team, kind) in enumerate(scores, start=1):
            totals[team] += domain.points(kind)
            details = {TEAM_TOTAL: str(totals[team])} if domain.most_points else {}
            yield Observation(
                self.name,
                kind,
                span,
                confidence,
                team=team,
                details=details,
                ordinal=ordinal,
                is_aftermath=True,
            )


def _scores_in(known: Timeline) -> list[Event]:
    domain = known.domain
    kinds = (*domain.scoring, *filter(None, [domain.disallowed]))
    return [
        event for event in known.events if domain.is_a(event.type, *kinds) and not domain.in_tie_break(event)
    ]


def _kinds(gain: int, domain: Domain) -> list[str]:
    """The fewest scoring classes that make up these points; none, if they cannot be made up."""
    ways: dict[int, list[str]] = {0: []}
    for points in range(1, gain + 1):
        fitting = [
            [*ways[points - worth], kind]
            for kind in domain.scoring
            if (worth := domain.points(kind)) > 0 and points - worth in ways
        ]
        if fitting:
            ways[points] = min(fitting, key=len)
    return ways.get(gain, [])


def _claimed(seen: Observation, unconfirmed: list[Event], domain: Domain) -> Event | None:
    """Take from the feed's scores the one that was seen. A scoreboard tells its points, and not its class."""
    period, start, end = seen.span
    for event in unconfirmed:
        times = (event.possible, event.logged or event.possible)
        near = event.period == period and any(
            one.start - _NEAR <= end and start <= one.end + _NEAR for one in times
        )
        alike = domain.points_of(event) == domain.points(seen.kind) or event.type == seen.kind
        if near and alike and (None in (event.team, seen.team) or event.team == seen.team):
            unconfirmed.remove(event)
            return event
    return None


def on_timeline(recording: Recording, start: float, end: float) -> list[Span]:
    """Return a range of the files laid end to end, as spans of the periods that it lies in."""
    begins = dict(zip(recording.sources, recording.starts, strict=True))
    spans = []
    for placement in recording.placements:
        zero, (period, first, last) = begins[placement.video] + placement.offset, placement.span
        if max(first, start - zero) <= min(last, end - zero):
            spans.append(Span(period, max(first, start - zero), min(last, end - zero)))
    return merge_spans(spans)
