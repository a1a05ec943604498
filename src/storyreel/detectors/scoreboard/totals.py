"""Find and read a scoreboard that shows one side's runs and wickets, such as `HIL 45-2 6.3`.

Such a graphic also shows a bowler's figures, a target and old records in the same form. The innings' total
is the one that keeps its place, changes, and does not fall. Its overs are the nearest figure that does too.
"""

import json
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.innings import BALLS_IN_OVER
from storyreel.core.progress import Progress, silent
from storyreel.detectors.scoreboard import ocr
from storyreel.detectors.scoreboard.layout import Score, text_lines
from storyreel.detectors.scoreboard.ocr import Box, Picture
from storyreel.detectors.scoreboard.pictures import Pictures
from storyreel.detectors.scoreboard.readings import Reading, Readings, unless_seen
from storyreel.detectors.scoreboard.survey import LEGIBLE, VERSION, spread_times
from storyreel.detectors.scoreboard.words import text_of, words_of
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.probe import Source

_PAIR = re.compile(r"(?<![\d.])(\d{1,3}) ?(?:[-–—/]|for|FOR) ?(\d{1,3})(?![\d.])")
_BALLS = re.compile(r"(?<![\d.])(\d{1,3})[.,]([0-6])(?![\d.])")
_OVERS = re.compile(r"(?<![\d.\-–—/])(\d{1,3})(?:[.,]([0-6]))?(?![\d.\-–—])")
"""At the end of an over, some boards show a whole number."""
_MOST_WICKETS = 10
_SEARCHES, _MOST_SEARCHES = 3, 8
"""Pictures with figures that are searched, and pictures in all."""
_ROOM, _DRIFT, _NAME_REACH, _OVERS_REACH = 1.6, 1.5, 9.0, 16.0
"""In heights of the line: around a figure, by which it moves as it grows, and to its name and its overs."""
_RISING, _SHARE_SHOWN = 0.75, 0.25
_STAGE = "Looking for a scoreboard"
_NOT_A_SIDE = re.compile(r"(?i)(?:vs?|overs?|ovs?|score|total|live|pp?|inns|innings|runs)$")


class Field(NamedTuple):
    """Where a figure stands."""

    box: Box
    x: float


class TotalLayout(NamedTuple):
    total: Field
    wickets_first: bool
    """As in Australia: 2/45."""
    overs: Field | None


def survey_total(source: Source, progress: Progress = silent) -> TotalLayout | None:
    """Return where a file shows an innings' total, if it does."""
    if not source.has_video or min(source.size) < LEGIBLE:
        return None
    cache = Cache("innings survey", VERSION, fingerprint(source.path))
    if not (stored := cache.get("all")):
        cache.put("all", stored := {"layout": np.array(json.dumps(_survey(source, progress)))})
    if not (layout := json.loads(str(stored["layout"]))):
        return None
    (box, x), wickets_first, overs = layout
    return TotalLayout(Field(Box(*box), x), wickets_first, overs and Field(Box(*overs[0]), overs[1]))


class TotalReadings(Readings):
    """Each reading's score is runs and wickets, and its clock is the balls that have been bowled."""

    def __init__(self, source: Source, layout: TotalLayout) -> None:
        super().__init__(source, (), (layout,))
        self._layout = layout
        self._totals: deque[tuple[Array, Score]] = deque(maxlen=4)
        self._overs: deque[tuple[Array, int]] = deque(maxlen=4)

    def side_at(self, time: float) -> str | None:
        """Return the name that stands before the total, at a time that a reading gave."""
        picture, (box, x) = self._pictures.at(time), self._layout.total
        if picture is None:
            return None
        line = box.between(x - _NAME_REACH * box.height, box.right)
        words = words_of(ocr.read_line(picture, line), box.height)
        names = [word.text for word in words if word.kind == "name" and word.right < x]
        name = next((name for name in reversed(names) if not _NOT_A_SIDE.match(name)), None)
        return name and re.split(r"(?i) vs? ", name)[-1]

    def _read(self, time: float) -> Reading:
        picture, (total, wickets_first, overs) = self._pictures.at(time), self._layout
        if picture is None:
            return Reading(time, None, None)
        score = unless_seen(
            picture, [total.box], self._totals, lambda: _total(_figure(picture, total, _PAIR), wickets_first)
        )
        if not (score and overs):
            return Reading(time, score, None)
        return Reading(
            time, score, unless_seen(picture, [overs.box], self._overs, lambda: _balls(picture, overs))
        )


def _survey(source: Source, progress: Progress) -> TotalLayout | None:
    with Pictures(source) as file:
        taken = {time: file.at(time) for time in spread_times(file, source.duration)}
    pictures = {time: picture for time, picture in taken.items() if picture is not None}
    pairs: list[Field] = []
    decimals: list[Field] = []
    fruitful = 0
    for number, picture in enumerate(list(pictures.values())[:_MOST_SEARCHES]):
        progress(_STAGE, number / _MOST_SEARCHES)
        found = list(_fields(picture))
        for pattern, field in found:
            known = pairs if pattern is _PAIR else decimals
            known += [field] * (not any(_is_same_place(field, other) for other in known))
        fruitful += any(pattern is _PAIR for pattern, _ in found)
        if fruitful >= _SEARCHES and (decimals or fruitful > _SEARCHES + 1):
            break
    in_order = [pictures[time] for time in sorted(pictures)]
    fits = []
    for field in pairs:
        figures = [_figure(picture, field, _PAIR) for picture in in_order]
        for wickets_first in (False, True):
            totals = [_total(figure, wickets_first) for figure in figures]
            fits.append((_fit(totals), not wickets_first, field.box.height, field))
    progress(_STAGE, 1.0)
    if not fits or not max(fits)[0][0]:
        return None
    _, runs_first, _, total = max(fits)
    near = sorted(
        (one for one in decimals if _apart(one, total) <= _OVERS_REACH), key=lambda one: _apart(one, total)
    )
    counts = {
        one: _fit([None if (n := _balls(picture, one)) is None else (n, 0) for picture in in_order])
        for one in near
    }
    return TotalLayout(
        total,
        not runs_first,
        max((one for one in near if counts[one][0]), key=counts.__getitem__, default=None),
    )


def _fields(picture: Picture) -> Iterator[tuple[re.Pattern[str], Field]]:
    for line in text_lines(picture):
        text, places = text_of(ocr.read_line(picture, line), line.height)
        for pattern in (_PAIR, _BALLS):
            for found in pattern.finditer(text):
                left, right, room = places[found.start()], places[found.end() - 1], _ROOM * line.height
                yield pattern, Field(line.between(left - room, right + room), (left + right) / 2)


def _fit(shown: Sequence[Score | None]) -> tuple[int, int]:
    """How well figures in order of time fit a running total: its steady steps, and then how high it gets."""
    figures = [one for one in shown if one]
    steps = [(before, after) for before, after in pairwise(figures) if before != after]
    rises = sum(after[0] >= before[0] and after[1] >= before[1] for before, after in steps)
    if len(figures) < _SHARE_SHOWN * len(shown) or not rises or rises < _RISING * len(steps):
        return 0, 0
    return max(len(figures) + rises - 3 * (len(steps) - rises), 1), max(figures)[0]


def _figure(picture: Picture, field: Field, pattern: re.Pattern[str]) -> re.Match[str] | None:
    text, places = text_of(ocr.read_line(picture, field.box), field.box.height)

    def distance(found: re.Match[str]) -> float:
        return abs((places[found.start()] + places[found.end() - 1]) / 2 - field.x) / field.box.height

    nearest = min(pattern.finditer(text), key=distance, default=None)
    return nearest if nearest and distance(nearest) <= (_DRIFT if nearest[2] else _DRIFT / 2) else None


def _total(figure: re.Match[str] | None, wickets_first: bool) -> Score | None:
    if not figure:
        return None
    runs, wickets = map(int, figure.groups()[:: -1 if wickets_first else 1])
    return (runs, wickets) if wickets <= _MOST_WICKETS else None


def _balls(picture: Picture, field: Field) -> int | None:
    found = _figure(picture, field, _OVERS)
    return int(found[1]) * BALLS_IN_OVER + int(found[2] or 0) if found else None


def _apart(one: Field, other: Field) -> float:
    return (abs(one.x - other.x) + 3 * abs(one.box.middle - other.box.middle)) / other.box.height


def _is_same_place(one: Field, other: Field) -> bool:
    return _apart(one, other) < _DRIFT
