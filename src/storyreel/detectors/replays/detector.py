"""Look for transitions and replays after the goals and big chances that are known."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from storyreel.core.arrays import Array, Floats
from storyreel.core.event import Event
from storyreel.core.observation import REPLAY, SCORE_HIDDEN, TRANSITION, Observation
from storyreel.core.ontology import Domain
from storyreel.core.time import Span, merge_spans
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.replays.pairing import find_replays
from storyreel.detectors.replays.transitions import CONTEXT, SIZE, Transition, find_transitions
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.recording import Recording

if TYPE_CHECKING:
    from storyreel.video.probe import Source

_AFTER_A_SCORE, _AFTER_A_CHANCE = 75.0, 30.0
_MOST_CHANCES = 5
_LOUD = 0.5
"""The `crowd` detail of a chance that is big by its noise alone."""
_CHUNK, _CHUNKS_AT_ONCE = 5, 24
_THUMBNAILS_APART = 0.07


class ReplayDetector(Detector):
    name = "replays"

    def spans(self, recording: Recording, known: Timeline) -> list[Span]:
        """The time after each score, and after a few of the biggest chances."""
        domain = known.domain
        events = [
            event for event in known.events if event.confidence >= 0.5 and not domain.in_tie_break(event)
        ]
        scores = [event for event in events if domain.points(event.type)]
        sizes = {event: _size(event, domain) for event in events if not domain.points(event.type)}
        chances = sorted((event for event in sizes if sizes[event] >= _LOUD), key=lambda event: -sizes[event])
        return merge_spans(
            Span(event.period, event.time, event.latest + after)
            for some, after in ((scores, _AFTER_A_SCORE), (chances[:_MOST_CHANCES], _AFTER_A_CHANCE))
            for event in some
        )

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        for placement, parts in recording.parts(spans):
            source, period, offset = (
                recording.sources[placement.video],
                placement.span.period,
                placement.offset,
            )
            hidden = [
                (one.span.start, one.span.end)
                for one in known.observations
                if one.kind == SCORE_HIDDEN and one.span.period == period
            ]
            for part in parts if source.has_video else ():
                self.progress("Looking for replays", part.row / len(spans))
                found = [
                    Transition(start - offset, end - offset, style)
                    for start, end, style in transitions_between(source, part.start, part.end)
                ]
                for start, end, style in found:
                    yield Observation(
                        self.name, TRANSITION, Span(period, start, end), lasts=True, details={"style": style}
                    )
                for start, end, confidence in find_replays(found, hidden):
                    yield Observation(self.name, REPLAY, Span(period, start, end), confidence, lasts=True)
            self.progress("Looking for replays", (parts[-1].row + 1) / len(spans))


def transitions_between(source: "Source", start: float, end: float) -> list[Transition]:
    """Return the transitions whose middles lie in a range of a file's time."""
    cache = Cache("transitions", 1, fingerprint(source.path))
    chunks = {number: cache.get(number) for number in range(int(start // _CHUNK), math.ceil(end / _CHUNK))}
    missing = enumerate(number for number, stored in chunks.items() if not stored)
    for _, run in groupby(missing, lambda pair: (pair[1] - pair[0], pair[0] // _CHUNKS_AT_ONCE)):
        numbers = [number for _, number in run]
        found = find_transitions(
            *_thumbnails(source, numbers[0] * _CHUNK - CONTEXT, (numbers[-1] + 1) * _CHUNK + CONTEXT)
        )
        for number in numbers:
            rows = [(a, b, style == "wipe") for a, b, style in found if (a + b) / 2 // _CHUNK == number]
            chunks[number] = stored = {"rows": np.array(rows, float)}
            cache.put(number, stored)
    return [
        Transition(first, last, "wipe" if is_wipe else "dissolve")
        for stored in filter(None, chunks.values())
        for first, last, is_wipe in stored["rows"].tolist()
        if start <= (first + last) / 2 < end
    ]


def _size(event: Event, domain: Domain) -> float:
    """How surely a broadcaster would show it again: 1 for what a reel must have or the domain lifts."""
    lift = max(
        domain.lifts.get(name, 1.0) for name in (event.type, f"{event.type}/{event.details.get('variant')}")
    )
    return 1.0 if domain.tier(event.type) or lift > 1 else event.number("crowd") or 0.0


def _thumbnails(source: "Source", start: float, end: float) -> tuple[Floats, Array]:
    """Only the frames that others refer to are decoded, and roughly, since blocks don't show at this size."""
    import av
    from av.video.reformatter import VideoReformatter

    from storyreel.video.container import open_media
    from storyreel.video.frames import video_packets

    shrinker, times, thumbnails = VideoReformatter(), [-math.inf], []
    with open_media(source.path) as container:
        decoder: Any = container.streams[source.video_stream or 0].codec_context
        decoder.options, decoder.skip_frame, decoder.thread_count = {"skip_loop_filter": "all"}, "NONREF", 1
        packets = video_packets(container, source, source.tick(max(start, 0.0)), source.tick(end))
        for packet in chain(packets, [None]):
            try:
                frames = decoder.decode(packet)
            except av.FFmpegError:
                continue
            for frame in frames:
                time = -math.inf if frame.pts is None else float(source.time(frame.pts))
                if start <= time and time - times[-1] >= _THUMBNAILS_APART:
                    # Picking dots and then averaging them is several times quicker than averaging them all.
                    dots = shrinker.reformat(
                        frame, 3 * SIZE[0], 3 * SIZE[1], "rgb24", interpolation="POINT", threads=1
                    )
                    rows = dots.to_ndarray().reshape(SIZE[1], 3, -1).sum(axis=1, dtype=np.uint16)
                    thumbnails.append(
                        (rows.reshape(SIZE[1], SIZE[0], 3, 3).sum(axis=2) // 9).astype(np.uint8)
                    )
                    times.append(time)
    return np.array(times[1:]), np.array(thumbnails)
