"""Readings of a broadcast's on-screen clock, from which its kick-offs are worked out."""

from collections.abc import Iterator, Sequence

from storyreel.core.observation import CLOCK, Observation
from storyreel.core.progress import Progress
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.scoreboard.readings import STEP, Readings
from storyreel.detectors.scoreboard.survey import main_layouts, survey
from storyreel.video.probe import Source
from storyreel.video.recording import Recording

_FEWEST_READINGS, _SECONDS_APART = 24, 120.0


class ClockDetector(Detector):
    """Observes what the clock shows at moments all through each file. Some readings may be wrong."""

    name = "clock"

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        for placement, _ in recording.parts(spans):
            for time, shown in read_clock(recording.sources[placement.video], self.progress):
                moment = Span(placement.span.period, time - placement.offset, time - placement.offset)
                yield Observation(self.name, CLOCK, moment, details={"seconds": str(shown)})


def read_clock(source: Source, progress: Progress) -> list[tuple[float, int]]:
    """Return video times from all through a file, each with the seconds that its clock shows then."""
    found = survey(source, progress)
    layouts = [one for one in main_layouts(found) if one.clock] or [one for one in found if one.clock]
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
                shown[reading.time] = reading.clock
            readings.save()
    progress("Reading the on-screen clock", 1.0)
    return sorted(shown.items())
