"""Rises in a crowd's noise, around the chances that are known."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from storyreel.core.observation import CROWD, Observation
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.recording import Part, Recording

if TYPE_CHECKING:
    from storyreel.video.probe import Source

LISTENING_STEPS, STEPS = 40, 4
"""Levels a second, of the whole sound and of the crowd."""
BEFORE, AFTER = 8, 4
"""Seconds of sound that a rise is measured against, and that it is measured over."""
CLEAR_RISE, ROAR, FULL_ROAR = 5.0, 7.0, 15.0
"""Decibels. In ordinary play with commentary, a broadcast's crowd wanders by about six."""

SLACK = 3
"""Seconds by which a crowd's reaction may miss the time that the feed gives."""
_QUIETEST_CROWD, _SILENCE = -70.0, -90.0
_SWELL = 1
"""Seconds that a rise may take."""

Levels = NDArray[np.float64]


class Rise(NamedTuple):
    time: float
    """When it begins, in seconds from the first level."""
    decibels: float


class CrowdDetector(Detector):
    name = "crowd"

    def spans(self, recording: Recording, known: Timeline) -> list[Span]:
        """The time in which each chance may lie."""
        if not any(source.has_audio for source in recording.sources.values()):
            return []
        domain = known.domain
        return sorted({event.possible for event in known.events if domain.is_a(event.type, *domain.chances)})

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        wider = [
            Span(period, start - BEFORE - SLACK, end + AFTER + SLACK + 1) for period, start, end in spans
        ]
        for span, heard, levels in zip(spans, wider, self._levels(recording, wider), strict=True):
            lift, found = lifts(levels), rises(levels, CLEAR_RISE / 2)
            samples = {
                "times": heard.start + np.arange(len(lift)) / STEPS,
                "lifts": lift,
                "rise_times": [heard.start + rise.time for rise in found],
                "rises": [rise.decibels for rise in found],
            }
            yield Observation(self.name, CROWD, span, samples=samples)

    def _levels(self, recording: Recording, spans: Sequence[Span]) -> list[Levels]:
        """The crowd's levels over each span, with silence wherever it was not filmed."""
        heard = [np.full(round(span.seconds * LISTENING_STEPS), _SILENCE) for span in spans]
        done = 0
        for placement, parts in recording.parts(spans):
            source = recording.sources[placement.video]
            for part, levels in zip(parts, _loudness(source, parts, recording.audio_track), strict=True):
                room = heard[part.row][round((part.span.start - spans[part.row].start) * LISTENING_STEPS) :]
                room[: len(levels)] = levels[: len(room)]
                done += 1
                self.progress("Listening to the crowd", min(done / len(spans), 1.0))
        return list(map(under_speech, heard))


def _loudness(source: "Source", parts: Sequence[Part], audio_track: int | None) -> Iterator[Levels]:
    from storyreel.video.loudness import loudness

    cache = Cache("loudness", LISTENING_STEPS, fingerprint(source.path), audio_track)
    chunks = [f"{part.start:.3f}-{part.end:.3f}" for part in parts]
    stored = list(map(cache.get, chunks))
    missing = [(part.start, part.end) for part, found in zip(parts, stored, strict=True) if not found]
    decoded = loudness(source, missing, LISTENING_STEPS, audio_track)
    for chunk, found in zip(chunks, stored, strict=True):
        if not found:
            cache.put(chunk, found := {"levels": next(decoded)})
        yield found["levels"]


def under_speech(levels: Levels) -> Levels:
    """The crowd's level: what is left between a commentator's syllables, who is usually the louder."""
    seconds = sliding_window_view(np.pad(levels, LISTENING_STEPS // 2, mode="edge"), LISTENING_STEPS)
    return np.percentile(seconds[:: LISTENING_STEPS // STEPS], 10, axis=1)


def lifts(levels: Levels) -> Levels:
    """At each step, by how many decibels the next seconds stay above the last ones.

    The louder part of what went before is set against the middle of what follows, so that neither a
    whistle, a shout nor the end of a lull counts. Steps too near either end, or a silence, have no lift.
    """
    windows = sliding_window_view(levels, (BEFORE + AFTER) * STEPS)
    past, coming = windows[:, : (BEFORE - _SWELL) * STEPS], windows[:, BEFORE * STEPS :]
    lift = np.median(coming, axis=1) - np.percentile(past, 70, axis=1)
    heard = np.median(past, axis=1) > _QUIETEST_CROWD
    return np.pad(np.where(heard, lift, 0.0), (BEFORE * STEPS, AFTER * STEPS - 1))


def rises(levels: Levels, least: float) -> list[Rise]:
    """Every separate rise of at least so many decibels, in order."""
    lift = lifts(levels)
    found = []
    while lift[peak := int(lift.argmax())] >= least:
        first = max(0, peak - AFTER * STEPS)
        found.append(
            Rise((first + _step_up(levels[first : peak + AFTER * STEPS])) / STEPS, float(lift[peak]))
        )
        lift[max(0, peak - BEFORE * STEPS) : peak + BEFORE * STEPS] = 0.0
    return sorted(found)


def _step_up(levels: Levels) -> int:
    """Where these levels are best split into a quiet part and a loud one."""
    return int(np.cumsum(levels - levels.mean()).argmin()) + 1
