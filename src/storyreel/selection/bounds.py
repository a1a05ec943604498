"""The time in which clips may lie, and how clips are fitted, joined and stretched inside it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby

from storyreel.core.ontology import SHORTEST_CLIP, Domain
from storyreel.core.time import Span, intersect, merge_spans, subtract

LEAST_REACH = 3.0


class Bounds:
    def __init__(
        self,
        spans: Iterable[Span],
        join_gap: float = Domain.join_gap,
        length_tolerance: float = Domain.length_tolerance,
        short: Iterable[Span] = (),
    ) -> None:
        """A span under the shortest clip is dropped, unless it is among `short` or there is no other."""
        self._short = set(short)
        self.join_gap, self._close_enough = join_gap, length_tolerance
        merged = merge_spans(spans)
        self.spans = [
            span for span in merged if span.seconds >= SHORTEST_CLIP or span in self._short
        ] or merged
        self.seconds = sum(span.seconds for span in self.spans)
        self._starts = [(span.period, span.start) for span in self.spans]

    def without(self, holes: Iterable[Span]) -> "Bounds":
        return Bounds(subtract(self.spans, holes), self.join_gap, self._close_enough, self._short)

    def fit(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """The parts that lie inside. One cut short by an edge, or under the shortest clip, grows inwards."""
        parts = []
        for span in spans:
            first = max(bisect_right(self._starts, (span.period, span.start)) - 1, 0)
            for bound in self.spans[first : bisect_left(self._starts, (span.period, span.end))]:
                start, end = max(span.start, bound.start), min(span.end, bound.end)
                if bound.period == span.period and start < end:
                    least = min(max(SHORTEST_CLIP, min(span.seconds, 2 * (end - start), 10.0)), bound.seconds)
                    if end - start < least:
                        start = min(max((start + end - least) / 2, bound.start), bound.end - least)
                        end = start + least
                    parts.append(Span(span.period, start, end))
        return tuple(self.join(parts)) if len(parts) > 1 else tuple(parts)

    def join(self, spans: Iterable[Span]) -> list[Span]:
        """Merge near neighbours, but never across time that is out of bounds."""
        return [
            joined
            for _, inside in groupby(sorted(spans), self._home)
            for joined in merge_spans(inside, self.join_gap)
        ]

    def around(self, clips: Iterable[Span]) -> "Bounds":
        """Return the part near these clips, beyond which to lengthen them would be to pad them."""
        wider = (
            Span(clip.period, clip.start - reach, clip.end + reach)
            for clip in clips
            for reach in [max(LEAST_REACH, clip.seconds / 2)]
        )
        return Bounds(intersect(self.spans, wider), self.join_gap, self._close_enough, self._short)

    def stretch(self, spans: Sequence[Span], length: float) -> list[Span]:
        """Lengthen joined clips evenly, until they fill the length or have nowhere to grow."""
        clips = list(spans)
        while clips and (spare := length - sum(clip.seconds for clip in clips)) > self._close_enough * length:
            rooms = self._rooms(clips)
            pad = _level([room for pair in rooms for room in pair], spare)
            grown = [
                Span(clip.period, clip.start - min(before, pad), clip.end + min(after, pad))
                for clip, (before, after) in zip(clips, rooms, strict=True)
            ]
            if sum(new.seconds - old.seconds for new, old in zip(grown, clips, strict=True)) < 0.01:
                grown = self._close_gaps(clips, spare)
                if len(grown) == len(clips):
                    break
            clips = grown
        return clips

    def _home(self, span: Span) -> Span:
        return self.spans[bisect_right(self._starts, (span.period, (span.start + span.end) / 2)) - 1]

    def _rooms(self, clips: Sequence[Span]) -> list[tuple[float, float]]:
        """How far each clip may grow, before and after, and still not be a near neighbour."""
        homes = [self._home(clip) for clip in clips]
        before = [clip.start - home.start for clip, home in zip(clips, homes, strict=True)]
        after = [home.end - clip.end for clip, home in zip(clips, homes, strict=True)]
        for index in range(1, len(clips)):
            if homes[index] is homes[index - 1]:
                gap = clips[index].start - clips[index - 1].end
                before[index] = after[index - 1] = (gap - self.join_gap - 0.1) / 2
        return [(max(first, 0.0), max(second, 0.0)) for first, second in zip(before, after, strict=True)]

    def _close_gaps(self, clips: Sequence[Span], spare: float) -> list[Span]:
        closed = [clips[0]]
        for clip in clips[1:]:
            gap = clip.start - closed[-1].end
            if self._home(clip) is self._home(closed[-1]) and gap <= spare:
                closed[-1] = Span(clip.period, closed[-1].start, clip.end)
                spare -= gap
            else:
                closed.append(clip)
        return closed


def _level(rooms: list[float], spare: float) -> float:
    """The pad at which edges, each taking no more than its room, take `spare` between them."""
    for done, room in enumerate(sorted(rooms)):
        if room * (len(rooms) - done) >= spare:
            return math.floor(1000 * (spare - 1e-6) / (len(rooms) - done)) / 1000
        spare -= room
    return math.inf
