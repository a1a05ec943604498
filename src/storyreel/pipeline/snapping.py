"""Put the edges of a reel's clips on frame boundaries, and on the best ones nearby.

Every way to trim a clip has a cost. Each clip takes its cheapest, and then the cheapest changes bring the
total back to the length. Shot changes need decoding, so they are looked for only behind chosen edges;
where one turns up, the choice is made again.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.core.event import MINUTE
from storyreel.core.observation import TRANSITION, Observation
from storyreel.core.ontology import CLOSE_TO_LENGTH, SHORTEST_CLIP, Domain
from storyreel.core.placement import Placement
from storyreel.core.plan import Clip
from storyreel.core.time import Span
from storyreel.detectors.shots.changes import Range, ShotChanges
from storyreel.video.edges import REACH, EdgeIndex
from storyreel.video.recording import Recording

FLASH = 0.8
"""Less of a shot than this, at either end of a clip, looks like a mistake."""

_A_SECOND_MOVED, _OFF_KEYFRAME, _IN_SPEECH, _A_FLASH, _A_BROKEN_RULE = 0.6, 1.0, 3.0, 20.0, 1000.0
_IN_A_TRANSITION = 1.5 * _A_BROKEN_RULE
_AROUND_AN_EVENT = 1.0
_ROUNDS = 4
_SLIVER = 1e-6


@dataclass
class _Edge:
    wanted: float
    inwards: int
    """1 for a start and -1 for an end."""
    times: Floats
    costs: Floats
    is_free: bool = True
    """It may move further than to the nearest frames."""
    shot_changes: set[float] = field(default_factory=set)

    def all_costs(self) -> Floats:
        costs = self.costs.copy()
        for change in self.shot_changes:
            shown = (change - self.times) * self.inwards
            near = np.minimum(shown, (change - self.wanted) * self.inwards) < FLASH
            costs += np.where((shown > 0) & near, _A_FLASH * (2 - np.minimum(shown, REACH)), 0.0)
            costs -= (shown == 0) * _OFF_KEYFRAME
        return costs

    def behind(self, time: float) -> tuple[float, float]:
        """The range in which a shot change would make a flash, were the edge at `time`."""
        inner = max(time * self.inwards, self.wanted * self.inwards) + FLASH + 0.15
        return min(time, inner * self.inwards), max(time, inner * self.inwards)


class EdgeSnapper:
    def __init__(
        self, recording: Recording, domain: Domain, observations: Iterable[Observation] = ()
    ) -> None:
        """No edge is left inside a wipe or a dissolve that is among the `observations`."""
        transitions = [one.span for one in observations if one.kind == TRANSITION]
        track = recording.audio_track
        edges = {name: EdgeIndex(source, track) for name, source in recording.sources.items()}
        changes = {name: ShotChanges(index) for name, index in edges.items()}
        self._snap = lru_cache(maxsize=2048)(
            partial(_snap, edges, changes, recording.placements, domain, transitions)
        )

    def snap(
        self,
        clips: Sequence[Clip],
        length: float,
        snap: bool = True,
        keep: Sequence[Span] = (),
        drop: Sequence[Span] = (),
    ) -> list[Clip]:
        """Return placed clips with their edges on frame boundaries, within `length` in all.

        With `snap`, each edge goes to a shot change, a pause or a keyframe within a second. An edge of
        a span in `keep` stays where it is, and no edge moves into a span in `drop`.
        """
        # Many viewers get the same ranges for other reasons, and the edges don't depend on the reasons.
        ranges = tuple(replace(clip, reason="") for clip in clips)
        moved = self._snap(ranges, length, snap, tuple(keep), tuple(drop)) if clips else []
        return [replace(new, reason=clip.reason) for new, clip in zip(moved, clips, strict=True)]


def _snap(
    indexes: Mapping[str, EdgeIndex],
    shots: Mapping[str, ShotChanges],
    placements: Sequence[Placement],
    domain: Domain,
    transitions: Sequence[Span],
    clips: Sequence[Clip],
    length: float,
    snap: bool,
    keep: Sequence[Span],
    drop: Sequence[Span],
) -> list[Clip]:
    ranges = [(clip.video_start or 0.0, clip.video_end or 0.0) for clip in clips]
    rows = {video: [row for row, clip in enumerate(clips) if clip.video == video] for video in indexes}
    barred = [_near_edges(clip, transitions) if snap else [] for clip in clips]
    for video, index in indexes.items():
        index.read([time for row in rows[video] for time in (*ranges[row], *_exits(barred[row]))], snap)
    rooms = _rooms(clips, ranges, rows, placements, drop if snap else ())
    edges = [
        _edges(
            clip, room, indexes[clip.video or ""], clips[max(0, row - 1) : row + 2], barred[row], snap, keep
        )
        for row, (clip, room) in enumerate(zip(clips, rooms, strict=True))
    ]
    before = sum(clip.seconds for clip in clips)
    least = CLOSE_TO_LENGTH * (length if before >= CLOSE_TO_LENGTH * length else before)
    trims = [_trims(*pair, _shortest(clip, domain)) for clip, pair in zip(clips, edges, strict=True)]
    chosen = _choose(trims, least, length)
    for _ in range(_ROUNDS if snap else 0):
        revised = set()
        for video, finder in shots.items():
            ends = [(row, *end) for row in rows[video] for end in zip(edges[row], chosen[row], strict=True)]
            ends = [(row, edge, time) for row, edge, time in ends if edge.is_free]
            found = finder.exact([edge.behind(time) for _, edge, time in ends], screened=True)
            for (row, edge, _time), changes in zip(ends, found, strict=True):
                if not edge.shot_changes.issuperset(changes):
                    edge.shot_changes.update(changes)
                    revised.add(row)
        if not revised:
            break
        for row in revised:
            trims[row] = _trims(*edges[row], _shortest(clips[row], domain))
        chosen = _choose(trims, least, length)
    return _moved(clips, chosen, length)


def _near_edges(clip: Clip, transitions: Sequence[Span]) -> list[Range]:
    """The video times of the transitions that an edge of this clip could fall in."""
    offset = (clip.video_start or 0.0) - clip.start
    return [
        (start + offset, end + offset)
        for period, start, end in transitions
        if period == clip.period
        and any(start - REACH <= edge <= end + REACH for edge in (clip.start, clip.end))
    ]


def _exits(transitions: Iterable[Range]) -> list[float]:
    """Times just outside each of them."""
    return [time for start, end in transitions for time in (start - REACH / 2, end + REACH / 2)]


def _rooms(
    clips: Sequence[Clip],
    ranges: Sequence[tuple[float, float]],
    rows: Mapping[str, Sequence[int]],
    placements: Sequence[Placement],
    drop: Sequence[Span],
) -> list[list[float]]:
    """The video times that bound each clip: its placement's, any drop, and half-way to its neighbours."""
    placed = {(p.video, p.span.period): [p.span.start + p.offset, p.span.end + p.offset] for p in placements}
    rooms = [list(placed.get((clip.video or "", clip.period), (0.0, np.inf))) for clip in clips]
    for clip, room, (start, end) in zip(clips, rooms, ranges, strict=True):
        for dropped in (span for span in drop if span.period == clip.period):
            if dropped.end <= clip.start + _SLIVER:
                room[0] = max(room[0], start - (clip.start - dropped.end))
            elif dropped.start >= clip.end - _SLIVER:
                room[1] = min(room[1], end + (dropped.start - clip.end))
    for in_one_video in rows.values():
        for earlier, later in pairwise(sorted(in_one_video, key=ranges.__getitem__)):
            middle = (ranges[earlier][1] + ranges[later][0]) / 2
            rooms[earlier][1], rooms[later][0] = min(rooms[earlier][1], middle), max(rooms[later][0], middle)
    return rooms


def _edges(
    clip: Clip,
    room: Sequence[float],
    index: EdgeIndex,
    neighbours: Sequence[Clip],
    transitions: Sequence[Range],
    snap: bool,
    keep: Sequence[Span],
) -> tuple[_Edge, _Edge]:
    offset = (clip.video_start or 0.0) - clip.start
    fixed = [time for span in keep if span.period == clip.period for time in (span.start, span.end)]
    margins = [(e, _AROUND_AN_EVENT if e.end is None and e.precision < MINUTE else 0.0) for e in clip.events]
    needed = [time for event, margin in margins for time in (event.time - margin, event.latest + margin)]
    exact = [time for event in clip.events for time in (event.time, event.latest)]
    others = [other for other in neighbours if other is not clip and other.period == clip.period]

    def edge(wanted: float, inwards: int, runs_on: bool) -> _Edge:
        is_free = snap and all(abs(time - wanted) > _SLIVER for time in fixed)
        video_time, reach, barred = wanted + offset, index.reach(is_free), transitions if is_free else ()
        # An edge may go as far as it must to leave a transition.
        exits = _exits(one for one in barred if one[0] < video_time < one[1])
        limits = [video_time - reach, video_time + reach, *exits]
        first, last = max(min(limits), room[0]), min(max(limits), room[1])
        times, is_keyframe = index.boundaries(first - _SLIVER, last + _SLIVER)
        if not len(times):  # A still picture has no boundary near.
            return _Edge(video_time, inwards, np.array([video_time]), np.zeros(1), is_free)
        trimmed = (times - video_time) * inwards
        # Where a clip runs on in the camera's next file, a trim would be a jump in the middle of it.
        costs = np.abs(trimmed) * (_A_BROKEN_RULE if runs_on or is_free != snap else _A_SECOND_MOVED)
        for moments, cost in ((exact, _A_BROKEN_RULE), (needed if is_free else [], _A_FLASH / 2)):
            spare = max(0.0, min(((time - wanted) * inwards for time in moments), default=np.inf))
            costs += cost * _breach(trimmed - spare)
        if is_free:
            costs += _OFF_KEYFRAME * ~is_keyframe + _IN_SPEECH * index.in_speech(video_time, times)
        for start, end in barred:
            costs += _IN_A_TRANSITION * ((start < times) & (times < end))
        return _Edge(video_time, inwards, times, costs, is_free)

    return (
        edge(clip.start, 1, any(abs(other.end - clip.start) < 0.01 for other in others)),
        edge(clip.end, -1, any(abs(other.start - clip.end) < 0.01 for other in others)),
    )


def _breach(seconds: Floats) -> Floats:
    return np.where(seconds > _SLIVER, 1 + 10 * seconds, 0.0)


def _shortest(clip: Clip, domain: Domain) -> float:
    kept = [domain.shortest(event.type) for event in clip.events if domain.tier(event.type)]
    return min(max(kept, default=SHORTEST_CLIP), clip.seconds)


def _trims(start: _Edge, end: _Edge, shortest: float) -> Floats:
    """Rows of (cost, seconds, start, end): the cheapest way to make the clip each length that it can be."""
    seconds = (end.times - start.times[:, None]).ravel()
    costs = (end.all_costs() + start.all_costs()[:, None]).ravel() + _A_BROKEN_RULE * _breach(
        shortest - seconds
    )
    costs[seconds <= 0] = _A_BROKEN_RULE**3
    by_cost = np.argsort(costs.round(6), kind="stable")
    best = by_cost[np.unique(seconds[by_cost].round(3), return_index=True)[1]]
    starts, ends = np.divmod(best, len(end.times))
    return np.stack([costs[best], seconds[best], start.times[starts], end.times[ends]], axis=1)


def _choose(trims: Sequence[Floats], least: float, most: float) -> list[list[float]]:
    """A (start, end) for each clip: never over `most` in all, nor under `least` if no rule breaks."""
    table = np.concatenate(trims)
    costs, seconds = table[:, 0], table[:, 1]
    counts = [len(trim) for trim in trims]
    owner = np.repeat(np.arange(len(trims)), counts)
    chosen = np.cumsum(counts) - counts + [trim[:, 0].argmin() for trim in trims]
    for way, target in ((-1, most + _SLIVER), (1, least + _SLIVER)):
        while (missing := way * (target - (total := seconds[chosen].sum()))) > 0:
            growth, extra = seconds - seconds[chosen][owner], costs - costs[chosen][owner]
            allowed = way * growth > _SLIVER
            if way > 0:
                allowed &= (total + growth <= most + _SLIVER) & (extra < _A_BROKEN_RULE)
            if not allowed.any():
                break
            moves = np.flatnonzero(allowed)
            overshoot = (way < 0) & (total + growth[moves] < least)
            prices = (extra[moves] + _A_FLASH * overshoot) / np.minimum(way * growth[moves], missing)
            move = moves[prices.round(6).argmin()]
            chosen[owner[move]] = move
    return table[chosen, 2:].tolist()


def _moved(clips: Sequence[Clip], chosen: Sequence[Sequence[float]], length: float) -> list[Clip]:
    moved = []
    for clip, (start, end) in zip(clips, chosen, strict=True):
        offset = (clip.video_start or 0.0) - clip.start
        first, last = round(start - offset, 9), round(end - offset, 9)
        moved.append(replace(clip, start=first, end=last, video_start=start, video_end=end))
    # A sum of floats can pass the length by a hair when the frames fill it exactly.
    if 0 < (excess := sum(clip.seconds for clip in moved) - length) < 2 * _SLIVER:
        longest = max(range(len(moved)), key=lambda row: moved[row].seconds)
        moved[longest] = replace(moved[longest], end=moved[longest].end - excess - 1e-9)
    return moved
