"""Find a recording's scoreboard, from a few pictures spread all through it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from storyreel.core.ontology import Domain
from storyreel.core.progress import Progress, silent
from storyreel.detectors.scoreboard.layout import Board, Clock, read_clock, read_score, same_teams, search
from storyreel.detectors.scoreboard.ocr import Box, Picture
from storyreel.detectors.scoreboard.pictures import Pictures
from storyreel.detectors.scoreboard.teams import likeness
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.probe import Source

VERSION = 2
"""Of all that is cached about a scoreboard."""

_PICTURES, _MOST_SEARCHES = 16, 10
_GOLDEN = 0.618034
"""Steps of this share of a file cover it evenly, however early they stop."""
LEGIBLE = 144
"""No picture with fewer rows has a scoreboard that can be read."""
_TICKS = 2.2
"""Seconds for which a clock is watched."""
_CLOCK_REACH = 10
"""Heights of a line within which a clock belongs to a score."""
_SHARE_OF_A_MATCH = 0.25
_STAGE = "Looking for a scoreboard"


@dataclass(frozen=True)
class Layout:
    """One place at which a graphic is shown. It has a board, a running clock, or both."""

    board: Board | None
    clock: Box | None = None
    direction: int = 0
    """1 if the clock counts up, and -1 if it counts down."""
    seen: int = 1
    """In how many of the pictures."""


def shows_match(source: Source, progress: Progress = silent) -> bool:
    """Return whether two teams, a score and a running clock are on screen in a quarter of a file or more."""
    layouts = main_layouts(survey(source, progress))
    return sum(one.seen for one in layouts if one.board and one.clock) >= _SHARE_OF_A_MATCH * _PICTURES


def survey(source: Source, progress: Progress = silent) -> list[Layout]:
    """Return every scoreboard and running clock that was found in a file, whichever match it is of."""
    if not source.has_video or min(source.size) < LEGIBLE:
        return []
    cache = Cache("scoreboard survey", VERSION, fingerprint(source.path))
    if not (stored := cache.get("all")):
        written = json.dumps([astuple(layout) for layout in _survey(source, progress)])
        cache.put("all", stored := {"layouts": np.array(written)})
    return [_layout(*fields) for fields in json.loads(str(stored["layouts"]))]


def main_layouts(
    layouts: Sequence[Layout], teams: Sequence[str] = (), domain: Domain | None = None
) -> list[Layout]:
    """Return the layouts of the match itself, the commonest first. `teams` are the feed's, if it has any.

    Other matches' scores and the studio's graphics are on screen for less time, or have no running clock.
    """

    def standing(layout: Layout) -> tuple[bool, int]:
        named = bool(layout.board and domain and likeness(layout.board.teams, teams, domain) > 0)
        return named, layout.seen * (3 if layout.clock else 1)

    boards = sorted((one for one in layouts if one.board and one.seen > 1), key=standing, reverse=True)
    if not boards or not (main := boards[0].board):
        return []
    return [
        one
        for one in sorted(layouts, key=standing, reverse=True)
        if one.board and same_teams(one.board.teams, main.teams) and (one.clock or one is boards[0])
    ]


def spread_times(pictures: Pictures, duration: float) -> Iterator[float]:
    """Yield the times of a few pictures from all through a file, each far from those before it."""
    for number in range(_PICTURES):
        yield pictures.cheapest((0.3 + number * _GOLDEN) % 1 * duration, duration / _PICTURES / 2)


def _survey(source: Source, progress: Progress) -> list[Layout]:
    layouts: list[Layout] = []
    searches = 0
    with Pictures(source) as pictures:
        for number, time in enumerate(spread_times(pictures, source.duration)):
            progress(_STAGE, number / _PICTURES)
            if (picture := pictures.at(time)) is None:
                continue
            showing = [row for row, layout in enumerate(layouts) if _shows(picture, layout)]
            for row in showing:
                layouts[row] = replace(layouts[row], seen=layouts[row].seen + 1)
            if (
                any(layouts[row].board and layouts[row].clock for row in showing)
                or searches == _MOST_SEARCHES
            ):
                continue
            searches += 1
            for new in _search(pictures, picture, time, source.duration):
                same = next((row for row, old in enumerate(layouts) if _same(old, new)), None)
                if same is None:
                    layouts.append(new)
                elif new.clock:
                    layouts[same] = replace(layouts[same], clock=new.clock, direction=new.direction)
    progress(_STAGE, 1.0)
    return layouts


def _search(pictures: Pictures, picture: Picture, time: float, duration: float) -> list[Layout]:
    boards, clocks = search(picture)
    running = _running(pictures, clocks, time, duration)
    layouts = [Layout(board) for board in boards]
    for box, direction in running:
        distances = [_distance(box, board) for board in boards]
        if distances and min(distances) <= _CLOCK_REACH:
            row = distances.index(min(distances))
            layouts[row] = Layout(boards[row], box, direction)
        else:
            layouts.append(Layout(None, box, direction))
    return layouts


def _running(
    pictures: Pictures, clocks: Sequence[Clock], time: float, duration: float
) -> list[tuple[Box, int]]:
    """The clocks that keep time, unlike a score or the time of day, each with its direction."""
    other = pictures.cheapest(time + (_TICKS if time + _TICKS < duration else -_TICKS), 0)
    if not clocks or abs(other - time) < 1.5 or (picture := pictures.at(other)) is None:
        return []
    return [
        (clock.box, direction)
        for clock in clocks
        if (shown := read_clock(picture, clock.box)) is not None
        for direction in (1, -1)
        if abs(shown - clock.seconds - direction * (other - time)) < 1.1
    ]


def _distance(clock: Box, board: Board) -> float:
    """In heights of the board's line. A step up or down counts for more than a step sideways."""
    return min(
        (max(line.left - clock.right, clock.left - line.right, 0) + 3 * abs(line.middle - clock.middle))
        / line.height
        for line in board.lines
    )


def _shows(picture: Picture, layout: Layout) -> bool:
    if layout.board:
        return read_score(picture, layout.board) is not None
    return layout.clock is not None and read_clock(picture, layout.clock) is not None


def _same(old: Layout, new: Layout) -> bool:
    if old.board and new.board:
        return same_teams(old.board.teams, new.board.teams) and _overlap(
            old.board.lines[0], new.board.lines[0]
        )
    return bool(not new.board and old.clock and new.clock and _overlap(old.clock, new.clock))


def _overlap(one: Box, other: Box) -> bool:
    return abs(one.middle - other.middle) < one.height / 3 and abs(one.left - other.left) < one.height


def _layout(board: Any, clock: Any, direction: int, seen: int) -> Layout:
    if board:
        teams, score, lines = board
        board = Board(tuple(teams), tuple(score), tuple(Box(*line) for line in lines))
    return Layout(board, clock and Box(*clock), direction, seen)
