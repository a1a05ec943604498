"""The commentary's observations: the times of a ticker's events or, with no feed, the events themselves."""

from collections.abc import Iterator, Sequence

from storyreel.core.observation import Observation
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.commentary import METHOD
from storyreel.video.recording import Recording


class CommentaryDetector(Detector):
    """Reads the speech that is known, from a transcript or from an earlier detector."""

    name = METHOD

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        if known.speech:
            from storyreel.detectors.commentary.hearing import hear
            from storyreel.detectors.commentary.spotter import spotter_for

            yield from hear(known, spotter_for(known.domain, self.options.spotter), spans)
