"""One range of a source, moved to frame boundaries and divided into pieces of picture."""

from bisect import bisect_right
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from storyreel.render.effects.base import Effect, PictureEffect, SoundEffect
from storyreel.render.encoder import Encoding
from storyreel.render.gops import Gop, gops_between
from storyreel.render.picture_pieces import PicturePiece
from storyreel.render.settings import Settings
from storyreel.video.probe import Source
from storyreel.video.workers import Reader

CELL = 4
"""Seconds of video time. Groups that begin in one cell are made together, and are one HLS segment."""
_LONGEST_EDGE = 3
_FARTHEST_BOUNDARY = 1  # Seconds. A slide that stays up for longer is cut at the time asked for.


class Take(NamedTuple):
    """One range of a source, on frame boundaries, with its pieces of picture."""

    source: Source
    start: Fraction
    end: Fraction
    cells: tuple[tuple[PicturePiece, ...], ...]
    lag: Fraction
    """How long before it is shown a frame must be decoded, at most."""
    sound_effects: tuple[SoundEffect, ...]


@lru_cache(maxsize=2048)  # An audience asks for the same ranges again and again.
def take(
    reader: Reader,
    source: Source,
    settings: Settings,
    start: float,
    end: float,
    effects: tuple[Effect, ...] = (),
) -> Take:
    """Return the take for seconds `start` to `end` of a source.

    Its pieces are the same as in any other take that covers them, except at its two ends.
    """
    first, last = _boundaries(reader, source, settings, start, end)
    on_sound = tuple(effect for effect in effects if isinstance(effect, SoundEffect))
    on_picture = [effect for effect in effects if isinstance(effect, PictureEffect)]
    if not source.has_video:
        times = [first, *map(Fraction, range((first // CELL + 1) * CELL, -(-last // 1), CELL)), last]
        black = tuple(
            (_with_effects(PicturePiece(source, settings, a, b, Encoding.WHOLE), on_picture),)
            for a, b in pairwise(times)
        )
        return Take(source, first, last, black, Fraction(0), on_sound)
    low = source.tick(first)
    gops = gops_between(reader, source, low, source.tick(last))
    high = min(source.tick(last), gops[-1].end)
    copies, own_timing = settings.copies(source), settings.keeps_timing_of(source)
    cell_ticks = round(CELL / source.time_base)
    zero = source.tick(0)
    cells = []
    reached = first

    def may_copy(gop: Gop) -> bool:
        wanted = float(source.time(max(gop.start, low))), float(source.time(min(gop.end, high)))
        return copies and not any(effect.touches(*wanted) for effect in on_picture)

    steps = [_steps(source, gop, low, high, may_copy(gop)) for gop in gops]
    for gop, own, following in zip(gops, steps, steps[1:], strict=False):
        if gop.leads_on and own[0][1] is following[0][1] is Encoding.COPY:
            own.pop()  # The next group's copy begins with these frames.
    for _, members in groupby(
        zip(gops, steps, strict=True), lambda pair: (pair[0].start - zero) // cell_ticks
    ):
        pieces: list[PicturePiece] = []
        for _, own in members:
            for until, encoding in own:
                time = source.time(until) if own_timing else _on_grid(source.time(until), settings)
                time = last if until >= high else min(time, last)
                if time > reached:
                    alike = pieces and pieces[-1].encoding is encoding
                    since = pieces.pop().start if alike else reached
                    pieces.append(PicturePiece(source, settings, since, time, encoding))
                    reached = time
        if pieces:
            cells.append(tuple(_with_effects(piece, on_picture) for piece in pieces))
    lag = max(gop.lag for gop in gops) * source.time_base if copies else Fraction(0)
    return Take(source, first, last, tuple(cells), lag, on_sound)


def _with_effects(piece: PicturePiece, effects: list[PictureEffect]) -> PicturePiece:
    if piece.encoding is not Encoding.WHOLE:
        return piece
    times = float(piece.start), float(piece.end)
    return piece._replace(
        effects=tuple(effect.within(*times) for effect in effects if effect.touches(*times))
    )


def _steps(source: Source, gop: Gop, low: int, high: int, copies: bool) -> list[tuple[int, Encoding]]:
    """Return (end, encoding) steps for the wanted part of a GOP."""
    start, end = max(gop.start, low), min(gop.end, high)
    if not copies or not gop.stops:
        return [(end, Encoding.WHOLE)]
    # A group's beginning needs nothing that follows it, so only the last few frames of a take are encoded.
    usable = bisect_right(gop.stops, end) if start == gop.start else 0
    copied_to = gop.stops[usable - 1] if usable else start
    brief = (end - copied_to) * source.time_base <= _LONGEST_EDGE
    return [*[(copied_to, Encoding.COPY)] * bool(usable), (end, Encoding.EDGE if brief else Encoding.WHOLE)]


def _boundaries(
    reader: Reader, source: Source, settings: Settings, start: float, end: float
) -> tuple[Fraction, Fraction]:
    """The nearest frame boundaries, with at least one frame between them."""
    if not source.has_video:
        first = Fraction(round(start * 1000), 1000)
        return first, max(Fraction(round(end * 1000), 1000), first + Fraction(1, 1000))
    if not settings.keeps_timing_of(source):
        first = _on_grid(Fraction(start), settings)
        return first, max(_on_grid(Fraction(end), settings), first + 1 / settings.rate)
    first, last = (_nearest(reader, source, time) for time in (start, end))
    if first < last:
        return first, last
    before, after = _around(reader, source, (start + end) / 2)
    if after - before > end - start > 1 / source.rate:  # It lies within one long frame.
        return source.time(source.tick(start)), source.time(source.tick(end))
    return before, min(after, before + _FARTHEST_BOUNDARY)


def _nearest(reader: Reader, source: Source, time: float) -> Fraction:
    boundary = min(reversed(_around(reader, source, time)), key=lambda edge: round(abs(edge - time), 9))
    return boundary if abs(boundary - time) <= _FARTHEST_BOUNDARY else source.time(source.tick(time))


def _around(reader: Reader, source: Source, time: float) -> tuple[Fraction, Fraction]:
    """When the frame that is on screen at `time` begins and ends."""
    tick = min((Fraction(time) + source.origin) // source.time_base, source.tick(source.duration) - 1)
    gop = gops_between(reader, source, tick, tick + 1)[0]
    edges = [gop.start, *gop.frames, gop.end]
    place = bisect_right(edges, tick)
    return max(source.time(edges[place - 1]), Fraction(0)), source.time(edges[place])


def _on_grid(time: Fraction, settings: Settings) -> Fraction:
    return round(time * settings.rate) / settings.rate
