"""Readings of a broadcast's on-screen clock, from which its kick-offs are worked out."""

from collections.abc import Iterator, Sequence

from storyreel.core.observation import CLOCK, Observation
from storyreel.core.placement import Placement
from storyreel.core.progress import Progress
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.scoreboard.readings import STEP, Reading, Readings
from storyreel.detectors.scoreboard.survey import Layout, main_layouts, survey
from storyreel.video.probe import Source
from storyreel.video.recording import Recording

_FEWEST_READINGS, _SECONDS_APART = 24, 120.0
_DENSE_STEP = 5.0
"""Seconds between readings of a clock that stops at every whistle."""


class ClockDetector(Detector):
    """Observes what the clock shows at moments all through each file. Some readings may be wrong."""

    name = "clock"

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        for placement, _ in recording.parts(spans):
            for reading in read_clock(recording.sources[placement.video], self.progress):
                yield _observed(self.name, reading, placement)


class GameClockDetector(Detector):
    """Observes the clock every few seconds, as one that stops tells nothing of the time between."""

    name = "game_clock"

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        direction = -1 if known.domain.clock_counts == "down" else 1
        for placement, _ in recording.parts(spans):
            source = recording.sources[placement.video]
            found = survey(source, self.progress)
            if not (layouts := _with_clocks([one for one in found if one.direction != -direction], known)):
                continue
            with Readings(source, layouts) as readings:
                readings.step = min(readings.step, _DENSE_STEP if direction < 0 else STEP)
                for time in readings.sample_times(0.0, source.duration):
                    self.progress("Reading the on-screen clock", time / source.duration)
                    reading = readings.at(time, readings.step)
                    readings.save()
                    if reading.clock is not None:
                        yield _observed(self.name, reading, placement)


def _observed(detector: str, reading: Reading, placement: Placement) -> Observation:
    points = {"points": str(sum(reading.score))} if reading.score else {}
    moment = Span(placement.span.period, *[reading.time - placement.offset] * 2)
    return Observation(detector, CLOCK, moment, details={"seconds": str(reading.clock)} | points)


def _with_clocks(found: Sequence[Layout], known: Timeline | None = None) -> list[Layout]:
    main = main_layouts(found, known.teams, known.domain) if known else main_layouts(found)
    return [one for one in main if one.clock] or [one for one in found if one.clock]


def read_clock(source: Source, progress: Progress) -> list[Reading]:
    """Return readings from all through a file, in order, each of which has a clock."""
    layouts = _with_clocks(survey(source, progress))
    if not layouts:
        return []
    count = max(_FEWEST_READINGS, round(source.duration / _SECONDS_APART))
    spacing, shown = source.duration / count, {}
    with Readings(source, layouts) as readings:
        for number in range(count):
            progress("Reading the on-screen clock", number / count)
            time: float = int((number + 0.5) * spacing)
            if spacing > STEP:  # From a keyframe, there is less than a second to decode.
                time = readings.at(time, min(spacing / 2, STEP)).time
            # Reading at ever different parts of a second tells when the clock ticks.
            reading = readings.at(time + number * 0.618 % 1)
            if reading.clock is not None:
                shown[reading.time] = reading
            readings.save()
    progress("Reading the on-screen clock", 1.0)
    return [shown[time] for time in sorted(shown)]
