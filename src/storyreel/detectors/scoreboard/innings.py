"""Boundaries, wickets and runs, from the changes in the total that a cricket broadcast shows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.chains import best_chain
from storyreel.core.event import REMARK
from storyreel.core.innings import BATTING, TOTAL
from storyreel.core.observation import TOTAL_SHOWN, Observation
from storyreel.core.ontology import Domain
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.scoreboard.detector import on_timeline
from storyreel.detectors.scoreboard.readings import Reading
from storyreel.detectors.scoreboard.scores import Stretch, joined, lasting
from storyreel.detectors.scoreboard.totals import TotalReadings, survey_total
from storyreel.video.recording import Recording

_SURE, _UNSEEN_BALLS = 0.95, 0.4
"""Confidences: in a change from one ball to the next, and in a boundary among balls that were not seen."""
_BRIEFEST = 3.0
"""Seconds for which a total stands, unless it is the graphic counting up."""
_FULL_WEIGHT, _NEW_INNINGS = 20.0, 50.0
"""Seconds on screen that make a total certain, and that it takes to believe in a new innings."""
_FRESH_START = (30, 1)
"""The most runs and wickets at which a new innings is first seen."""
_QUICKEST_BALL, _LONGEST_UNSEEN = 9.0, 90.0
"""Seconds between two balls: at the least, and at most where no overs show how many were bowled."""
_MOST_BALLS = 60
"""Overs that jump by more were misread."""
_NAMINGS = 5


class _Innings(NamedTuple):
    side: str | None
    held: list[Stretch]


class TotalDetector(Detector):
    """Observes each total for as long as it is shown."""

    name = "totals"

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        for innings in self._innings(recording):
            yield from self._shown(innings, recording)

    def _shown(self, innings: _Innings, recording: Recording) -> Iterator[Observation]:
        for stretch in innings.held:
            details = {TOTAL: "{}/{}".format(*stretch.score)}
            details |= {} if stretch.first.clock is None else {"balls": str(stretch.first.clock)}
            for span in on_timeline(recording, stretch.first.time, stretch.left_at):
                yield Observation(
                    self.name, TOTAL_SHOWN, span, lasts=True, team=innings.side, details=details
                )

    def _innings(self, recording: Recording) -> list[_Innings]:
        readings: list[Reading] = []
        files = []
        for source, begin in zip(recording.sources.values(), recording.starts, strict=True):
            if layout := survey_total(source, self.progress):
                files.append((begin, source, layout))
                with TotalReadings(source, layout) as file:
                    samples = []
                    for time in file.sample_times(0.0, source.duration):
                        self.progress("Reading the scoreboard", (begin + time) / recording.seconds)
                        samples.append(file.at(time, file.step))
                        file.save()
                    readings += [one._replace(time=one.time + begin) for one in file.refined(samples)]
        self.progress("Reading the scoreboard", 1.0)

        def side_at(time: float) -> str | None:
            begin, source, layout = [one for one in files if one[0] <= time][-1]
            with TotalReadings(source, layout) as file:
                return file.side_at(time - begin)

        found = []
        for held in by_innings(lasting(readings, _BRIEFEST)):
            names = Counter(
                filter(None, (side_at(one.last.time) for one in held[:: -(-len(held) // _NAMINGS)]))
            )
            found.append(_Innings(max(names, key=names.__getitem__, default=None), held))
        return found


class InningsDetector(TotalDetector):
    """Observes the totals and, where there is no feed, an event for each change."""

    name = "innings"

    def spans(self, recording: Recording, known: Timeline) -> list[Span]:
        return [] if known.has_feed else recording.spans

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        domain = known.domain
        played = self._innings(recording) if spans and domain.dismissals else []
        sides = {innings.side for innings in played}
        for innings in played:
            yield from self._shown(innings, recording)
            rivals = sides - {innings.side}
            fielding = rivals.pop() if len(rivals) == 1 else None
            for before, after in _deliveries(innings.held):
                kind, runs, confidence = _outcome(before, after, domain)
                total = "{}/{}".format(*after.score)
                details = {TOTAL: total, BATTING: innings.side or "", domain.points_name: str(runs)}
                if kind in domain.dismissals:
                    details[REMARK] = f"leaving {innings.side or 'the batting side'} on {total}"
                team = fielding if kind in domain.dismissals else innings.side
                for span in on_timeline(recording, before.left_at - domain.scoreboard_lag, before.left_at)[
                    :1
                ]:
                    yield Observation(
                        self.name, kind, span, confidence, team=team, details=details, is_aftermath=True
                    )


def by_innings(stretches: Sequence[Stretch]) -> list[list[Stretch]]:
    """Return the totals that held in each innings, without misreadings and replays of old ones."""
    scores = np.array([one.score for one in stretches]).reshape(-1, 2)

    def costs(row: int) -> Floats:
        restart = _NEW_INNINGS if (scores[row] <= _FRESH_START).all() else np.inf
        return np.where((scores[:row] <= scores[row]).all(axis=1), 0.0, restart)

    weights = np.array([min(one.shown, _FULL_WEIGHT) for one in stretches])
    innings: list[list[Stretch]] = []
    for stretch in joined(stretches[row] for row in best_chain(weights, costs)):
        if not innings or min(np.subtract(stretch.score, innings[-1][-1].score)) < 0:
            innings.append([])
        innings[-1].append(stretch)
    return innings


def _deliveries(held: Sequence[Stretch]) -> Iterator[tuple[Stretch, Stretch]]:
    """The totals before and after each ball. Some boards add each run as it is taken."""
    settled = [
        one
        for row, one in enumerate(held)
        if row in (0, len(held) - 1) or held[row + 1].first.time - one.first.time >= _QUICKEST_BALL
    ]
    return pairwise(settled)


def _outcome(before: Stretch, after: Stretch, domain: Domain) -> tuple[str, int, float]:
    """The class, the runs and the confidence of what changed the total."""
    runs, wickets = after.score[0] - before.score[0], after.score[1] - before.score[1]
    then, now, unseen = before.last.clock, after.first.clock, after.first.time - before.last.time
    if then is not None and now is not None and 0 <= now - then <= _MOST_BALLS:
        # The overs may be put up a ball late.
        is_one_ball = now - then <= (2 if unseen < 2 * _QUICKEST_BALL else 1)
    else:
        is_one_ball = unseen <= _LONGEST_UNSEEN
    if wickets:
        return domain.dismissals[0], runs, _SURE if wickets == 1 and runs < 4 else _UNSEEN_BALLS
    exact = [
        name for name in domain.scoring if domain.points(name) == runs and domain.is_a(name, *domain.chances)
    ]
    if exact:
        return exact[0], runs, _SURE if is_one_ball else _UNSEEN_BALLS
    plain = (name for name in domain.scoring if not domain.is_a(name, *domain.chances))
    return next(plain, domain.scoring[0]), runs, _SURE
