"""The crowd's reactions all through a recording, for when nothing better says what happened."""

import math
from collections.abc import Iterator, Sequence

from storyreel.core.observation import Observation
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.crowd import CLEAR_RISE, FULL_ROAR, CrowdDetector
from storyreel.video.recording import Recording

CHUNK = 300
REACTION_TIME = 2.0
"""Seconds by which the crowd follows what it reacts to."""


class RoarDetector(CrowdDetector):
    name = "roars"

    def spans(self, recording: Recording, known: Timeline) -> list[Span]:
        """Return everywhere, in chunks, unless there are enough events for a reel already."""
        domain = known.domain
        chances = [e for e in known.events if domain.is_a(e.type, *domain.chances) and not e.is_suspected]
        if not domain.reaction or known.has_feed or any(not domain.need(event) for event in chances):
            return []
        if not any(source.has_audio for source in recording.sources.values()):
            return []
        return [
            Span(period, start + CHUNK * number, min(start + CHUNK * (number + 1), end))
            for period, start, end in recording.spans
            for number in range(math.ceil((end - start) / CHUNK))
        ]

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        for heard in super().detect(recording, spans, known):
            period, start, end = heard.span
            for time, decibels in zip(heard.samples["rise_times"], heard.samples["rises"], strict=True):
                if start <= time < end and decibels >= CLEAR_RISE:
                    details = {"crowd": f"{min(decibels / FULL_ROAR, 1):.2f}"}
                    span = Span(period, max(time - REACTION_TIME, 0.0), time)
                    yield Observation(self.name, known.domain.reaction or self.name, span, details=details)
