"""Tying choices to the footage, so that they stay on the same pictures when a kick-off is corrected."""

from collections.abc import Callable
from dataclasses import replace

from storyreel.core.time import Span
from storyreel.video.recording import Recording
from storyreel.web.workspace.marks import Mark

FOOTAGE = 0
"""The period of a span whose times are those of the recording's files, laid end to end."""


class Footage:
    """Converts between event time and the footage's. With no video, spans stay in event time."""

    def __init__(self, recording: Recording) -> None:
        self._starts = dict(zip(recording.sources, recording.starts, strict=True))
        self._places = [(each.span, self._starts[each.video] + each.offset) for each in recording.placements]

    def at(self, video: str, time: float) -> Span:
        """Return a moment of one file as a span of the footage."""
        return Span(FOOTAGE, self._starts[video] + time, self._starts[video] + time)

    def tied(self, span: Span) -> Span:
        """Return a span of event time as one of the footage."""
        places = [(place, zero) for place, zero in self._places if place.period == span.period]
        if not places:
            return span
        _, zero = min(places, key=lambda each: _away(span, each[0], 0.0))
        return _shifted(span, FOOTAGE, zero)

    def timed(self, span: Span) -> Span:
        """Return a span of the footage in event time."""
        if span.period != FOOTAGE or not self._places:
            return span
        place, zero = min(self._places, key=lambda each: _away(span, *each))
        return _shifted(span, place.period, -zero)

    def tied_mark(self, mark: Mark) -> Mark:
        return _converted(mark, self.tied)

    def timed_mark(self, mark: Mark) -> Mark:
        return _converted(mark, self.timed)


def _converted(mark: Mark, convert: Callable[[Span], Span]) -> Mark:
    return replace(mark, span=convert(mark.span), trimmed=tuple(map(convert, mark.trimmed)))


def _away(span: Span, place: Span, zero: float) -> float:
    middle = (span.start + span.end) / 2 - zero
    return max(place.start - middle, middle - place.end)


def _shifted(span: Span, period: int, seconds: float) -> Span:
    return Span(period, round(span.start + seconds, 6), round(span.end + seconds, 6))
