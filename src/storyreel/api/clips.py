"""From selected spans to clips: what each shows, why, and where it lies in the video."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.placement import Placement
from storyreel.core.plan import Clip
from storyreel.core.time import Span
from storyreel.selection import Selection


def episodes_by_clip(
    selection: Selection, episodes: Sequence[Episode], weights: Floats
) -> list[list[Episode]]:
    """For each selected span, the chosen episodes that put it there, the one that matters most first."""
    starts = [(span.period, span.start) for span in selection.spans]
    rows: list[list[int]] = [[] for _ in starts]
    for row in sorted(selection.chosen, key=lambda row: -episodes[row].priority * weights[row]):
        for span in selection.chosen[row]:
            rows[bisect_right(starts, (span.period, (span.start + span.end) / 2)) - 1].append(row)
    return [[episodes[row] for row in dict.fromkeys(inside)] for inside in rows]


def place(clips: Sequence[Clip], placements: Sequence[Placement]) -> list[Clip]:
    """Give clips their video times. One that runs across two files becomes two."""
    placed = []
    for clip in clips:
        for placement in placements:
            period, first, last = placement.span
            start, end = max(clip.start, first), min(clip.end, last)
            if period == clip.period and end - start > 1e-6:
                part = Span(period, start, end)
                events = (
                    clip.events
                    if part == clip.span
                    else tuple(e for e in clip.events if start <= e.middle <= end)
                )
                placed.append(
                    replace(
                        clip,
                        start=start,
                        end=end,
                        video=placement.video,
                        video_start=start + placement.offset,
                        video_end=end + placement.offset,
                        events=events,
                    )
                )
    return placed
