"""Where a scoreboard's parts lie in a picture, and what they show there."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from statistics import median
from typing import NamedTuple

from rapidfuzz import fuzz

from storyreel.detectors.scoreboard import ocr
from storyreel.detectors.scoreboard.ocr import Box, Picture
from storyreel.detectors.scoreboard.words import (
    Word,
    clock_seconds,
    last_seconds,
    scorelines,
    team_and_points,
    text_of,
    words_of,
)

WIDTH = 1280
"""Pixels across the pictures that are searched and read."""

Score = tuple[int, int]
"""In the order shown."""

_SMALLEST_TEXT, _LARGEST_TEXT = 10, 80
_MOST_LINES = 14
"""A slide or a page has far more, and reading them all would be slow."""
_LONGEST_LINE, _WIDEST_GAP, _UNREAD_GAP, _MARGIN = 40, 6.5, 1.8, 0.7
"""In heights of the line."""


class Board(NamedTuple):
    """The teams and the score of one graphic."""

    teams: tuple[str, str]
    score: Score
    lines: tuple[Box, ...]
    """One that holds both teams, or one for each."""


class Clock(NamedTuple):
    seconds: int
    box: Box


def search(picture: Picture) -> tuple[list[Board], list[Clock]]:
    """Return all that is laid out like a score or a clock, wherever it is in a picture of `WIDTH`."""
    boards, clocks, named = [], [], []
    for line in text_lines(picture, _LONGEST_LINE):
        words = _words(picture, line)
        clocks += _clocks(words, line)
        found = list(scorelines(words, line.height))
        boards += [Board(one.teams, one.score, (_around(line, one.left, one.right),)) for one in found]
        if not found:
            named += [_around(line, word.left, word.right) for word in words if word.kind == "name"]
    # A board is of use only if it reads again from its own strip, where less lies around it.
    boards = [
        board._replace(score=score)
        for board in (*boards, *_with_lone_digits(picture, named))
        if (score := read_score(picture, board))
    ]
    for line in () if clocks else (line for board in boards for line in board.lines):
        wider = line.between(line.left - _WIDEST_GAP * line.height, line.right + _WIDEST_GAP * line.height)
        clocks += _clocks(_words(picture, wider), wider)
    return boards, clocks


def text_lines(picture: Picture, longest: float = WIDTH) -> list[Box]:
    """Return the lines of text that lie nearest the top or the bottom. `longest` is in heights of a line."""
    boxes = [box for box in ocr.find_text(picture) if _SMALLEST_TEXT <= box.height <= _LARGEST_TEXT]
    lines = [line for line in _lines(boxes) if line.right - line.left < longest * line.height]
    return sorted(lines, key=lambda line: min(line.top, len(picture) - line.bottom))[:_MOST_LINES]


def read_score(picture: Picture, board: Board) -> Score | None:
    """Return the score if this picture shows the board's two teams in its place."""
    found = _read(picture, board.lines)
    return next((one.score for one in found if same_teams(one.teams, board.teams)), None)


def read_clock(picture: Picture, box: Box) -> int | None:
    """Return the seconds that a clock shows in this box, if one does."""
    glyphs = ocr.read_line(picture, box)
    faces = (clock_seconds(word.text) for word in words_of(glyphs, box.height) if word.kind == "clock")
    return next((face for face in faces if face is not None), last_seconds(text_of(glyphs, box.height)[0]))


def same_teams(these: Sequence[str], those: Sequence[str]) -> bool:
    """Whether two readings name the same two teams, allowing for a misread letter in one of them."""
    alike = [fuzz.ratio(one.casefold(), other.casefold()) for one, other in zip(these, those, strict=True)]
    return min(alike) >= 60 and sum(alike) >= 150


def _clocks(words: Sequence[Word], line: Box) -> list[Clock]:
    """Each has room on its left for one more digit."""
    return [
        Clock(seconds, _around(line, word.left - line.height / 4, word.right))
        for word in words
        if word.kind == "clock" and (seconds := clock_seconds(word.text)) is not None
    ]


def _read(picture: Picture, lines: tuple[Box, ...]) -> list[Board]:
    words = [_words(picture, line) for line in lines]
    if len(lines) == 1:
        return [Board(one.teams, one.score, lines) for one in scorelines(words[0], lines[0].height)]
    upper, lower = map(team_and_points, words)
    if not upper or not lower or abs(upper[1].right - lower[1].right) > lines[0].height:
        return []
    trimmed = tuple(line.between(line.left, upper[1].right + line.height) for line in lines)
    return [Board((upper[0].text, lower[0].text), (int(upper[1].text), int(lower[1].text)), trimmed)]


def _with_lone_digits(picture: Picture, names: Sequence[Box]) -> Iterator[Board]:
    """The finder often misses a digit that stands alone, so look to the right of two names."""
    for first, second in permutations(names[:_MOST_LINES], 2):
        height = first.height
        aligned = min(abs(first.left - second.left), abs(first.right - second.right)) < height
        right = max(first.right, second.right) + 3 * height
        if aligned and 0.6 * height < second.middle - first.middle < 2.2 * height:
            yield from _read(picture, (first.between(first.left, right), second.between(second.left, right)))
        elif first.top == second.top and 0 < second.left - first.right < _WIDEST_GAP * height:
            yield from _read(picture, (first.between(first.left, right),))


def _words(picture: Picture, line: Box) -> list[Word]:
    """A panel in other colours may be passed over, so an empty stretch between names is read by itself."""
    glyphs = ocr.read_line(picture, line)
    words = words_of(glyphs, line.height)
    for before, after in pairwise(words):
        gap = (after.left - before.right) / line.height
        if before.kind == after.kind == "name" and _UNREAD_GAP < gap < _WIDEST_GAP:
            margin = _MARGIN * line.height
            panel = ocr.read_line(picture, line.between(before.right + margin, after.left - margin))
            return words_of(sorted([*glyphs, *panel], key=lambda glyph: glyph.x), line.height)
    return words


def _lines(boxes: Sequence[Box]) -> list[Box]:
    """Join the boxes that stand side by side, with whatever the finder missed between them."""
    rows: list[list[Box]] = []
    for box in sorted(boxes):
        if row := next((row for row in rows if _follows(row[-1], box)), None):
            row.append(box)
        else:
            rows.append([box])
    return [
        Box(
            row[0].left,
            round(median(box.top for box in row)),
            max(box.right for box in row),
            round(median(box.bottom for box in row)),
        )
        for row in rows
    ]


def _follows(before: Box, box: Box) -> bool:
    small, large = sorted((before.height, box.height))
    level = abs(before.middle - box.middle) < 0.3 * large
    return level and large < 2 * small and box.left - before.right < _WIDEST_GAP * large


def _around(line: Box, left: float, right: float) -> Box:
    return line.between(left - _MARGIN * line.height, right + _MARGIN * line.height)
