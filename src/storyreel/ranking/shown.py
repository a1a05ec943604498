"""Which events an editor's cut shows."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from math import inf

from storyreel.core.event import Event
from storyreel.core.time import Span, merge_spans


def shown(events: Sequence[Event], cut: Iterable[Span]) -> list[bool]:
    """Whether each event's time lies inside the cut; for one known to the minute, any of that minute."""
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
