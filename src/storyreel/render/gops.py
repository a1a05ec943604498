"""The frames between one keyframe and the next, and how many of them can be copied as they are.

Only the stretches that are asked for are read, none is decoded, and each is read once in a process.
"""

from bisect import bisect_right, insort
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from storyreel.render import nal
from storyreel.render.syntax import SYNTAXES
from storyreel.video.container import packets_from
from storyreel.video.probe import Source
from storyreel.video.workers import Reader

LONGEST_LAG = 4
"""Frames by which a copied frame may be stored later than it is shown."""
_NOTICEABLE_HOLE = 0.5


class Gop(NamedTuple):
    """One group of pictures. Its times are the source's timestamps."""

    start: int
    end: int
    frames: tuple[int, ...]
    """When each frame begins, in order."""
    stops: tuple[int, ...]
    """The times at which a copy that begins at `start` may end. There are none if it cannot be copied."""
    leads_on: bool
    """Whether its frames after the last stop can be copied with the next group, which stores them."""
    lag: int
    """The most by which a frame is shown earlier than its place in the file suggests."""
    damage: tuple[tuple[int, int], ...]


@dataclass
class _Scanned:
    start: int
    copyable: bool
    stored: list[int] = field(default_factory=list)
    leading: list[int] = field(default_factory=list)
    """Frames that are stored after its keyframe, and shown before it."""
    shown: set[int] = field(default_factory=set)
    broken: list[int] = field(default_factory=list)


def gops_between(reader: Reader, source: Source, start: int, end: int) -> list[Gop]:
    """Return the GOPs that hold the timestamps from `start` up to `end`. There is always at least one."""
    end = min(max(end, start + 1), source.tick(source.duration))
    start = min(start, end - 1)
    known, found = _known(source), []
    scan: Iterator[Gop] | None = None
    while start < end:
        place = bisect_right(known, start, key=lambda gop: gop.start) - 1
        if place >= 0 and start < known[place].end:
            gop, scan = known[place], None
        else:
            scan = scan or _scan(reader, source, start)
            gop = next(
                (gop for gop in scan if gop.end > start), Gop(start, end, (), (), False, 0, ((start, end),))
            )
            insort(known, gop)
        found.append(gop)
        start = gop.end
    return found


@lru_cache(maxsize=256)
def _known(source: Source) -> list[Gop]:
    return []


def _scan(reader: Reader, source: Source, start: int) -> Iterator[Gop]:
    container = reader.container(source)
    syntax = SYNTAXES.get(source.codec)
    header = syntax.header(source.codec_header) if syntax else None
    lead = source.stamp_lead or 0
    previous: _Scanned | None = None
    current: _Scanned | None = None
    for packet in packets_from(container, container.streams[source.video_stream or 0], start - lead):
        if packet.pts is None:
            if current:
                current.copyable = False
            continue
        tick = packet.pts + lead
        is_hidden = tick < source.tick(0) if lead else packet.is_discard
        opens = current is None or (packet.is_keyframe and not is_hidden and tick > current.start)
        if previous and current and (opens or tick > current.start):
            yield _finish(source, previous, current.start)
            previous = None
        if current is None:
            current = _Scanned(min(tick, start), copyable=tick <= start)
        elif opens:
            previous, current = current, _Scanned(tick, copyable=True)
        is_leading = tick < current.start  # An open group's leading frames are shown with the group before.
        showing = previous if is_leading else current
        if showing and not is_hidden:
            showing.shown.add(tick)
        units = nal.split(bytes(packet), header.length_size) if header else []
        if showing and (packet.is_corrupt or (syntax and not syntax.is_intact(units))):
            showing.broken.append(tick)
        if syntax and header:
            current.copyable &= bool(current.stored) or syntax.is_entry(units)
            current.copyable &= all(unit in header.sets for unit in units if syntax.is_set(unit))
        # Only HEVC promises that no later frame needs the leading ones.
        current.copyable &= source.codec == "hevc" if is_leading else not is_hidden
        (current.leading if is_leading else current.stored).append(tick)
    if previous and current:
        yield _finish(source, previous, current.start)
    if current:
        # A transport stream does not give a frame's size, so its last one may be cut short unseen.
        current.copyable &= source.format != "mpegts"
        yield _finish(source, current, source.tick(source.duration))


def _finish(source: Source, group: _Scanned, end: int) -> Gop:
    frames = sorted(tick for tick in group.shown if tick < end)
    edges = [*frames, end]
    step = float(1 / source.rate / source.time_base)
    # MP4 lists every frame, so a hole there is meant. In a stream, it is what lost packets leave.
    streamed = source.steady and source.format != "mov"
    holes = [(a, b) for a, b in pairwise(edges) if b - a > 1.5 * step] if streamed else []
    damage = [(a, b) for a, b in holes if (b - a) * source.time_base > _NOTICEABLE_HOLE]
    if group.broken:
        damage.append((min(group.broken), end))
    order = [*group.stored[:1], *group.leading, *group.stored[1:]]
    lag = max((due - tick for due, tick in zip(sorted(order), order, strict=True)), default=0)
    stops = []
    listed_once = len(group.stored) <= len(frames)
    if group.copyable and listed_once and not holes and not damage and lag <= LONGEST_LAG * step:
        # A copy may end wherever the frames stored so far are also the first to be shown.
        latest = accumulate(group.stored, max)
        stops = [edges[place + 1] for place, tick in enumerate(latest) if tick == frames[place]]
    leads_on = bool(stops) and stops[-1] == edges[len(group.stored)] < end
    return Gop(group.start, end, tuple(frames), tuple(stops), leads_on, lag if stops else 0, tuple(damage))
