"""Whether a stretch of time shows an event."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from math import inf

from storyreel.core.event import Event
from storyreel.core.time import Span, merge_spans


def shows(spans: Iterable[Span], event: Event) -> bool:
    """Return whether clips of these spans show the event, which they do if one holds its middle."""
    middle = event.middle
    return any(span.period == event.period and span.start <= middle <= span.end for span in spans)


def inside_cut(events: Sequence[Event], cut: Iterable[Span]) -> list[bool]:
    """Return, for each event, whether it may have happened inside the cut.

    This is the looser rule of the published measures: for an event known to the minute, any second counts.
    """
    spans = merge_spans(cut)

    def inside(event: Event) -> bool:
        following = bisect_right(spans, (event.period, event.time, inf))
        return any(
            span.period == event.period
            and event.time < span.end
            and (span.start <= event.time or span.start < event.time + event.precision)
            for span in spans[max(following - 1, 0) : following + 1]
        )

    return [inside(event) for event in events]
